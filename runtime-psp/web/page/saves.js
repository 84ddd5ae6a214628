// A script's save, in the browser's storage for this site.

import { clear, Problem, show } from "./messages.js";

// A save goes by the game's name and not by the page's path, which some hosts change at each upload.
const PREFIX = "vxcook:";
const BLOCKED = "This browser lets the page store nothing. Allow site data for it.";

/**
 * @param {string} name
 * @returns {string | null}
 */
export function load(name) {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    show("storage", new Problem("Saved games cannot be read.", BLOCKED));
    return null;
  }
}

/**
 * Replaces the save whole, or leaves it as it was.
 * @param {string} name
 * @param {string} text
 */
export function store(name, text) {
  try {
    localStorage.setItem(PREFIX + name, text);
    clear("storage");
    return true;
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const full = "The browser's storage for this site is full. The last save is still there.";
    show("storage", new Problem("The game was not saved.", isFull ? full : BLOCKED));
    return false;
  }
}

// What has gone wrong, in plain words over the game.

/** An error with a heading for the player. */
export class Problem extends Error {
  /**
   * @param {string} heading
   * @param {string} text
   */
  constructor(heading, text) {
    super(text);
    this.heading = heading;
  }
}

/** @typedef {"game" | "cook" | "guest" | "graphics" | "storage" | "sound" | "map"} Subject */

/** @type {Map<Subject, HTMLElement>} */
const shown = new Map();
/** The game plays on under these, so they can be put away. */
const CLOSABLE = new Set(["cook", "storage", "sound", "map"]);

/**
 * Shows an error in place of the last one on its subject.
 * @param {Subject} subject
 * @param {unknown} error
 */
export function show(subject, error) {
  const section = document.createElement("section");
  /** @type {(tag: string, text: string) => HTMLElement} */
  const add = (tag, text) => {
    const part = section.appendChild(document.createElement(tag));
    part.textContent = text;
    return part;
  };
  add("h2", error instanceof Problem ? error.heading : "The game has stopped.");
  if (CLOSABLE.has(subject)) add("button", "Close").onclick = () => clear(subject);
  add("pre", error instanceof Problem ? error.message : String(error));
  if (shown.get(subject)?.textContent === section.textContent) return;
  clear(subject);
  shown.set(subject, section);
  element("messages").append(section);
}

/** @param {Subject} subject */
export function clear(subject) {
  shown.get(subject)?.remove();
  shown.delete(subject);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`index.html has no element with the id ${id}`);
  return found;
}

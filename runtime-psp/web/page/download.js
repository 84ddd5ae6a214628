// Fetches the game's files, all from beside this one.

import { element, Problem } from "./messages.js";

/**
 * A file of the folder. Its digest goes in the address, so that no cache serves an older one.
 * @typedef {{ file: string, bytes: number, digest: string }} Entry
 */
/**
 * `game.json`. Only a server that is watching adds `revision` and `errors`, and until one of its
 * cooks has succeeded there is no `pak`.
 * @typedef {object} Manifest
 * @property {string} title
 * @property {Entry} player
 * @property {Entry} [pak]
 * @property {Entry} [script]
 * @property {string} [revision]
 * @property {string} [errors]
 */

const MANIFEST = "game.json";
const RETRY_MS = 1000;

/** @returns {Promise<Manifest>} */
export async function manifest(query = "") {
  const response = await get(MANIFEST, query, "no-cache");
  const found = await response.json().catch(() => undefined);
  if (found?.player) return found;
  throw new Problem(`${MANIFEST} is damaged.`, "Upload the whole folder again.");
}

/**
 * Waits for the watcher's next cook, and for a watcher that has stopped to be started again.
 * @param {string} revision
 * @returns {Promise<Manifest>}
 */
export async function nextManifest(revision) {
  for (;;) {
    // A waiting request holds one of the few connections that all of a server's tabs share.
    while (document.hidden) {
      await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
    }
    const next = await manifest(`?after=${revision}`).catch(() => undefined);
    if (!next) await new Promise((wake) => setTimeout(wake, RETRY_MS));
    else if (next.revision !== revision) return next;
  }
}

/**
 * Fetches files side by side, and moves the progress bar.
 * @param {(Entry | undefined)[]} entries
 * @returns {Promise<(Uint8Array<ArrayBuffer> | undefined)[]>}
 */
export function files(entries) {
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  bar.max = entries.reduce((sum, entry) => sum + (entry?.bytes ?? 0), 1);
  bar.value = 0;
  const advance = (/** @type {number} */ bytes) => {
    bar.value += bytes;
  };
  return Promise.all(entries.map((entry) => entry && file(entry, advance)));
}

/**
 * @param {Entry} entry
 * @param {(bytes: number) => void} advance
 */
async function file(entry, advance) {
  const response = await get(entry.file, `?${entry.digest}`, "default");
  const counter = new TransformStream({
    transform(chunk, out) {
      advance(chunk.length);
      out.enqueue(chunk);
    },
  });
  try {
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch {
    throw unreachable(entry.file);
  }
}

/**
 * @param {string} name
 * @param {string} query
 * @param {RequestCache} cache
 */
async function get(name, query, cache) {
  const address = new URL(name + query, import.meta.url);
  const response = await fetch(address, { cache }).catch(() => undefined);
  if (!response) throw unreachable(name);
  if (response.ok) return response;
  const text = `The server answered ${response.status}. Upload the whole folder again.`;
  throw new Problem(`${name} is missing.`, text);
}

/** @param {string} name */
function unreachable(name) {
  return new Problem(`${name} did not arrive.`, "Check the connection, and reload the page.");
}

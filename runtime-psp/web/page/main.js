// Loads the game and, from a server that is watching, each cook after it.

import * as download from "./download.js";
import { clear, element, Problem, show } from "./messages.js";
import { Player } from "./player.js";

/** @import { Manifest } from "./download.js" */

/**
 * What is being played.
 * @type {Manifest | undefined}
 */
let playing;

main().catch(fail);

async function main() {
  const player = new Player();
  let manifest = await download.manifest();
  for (;;) {
    await follow(player, manifest).catch(fail);
    if (!manifest.revision) return;
    manifest = await download.nextManifest(manifest.revision);
  }
}

/**
 * @param {Player} player
 * @param {Manifest} manifest
 */
async function follow(player, manifest) {
  document.title = manifest.title;
  element("title").textContent = manifest.title;
  if (manifest.errors) show("cook", new Problem("The last cook failed.", manifest.errors));
  else clear("cook");
  if (playing && playing.player.digest !== manifest.player.digest) return location.reload();

  if (manifest.pak && manifest.pak.digest !== playing?.pak?.digest) {
    const [wasm, pak] = await download.files([playing ? undefined : manifest.player, manifest.pak]);
    if (wasm && pak) await player.start(wasm, pak);
    else if (pak) player.swapPak(pak);
    playing = manifest;
    clear("game");
  }
  element("loading").hidden = true;
}

/** @param {unknown} error */
function fail(error) {
  element("loading").hidden = true;
  show("game", error);
}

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
  document.body.classList.toggle("scripted", Boolean(manifest.script));
  if (manifest.errors) show("cook", new Problem("The last cook failed.", manifest.errors));
  else clear("cook");

  const isSameGame = playing?.player.digest === manifest.player.digest;
  if (!isSameGame || player.hasCrashed || !playing?.script !== !manifest.script)
    playing = undefined;
  if (manifest.pak) {
    const changed = /** @type {const} */ (["player", "pak", "script"]).map((key) =>
      manifest[key]?.digest === playing?.[key]?.digest ? undefined : manifest[key],
    );
    const [wasm, pak, script] = await download.files(changed);
    // A visitor must not get past a script's locked doors by naming a map. Its author may.
    const followsAddress = !manifest.script || Boolean(manifest.revision);
    if (wasm && pak) await player.start({ wasm, pak, script, followsAddress });
    else player.swap(pak, script);
    playing = manifest;
  }
  element("loading").hidden = true;
}

/** @param {unknown} error */
function fail(error) {
  element("loading").hidden = true;
  show("game", error);
}

// The page's half of the driver: PPSSPP as a 32 MB PSP, and the folder of the game that it runs.

/**
 * @typedef {object} Core What EmulatorJS's build of PPSSPP offers.
 * @property {{
 *   mkdirTree(path: string): void,
 *   writeFile(path: string, data: string | Uint8Array, options?: { canOwn: boolean }): void,
 *   readFile(path: string): Uint8Array<ArrayBuffer>,
 *   unlink(path: string): void,
 *   analyzePath(path: string): { exists: boolean },
 * }} FS
 * @property {(args: string[]) => void} callMain
 * @property {() => void} resumeMainLoop
 * @property {(player: number, button: number, value: number) => void} _simulate_input
 */

const GAME = "/data/saves/PPSSPP/PSP/GAME/VOXELMON";
const FRONT_END = {
  system_directory: "/system",
  savefile_directory: "/data/saves",
  audio_enable: "false",
};
const EMULATOR = {
  ppsspp_backend: "none",
  ppsspp_software_rendering: "enabled",
  ppsspp_cpu_core: "IR JIT",
  ppsspp_internal_resolution: "480x272",
  ppsspp_enable_wlan: "disabled",
  ppsspp_enable_upnp: "disabled",
  ppsspp_enable_builtin_pro_ad_hoc_server: "disabled",
};

const canvas = document.querySelector("canvas");
/** @type {Core} */
const core = await Reflect.get(
  globalThis,
  "EJS_Runtime",
)({
  noInitialRun: true,
  canvas,
  parent: canvas?.parentElement,
  getSavExt: () => ".srm",
  callbacks: {
    setupCoreSettingFile: (/** @type {string} */ path) => write(path, settings(EMULATOR)),
  },
});
write("/home/web_user/.config/retroarch/retroarch.cfg", settings(FRONT_END));
/** @type {string[]} */
const assets = await (await fetch("/assets")).json();
await Promise.all(assets.map((name) => copy(`/core/assets/${name}`, `/system/PPSSPP/${name}`)));

/** A path from the game's folder, which may lead up to the saves. @param {string} name */
function inGame(name) {
  return new URL(name, `file://${GAME}/`).pathname;
}

/** @param {Record<string, string>} values */
function settings(values) {
  return Object.entries(values)
    .map(([key, value]) => `${key} = "${value}"\n`)
    .join("");
}

/**
 * @param {string} path
 * @param {string | Uint8Array} data
 */
function write(path, data) {
  core.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  core.FS.writeFile(path, data, { canOwn: true });
}

/**
 * @param {string} url
 * @param {string} path
 */
async function copy(url, path) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: ${await response.text()}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // As with a rename, whoever has the old file open keeps it.
  if (core.FS.analyzePath(path).exists) core.FS.unlink(path);
  write(path, bytes);
}

/**
 * Carries out a request. It is false if the request reads a file that is not there.
 * @param {import("./driver.js").Request} request
 * @returns {Promise<boolean>}
 */
export async function serve(request) {
  switch (request.do) {
    case "put":
      await copy("/transfer", inGame(request.name));
      return true;
    case "get": {
      const path = inGame(request.name);
      if (!core.FS.analyzePath(path).exists) return false;
      return (await fetch("/transfer", { method: "PUT", body: core.FS.readFile(path) })).ok;
    }
    case "remove":
      core.FS.unlink(inGame(request.name));
      return true;
    case "boot":
      core.callMain(["-v", `${GAME}/EBOOT.PBP`]);
      core.resumeMainLoop();
      return true;
    case "pad":
      core._simulate_input(0, request.button, Number(request.down));
      return true;
    default:
      return true;
  }
}

// Unpacks the two archives that the PPSSPP package consists of.

import fs from "node:fs";
import path from "node:path";
import sevenZipModule from "7z-wasm";

/** The package's types describe its CommonJS build, in which this lies one level deeper. */
const sevenZip = /** @type {import("7z-wasm").SevenZipModuleFactory} */ (
  /** @type {unknown} */ (sevenZipModule)
);

/**
 * Unpacks once for each install, and lists what came out.
 * @param {string} modules The `node_modules` folder.
 * @returns {Promise<{ folder: string, files: string[] }>}
 */
export async function unpackCore(modules) {
  const home = path.join(modules, "@emulatorjs", "core-ppsspp");
  const folder = path.join(home, "unpacked");
  if (!fs.existsSync(folder)) {
    const draft = fs.mkdtempSync(`${folder}-`);
    const inside = `/home-folder/${path.basename(draft)}`;
    await extract(home, ["ppsspp-thread-wasm.data", `-o${inside}`]);
    // The debugger and the translations are most of the files, and are never shown.
    await extract(home, ["ppsspp-assets.zip", `-o${inside}/assets`, "-x!debugger", "-x!lang"]);
    fs.renameSync(draft, folder);
  }
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return { folder, files: files.map((name) => name.split(path.sep).join("/")) };
}

/**
 * @param {string} home
 * @param {string[]} args
 */
async function extract(home, args) {
  const zip = await sevenZip({ print: () => {} });
  zip.FS.mkdir("/home-folder");
  zip.FS.mount(zip.NODEFS, { root: home }, "/home-folder");
  zip.FS.chdir("/home-folder");
  // The archives' own modes would make some folders unreadable.
  zip.FS.chmod = () => {};
  zip.callMain(["x", "-y", ...args]);
}

// node driver.js BROWSER: runs PPSSPP in a headless Chromium.
//
// Each line of input is a request in JSON, and gets one line back. The emulator's log goes to
// stderr. It serves only this machine, and ends with its input.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import readline from "node:readline";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { unpackCore } from "./unpack.js";

/**
 * `reset` gives a new PSP with an empty game folder. `put` and `get` copy between that folder's
 * `name` and this machine's `path`. A `button` is a RetroPad's.
 * @typedef {{ do: "reset" | "boot" }
 *   | { do: "put" | "get", name: string, path: string }
 *   | { do: "remove", name: string }
 *   | { do: "pad", button: number, down: boolean }} Request
 */

const HERE = path.dirname(fileURLToPath(import.meta.url));
const PAGE = `<!doctype html><div><canvas width="480" height="272"></canvas></div>
<script src="/core/ppsspp_libretro.js"></script>`;
const TYPES = new Map([
  [".js", "text/javascript"],
  [".wasm", "application/wasm"],
]);

const core = await unpackCore(path.join(HERE, "node_modules"));
const files = new Map(core.files.map((name) => [`/core/${name}`, path.join(core.folder, name)]));
files.set("/page.js", path.join(HERE, "page.js"));
/** The file that the current request copies to or from. */
let transfer = "";

const server = http.createServer((request, response) => {
  // Without these a page gets no threads.
  response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
  response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
  respond(request, response).catch((error) => {
    if (!response.headersSent) response.statusCode = 500;
    response.end(String(error));
  });
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
/** @type {import("playwright-core").Page | undefined} */
let page;
for await (const line of readline.createInterface({ input: process.stdin })) {
  const reply = await carryOut(JSON.parse(line)).then(
    (found) => ({ found }),
    (error) => ({ error: String(error) }),
  );
  console.log(JSON.stringify(reply));
}
await browser.close();
server.close();

/**
 * @param {Request} request
 * @returns {Promise<boolean>}
 */
async function carryOut(request) {
  if (request.do === "reset" || !page) {
    await page?.close();
    // Nobody sees the page, and every pixel of it costs time.
    page = await browser.newPage({ viewport: { width: 64, height: 64 } });
    page.on("console", (message) => console.error(message.text()));
    page.on("pageerror", (error) => console.error(error));
    await page.goto(`http://127.0.0.1:${port}/`);
  }
  transfer = "path" in request ? request.path : "";
  return page.evaluate(async ({ url, request }) => (await import(url)).serve(request), {
    url: "/page.js",
    request,
  });
}

/**
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
async function respond(request, response) {
  const url = decodeURIComponent(request.url ?? "");
  const file = url === "/transfer" ? transfer : files.get(url);
  if (url === "/") {
    response.setHeader("Content-Type", "text/html").end(PAGE);
  } else if (url === "/assets") {
    const assets = core.files.filter((name) => name.startsWith("assets/"));
    response.end(JSON.stringify(assets.map((name) => name.slice("assets/".length))));
  } else if (url === "/transfer" && request.method === "PUT") {
    await pipeline(request, fs.createWriteStream(transfer));
    response.end();
  } else if (file) {
    const bytes = await fs.promises.readFile(file);
    response.setHeader("Content-Type", TYPES.get(path.extname(url)) ?? "application/octet-stream");
    response.end(bytes);
  } else {
    response.writeHead(404).end();
  }
}

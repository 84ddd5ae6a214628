// Projects, a plain static host and a browser.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const VXCOOK = process.env.VXCOOK_BIN;
/** Only a page that has hung takes this long. It is no measure of speed. */
const TIMEOUT_MS = 120_000;
/** All that a host has to know. The player and the pak go out as plain bytes. */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "vxcook-browser-"));
const lazy = (make) => {
  let made;
  return () => {
    made ??= make();
    return made;
  };
};
const closers = [];

export async function cleanUp() {
  for (const close of closers) await close();
  fs.rmSync(scratch, { recursive: true });
}

/** Runs a command that must succeed, and gives what it has said on stderr. */
export function vxcook(dir, ...args) {
  const { status, stderr, error } = spawnSync(VXCOOK, args, { cwd: dir, encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(stderr);
  return stderr;
}

/** A new project, as `vxcook init` writes it. */
export function project(...flags) {
  const dir = fs.mkdtempSync(path.join(scratch, "my wörld "));
  vxcook(scratch, "init", dir, ...flags);
  return dir;
}

/** The flag that names a player which can run a project. */
export function playerFor(dir) {
  const isScripted = /^\[guest\]/m.test(fs.readFileSync(path.join(dir, "vxcook.toml"), "utf8"));
  return isScripted ? ["--player", process.env.VXCOOK_SCRIPT_PLAYER] : [];
}

/** Serves a project under `--watch` for one check, and gives the address. */
export async function watch(check, dir) {
  const args = ["web", "--serve", "--port", "0", "--watch", ...playerFor(dir)];
  const server = spawn(VXCOOK, args, { cwd: dir, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "exit");
  check.after(() => server.kill("SIGINT") && ended);
  let said = "";
  server.stderr.on("data", (text) => {
    said += text;
  });
  const address = () => said.match(/serving (http:\S+) /)?.[1];
  await until("the address", () => address() || server.exitCode !== null);
  if (!address()) throw new Error(said);
  return address();
}

/** Writes a project's folder, and gives its address under a sub-path of the static host. */
export async function publish(dir) {
  vxcook(dir, "web", ...playerFor(dir));
  return `${await host()}/${encodeURIComponent(path.basename(dir))}/dist/web/`;
}

export const demo = lazy(async () => {
  const dir = project();
  return { dir, folder: path.join(dir, "dist/web"), address: await publish(dir) };
});

const host = lazy(async () => {
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const file = path.join(scratch, name.replace(/\/$/, "/index.html"));
    fs.readFile(file, (error, bytes) => {
      const type = TYPES[path.extname(file)] ?? "application/octet-stream";
      response.writeHead(error ? 404 : 200, { "Content-Type": type }).end(bytes);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
});

async function launch(...flags) {
  const launched = await chromium.launch({
    executablePath: process.env.VXCOOK_BROWSER,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...flags,
    ],
  });
  closers.unshift(() => launched.close());
  return launched;
}

const usualBrowser = lazy(launch);
/**
 * Chromium optimises the player whenever it sees fit, and its frames then take more stack. This one
 * does so from the start, and has 700 KB of stack where the usual one has 984.
 */
export const crampedBrowser = lazy(() => launch("--js-flags=--no-liftoff --stack-size=700"));

/** A tab that lasts for one check, which fails if a script in it throws. Pixels cost time. */
export async function tab(check, options = {}, browser = usualBrowser) {
  const viewport = { width: 480, height: 400 };
  const context = await (await browser()).newContext({ viewport, ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  check.after(async () => {
    await context.close();
    if (errors.length > 0) throw errors[0];
  });
  return page;
}

/** Waits until the player is on a map, and gives the cell. */
export function arrival(page, map) {
  return page.locator(`canvas[data-map="${map}"]`).getAttribute("data-cell");
}

/** Waits for a message with these words, and gives all of it. */
export async function message(page, words) {
  try {
    return await page.locator("#messages section", { hasText: words }).innerText();
  } catch (cause) {
    const shown = await page.locator("#messages").innerText();
    throw new Error(`no message has ${words}; the page shows "${shown}"`, { cause });
  }
}

/** Waits for this many of the page's frames. */
export function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** The share of the game's pixels, as they are on the screen, that a test of their colour picks. */
export async function share(page, picks) {
  const { data } = PNG.sync.read(await page.locator("canvas").screenshot());
  let picked = 0;
  for (let at = 0; at < data.length; at += 4) picked += Number(picks(...data.subarray(at, at + 3)));
  return picked / (data.length / 4);
}

/** Asks again and again until the answer is yes. */
export async function until(what, holds) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await new Promise((wake) => setTimeout(wake, 100));
  }
}

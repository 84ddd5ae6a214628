// The WebGL back end against the software renderer, on every golden tape and trace.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { demo, ROOT, tab, vxcook } from "./harness.js";

const [WIDTH, HEIGHT] = [480, 272];
/** Two pixels agree if no channel differs by more than rounding does. */
const TOLERANCE = 2;
const LEAST_PERCENT = 98;
const KEPT = path.join(ROOT, "target/browser-frames");

const scripts = fs.readdirSync(path.join(ROOT, "goldens"));
for (const script of scripts.filter((name) => /\.(tape|vtrace)$/.test(name))) {
  test(`frames: ${script}`, async (check) => {
    const { dir, folder, address } = await demo();
    const page = await tab(check);
    // Any page of the folder that does not start the game will do.
    await page.goto(`${address}style.css`);
    for (const quality of ["psp", "desktop"]) {
      const shots = path.join(dir, "shots", script, quality);
      const flag = script.endsWith(".tape") ? "--tape" : "--trace";
      const input = [path.join(folder, "voxelmon.vxpak"), flag, path.join(ROOT, "goldens", script)];
      const output = ["--shots", shots, "--save-trace", "played.vtrace"];
      vxcook(dir, "replay", ...input, "--quality", quality, ...output);
      const trace = fs.readFileSync(path.join(dir, "played.vtrace"), "utf8");
      const drawn = await page.evaluate(play, { trace, quality, size: [WIDTH, HEIGHT] });
      assert.deepEqual(Object.keys(drawn).sort(), fs.readdirSync(shots).sort());

      const percents = Object.entries(drawn).map(([name, address]) => {
        const png = Buffer.from(address.split(",")[1], "base64");
        fs.mkdirSync(KEPT, { recursive: true });
        fs.writeFileSync(path.join(KEPT, `${path.parse(script).name}-${quality}-${name}`), png);
        return agreement(png, fs.readFileSync(path.join(shots, name)));
      });
      const report = `${quality}: ${percents.map((it) => it.toFixed(2)).join(" ")} %`;
      check.diagnostic(report);
      assert.ok(percents.length > 0 && Math.min(...percents) >= LEAST_PERCENT, report);
    }
  });
}

function agreement(...pngs) {
  const [one, other] = pngs.map((png) => PNG.sync.read(png).data);
  assert.equal(one.length, other.length);
  let agreed = 0;
  for (let at = 0; at < one.length; at += 4) {
    const near = (channel) => Math.abs(one[at + channel] - other[at + channel]) <= TOLERANCE;
    agreed += Number(near(0) && near(1) && near(2));
  }
  return (agreed * 100) / (WIDTH * HEIGHT);
}

/** In the page: plays a trace, and gives each mark's frame as a data address. */
async function play({ trace, quality, size: [width, height] }) {
  const beside = (name) => new URL(name, location.href).href;
  const { Core } = await import(beside("core.js"));
  const { openContext, Painter } = await import(beside("painter.js"));
  const bytes = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const painter = new Painter(openContext(canvas));
  const core = await Core.load(await bytes("player.wasm"), { painter, hear() {} });
  core.open(await bytes("voxelmon.vxpak"), "");
  core.setPspLook(quality === "psp");

  const drawn = {};
  let ticking = false;
  for (const line of trace.split("\n")) {
    const [, kind, words, text] = line.match(/^([tosm]) ([^"]*)(".*")?$/) ?? [];
    if (kind === "o" || kind === "s") {
      const [code, ...numbers] = words.trim().split(" ").map(Number);
      core.traceOp(code, numbers, JSON.parse(text ?? '""'));
    } else if (kind) {
      if (ticking) core.traceTick();
      ticking = kind === "t";
    }
    if (kind === "m") {
      core.draw(width, height);
      drawn[`${words}.png`] = canvas.toDataURL();
    }
  }
  return drawn;
}

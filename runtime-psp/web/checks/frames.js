// The WebGL back end against the software renderer, on every golden tape and trace.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { demo, project, publish, ROOT, tab, vxcook } from "./harness.js";

const [WIDTH, HEIGHT] = [480, 272];
/** Two pixels agree if no channel differs by more than rounding does. */
const TOLERANCE = 2;
const LEAST_PERCENT = 98;
const KEPT = path.join(ROOT, "target/browser-frames");

const goldens = fs.readdirSync(path.join(ROOT, "goldens"));
for (const golden of goldens.filter((name) => /\.(tape|vtrace)$/.test(name))) {
  test(`frames: ${golden}`, async (check) => {
    const { dir, address } = await demo();
    const page = await blankPage(check, address);
    for (const quality of ["psp", "desktop"]) await compare(check, page, dir, golden, quality);
  });
}

test("frames: the starter quest to its end, and resumed from its save", async (check) => {
  const dir = project("--game");
  const address = await publish(dir);
  const page = await blankPage(check, address);
  const guest = ["--guest", "game.js", "--save", "quest.save"];
  await compare(check, page, dir, "quest/play.tape", "psp", guest);
  const saves = await page.evaluate(() => Object.values(localStorage));
  assert.deepEqual(saves, [fs.readFileSync(path.join(dir, "quest.save"), "utf8")]);
  await page.reload();
  await compare(check, page, dir, "quest/resume.tape", "psp", guest);
});

/** Any page of the folder that does not start the game will do. */
async function blankPage(check, address) {
  const page = await tab(check);
  await page.goto(`${address}style.css`);
  return page;
}

/** Plays a golden on both hosts. The page gets its ops, or with a guest only its buttons. */
async function compare(check, page, dir, golden, quality, guest = []) {
  const shots = path.join(dir, "shots", golden, quality);
  const flag = golden.endsWith(".tape") ? "--tape" : "--trace";
  const input = ["dist/web/voxelmon.vxpak", flag, path.join(ROOT, "goldens", golden), ...guest];
  const output = ["--shots", shots, "--save-trace", "played.vtrace"];
  vxcook(dir, "replay", ...input, "--quality", quality, ...output);
  const trace = fs.readFileSync(path.join(dir, "played.vtrace"), "utf8");
  const scripted = guest.length > 0;
  const drawn = await page.evaluate(play, { trace, quality, scripted, size: [WIDTH, HEIGHT] });
  assert.deepEqual(Object.keys(drawn).sort(), fs.readdirSync(shots).sort());

  const percents = Object.entries(drawn).map(([name, address]) => {
    const png = Buffer.from(address.split(",")[1], "base64");
    fs.mkdirSync(KEPT, { recursive: true });
    fs.writeFileSync(path.join(KEPT, `${path.parse(golden).name}-${quality}-${name}`), png);
    return agreement(png, fs.readFileSync(path.join(shots, name)));
  });
  const report = `${quality}: ${percents.map((it) => it.toFixed(2)).join(" ")} %`;
  check.diagnostic(report);
  assert.ok(percents.length > 0 && Math.min(...percents) >= LEAST_PERCENT, report);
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
async function play({ trace, quality, scripted, size: [width, height] }) {
  const beside = (name) => new URL(name, location.href).href;
  const { Core } = await import(beside("core.js"));
  const { openContext, Painter } = await import(beside("painter.js"));
  const bytes = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const painter = new Painter(openContext(canvas));
  const core = await Core.load(await bytes("player.wasm"), { painter, hear() {} });
  const script = scripted ? await bytes("voxelmon.guest") : undefined;
  core.open(await bytes("voxelmon.vxpak"), script, "");
  core.setPspLook(quality === "psp");

  const drawn = {};
  let ticking = false;
  for (const line of trace.split("\n")) {
    const [, kind, words, text] = line.match(/^([tosm]) ([^"]*)(".*")?$/) ?? [];
    if (scripted) {
      if (kind === "t") core.tick(Number(words.split(" ")[1]));
    } else if (kind === "o" || kind === "s") {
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

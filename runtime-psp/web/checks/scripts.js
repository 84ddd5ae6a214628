// A project's JavaScript guest.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  arrival,
  crampedBrowser,
  message,
  project,
  publish,
  tab,
  until,
  vxcook,
  watch,
} from "./harness.js";

/** The starter game with another script. */
function game(source) {
  const dir = project("--game");
  const edit = (source) => fs.writeFileSync(path.join(dir, "game.js"), source);
  edit(source);
  return { dir, edit };
}

/** A tab, and the lines that its script prints. */
async function listen(check, browser) {
  const page = await tab(check, {}, browser);
  const lines = [];
  page.on("console", (line) => line.type() === "log" && lines.push(line.text()));
  return { page, lines, printed: (line) => until(line, () => lines.includes(line)) };
}

test("scripts: results are the desktop's", async (check) => {
  const { dir } = game(`
    let tick = 0;
    globalThis.frame = () => {
      if (++tick !== 3) return;
      console.log(Math.random(), Date.now(), new Date(2001, 1, 3, 4).toISOString());
      console.log(Math.sin(1e6), Math.exp(1), 2 ** 0.3, (1 / 3).toFixed(20), 3n ** 70n);
      console.log("é海😀".toUpperCase().replace(/\\p{L}/gu, "<$&>"), [...new Set([3, 1, 2])]);
      console.log(voxel.gamedata().length, voxel.audiodata().byteLength, voxel.load());
      console.log(Object.keys(voxel).join(), typeof fetch, typeof document);
      console.log("done");
    };`);
  const { page, lines, printed } = await listen(check);
  await page.goto(await publish(dir));
  await printed("done");
  fs.writeFileSync(path.join(dir, "three.vtrace"), "voxtrace 1\nt 0 0\nt 1 0\nt 2 0\n");
  const args = ["dist/web/voxelmon.vxpak", "--guest", "game.js", "--trace", "three.vtrace"];
  const expected = vxcook(dir, "replay", ...args).split("\n");
  assert.deepEqual(lines, expected.slice(0, expected.indexOf("done") + 1));
});

test("scripts: a save survives a reload, and full storage", async (check) => {
  const { dir } = game(`
    console.log("loaded", voxel.load()?.slice(0, 4) ?? "nothing", voxel.load()?.length ?? 0);
    let held = 0;
    globalThis.frame = (buttons) => {
      const pressed = buttons & ~held;
      held = buttons;
      if (pressed & 16) console.log("small", voxel.save("\\ufeff海😀"));
      if (pressed & 32) console.log("large", voxel.save("x".repeat(128 << 10)));
    };`);
  const { page, lines, printed } = await listen(check);
  await page.goto(await publish(dir));
  await printed("loaded nothing 0");
  await page.keyboard.press("z");
  await printed("small true");
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await page.keyboard.press("x");
  await printed("large false");
  assert.match(await message(page, "not saved"), /is full/);
  await page.reload();
  await printed("loaded \ufeff海😀 4");

  await page.evaluate(() => localStorage.clear());
  await page.keyboard.press("x");
  await printed("large true");
  lines.length = 0;
  await page.reload();
  await printed("loaded xxxx 131072");
});

test("scripts: the starter quest runs, from its own start", async (check) => {
  const page = await tab(check);
  await page.goto(`${await publish(project("--game"))}#map=HARBOR_WORKSHOP&look=psp`);
  assert.equal(await arrival(page, "HARBOR_TOWN"), "10,12");
  assert.ok(!(await page.getByText("stage a battle").isVisible()));
});

test("scripts: errors and limits show, and the next save carries on", async (check) => {
  const walk = (word) => `import "vxcook"; console.log("${word}");`;
  const { dir, edit } = game(walk("first"));
  const { page, printed } = await listen(check);
  await page.goto(`${await watch(check, dir)}#map=HARBOR_HOUSE&look=psp`);
  const cell = await arrival(page, "HARBOR_HOUSE");
  for (const [source, expected] of [
    [`\nthrow new Error("<img src=x>");`, /script has stopped.*<img src=x>.*game\.js:2/s],
    ["for (;;);", /script has stopped.*million steps/s],
    ["const all = []; for (;;) all.push(new ArrayBuffer(1e5));", /out of memory at 12 MiB/],
    ["const dig = () => 1 + dig(); dig();", /script has stopped.*endless recursion/s],
  ]) {
    edit(source);
    await message(page, expected);
  }
  edit(walk("second"));
  await printed("second");
  assert.equal(await page.locator("#messages section, img").count(), 0);
  assert.equal(await arrival(page, "HARBOR_HOUSE"), cell);

  // This one may use up the browser's own stack first.
  edit(`JSON.parse("[".repeat(1e6));`);
  await message(page, /endless recursion/);
  edit(walk("third"));
  await printed("third");
  assert.equal(await page.locator("#messages section").count(), 0);
});

test("scripts: recursion ends at the script's limit, and not at the browser's", async (check) => {
  const { dir } = game(`
    let depth;
    const call = () => ++depth + call();
    const callback = () => [++depth].map(callback);
    const holder = { get getter() { return ++depth + this.getter; } };
    function* generator() { ++depth; yield* generator(); }
    for (const dig of [call, callback, () => holder.getter, () => generator().next()]) {
      depth = 0;
      try { dig(); } catch (error) { console.log(error.name, depth); }
    }
    call();`);
  const { page, lines } = await listen(check, crampedBrowser);
  await page.goto(await publish(dir));
  assert.match(await message(page, "endless recursion"), /script has stopped.*KiB of stack/s);
  await until("four lines", () => lines.length === 4);
  assert.ok(lines.every((line) => line.startsWith("RangeError ")));
  assert.ok(Number(lines[0].split(" ")[1]) > 800, "the manual promises 800 calls");
});

// Each thing that can go wrong has its message.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { arrival, demo, message, share, tab, until } from "./harness.js";

const half = (bytes) => bytes.subarray(0, bytes.length / 2);
const scratched = (bytes) => bytes.map((byte, at) => (at > 999 && at % 99 === 0 ? ~byte : byte));
const FILES = [
  ["a missing pak", "voxelmon.vxpak", undefined, /voxelmon.vxpak is missing.*404/s],
  ["a cut pak", "voxelmon.vxpak", half, /cannot be played.*should have/s],
  ["a scratched pak", "voxelmon.vxpak", scratched, /cannot be played.*damaged/s],
  ["a page for a pak", "voxelmon.vxpak", () => "<p>Not here", /not a pak/],
  ["a cut player", "player.wasm", half, /player could not start.*damaged/s],
  ["a cut manifest", "game.json", half, /game.json is damaged/],
  ["a missing module", "pad.js", undefined, /player could not start.*missing/s],
];

for (const [name, file, change, expected] of FILES) {
  test(`failures: ${name}`, async (check) => {
    const { address, folder } = await demo();
    const page = await tab(check);
    const body = change?.(fs.readFileSync(path.join(folder, file)));
    await page.route(`**/${file}*`, (route) => route.fulfill(body ? { body } : { status: 404 }));
    await page.goto(address);
    assert.match(await message(page, /./), expected);
    assert.ok(!(await page.locator("#loading").isVisible()));
  });
}

test("failures: opened from file:", async (check) => {
  const page = await tab(check);
  await page.goto(pathToFileURL(path.join((await demo()).folder, "index.html")).href);
  assert.match(await message(page, "web server"), /vxcook web --serve/);
});

test("failures: no WebGL 2", async (check) => {
  const page = await tab(check);
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto((await demo()).address);
  assert.match(await message(page, "no WebGL 2"), /another browser/);
});

test("failures: a lost context, until it comes back", async (check) => {
  const page = await tab(check);
  await page.goto(`${(await demo()).address}#map=HARBOR_HOUSE&look=psp`);
  await arrival(page, "HARBOR_HOUSE");
  const lit = () => share(page, (red, _, blue) => red > blue + 40);
  const before = await lit();
  assert.ok(before > 0.1);
  const context = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await context.evaluate((it) => it.loseContext());
  assert.match(await message(page, "graphics context"), /paused/);
  await context.evaluate((it) => it.restoreContext());
  await page.locator("#messages section").waitFor({ state: "detached" });
  await until("the room", async () => Math.abs((await lit()) - before) < 0.02);
});

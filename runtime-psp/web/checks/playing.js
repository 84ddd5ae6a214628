// The published folder, played as a visitor would.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { arrival, demo, frames, message, project, publish, share, tab } from "./harness.js";

/** The player starts on its doormat, so down leads out and up leads back however long it is held. */
const HOUSE = "#map=HARBOR_HOUSE";

test("playing: keys walk through a door, and nothing is asked of anywhere else", async (check) => {
  const { address } = await demo();
  const page = await tab(check);
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(address + HOUSE);
  await arrival(page, "HARBOR_HOUSE");
  assert.ok(await page.locator("#keys").isVisible());
  assert.ok(!(await page.locator("#loading").isVisible()));
  assert.ok((await page.$eval("progress", (bar) => bar.position)) > 0.99);
  await page.keyboard.down("ArrowDown");
  await arrival(page, "HARBOR_TOWN");
  await page.keyboard.up("ArrowDown");
  await page.keyboard.down("w");
  await arrival(page, "HARBOR_HOUSE");
  assert.deepEqual(
    asked.filter((url) => !url.startsWith(address)),
    [],
  );
  assert.equal(await page.locator("#messages section").count(), 0);
});

for (const [width, height] of [
  [360, 640],
  [640, 360],
]) {
  test(`playing: a thumb walks through a door at ${width}x${height}`, async (check) => {
    const page = await tab(check, { viewport: { width, height }, hasTouch: true, isMobile: true });
    await page.goto(`${(await demo()).address + HOUSE}&look=psp`);
    await arrival(page, "HARBOR_HOUSE");
    for (const control of await page.locator("#pad > div, canvas, nav button").all()) {
      const box = await control.boundingBox();
      assert.ok(box.x >= 0 && box.x + box.width <= width + 0.5, JSON.stringify(box));
      assert.ok(box.y >= 0 && box.y + box.height <= height + 0.5, JSON.stringify(box));
    }
    const cross = await page.locator("#cross").boundingBox();
    const device = await page.context().newCDPSession(page);
    const touch = (type, down) => {
      const touchPoints = [{ x: cross.x + cross.width / 2, y: cross.y + cross.height * down }];
      return device.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await touch("touchStart", 0.85);
    await arrival(page, "HARBOR_TOWN");
    await touch("touchMove", 0.15);
    await arrival(page, "HARBOR_HOUSE");
  });
}

test("playing: a gamepad walks, and a hidden tab does not", async (check) => {
  const page = await tab(check);
  await page.goto(`${(await demo()).address + HOUSE}&look=psp`);
  const cell = await arrival(page, "HARBOR_HOUSE");
  // A browser without a display has no gamepad, and hides no tab.
  const hide = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    navigator.getGamepads = () => [null, { axes: [0.1, 0.9], buttons: [] }];
  };
  await page.evaluate(hide, true);
  await frames(page, 90);
  assert.equal(await arrival(page, "HARBOR_HOUSE"), cell);
  await page.evaluate(hide, false);
  await arrival(page, "HARBOR_TOWN");
});

test("playing: sound starts at the first key, and mutes", async (check) => {
  const page = await tab(check);
  await page.addInitScript(() => {
    const { connect } = AudioNode.prototype;
    AudioWorkletNode.prototype.connect = function (destination) {
      const analyser = connect.call(this, new AnalyserNode(this.context, { fftSize: 32768 }));
      window.loudness = () => {
        const samples = new Float32Array(analyser.fftSize);
        analyser.getFloatTimeDomainData(samples);
        return Math.max(...samples);
      };
      return connect.call(this, destination);
    };
  });
  await page.goto(`${(await demo()).address + HOUSE}&look=psp`);
  await arrival(page, "HARBOR_HOUSE");
  assert.equal(await page.evaluate(() => typeof loudness), "undefined");
  await page.keyboard.press("x");
  await page.waitForFunction(() => window.loudness?.() > 0.02);
  await page.keyboard.press("m");
  await page.waitForFunction(() => loudness() === 0);
  await page.click("#mute");
  await page.waitForFunction(() => loudness() > 0.02);
});

test("playing: the window's resolution, the PSP's, and the full screen", async (check) => {
  const page = await tab(check, { viewport: { width: 300, height: 500 }, deviceScaleFactor: 2 });
  await page.goto((await demo()).address + HOUSE);
  await page.waitForSelector('canvas[width="600"][height="340"]');
  assert.ok((await share(page, (...rgb) => Math.max(...rgb) > 100)) > 0.2);
  await page.keyboard.press("p");
  await page.waitForSelector('canvas[width="480"][height="272"]');
  await page.click("#fullscreen");
  await page.waitForFunction(() => document.fullscreenElement);
});

test("playing: the user's words stay text", async (check) => {
  const words = `</title><img src=x> "&amp;" $& 海`;
  const dir = project("--empty");
  fs.writeFileSync(path.join(dir, "vxcook.toml"), `format = 1\nname = '${words}'\n`);
  const page = await tab(check);
  await page.goto(`${await publish(dir)}#map=${encodeURIComponent(words)}`);
  assert.ok((await message(page, "no such map")).includes(words));
  await arrival(page, "MEADOW");
  assert.equal(await page.title(), words);
  assert.equal(await page.innerText("h1"), words);
  assert.equal(await page.locator("img").count(), 0);
});

test("playing: the demo is under 1.5 MB compressed, also with its quest", async (check) => {
  const quest = project("--game");
  await publish(quest);
  for (const folder of [(await demo()).folder, path.join(quest, "dist/web")]) {
    const files = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name)));
    const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
    check.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 1_500_000);
  }
});

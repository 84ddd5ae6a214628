// `vxcook web --serve --watch`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { arrival, message, project, share, tab, until, watch } from "./harness.js";

test("watching: a save shows around the player, and a failed cook over the game", async (check) => {
  const dir = project();
  const file = path.join(dir, "colors.toml");
  const colors = fs.readFileSync(file, "utf8");
  fs.writeFileSync(file, `"<b>" = 1\n${colors}`);
  const page = await tab(check);
  await page.goto(`${await watch(check, dir)}#map=HARBOR_HOUSE&look=psp`);
  assert.match(await message(page, "cook failed"), /<b>.*colors\.toml:1/s);

  fs.writeFileSync(file, colors);
  await arrival(page, "HARBOR_HOUSE");
  await page.evaluate(() => {
    location.hash = "map=HARBOR_WORKSHOP";
    window.isSamePage = true;
  });
  const cell = await arrival(page, "HARBOR_WORKSHOP");
  const magenta = () => share(page, (red, green, blue) => green < 10 && red > 60 && blue > 60);
  assert.equal(await magenta(), 0);

  fs.writeFileSync(file, "[broken");
  assert.match(await message(page, "cook failed"), /colors\.toml:1/);
  fs.writeFileSync(file, colors.replaceAll(/#[0-9a-f]{6}/g, "#ff00ff"));
  await until("the new colours", async () => (await magenta()) > 0.2);
  assert.equal(await page.locator("#messages section").count(), 0);
  assert.equal(await arrival(page, "HARBOR_WORKSHOP"), cell);
  assert.ok(await page.evaluate(() => isSamePage));
});

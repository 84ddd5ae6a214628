import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../page/clock.js";

/** The ticks of each frame of ten seconds, on a display whose timing is a millisecond off. */
function ticksAt(rate) {
  const clock = new Clock();
  const time = (frame) => (frame * 1000) / rate + (frame % 3) - 1;
  clock.due(time(0));
  return Array.from({ length: rate * 10 }, (_, frame) => clock.due(time(frame + 1)));
}

test("clock: sixty ticks a second on any display", () => {
  for (const rate of [10, 30, 50, 60, 75, 120, 144, 240]) {
    assert.equal(
      ticksAt(rate).reduce((sum, ticks) => sum + ticks),
      600,
      `at ${rate} Hz`,
    );
  }
  assert.deepEqual(new Set(ticksAt(60)), new Set([1]));
});

test("clock: neither a stall nor a pause is made up for", () => {
  const clock = new Clock();
  assert.deepEqual([clock.due(0), clock.due(60_000), clock.due(60_017)], [1, 8, 1]);
  clock.pause();
  assert.equal(clock.due(120_000), 1);
});

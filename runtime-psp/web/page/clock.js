// Sixty ticks a second, at any rate of frames.

const TICK_MS = 1000 / 60;
/** After a longer stall the game resumes where it was instead of racing to catch up. */
const MAX_TICKS_PER_FRAME = 8;

export class Clock {
  #next = Number.NEGATIVE_INFINITY;

  /**
   * Counts the ticks that are due at a frame's time.
   * @param {number} now in milliseconds
   */
  due(now) {
    if (now - this.#next >= MAX_TICKS_PER_FRAME * TICK_MS) {
      const stalled = Number.isFinite(this.#next);
      // Ticks fall midway between the frames of a 60 Hz display, so its jitter moves none.
      this.#next = now + TICK_MS / 2;
      return stalled ? MAX_TICKS_PER_FRAME : 1;
    }
    const ticks = Math.max(0, Math.floor((now - this.#next) / TICK_MS) + 1);
    this.#next += ticks * TICK_MS;
    return ticks;
  }

  /** Lets no tick fall due for the time until the next frame. */
  pause() {
    this.#next = Number.NEGATIVE_INFINITY;
  }
}

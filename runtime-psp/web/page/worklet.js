// The audio thread: plays the samples that speaker.js sends, and silence when they run out.

/** A queue that has grown past this many samples, a quarter of a second, drops its oldest. */
const MAX_WAITING = 22050;

class Queue extends AudioWorkletProcessor {
  /** @type {Int16Array[]} */
  #blocks = [];
  /** The next sample of the first block. */
  #at = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      this.#blocks.push(data);
      while (this.#blocks.reduce((sum, block) => sum + block.length, 0) > MAX_WAITING) this.#drop();
    };
  }

  /**
   * @param {Float32Array[][]} _inputs
   * @param {Float32Array[][]} outputs
   */
  process(_inputs, [[left, right]]) {
    for (let frame = 0; frame < left.length && this.#blocks.length > 0; frame++) {
      const [block] = this.#blocks;
      left[frame] = block[this.#at++] / 32768;
      right[frame] = block[this.#at++] / 32768;
      if (this.#at >= block.length) this.#drop();
    }
    return true;
  }

  #drop() {
    this.#blocks.shift();
    this.#at = 0;
  }
}

registerProcessor("queue", Queue);

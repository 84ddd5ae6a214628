// Keeps the audio thread a little ahead of what is heard.

import { Problem } from "./messages.js";

/** The synth's own rate. The browser resamples it for the device. */
const RATE = 44100;
/** Enough for a slow frame, too little to hear as lag. */
const LEAD_SECONDS = 0.08;

export class Speaker {
  #muted = false;
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {MessagePort | undefined} */
  #port;
  /** When, by the context's clock, all that has been sent will have played. */
  #until = 0;

  /** Starts or resumes. A browser allows it only after a key or a touch. */
  async wake() {
    if (this.#context) return this.#context.resume();
    try {
      const context = new AudioContext({ sampleRate: RATE });
      this.#context = context;
      await context.audioWorklet.addModule(new URL("worklet.js", import.meta.url));
      const options = { numberOfInputs: 0, outputChannelCount: [2] };
      const node = new AudioWorkletNode(context, "queue", options);
      node.connect(context.destination);
      this.#port = node.port;
    } catch (error) {
      const why = isSecureContext ? String(error) : "A browser plays it only over HTTPS.";
      throw new Problem("The game has no sound.", why);
    }
  }

  /** @param {boolean} muted */
  setMuted(muted) {
    this.#muted = muted;
  }

  /** @param {boolean} hidden */
  setHidden(hidden) {
    void (hidden ? this.#context?.suspend() : this.#context?.resume());
  }

  /**
   * Renders as much as the device has taken, so that its clock and ours never drift apart.
   * @param {(frames: number) => Int16Array<ArrayBuffer>} render gives left and right in turn
   */
  topUp(render) {
    if (!this.#port || this.#context?.state !== "running") return;
    const now = this.#context.currentTime;
    this.#until = Math.max(this.#until, now);
    const frames = Math.floor((now + LEAD_SECONDS - this.#until) * RATE);
    if (frames <= 0) return;
    this.#until += frames / RATE;
    const samples = render(frames);
    if (this.#muted) samples.fill(0);
    this.#port.postMessage(samples, [samples.buffer]);
  }
}

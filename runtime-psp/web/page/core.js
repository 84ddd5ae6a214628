// The runtime, as WebAssembly. src/exports.rs and src/page.rs are the other side of this file.

import { Problem } from "./messages.js";
import * as saves from "./saves.js";

/** @import { Painter } from "./painter.js" */
/**
 * @typedef {object} Host
 * @property {Painter} painter
 * @property {(topic: (typeof TOPICS)[number], text: string) => void} hear
 */

/** In the order of `Topic` in src/page.rs. */
const TOPICS = /** @type {const} */ (["failure", "place", "noSuchMap", "console", "scriptError"]);
const VIEW_FLOATS = 22;
const PALETTE_BYTES = 1024;
const TOO_DEEP = "the script's calls took all of the browser's stack; look for endless recursion";
const UNPLAYABLE = "The game cannot be played.";

export class Core {
  /** @type {Record<string, (...numbers: number[]) => number>} */
  #exports = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  #failure = "";
  /**
   * A call that was cut off has left the module's memory half changed.
   * @type {Problem | undefined}
   */
  #crash;

  /**
   * @param {Uint8Array<ArrayBuffer>} wasm
   * @param {Host} host
   */
  static async load(wasm, host) {
    const core = new Core();
    try {
      // QuickJS asks for the time of day, and a script's runs must not depend on it.
      const imports = { page: core.#imports(host), env: { __rquickjs_host_now_us: () => 0 } };
      const { instance } = await WebAssembly.instantiate(wasm, imports);
      core.#exports = /** @type {Record<string, () => number>} */ (instance.exports);
      core.#memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    } catch (error) {
      const text = `Its file may be damaged, or this browser may be too old.\n${error}`;
      throw new Problem("The player could not start.", text);
    }
    return core;
  }

  /**
   * @param {Uint8Array} pak
   * @param {Uint8Array | undefined} script
   * @param {string} map empty for the game's own start
   */
  open(pak, script, map) {
    this.#must(UNPLAYABLE, "open_game", [pak, script ?? "", map]);
  }

  get hasCrashed() {
    return Boolean(this.#crash);
  }

  /** @param {Uint8Array} script */
  swapScript(script) {
    this.#must(UNPLAYABLE, "swap_script", [script]);
  }

  /** @param {Uint8Array} pak */
  swapPak(pak) {
    this.#must(UNPLAYABLE, "swap_pak", [pak]);
  }

  /** @param {number} buttons */
  tick(buttons) {
    this.#call("tick", [], buttons);
  }

  /** @param {number} frames */
  sound(frames) {
    const start = this.#call("sound", [], frames) >>> 0;
    return new Int16Array(this.#memory.buffer, start, 2 * frames).slice();
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  draw(width, height) {
    this.#must(UNPLAYABLE, "draw", [], width, height);
  }

  forgetUploads() {
    this.#call("forget_uploads", []);
  }

  /** @param {boolean} on */
  setPspLook(on) {
    this.#call("set_psp_look", [], Number(on));
  }

  /** @param {string} map */
  goTo(map) {
    this.#must("There is no such map.", "go_to", [map]);
  }

  /** @param {string} key */
  shortcut(key) {
    if (key.length === 1) this.#call("shortcut", [], key.charCodeAt(0));
  }

  /**
   * Applies an op of a trace, which plays in the guest's place.
   * @param {number} code
   * @param {number[]} numbers
   * @param {string} text
   */
  traceOp(code, numbers, text) {
    const bytes = new Uint8Array(Int32Array.from(numbers).buffer);
    this.#must(UNPLAYABLE, "trace_op", [bytes, text], code);
  }

  traceTick() {
    this.#call("trace_tick", []);
  }

  /**
   * @param {string} heading what it means if the call fails
   * @param {string} name
   * @param {(Uint8Array | string)[]} buffers
   * @param {number[]} numbers
   */
  #must(heading, name, buffers, ...numbers) {
    if (!this.#call(name, buffers, ...numbers)) throw new Problem(heading, this.#failure);
  }

  /**
   * @param {string} name
   * @param {(Uint8Array | string)[]} buffers
   * @param {number[]} numbers
   */
  #call(name, buffers, ...numbers) {
    if (this.#crash) throw this.#crash;
    this.#failure = "";
    try {
      for (const buffer of buffers) this.#give(buffer);
      return this.#exports[name](...numbers);
    } catch (error) {
      // The browser's own stack may run out before the script's does. Browsers word it differently.
      const isTooDeep = /call stack|too much recursion/i.test(String(error));
      const why = isTooDeep ? TOO_DEEP : this.#failure || error;
      const text = `${why}\nReload the page to start again.`;
      this.#crash = new Problem("The player has stopped.", text);
      throw this.#crash;
    }
  }

  /** @param {Uint8Array | string} argument */
  #give(argument) {
    const bytes = typeof argument === "string" ? new TextEncoder().encode(argument) : argument;
    this.#bytes(this.#exports.argument(bytes.length), bytes.length).set(bytes);
  }

  /**
   * A view that holds until the memory next grows.
   * @param {number} start
   * @param {number} length
   */
  #bytes(start, length) {
    return new Uint8Array(this.#memory.buffer, start >>> 0, length);
  }

  /**
   * @param {Host} host
   * @returns {Record<string, (...numbers: number[]) => unknown>}
   */
  #imports(host) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    /** @type {(start: number, length: number) => string} */
    const text = (start, length) => decoder.decode(this.#bytes(start, length));
    return {
      hear: (topic, start, length) => {
        if (TOPICS[topic] === "failure") this.#failure = text(start, length);
        else host.hear(TOPICS[topic], text(start, length));
      },
      load_save: (name, length) => {
        const save = saves.load(text(name, length));
        if (save !== null) this.#give(save);
        return save !== null;
      },
      store_save: (name, nameLength, start, length) =>
        saves.store(text(name, nameLength), text(start, length)),
      seconds: () => performance.now() / 1000,
      add_mesh: (vertices, length, indices, count) =>
        host.painter.addMesh(
          this.#bytes(vertices, length),
          new Uint16Array(this.#memory.buffer, indices >>> 0, count),
        ),
      add_texture: (rows, width, height) =>
        host.painter.addTexture(this.#bytes(rows, width * height), width, height),
      drop_uploads: () => host.painter.dropUploads(),
      begin_frame: (view, palettes, paletteCount, corners, length) =>
        host.painter.beginFrame(
          new Float32Array(this.#memory.buffer, view >>> 0, VIEW_FLOATS),
          this.#bytes(palettes, paletteCount * PALETTE_BYTES),
          this.#bytes(corners, length),
        ),
      set_paint: (pass, texture, palette) => host.painter.setPaint(pass, texture, palette),
      draw_mesh: (mesh, x, y, z, pull, bias) => host.painter.drawMesh(mesh, [x, y, z], pull, bias),
      draw_corners: (first, count) => host.painter.drawCorners(first, count),
    };
  }
}

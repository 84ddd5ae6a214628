// Joins the core to the page: its clock, pad, canvas and speaker.

import { Clock } from "./clock.js";
import { Core } from "./core.js";
import { clear, element, Problem, show } from "./messages.js";
import { Pad } from "./pad.js";
import { openContext, Painter } from "./painter.js";
import { Speaker } from "./speaker.js";
import { fullscreenSwitch, helpSwitch, Switch } from "./toolbar.js";

/**
 * @typedef {object} Game
 * @property {Uint8Array<ArrayBuffer>} wasm
 * @property {Uint8Array} pak
 * @property {Uint8Array | undefined} script
 * @property {boolean} followsAddress whether `#map=ID` counts
 */

const PSP_SCREEN = [480, 272];

export class Player {
  #canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
  #gl = openContext(this.#canvas);
  painter = new Painter(this.#gl);
  #clock = new Clock();
  #speaker = new Speaker();
  #pad = new Pad((key) => this.#shortcut(key));
  #look = new Switch("look", (on) => this.#guarded((core) => core.setPspLook(on)));
  #switches = new Map([
    ["p", this.#look],
    ["m", new Switch("mute", (on) => this.#speaker.setMuted(on))],
    ["o", fullscreenSwitch()],
    ["h", helpSwitch()],
  ]);
  /** @type {Core | undefined} */
  #core;
  #isPlaytest = false;
  #followsAddress = false;
  /** Set from a failure until the next pak or script. */
  #stopped = false;
  #lost = false;

  constructor() {
    this.#look.show(setting("look") === "psp");
    // Browsers differ in which of these lets sound start.
    for (const type of ["keydown", "pointerup", "touchend"]) {
      addEventListener(type, () => this.#speaker.wake().catch((error) => show("sound", error)));
    }
    document.addEventListener("visibilitychange", () => {
      this.#clock.pause();
      this.#speaker.setHidden(document.hidden);
    });
    addEventListener("hashchange", () => this.#followAddress());
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      // Otherwise it is never given back.
      event.preventDefault();
      this.#lost = true;
      const text = "The game is paused until it comes back. If it does not, reload the page.";
      show("graphics", new Problem("The browser has taken the graphics context away.", text));
    });
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.painter = new Painter(this.#gl);
      this.#guarded((core) => core.forgetUploads());
      this.#lost = false;
      clear("graphics");
    });
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** Whether only a new start can make it play again. */
  get hasCrashed() {
    return this.#core?.hasCrashed ?? false;
  }

  /** @param {Game} game */
  async start({ wasm, pak, script, followsAddress }) {
    const core = await Core.load(wasm, this);
    core.open(pak, script, followsAddress ? setting("map") : "");
    core.setPspLook(this.#look.on);
    this.#core = core;
    this.#isPlaytest = !script;
    this.#followsAddress = followsAddress;
    this.#carryOn();
    this.#canvas.focus();
  }

  /**
   * Plays on with whichever has changed.
   * @param {Uint8Array | undefined} pak
   * @param {Uint8Array | undefined} script
   */
  swap(pak, script) {
    if (pak) this.#core?.swapPak(pak);
    if (script) this.#core?.swapScript(script);
    if (pak || script) this.#carryOn();
  }

  /** @type {import("./core.js").Host["hear"]} */
  hear(topic, text) {
    if (topic === "noSuchMap") show("map", new Problem("There is no such map.", text));
    if (topic === "console") console.log(text);
    if (topic === "scriptError") show("guest", new Problem("The game's script has stopped.", text));
    if (topic === "place") {
      const [x, y, ...words] = text.split(" ");
      Object.assign(this.#canvas.dataset, { map: words.join(" "), cell: `${x},${y}` });
    }
  }

  #carryOn() {
    this.#stopped = false;
    clear("game");
    clear("guest");
  }

  /** @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    if (!this.#core || this.#stopped || this.#lost || document.hidden) return this.#clock.pause();
    const ticks = this.#clock.due(now);
    if (ticks === 0) return;
    this.#guarded((core) => {
      for (let tick = 0; tick < ticks; tick++) core.tick(this.#pad.take());
      this.#speaker.topUp((frames) => core.sound(frames));
      this.#fitCanvas();
      core.draw(this.#gl.drawingBufferWidth, this.#gl.drawingBufferHeight);
    });
  }

  #fitCanvas() {
    const canvas = this.#canvas;
    const box = canvas.getBoundingClientRect();
    const own = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio) || 1);
    const [width, height] = this.#look.on ? PSP_SCREEN : own;
    // Setting either, even to what it is, makes a new buffer.
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
  }

  /** @param {string} key */
  #shortcut(key) {
    const found = this.#switches.get(key);
    if (found) found.toggle();
    else if (this.#isPlaytest) this.#guarded((core) => core.shortcut(key));
  }

  #followAddress() {
    clear("map");
    try {
      if (this.#followsAddress && setting("map")) this.#core?.goTo(setting("map"));
    } catch (error) {
      show("map", error);
    }
  }

  /** @param {(core: Core) => void} work */
  #guarded(work) {
    try {
      if (this.#core) work(this.#core);
    } catch (error) {
      this.#stopped = true;
      show("game", error);
    }
  }
}

/**
 * What the address says after its `#`, as in `#map=TOWN&look=psp`.
 * @param {string} name
 */
function setting(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

// The keyboard, gamepads and the touch controls, as one pad.

import { element } from "./messages.js";

/** The bits of `frame(buttons)`. */
const BUTTON = { up: 1, down: 2, left: 4, right: 8, a: 16, b: 32, start: 64, select: 128 };
/** By place on the keyboard, whatever its layout prints there. */
const KEYS = new Map([
  ["ArrowUp", BUTTON.up],
  ["KeyW", BUTTON.up],
  ["ArrowDown", BUTTON.down],
  ["KeyS", BUTTON.down],
  ["ArrowLeft", BUTTON.left],
  ["KeyA", BUTTON.left],
  ["ArrowRight", BUTTON.right],
  ["KeyD", BUTTON.right],
  ["KeyZ", BUTTON.a],
  ["Space", BUTTON.a],
  ["KeyX", BUTTON.b],
  ["ShiftLeft", BUTTON.b],
  ["ShiftRight", BUTTON.b],
  ["Escape", BUTTON.b],
  ["Enter", BUTTON.start],
  ["NumpadEnter", BUTTON.start],
  ["Tab", BUTTON.select],
]);
/** By number in the standard gamepad's layout. */
const GAMEPAD = new Map([
  [0, BUTTON.a],
  [1, BUTTON.b],
  [2, BUTTON.b],
  [8, BUTTON.select],
  [9, BUTTON.start],
  [12, BUTTON.up],
  [13, BUTTON.down],
  [14, BUTTON.left],
  [15, BUTTON.right],
]);
/** How far from their middles, of 1, a stick and a thumb on the cross mean nothing. */
const STICK_SLACK = 0.5;
const THUMB_SLACK = 0.15;

export class Pad {
  /**
   * What each key and each finger holds.
   * @type {Map<string | number, number>}
   */
  #held = new Map();
  /** A tap may begin and end between two ticks. */
  #tapped = 0;

  /** @param {(key: string) => void} shortcut takes any other key, in lower case */
  constructor(shortcut) {
    addEventListener("keydown", (event) => this.#keyDown(event, shortcut));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    // A page that is not in front never hears of the keys coming up.
    addEventListener("blur", () => this.#held.clear());
    for (const control of element("pad").querySelectorAll("div")) this.#listenTo(control);
    element("pad").oncontextmenu = (event) => event.preventDefault();
  }

  /** The buttons that are held, or were since the last call. */
  take() {
    let buttons = this.#tapped | gamepadButtons();
    for (const held of this.#held.values()) buttons |= held;
    this.#tapped = 0;
    return buttons;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {(key: string) => void} shortcut
   */
  #keyDown(event, shortcut) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Shift+Tab leads to the page's own buttons, which then work as usual.
    const onButton = event.target instanceof HTMLButtonElement;
    if (onButton && ["Enter", "Space", "Tab"].includes(event.code)) return;
    if (event.code === "Tab" && event.shiftKey) return;
    const button = KEYS.get(event.code);
    if (button) {
      event.preventDefault();
      this.#hold(event.code, button);
    } else if (!event.repeat) {
      shortcut(event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase());
    }
  }

  /** @param {HTMLElement} control */
  #listenTo(control) {
    const name = /** @type {keyof typeof BUTTON | undefined} */ (control.dataset.button);
    /** @param {PointerEvent} event */
    const press = (event) => {
      const { left, top, width, height } = control.getBoundingClientRect();
      const x = ((event.clientX - left) / width) * 2 - 1;
      const y = ((event.clientY - top) / height) * 2 - 1;
      this.#hold(event.pointerId, name ? BUTTON[name] : direction(x, y, THUMB_SLACK));
      control.classList.add("held");
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      this.#held.delete(event.pointerId);
      control.classList.remove("held");
    };
    control.onpointerdown = (event) => {
      control.setPointerCapture(event.pointerId);
      press(event);
    };
    control.onpointermove = (event) => {
      if (this.#held.has(event.pointerId)) press(event);
    };
    control.onpointerup = release;
    control.onpointercancel = release;
  }

  /**
   * @param {string | number} holder
   * @param {number} button
   */
  #hold(holder, button) {
    if (this.#held.get(holder) !== button) this.#tapped |= button;
    this.#held.set(holder, button);
  }
}

function gamepadButtons() {
  let buttons = 0;
  for (const gamepad of gamepads()) {
    if (!gamepad) continue;
    buttons |= direction(gamepad.axes[0] ?? 0, gamepad.axes[1] ?? 0, STICK_SLACK);
    for (const [number, button] of GAMEPAD) {
      if (gamepad.buttons[number]?.pressed) buttons |= button;
    }
  }
  return buttons;
}

function gamepads() {
  try {
    return navigator.getGamepads();
  } catch {
    // A page in a frame, or one that came over plain HTTP, may be denied them.
    return [];
  }
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} slack
 */
function direction(x, y, slack) {
  if (Math.hypot(x, y) < slack) return 0;
  if (Math.abs(x) > Math.abs(y)) return x < 0 ? BUTTON.left : BUTTON.right;
  return y < 0 ? BUTTON.up : BUTTON.down;
}

// The page's own switches.

import { element } from "./messages.js";

/** A button that stays pressed. */
export class Switch {
  #button;
  #apply;

  /**
   * @param {string} id
   * @param {(on: boolean) => void} apply
   */
  constructor(id, apply) {
    this.#button = element(id);
    this.#apply = apply;
    this.#button.onclick = (event) => {
      this.toggle();
      // After a click, as against a key, Space and Enter must reach the game again.
      if (event.detail > 0) element("screen").focus();
    };
  }

  get on() {
    return this.#button.getAttribute("aria-pressed") === "true";
  }

  /** @param {boolean} on */
  set(on) {
    this.show(on);
    this.#apply(on);
  }

  toggle() {
    this.set(!this.on);
  }

  /**
   * Follows a change that came from elsewhere.
   * @param {boolean} on
   */
  show(on) {
    this.#button.setAttribute("aria-pressed", String(on));
  }
}

export function fullscreenSwitch() {
  const follow = () => fullscreen.show(Boolean(document.fullscreenElement));
  const fullscreen = new Switch("fullscreen", (on) => {
    if (!document.fullscreenEnabled) return;
    (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(follow);
  });
  document.addEventListener("fullscreenchange", follow);
  element("fullscreen").hidden = !document.fullscreenEnabled;
  return fullscreen;
}

/** Starts with the list of keys, or on a phone with the touch controls. A touch brings those too. */
export function helpSwitch() {
  const help = new Switch("help", (on) => {
    element("keys").hidden = !on;
  });
  const byTouch = matchMedia("(pointer: coarse)").matches;
  help.set(!byTouch);
  document.body.classList.toggle("touch", byTouch);
  addEventListener("pointerup", (event) => {
    if (event.pointerType === "touch") document.body.classList.add("touch");
  });
  return help;
}

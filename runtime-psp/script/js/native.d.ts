// What the host gives the prelude and the library. src/bindings.rs and src/library.rs make these.

interface Happening {
  kind: "start" | "enter" | "reload" | "step" | "talk" | "door" | "menu";
  map: string;
  /** The character who is talked to, or the map that a door leads to. */
  name: string;
  /** What they would say, or "entered" for a door that the player has stepped onto. */
  text: string;
  x: number;
  y: number;
}

interface ImportMeta {
  host: { print(line: string): void; now(): number };
  playtest: {
    advance(buttons: number, inScene: boolean): Happening[];
    locate(who: string): import("vxcook").Place;
    check(map: string, who: string): void;
    busy(): boolean;
    say(text: string, choicesOneToALine: string): void;
    answer(): number;
    step(who: string, way: string, walks: boolean): void;
    show(who: string, shown: boolean): void;
    warp(map: string, facing: string, x: number, y: number, fades: boolean): void;
    takeDoor(): void;
    openMenu(): void;
    sound(name: string): boolean;
  };
}

// What a vxcook script can call. An editor that knows TypeScript reads this file by itself.

/** The scene. Each number is read as `x | 0` reads it, and colours are 0xAABBGGRR. */
declare const voxel: {
  // Generated from spec/spec.toml by `cargo xtask codegen`.

  /** Answers with the pak's GAME section. */
  gamedata(): string;
  /** Answers with the tick and the number of ops so far. */
  stats(): ArrayBuffer;
  /** Empties the scene and stops all sound. The quality rung and the wave and drum tables stay. */
  reset(): void;
  /** Picks a quality rung: 0 psp, 1 vita, 2 desktop. */
  quality(rung: number): void;
  /** Answers with the pak's AUDI section. */
  audiodata(): ArrayBuffer;
  /** Shows a map, moved by `x`, `y` pixels. Slot 0 is the current map and 1 to 4 its neighbours. */
  mapShow(slot: number, map: number, x: number, y: number): void;
  /** Empties a map slot. */
  mapHide(slot: number): void;
  /** Moves the view's centre, in sixteenths of a pixel. */
  cam(x: number, y: number): void;
  /** Eases to a level of the pitch ladder: 0, 15, 35, 50 or 75 degrees. */
  pitch(rung: number): void;
  /** Multiplies the sky and every palette but the UI's. */
  tint(color: number): void;
  /** Removes or restores the stamp at a cell. */
  stamp(map: number, x: number, y: number, on: number): void;
  /** Picks an SGB palette for whatever the pak gives none; -1 is grey. */
  palette(index: number): void;
  /** Shows the sky, or black in its place. */
  sky(on: number): void;
  /** Places a billboard with its feet at `x`, `y` sixteenths of a pixel, `lift` pixels up. `sheet` is a page. Flags: 1 mirror, 2 ghost, 4 walker. */
  ent(slot: number, sheet: number, frame: number, x: number, y: number, lift: number, flags: number): void;
  /** Hides a billboard and its bubble. */
  entHide(slot: number): void;
  /** Shows a bubble over a billboard: 0 none, 1 shock, 2 question, 3 happy. */
  emote(slot: number, kind: number): void;
  /** Sets one cell of the tile layer. Tile 0 is empty. */
  uiTile(x: number, y: number, tile: number): void;
  /** Sets a rectangle of cells. */
  uiFill(x: number, y: number, width: number, height: number, tile: number): void;
  /** Replaces the one live run of text, and shows all of it. */
  uiText(x: number, y: number, text: string): void;
  /** Shows only the first characters of the live run. */
  uiReveal(count: number): void;
  /** Empties the tile layer and the live run. */
  uiClear(): void;
  /** Adds a blended rectangle, in screen pixels. */
  uiRect(x: number, y: number, width: number, height: number, color: number): void;
  /** Adds text in a 5 by 7 font of capitals. */
  uiLabel(x: number, y: number, scale: number, color: number, text: string): void;
  /** Removes every rectangle and label. */
  uiOverlayClear(): void;
  /** Places a host's video plane. It is accepted and left empty. */
  remotePlane(x: number, y: number, width: number, height: number): void;
  /** Stages an arena from a cell of the current map. Shape: 0 wide, 1 narrow. Rig: 0 tele, 1 wide. */
  arena(map: number, x: number, y: number, shape: number, rig: number): void;
  /** Stands a picture page on a cell. Side: 0 player, 1 enemy. */
  card(side: number, picture: number, x: number, y: number): void;
  /** Hides a card. */
  cardHide(side: number): void;
  /** Steers the rig, in 256ths of a turn, of its full raise and of its own zoom. */
  battleCam(orbit: number, pitch: number, zoom: number): void;
  /** Takes the arena down. */
  arenaEnd(): void;
  /** Starts a song. `bank` is a position in the manifest's bank order. Flag 1 loops. */
  music(bank: number, address: number, engine: number, flags: number): void;
  /** Stops the song. */
  musicStop(): void;
  /** Fades the song out, one of seven levels every `ticks`. */
  musicFade(ticks: number): void;
  /** Plays an effect. Flag 1 pauses the song for it. */
  sfx(bank: number, address: number, engine: number, pitch: number, tempo: number, flags: number): void;
  /** Plays a cry. */
  cry(bank: number, address: number, engine: number, pitch: number, length: number): void;
  /** Says where an engine's wave table is. */
  audioWaves(engine: number, bank: number, address: number): void;
  /** Says where one of an engine's drums is. */
  audioDrum(engine: number, drum: number, bank: number, address: number): void;

  // End of the generated part.

  /** Keeps a text of up to 128 KiB. It is false if the disk failed; the last save then stands. */
  save(text: string): boolean;
  /** The text that was last saved. */
  load(): string | null;
  /** What `beforeReload` gave, if this script has taken over from an edited one. */
  reloaded(): string | null;
};

/** Called once a tick. The bits, from the lowest: up, down, left, right, A, B, start, select. */
declare var frame: (buttons: number) => void;
/** Called before an edited script takes over. It may give a text for `voxel.reloaded()`. */
declare var beforeReload: () => string | undefined;
declare var console: Record<"log" | "info" | "warn" | "error" | "debug", Logger>;
type Logger = (...values: unknown[]) => void;

/** Walking, doors, characters and text. Importing it sets `frame`. */
declare module "vxcook" {
  export type Way = "up" | "down" | "left" | "right";
  export type Cell = { x: number; y: number };
  export type Place = Cell & { map: string; facing: Way; moving: boolean };
  /** The player stands still until a hook has finished, and hooks run one at a time. */
  export type Hook<T = void> = (argument: T) => unknown;

  /** A `who` is "player", or the name of a character of the current map. */
  export interface Game {
    /** Flags, items and anything else that JSON can hold. It is saved, and outlasts a reload. */
    readonly state: Record<string, any>;
    readonly player: Place;
    locate(who: string): Place;

    /** Runs when the game starts, and not after a reload. */
    onStart(hook: Hook): void;
    /** Runs when the player arrives on a map. */
    onEnter(map: string, hook: Hook<Cell>): void;
    /** Runs after each step that the player takes there. */
    onStep(map: string, hook: Hook<Cell>): void;
    /** Runs in place of what a character, or the sign on a cell, says. It is given that text. */
    onTalk(map: string, target: string | Cell, hook: Hook<string>): void;
    /** Runs before the door to a map, or the one on a cell. Answer `false` to keep it shut. */
    onDoor(map: string, target: string | Cell, hook: Hook<Cell>): void;
    /** Runs for START, in place of the playtest's menu. */
    onMenu(hook: Hook): void;
    /** Runs at every tick with the buttons, and holds nothing up. */
    onTick(hook: Hook<number>): void;

    /** Shows a text until it is read. "\n" starts a line and "\f" a page. */
    say(text: string): Promise<void>;
    /** Asks YES or NO. */
    ask(text: string): Promise<boolean>;
    /** Offers up to five choices. B picks the last. */
    choose<T extends string>(text: string, choices: T[]): Promise<T>;
    /** Walks someone, through anything in the way, up to the edge of the map. */
    move(who: string, way: Way, cells?: number): Promise<void>;
    face(who: string, way: Way): void;
    /** Takes a character off a map, by default the current one. This is saved too. */
    hide(who: string, map?: string): void;
    /** Brings one back, or brings on one that the map marks as hidden. */
    show(who: string, map?: string): void;
    /** Fades to a cell of a map, or to the nearest free one. */
    warp(map: string, x: number, y: number, facing?: Way): Promise<void>;
    wait(ticks: number): Promise<void>;
    /** Plays a sound effect. It is false if the pak has none of that name. */
    sound(name: string): boolean;

    /** Saves the state, the player's place and who is hidden. It is false if the disk failed. */
    save(): boolean;
    hasSave(): boolean;
    /** Goes on from the save. It is false if there is none. */
    resume(): boolean;
  }

  export const game: Game;
}

// The module "vxcook": hooks and scenes over the playtest, which does the walking and the text.
// voxel.d.ts says what each function does.

/** @import { Cell, Game, Hook, Way } from "vxcook" */

const playtest = import.meta.playtest;
/** @type {Record<Way, Way>} */
const OPPOSITE = { up: "down", down: "up", left: "right", right: "left" };

/** @type {Map<string, Hook<any>[]>} */
const hooks = new Map();
/** What has happened and not been dealt with, oldest first. @type {Happening[]} */
const queue = [];
/** What resumes each scene that waits for the next tick. @type {(() => void)[]} */
let sleepers = [];
/** Whether a hook has yet to finish. */
let inScene = false;
/** How many calls such as `say` have yet to finish, within a hook or outside one. */
let actions = 0;

const reloaded = voxel.reloaded();
/** @type {{ state: Record<string, any>, shown: Record<string, Record<string, boolean>> }} */
const { state, shown } = JSON.parse(reloaded ?? '{"state": {}, "shown": {}}');
let started = reloaded !== null;

/** @returns {Promise<void>} */
const nextTick = () => new Promise((resume) => sleepers.push(resume));

/**
 * Keeps the player still until `work` is done.
 * @template T
 * @param {() => Promise<T>} work
 */
async function act(work) {
  actions++;
  try {
    return await work();
  } finally {
    actions--;
  }
}

/** Does something once the player stands still with nothing open, and waits for that again. */
const whenIdle = (/** @type {() => void} */ begin) =>
  act(async () => {
    while (playtest.busy()) await nextTick();
    begin();
    while (playtest.busy()) await nextTick();
  });

/**
 * @param {string} key
 * @param {Hook<any>} hook
 */
function add(key, hook) {
  if (typeof hook !== "function") throw new TypeError("the last argument must be a function");
  hooks.set(key, [...(hooks.get(key) ?? []), hook]);
}

/**
 * Runs hooks in turn, and gives their answers. Without a hook it does not wait.
 * @param {string[]} keys
 * @param {unknown} [argument]
 */
async function run(keys, argument) {
  const answers = [];
  for (const hook of keys.flatMap((key) => hooks.get(key) ?? [])) {
    answers.push(await hook(argument));
  }
  return answers;
}

/** @param {Happening} happening */
async function respond({ kind, map, name, text, x, y }) {
  const keys = [`${kind} ${map} ${name}`, `${kind} ${map} ${x},${y}`];
  if (kind === "start") {
    await run([kind]);
  } else if (kind === "menu") {
    if ((await run([kind])).length === 0) playtest.openMenu();
  } else if (kind === "talk") {
    if ((await run(keys, text)).length === 0 && text) playtest.say(text, "");
  } else if (kind !== "door") {
    await run([`${kind} ${map}`], { x, y });
  } else if (!(await run(keys, { x, y })).includes(false)) {
    while (playtest.busy()) await nextTick();
    playtest.takeDoor();
  } else if (text === "entered") {
    await game.move("player", OPPOSITE[game.player.facing]);
  }
}

async function workThroughQueue() {
  inScene = true;
  for (let next = queue.shift(); next; next = queue.shift()) {
    // An earlier hook may have taken the player elsewhere.
    if (next.kind === "start" || next.map === game.player.map) await respond(next);
  }
  inScene = false;
}

/** Shows and hides the current map's characters as the script has asked. */
function applyShown() {
  for (const [who, on] of Object.entries(shown[game.player.map] ?? {})) playtest.show(who, on);
}

/**
 * @param {string} who
 * @param {string} map
 * @param {boolean} on
 */
function setShown(who, map, on) {
  playtest.check(map, who);
  shown[map] = { ...shown[map], [who]: on };
  applyShown();
}

/**
 * @param {string} kind
 * @param {string} map
 * @param {string | Cell} target
 */
function keyOf(kind, map, target) {
  const isName = typeof target === "string";
  playtest.check(map, isName && kind === "talk" ? target : "");
  if (isName && kind === "door" && target !== "LAST_MAP") playtest.check(target, "");
  return `${kind} ${map} ${isName ? target : `${target.x},${target.y}`}`;
}

/**
 * @param {Record<string, unknown>} target
 * @param {Record<string, unknown>} source
 */
function replace(target, source) {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, source);
}

/** @type {Game} */
export const game = {
  state,
  get player() {
    return playtest.locate("player");
  },
  locate: (who) => playtest.locate(who),

  onStart: (hook) => add("start", hook),
  onMenu: (hook) => add("menu", hook),
  onTick: (hook) => add("tick", hook),
  onTalk: (map, target, hook) => add(keyOf("talk", map, target), hook),
  onDoor: (map, target, hook) => add(keyOf("door", map, target), hook),
  onEnter(map, hook) {
    playtest.check(map, "");
    add(`enter ${map}`, hook);
  },
  onStep(map, hook) {
    playtest.check(map, "");
    add(`step ${map}`, hook);
  },

  say: (text) => whenIdle(() => playtest.say(text, "")),
  ask: async (text) => (await game.choose(text, ["YES", "NO"])) === "YES",
  async choose(text, choices) {
    if (!(choices?.length >= 1 && choices.length <= 5)) {
      throw new RangeError("choose takes a text and a list of 1 to 5 choices");
    }
    const lines = choices.map((choice) => `${String(choice).replace(/[\r\n]/g, " ")}\n`);
    await whenIdle(() => playtest.say(text, lines.join("")));
    return choices[playtest.answer()];
  },
  move(who, way, cells = 1) {
    game.face(who, way);
    return act(async () => {
      for (let left = cells; ; left--) {
        while (playtest.busy() || playtest.locate(who).moving) await nextTick();
        if (!(left > 0)) return;
        playtest.step(who, way, true);
      }
    });
  },
  face: (who, way) => playtest.step(who, way, false),
  hide: (who, map = game.player.map) => setShown(who, map, false),
  show: (who, map = game.player.map) => setShown(who, map, true),
  warp(map, x, y, facing = game.player.facing) {
    playtest.check(map, "");
    return whenIdle(() => playtest.warp(map, facing, x, y, true));
  },
  wait: (ticks) =>
    act(async () => {
      for (let left = ticks; left > 0; left--) await nextTick();
    }),
  sound: (name) => playtest.sound(name),

  save: () => voxel.save(JSON.stringify({ place: game.player, state, shown })),
  hasSave: () => voxel.load() !== null,
  resume() {
    const saved = JSON.parse(voxel.load() ?? "null");
    if (!saved?.place) return false;
    replace(state, saved.state);
    replace(shown, saved.shown);
    const { map, facing, x, y } = saved.place;
    try {
      playtest.warp(map, facing, x, y, false);
    } catch (error) {
      console.warn(`the saved game goes on from the start map: ${error}`);
    }
    // The map is entered anew on the next tick.
    queue.length = 0;
    return true;
  },
};

globalThis.beforeReload = () => (started ? JSON.stringify({ state, shown }) : undefined);

globalThis.frame = (buttons) => {
  if (!started && hooks.has("start")) {
    queue.push({ kind: "start", map: "", name: "", text: "", x: 0, y: 0 });
  }
  started = true;
  for (const happening of playtest.advance(buttons, inScene || actions > 0 || queue.length > 0)) {
    if (happening.kind === "enter" || happening.kind === "reload") applyShown();
    queue.push(happening);
  }
  const waking = sleepers;
  sleepers = [];
  for (const resume of waking) resume();
  if (!inScene && queue.length > 0) workThroughQueue();
  for (const hook of hooks.get("tick") ?? []) hook(buttons);
};

// Runs before every script. It adds a console, and takes out whatever could make two runs differ:
// the real clock, the time zone and the garbage collector's timing.

const { print, now } = import.meta.host;

/** @param {unknown} value */
function describe(value) {
  if (value instanceof Error) return `${value}\n${value.stack}`.trimEnd();
  if (typeof value !== "object") return String(value);
  try {
    return JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @param {unknown[]} values */
const log = (...values) => print(values.map(describe).join(" "));

const RealDate = Date;
const { parse: parseLocally, prototype } = Date;

/** Reads a date that names no zone as UTC. */
function parse(/** @type {unknown} */ value) {
  const text = String(value).trim();
  const isDay = /^[+-]?\d{4,6}(-\d\d){0,2}$/.test(text);
  const hasZone = /\dZ$|\b(GMT|UTC?|[ECMP][SD]T)\b|:\d\d(\.\d+)? ?[+-]\d\d(:?\d\d)?$/i.test(text);
  return parseLocally(isDay || hasZone ? text : text + (/\dT\d/.test(text) ? "Z" : " GMT"));
}

/** @param {any[]} parts */
function TickDate(...parts) {
  if (!new.target) return new RealDate(now()).toString();
  let time = parts.length === 0 ? now() : parts[0];
  if (parts.length > 1) time = Reflect.apply(RealDate.UTC, null, parts);
  else if (typeof time === "string") time = parse(time);
  return Reflect.construct(RealDate, [time], new.target);
}

for (const name of Object.getOwnPropertyNames(prototype)) {
  const local = name.replace(/^([gs]et)UTC/, "$1");
  if (local !== name) Reflect.set(prototype, local, Reflect.get(prototype, name));
  if (/^to(Locale)?(Date|Time)?String$/.test(name)) {
    Reflect.set(prototype, name, prototype.toUTCString);
  }
}
Object.assign(prototype, { constructor: TickDate, getTimezoneOffset: () => 0 });
Reflect.deleteProperty(prototype, "getYear");
Reflect.deleteProperty(prototype, "setYear");

for (const name of ["WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer"]) {
  Reflect.deleteProperty(globalThis, name);
}
Object.assign(globalThis, {
  console: { log, info: log, warn: log, error: log, debug: log },
  performance: { now, timeOrigin: 0 },
  Date: Object.assign(TickDate, { prototype, now, parse, UTC: RealDate.UTC }),
});

export {};

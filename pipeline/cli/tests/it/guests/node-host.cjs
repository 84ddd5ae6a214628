// node node-host.cjs SCRIPT PAK_FOLDER OPS TRACE: plays a trace's buttons, and prints the new trace.
// OPS is JSON: each op's name, code, count of numbers and whether a text follows.
const fs = require("node:fs");
const [script, folder, ops, trace] = process.argv.slice(2);
const answers = {
  gamedata: fs.readFileSync(`${folder}/gamedata.json`, "utf8"),
  audiodata: new Uint8Array(fs.readFileSync(`${folder}/audio.bin`)).buffer,
};
const lines = ["voxtrace 1"];
globalThis.voxel = {};
for (const [name, code, count, hasText] of JSON.parse(ops)) {
  voxel[name] = (...given) => {
    const numbers = Array.from({ length: count }, (_, place) => given[place] | 0);
    const text = hasText ? [JSON.stringify(given[count])] : [];
    lines.push([hasText ? "s" : "o", code, ...numbers, ...text].join(" "));
    return answers[name];
  };
}
for (const line of fs.readFileSync(trace, "utf8").split("\n")) {
  const [kind, tick, buttons] = line.split(" ");
  if (kind === "t" || kind === "m") lines.push(line);
  if (kind === "t" && tick === "0") require("node:vm").runInThisContext(fs.readFileSync(script, "utf8"));
  if (kind === "t") frame(Number(buttons));
}
console.log(lines.join("\n"));

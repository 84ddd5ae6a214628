import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { demo, vxcook } from "./harness.js";

for (const quality of ["desktop", "psp"]) {
  test(`export: Khronos's validator finds nothing in the demo at ${quality}`, async () => {
    const { dir } = await demo();
    vxcook(dir, "export", "--quality", quality, "--out", "demo.glb");
    const bytes = new Uint8Array(fs.readFileSync(path.join(dir, "demo.glb")));
    const { issues, info } = await validator.validateBytes(bytes);
    assert.deepEqual(
      issues.messages.filter((it) => it.severity < 2),
      [],
    );
    assert.ok(info.totalTriangleCount > 10_000 && info.hasTextures);
  });
}

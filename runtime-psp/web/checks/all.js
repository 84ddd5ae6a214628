// `cargo xtask browser` runs this. One process shares one browser among the checks.

import { after } from "node:test";
import { cleanUp } from "./harness.js";
import "./clock.js";
import "./export.js";
import "./frames.js";
import "./playing.js";
import "./failures.js";
import "./watching.js";
import "./scripts.js";

after(cleanUp);

//! Stage 2: decides what stands on every tile, and writes a plan for each chunk.

mod site;

pub(crate) use site::{Ground, Reason, Site};

use crate::{buildings, scenery};

fn run_passes(site: &mut Site) {
    buildings::place(site);
    scenery::place_before_volumes(site);
    scenery::place_after_volumes(site);
}

//! Writes out every quad of a chunk, as VXPK 9 stores them.

use crate::geometry::{Quad, moved};
use crate::stages::mesh::{Meshed, Placement, Run, Step};

/// The quads of each of a chunk's runs.
#[doc(hidden)]
pub fn expand(chunk: &Meshed) -> Vec<Vec<Quad>> {
    chunk.runs.iter().map(|run| quads(chunk, run)).collect()
}

fn quads(chunk: &Meshed, run: &Run) -> Vec<Quad> {
    let source = |placement: &Placement| {
        let layer = &chunk.models[placement.model].layers[run.layer as usize];
        (&layer.quads[placement.quads.clone()], placement.at)
    };
    let mut quads = Vec::with_capacity(run.len);
    for step in &run.steps {
        match step {
            Step::Own(own) => quads.extend_from_slice(own),
            Step::Placed(placement) => {
                let (model, at) = source(placement);
                quads.extend(model.iter().map(|quad| moved(quad, at)));
            }
            Step::Interleaved(placements) => {
                let all: Vec<_> = placements.iter().map(source).collect();
                for rank in 0..all.iter().map(|(model, _)| model.len()).max().unwrap_or(0) {
                    quads.extend(
                        (all.iter()).filter_map(|&(model, at)| Some(moved(model.get(rank)?, at))),
                    );
                }
            }
        }
    }
    quads
}

//! Lists what goes into a mesh, in the order that the cull and the qualities rely on.
//!
//! No model is copied here. A pak's writer either expands the list or stores it as it is.

use std::ops::Range;
use std::sync::Arc;

use vxcook_model::Digest;
use vxcook_spec::{CHUNK_TILES, TILE_PX};

use super::chunk::{MAX_SPAN_QUADS, Span};
use super::models::{Built, FaceSort, Layer};
use crate::geometry::{Bounds, Quad, Rect};
use crate::stages::measure::{ChunkPlan, Heights, Scope};

/// The quads of one mesh, in order.
#[derive(Debug)]
pub(crate) struct Run {
    /// The layer of the models that it places.
    pub layer: Layer,
    pub steps: Vec<Step>,
    /// How many quads that makes.
    pub len: usize,
}

/// Consecutive quads of a run.
#[derive(Debug)]
pub(crate) enum Step {
    /// Quads of the chunk's own columns.
    Own(Vec<Quad>),
    Placed(Placement),
    /// The first quad of each, then the second of each, and so on.
    Interleaved(Vec<Placement>),
}

/// Some of a model's quads, moved.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    /// Its position in the plan's models.
    pub model: usize,
    pub quads: Range<usize>,
    pub at: [i16; 3],
}

impl Run {
    fn push(&mut self, step: Step) {
        self.len += match &step {
            Step::Own(quads) => quads.len(),
            Step::Placed(placement) => placement.quads.len(),
            Step::Interleaved(all) => all.iter().map(|it| it.quads.len()).sum(),
        };
        self.steps.push(step);
    }
}

/// A built model in its place.
pub(super) struct Instance<'a> {
    model: &'a Built,
    number: usize,
    at: [i16; 3],
    /// The chunk's boxes, if the model touches any.
    touching: Option<Solids<'a>>,
}

impl<'a> Instance<'a> {
    pub fn new(models: &'a [Arc<Built>], number: usize, at: [i16; 3], solids: Solids<'a>) -> Self {
        let model = &models[number];
        let touching = solids.touch(model.bounds.moved(at)).then_some(solids);
        Self {
            model,
            number,
            at,
            touching,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.model.bounds.moved(self.at)
    }

    pub fn quads(&self, layer: Layer) -> &'a [Quad] {
        &self.model.layers[layer as usize].quads
    }

    /// What tells a layer's quads, where they stand, from others.
    pub fn identity(&self, layer: Layer) -> (Digest, [i16; 3]) {
        (self.model.layers[layer as usize].digest(), self.at)
    }

    /// How many of a layer's quads are neither buried nor open to the cull.
    pub fn lasting(&self, layer: Layer) -> usize {
        let layer = &self.model.layers[layer as usize];
        let undersides = layer
            .sorts
            .iter()
            .take_while(|(sort, _)| matches!(sort, FaceSort::Underside(_)));
        let first = undersides.last().map_or(0, |(_, range)| range.end);
        let buried = self.touching.map_or(0, |solids| {
            let fronts = layer.fronts.iter().skip(first);
            fronts
                .filter(|front| solids.bury(front.moved(self.at)))
                .count()
        });
        layer.quads.len() - first - buried
    }

    fn placement(&self, quads: Range<usize>) -> Placement {
        Placement {
            model: self.number,
            quads,
            at: self.at,
        }
    }

    /// Appends some of its quads, but not those that are buried in a box.
    fn place(&self, quads: Range<usize>, run: &mut Run) {
        let fronts = &self.model.layers[run.layer as usize].fronts;
        let mut add = |seen: Range<usize>| {
            if !seen.is_empty() {
                run.push(Step::Placed(self.placement(seen)));
            }
        };
        let mut start = quads.start;
        if let Some(solids) = self.touching {
            for buried in quads
                .clone()
                .filter(|&it| solids.bury(fronts[it].moved(self.at)))
            {
                add(start..buried);
                start = buried + 1;
            }
        }
        add(start..quads.end);
    }
}

/// The boxes that are drawn whenever a model of some scope is.
#[derive(Clone, Copy)]
pub(super) struct Solids<'a> {
    plan: &'a ChunkPlan,
    tiles: Rect,
}

impl<'a> Solids<'a> {
    pub fn new(plan: &'a ChunkPlan, scope: Scope) -> Self {
        let tiles = match scope {
            Scope::Ring => Heights::EXTENT,
            Scope::Body | Scope::Stamp(_) => plan.body,
        };
        Self { plan, tiles }
    }

    /// Whether any box reaches into `space` or lies against it.
    fn touch(self, space: Bounds) -> bool {
        let mut tiles = self.tiles_under(space, 1).intersection(self.tiles).tiles();
        tiles.any(|(x, y)| self.plan.heights.at(x, y) >= space.min[1].max(1))
    }

    /// Whether boxes fill all of `space`.
    #[inline]
    fn bury(self, space: Bounds) -> bool {
        let fills =
            |(x, y)| self.tiles.contains(x, y) && self.plan.heights.at(x, y) >= space.max[1].max(1);
        let tiles = self.tiles_under(space, 0);
        fills((tiles.x, tiles.y)) && tiles.tiles().all(fills)
    }

    #[inline]
    fn tiles_under(self, space: Bounds, margin: i32) -> Rect {
        let span = |axis: usize, chunk: i16| {
            let first = (i32::from(space.min[axis]) - margin).div_euclid(TILE_PX);
            let last = (i32::from(space.max[axis]) + margin - 1).div_euclid(TILE_PX);
            (first - i32::from(chunk) * CHUNK_TILES, last - first + 1)
        };
        let (x, width) = span(0, self.plan.position.x);
        let (y, height) = span(2, self.plan.position.y);
        Rect::new(x, y, width, height)
    }
}

/// A run, and where its sorts of face lie.
pub(super) struct Mesh {
    pub run: Run,
    sorts: Vec<(FaceSort, Range<usize>)>,
    /// Where its batches start. No span reaches across the start of one.
    batches: Vec<usize>,
}

impl Mesh {
    fn new(layer: Layer) -> Self {
        let run = Run {
            layer,
            steps: Vec::new(),
            len: 0,
        };
        Self {
            run,
            sorts: Vec::new(),
            batches: Vec::new(),
        }
    }

    /// A layer of every instance. The chunk's `own` quads come first in their sort of face.
    pub fn gather<const N: usize>(
        instances: &[Instance],
        layer: Layer,
        own: [(FaceSort, Vec<Quad>); N],
    ) -> Self {
        enum Source<'a> {
            Own(Vec<Quad>),
            Model(&'a Instance<'a>, Range<usize>),
        }
        let mut sources = Vec::from(own.map(|(sort, quads)| (sort, Source::Own(quads))));
        for instance in instances {
            for (sort, quads) in &instance.model.layers[layer as usize].sorts {
                let sort = match *sort {
                    FaceSort::Underside(top) => {
                        FaceSort::Underside(top.saturating_add(instance.at[1]))
                    }
                    sort => sort,
                };
                sources.push((sort, Source::Model(instance, quads.clone())));
            }
        }
        sources.sort_by_key(|&(sort, _)| sort);
        let mut mesh = Self::new(layer);
        mesh.batches.push(0);
        for (sort, source) in sources {
            let start = mesh.run.len;
            match source {
                Source::Own(quads) => mesh.run.push(Step::Own(quads)),
                Source::Model(instance, quads) => instance.place(quads, &mut mesh.run),
            }
            match mesh.sorts.last_mut() {
                Some((last, quads)) if *last == sort => quads.end = mesh.run.len,
                _ => mesh.sorts.push((sort, start..mesh.run.len)),
            }
        }
        mesh
    }

    /// Grass or flowers, interleaved so that any prefix of a span covers the chunk evenly.
    pub fn scatter(instances: &[Instance], layer: Layer) -> Self {
        let plants = (instances.iter()).map(|plant| plant.placement(0..plant.quads(layer).len()));
        let mut plants: Vec<_> = plants.filter(|plant| !plant.quads.is_empty()).collect();
        plants.sort_by_cached_key(|plant| dither_rank(plant.at));
        let longest = plants.iter().map(|plant| plant.quads.len()).max();
        let mut mesh = Self::new(layer);
        // The psp quality thins each span by itself, so a dense chunk is split by plants.
        for batch in plants.chunks((MAX_SPAN_QUADS as usize / longest.unwrap_or(1)).max(1)) {
            mesh.batches.push(mesh.run.len);
            mesh.run.push(Step::Interleaved(batch.to_vec()));
        }
        mesh
    }

    /// The mesh, cut into draw calls.
    pub fn spans(&self, run: u16) -> Vec<Span> {
        let most = MAX_SPAN_QUADS as usize;
        let ends = (self.batches.iter().copied().skip(1)).chain([self.run.len]);
        let cuts = self.batches.iter().zip(ends).flat_map(|(&first, end)| {
            let starts = (first..end).step_by(most);
            starts.map(move |start| start..end.min(start + most))
        });
        let span = |Range { start, end }: Range<usize>| {
            let undersides = self.sorts.iter().filter_map(|(sort, range)| {
                let quads = (range.start.max(start)..range.end.min(end)).len() as u32;
                match *sort {
                    FaceSort::Underside(top) if quads > 0 => Some((top, quads)),
                    _ => None,
                }
            });
            Span {
                undersides: undersides.collect(),
                ..plain_span(run, start..end)
            }
        };
        cuts.map(span).collect()
    }

    /// What the first span still draws beside a bake, and how many quads it then leaves out
    /// that the cull would not. There is none if the baked floor spills into a later span.
    pub fn kept(&self, run: u16) -> Option<(Span, usize)> {
        let end = self.run.len.min(MAX_SPAN_QUADS as usize);
        let sort = |wanted| self.sorts.iter().find(|(sort, _)| *sort == wanted);
        let (baked, front) = (&sort(FaceSort::Baked)?.1, &sort(FaceSort::Front)?.1);
        let start = front.start.min(end);
        (baked.end <= end).then(|| (plain_span(run, start..end), start - baked.start))
    }
}

/// A tile's turn in an ordered dither of its chunk, in which neighbours come far apart.
fn dither_rank([x, _, z]: [i16; 3]) -> i32 {
    let [x, y] = [x, z].map(|pixel| i32::from(pixel).div_euclid(TILE_PX));
    (0..CHUNK_TILES.ilog2()).fold(0, |rank, bit| {
        rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1
    })
}

fn plain_span(run: u16, quads: Range<usize>) -> Span {
    Span {
        run,
        first: quads.start as u32,
        quads: quads.len() as u32,
        undersides: Vec::new(),
    }
}

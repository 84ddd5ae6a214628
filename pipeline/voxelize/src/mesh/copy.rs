//! Copies models into a chunk's meshes, in the order that the cull and the rungs rely on.

use std::ops::Range;

use vxcook_model::Digest;
use vxcook_spec::{CHUNK_TILES, TILE_PX};

use super::models::{Bounds, Built, Layer, Part};
use super::vertex::moved;
use crate::chunk::{MAX_SPAN_QUADS, Quad, Span};
use crate::classify::Rect;
use crate::measure::{ChunkPlan, Heights, Scope};

/// A built model in its place.
pub(super) struct Instance<'a> {
    model: &'a Built,
    at: [i16; 3],
    /// The chunk's boxes, if the model touches any.
    touching: Option<Solids<'a>>,
}

impl<'a> Instance<'a> {
    pub fn new(model: &'a Built, at: [i16; 3], solids: Solids<'a>) -> Self {
        let touching = solids.touch(model.bounds.moved(at)).then_some(solids);
        Self {
            model,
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
            .parts
            .iter()
            .take_while(|(part, _)| matches!(part, Part::Underside(_)));
        let first = undersides.last().map_or(0, |(_, range)| range.end);
        let buried = self.touching.map_or(0, |solids| {
            let fronts = layer.fronts.iter().skip(first);
            fronts
                .filter(|front| solids.bury(front.moved(self.at)))
                .count()
        });
        layer.quads.len() - first - buried
    }

    /// Appends some of a layer's quads, but not those that are buried in a box.
    fn copy(&self, layer: Layer, range: Range<usize>, run: &mut Vec<Quad>) {
        let layer = &self.model.layers[layer as usize];
        let quads = layer.quads[range.clone()].iter();
        match self.touching {
            None => run.extend(quads.map(|quad| moved(quad, self.at))),
            Some(solids) => {
                let quads = quads.zip(&layer.fronts[range]);
                let seen = quads.filter(|(_, front)| !solids.bury(front.moved(self.at)));
                run.extend(seen.map(|(quad, _)| moved(quad, self.at)));
            }
        }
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

/// One kind of mesh, part by part.
pub(super) struct Mesh {
    pub quads: Vec<Quad>,
    parts: Vec<(Part, Range<usize>)>,
    /// Where its batches start. No span reaches across the start of one.
    batches: Vec<usize>,
}

impl Mesh {
    /// A layer of every instance, along with the chunk's `own` quads.
    pub fn gather(instances: &[Instance], layer: Layer, own: &[(Part, &[Quad])]) -> Self {
        let mut pieces = Vec::new();
        for instance in instances {
            let parts = instance.model.layers[layer as usize].parts.iter();
            pieces.extend(parts.map(|(part, range)| match *part {
                Part::Underside(top) => (
                    Part::Underside(top.saturating_add(instance.at[1])),
                    instance,
                    range,
                ),
                part => (part, instance, range),
            }));
        }
        pieces.sort_by_key(|&(part, ..)| part);
        let mut order: Vec<Part> = pieces.iter().map(|&(part, ..)| part).collect();
        order.dedup();
        order.extend(own.iter().map(|&(part, _)| part));
        order.sort_unstable();
        order.dedup();

        let placed = pieces.iter().map(|(.., range)| range.len());
        let mut run = Vec::with_capacity(placed.chain(own.iter().map(|own| own.1.len())).sum());
        let mut pieces = pieces.into_iter().peekable();
        let parts = order.into_iter().map(|part| {
            let start = run.len();
            for (_, quads) in own.iter().filter(|own| own.0 == part) {
                run.extend_from_slice(quads);
            }
            while let Some((_, instance, range)) = pieces.next_if(|piece| piece.0 == part) {
                instance.copy(layer, range.clone(), &mut run);
            }
            (part, start..run.len())
        });
        Self {
            parts: parts.collect(),
            quads: run,
            batches: vec![0],
        }
    }

    /// Grass or flowers, in such an order that any prefix of a span covers the chunk evenly: the
    /// first quad of every plant, then the second of every plant, and so on.
    pub fn scatter(instances: &[Instance], layer: Layer) -> Self {
        let plants = instances.iter().map(|plant| (plant.quads(layer), plant.at));
        let mut plants: Vec<_> = plants.filter(|(quads, _)| !quads.is_empty()).collect();
        plants.sort_by_cached_key(|&(_, at)| dither_rank(at));
        let lengths = plants.iter().map(|(quads, _)| quads.len());
        let longest = lengths.clone().max().unwrap_or(1);
        let (mut quads, mut batches) = (Vec::with_capacity(lengths.sum()), Vec::new());
        // A rung thins each record by itself, so a dense chunk is split by plants.
        for batch in plants.chunks((MAX_SPAN_QUADS as usize / longest).max(1)) {
            batches.push(quads.len());
            for rank in 0..longest {
                let plants = batch.iter();
                quads.extend(plants.filter_map(|&(own, at)| Some(moved(own.get(rank)?, at))));
            }
        }
        Self {
            quads,
            parts: Vec::new(),
            batches,
        }
    }

    /// The mesh, cut into spans that each fit a record.
    pub fn spans(&self, run: u16) -> Vec<Span> {
        let most = MAX_SPAN_QUADS as usize;
        let ends = (self.batches.iter().copied().skip(1)).chain([self.quads.len()]);
        let cuts = self.batches.iter().zip(ends).flat_map(|(&first, end)| {
            let starts = (first..end).step_by(most);
            starts.map(move |start| start..end.min(start + most))
        });
        let span = |Range { start, end }: Range<usize>| {
            let undersides = self.parts.iter().filter_map(|(part, range)| {
                let quads = (range.start.max(start)..range.end.min(end)).len() as u32;
                match *part {
                    Part::Underside(top) if quads > 0 => Some((top, quads)),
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

    /// What the first record still draws beside a bake, and how many quads it then leaves out
    /// that the cull would not. There is none if the baked floor spills into a later record.
    pub fn kept(&self, run: u16) -> Option<(Span, usize)> {
        let end = self.quads.len().min(MAX_SPAN_QUADS as usize);
        let part = |wanted| self.parts.iter().find(|(part, _)| *part == wanted);
        let (baked, front) = (&part(Part::Baked)?.1, &part(Part::Front)?.1);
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

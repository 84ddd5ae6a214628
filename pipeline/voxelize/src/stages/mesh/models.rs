//! The store of built models.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use vxcook_model::Digest;
use vxcook_spec::{VIEW_HEIGHT, camera};

use crate::geometry::{Bounds, Face, Facing, Quad, quad};
use crate::shapes::{Model, ModelRef};
use crate::stages::measure::ChunkPlan;

/// Builds each distinct model once, when a chunk first needs it. Threads may share it.
#[derive(Debug, Default)]
pub struct Models {
    slots: Mutex<BTreeMap<Key, Slot>>,
}

/// A recipe, and the rows of the sheet that its texture coordinates are scaled for.
type Key = (Digest, u8);
/// A thread that wants a model which another is building waits for that one alone.
type Slot = Arc<OnceLock<Arc<Built>>>;

impl Models {
    /// How many models are held.
    pub fn count(&self) -> usize {
        self.slots().len()
    }

    /// Drops the models that none of the `live` plans places.
    pub fn sweep<'a>(&self, live: impl IntoIterator<Item = &'a ChunkPlan>) {
        let keys = |plan: &'a ChunkPlan| {
            plan.models
                .iter()
                .map(|model| (model.digest(), plan.sheet_rows))
        };
        let used: BTreeSet<Key> = live.into_iter().flat_map(keys).collect();
        self.slots().retain(|key, _| used.contains(key));
    }

    pub(crate) fn get(&self, model: &ModelRef, sheet_rows: u8) -> Arc<Built> {
        let slot = Arc::clone(
            self.slots()
                .entry((model.digest(), sheet_rows))
                .or_default(),
        );
        let build = || Arc::new(Built::new(model.recipe().build(), sheet_rows));
        Arc::clone(slot.get_or_init(build))
    }

    fn slots(&self) -> MutexGuard<'_, BTreeMap<Key, Slot>> {
        // The map is whole between any two calls, so another thread's panic does not spoil it.
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The meshes that a model can add to, in the order of [`Built::layers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Terrain,
    TreeFine,
    TreeCoarse,
    TreeBox,
    Grass,
    Flower,
}

impl Layer {
    pub const ALL: [Self; 6] = [
        Self::Terrain,
        Self::TreeFine,
        Self::TreeCoarse,
        Self::TreeBox,
        Self::Grass,
        Self::Flower,
    ];
}

/// The sorts of face in a mesh, in order. What can be left out comes first, so the rest stays whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FaceSort {
    /// Downward faces that top out at this height, which the cull may drop.
    Underside(i16),
    /// Floor that a bake stands in for.
    Baked,
    /// Faces that look north. A bake is only drawn at the resting pitch, where all that is on
    /// screen lies north of the eye, so these are not kept with it.
    Back,
    Front,
}

// Leaving out `FaceSort::Back` needs the foot of the screen to look north of straight down. Half of the
// field of view is at most 26.6 degrees while the eye is a view's height away.
const _: () = assert!(
    camera::PITCH_DEGREES[camera::REST_RUNG] > 26.6 && camera::DISTANCE >= VIEW_HEIGHT as f32
);

/// A model as vertices, ready to be placed.
#[derive(Debug)]
pub(crate) struct Built {
    pub layers: [Quads; 6],
    pub bounds: Bounds,
}

/// One layer of a model.
#[derive(Debug, Default)]
pub(crate) struct Quads {
    pub quads: Vec<Quad>,
    /// For each quad, the space that it faces into.
    pub fronts: Vec<Bounds>,
    pub sorts: Vec<(FaceSort, Range<usize>)>,
    digest: OnceLock<Digest>,
}

impl Built {
    fn new(model: Model, sheet_rows: u8) -> Self {
        let solid = [
            model.terrain,
            model.tree_fine,
            model.tree_coarse,
            model.tree_box,
        ];
        let [terrain, fine, coarse, boxed] = solid.map(|faces| Quads::sorted(faces, sheet_rows));
        let [grass, flower] = [model.grass, model.flower].map(|faces| Quads {
            quads: faces.iter().map(|face| quad(face, sheet_rows)).collect(),
            ..Quads::default()
        });
        let layers = [terrain, fine, coarse, boxed, grass, flower];
        let bounds = Bounds::of_quads(layers.iter().flat_map(|layer| &layer.quads));
        Self { layers, bounds }
    }
}

impl Quads {
    /// A hash of the quads. Different recipes may build equal ones.
    pub fn digest(&self) -> Digest {
        let hash = || Digest::of_bytes(bytemuck::cast_slice(&self.quads));
        *self.digest.get_or_init(hash)
    }

    fn sorted(mut faces: Vec<Face>, sheet_rows: u8) -> Self {
        let sort = |face: &Face| match face.facing {
            Facing::Down => FaceSort::Underside(Bounds::of(face.corners).max[1]),
            Facing::North => FaceSort::Back,
            _ => FaceSort::Front,
        };
        faces.sort_by_key(sort);
        let mut end = 0;
        let sorts = faces.chunk_by(|a, b| sort(a) == sort(b)).map(|faces| {
            end += faces.len();
            (sort(&faces[0]), end - faces.len()..end)
        });
        Self {
            sorts: sorts.collect(),
            quads: faces.iter().map(|face| quad(face, sheet_rows)).collect(),
            fronts: faces.iter().map(front).collect(),
            digest: OnceLock::new(),
        }
    }
}

/// A face's extent, made a pixel thick on the side that it looks to.
fn front(face: &Face) -> Bounds {
    let mut bounds = Bounds::of(face.corners);
    for (axis, step) in face.facing.normal().into_iter().enumerate() {
        match step {
            1 => bounds.max[axis] = bounds.max[axis].saturating_add(1),
            -1 => bounds.min[axis] = bounds.min[axis].saturating_sub(1),
            _ => {}
        }
    }
    bounds
}

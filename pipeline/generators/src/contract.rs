//! What a generator promises.

use serde::Serialize;

use crate::{Entity, ParamSpec, Params, Rng};

/// The voxels per metre that parameters are written in. One such voxel is one world pixel.
pub const NATIVE_SCALE: u32 = 10;

/// Makes voxel models from parameters and a seed. [`crate::check`] holds it to what is said here.
pub trait Generator: Send + Sync {
    /// `namespace/name`, in lower-case letters, digits, dots and dashes. It never changes.
    fn id(&self) -> &str;

    /// Three whole numbers, such as `1.0.0`. It changes whenever the output for some input does.
    fn version(&self) -> &str;

    /// What it makes, in a line.
    fn description(&self) -> &str;

    /// Everything that a voxel can be, at most 255. The first has the value 1.
    fn roles(&self) -> &[Role];

    /// What a user can set, in the order that a share code carries it.
    fn params(&self) -> &[ParamSpec];

    /// The parameters to start from. A preset may add paths that [`Self::params`] does not declare.
    fn defaults(&self) -> Params {
        Params::defaults(self.params())
    }

    /// The voxels per metre that it supports besides [`NATIVE_SCALE`], each a multiple of that.
    fn scales(&self) -> &[u32] {
        &[]
    }

    /// The ids of the roles that may float at finer scales, such as single leaves.
    fn loose_roles(&self) -> &[&str] {
        &[]
    }

    /// A text that changes whenever the code does, usually `include_str!` of its own source.
    /// Cache keys carry it, so a forgotten version bump never serves a stale model.
    fn code(&self) -> &str;

    /// Builds an entity from the arguments alone: no clock, no shared state, and trigonometry
    /// only from `libm`. The parameters are within their specs and the scale is a supported one.
    ///
    /// At a finer scale the entity is the same design with more detail: its size and anchor are
    /// the native ones times [`Context::refinement`].
    fn generate(&self, params: &Params, rng: &mut Rng, context: Context) -> Entity;
}

/// Something that a voxel can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Role {
    /// A stable name, such as `bark.dark`.
    pub id: &'static str,
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
}

impl Role {
    /// A role whose colour is written `0xRRGGBB`.
    pub const fn new(id: &'static str, color: u32) -> Self {
        let [_, red, green, blue] = color.to_be_bytes();
        Self {
            id,
            color: [red, green, blue],
        }
    }
}

/// Declares `ROLES`, and a constant with the voxel value of each.
///
/// ```
/// vxcook_generators::roles! {
///     IRON = "iron", 0x3c4450;
///     GLASS = "glass", 0xffe08a;
/// }
/// assert_eq!((GLASS, ROLES[1].id), (2, "glass"));
/// ```
#[macro_export]
macro_rules! roles {
    ($($name:ident = $id:literal, $color:literal;)+) => {
        const ROLES: &[$crate::Role] = &[$($crate::Role::new($id, $color)),+];
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        enum RolePosition { $($name),+ }
        $(#[allow(dead_code)] const $name: u8 = RolePosition::$name as u8 + 1;)+
    };
}

/// How finely to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Context {
    /// Voxels in a metre.
    pub voxels_per_metre: u32,
}

impl Context {
    /// A context with this many voxels in a metre.
    pub fn new(voxels_per_metre: u32) -> Self {
        Self { voxels_per_metre }
    }

    /// How many voxels lie along one native voxel: at least 1.
    pub fn refinement(self) -> usize {
        (self.voxels_per_metre.saturating_add(NATIVE_SCALE / 2) / NATIVE_SCALE).max(1) as usize
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new(NATIVE_SCALE)
    }
}

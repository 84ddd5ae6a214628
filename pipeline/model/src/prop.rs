//! Generated scenery, as a map asks for it.

use std::collections::BTreeMap;

use serde::Serialize;

/// A request for generated scenery. Readers only carry it; the generators resolve it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Prop {
    /// The object's name in the editor, for messages. It may be empty.
    pub name: String,
    /// The object's id in the editor, for messages.
    pub id: u32,
    /// The generator's id.
    pub generator: Option<String>,
    /// A share code, which stands for a generator, a seed and parameters.
    pub code: Option<String>,
    /// The seed.
    pub seed: Option<u32>,
    /// Parameters by dotted path.
    pub params: BTreeMap<String, PropValue>,
    /// Voxels per metre.
    pub scale: Option<u32>,
    /// Whether it stops the player.
    pub solid: bool,
    /// Quarter turns clockwise as seen from above, from 0 to 3.
    pub turns: u8,
    /// Where it stands, in pixels east of the map's corner: a point, or a shape's centre.
    /// For a scatter, the rectangle's west edge.
    pub x: i32,
    /// The same, southwards.
    pub y: i32,
    /// Many copies in place of one.
    pub scatter: Option<Scatter>,
}

impl Prop {
    /// The key in [`Prop::params`] of a `.vox` file, as it was typed.
    #[doc(hidden)]
    pub const MODEL: &str = "model";

    /// The `.vox` file that it shows in place of a generated model.
    #[doc(hidden)]
    pub fn model(&self) -> Option<&str> {
        match self.params.get(Self::MODEL) {
            Some(PropValue::Text(path)) if self.generator.is_none() && self.code.is_none() => {
                Some(path)
            }
            _ => None,
        }
    }
}

/// A model from a `.vox` file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
#[non_exhaustive]
pub struct VoxModel {
    /// Voxels towards the east, upwards and towards the south.
    pub size: [i32; 3],
    pub palette: Vec<[u8; 3]>,
    /// At `(y * size[2] + z) * size[0] + x`: 0 for air, or a palette entry counted from 1.
    pub cells: Vec<u8>,
}

impl VoxModel {
    pub fn new(size: [i32; 3], palette: Vec<[u8; 3]>, cells: Vec<u8>) -> Self {
        Self {
            size,
            palette,
            cells,
        }
    }
}

/// A rectangle to fill with copies of a [`Prop`], in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Scatter {
    /// From west to east, at least 1.
    pub width: u32,
    /// From north to south, at least 1.
    pub height: u32,
    /// The distance between copies, at least 1.
    pub spacing: u32,
}

/// A generator's parameter as it was typed.
#[derive(Clone, Debug, Serialize)]
pub enum PropValue {
    /// A switch.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A choice, a colour or anything else in words.
    Text(String),
}

impl PartialEq for PropValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for PropValue {}

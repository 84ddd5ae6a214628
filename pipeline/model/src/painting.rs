//! A map whose art is in full colour, and not made of a tileset's blocks.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Digest;
use crate::shapes::Class;

/// Red, green, blue and opacity.
pub type Rgba = [u8; 4];

/// The art of a map, cell by cell. What stands, laid over the ground, is the flat picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Painting {
    /// The first cell. It is negative where a moved layer hangs over the map's edge.
    pub origin: [i32; 2],
    /// Columns and rows.
    pub size: [i32; 2],
    /// The flat picture's left, top, width and height in texels, from the map's corner.
    pub view: [i32; 4],
    /// Row by row.
    pub cells: Vec<PaintedCell>,
    /// Art that is placed freely, and is no part of the flat picture.
    pub figures: Vec<Figure>,
    pub patches: Patches,
    /// How long each frame of an animated patch shows.
    pub frame_ticks: u8,
    pub outdoor: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct PaintedCell {
    /// The patch that lies flat.
    pub ground: u32,
    /// The patch of what an upper layer stands on it.
    pub standing: u32,
    pub blocked: bool,
    /// Whether the ground's own art may show something that stands.
    pub may_rise: bool,
    pub wetness: Wetness,
    /// What the author asks for. Without it, the art is measured.
    pub shape: Option<Shape>,
    /// The rectangle that gave the shape, counted from 1. Its cells make one thing.
    pub group: u16,
    /// Whether the tileset shows its art going on into the cell to the east, and to the south.
    pub continues: [bool; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Wetness {
    #[default]
    Dry,
    /// Its colours tell water from land.
    Shore,
    Water,
}

/// A value of the `shape` property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Shape {
    Class(Class),
    /// Walls under a roof.
    Building,
}

impl Shape {
    pub fn from_name(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "building" => Some(Self::Building),
            name => Class::from_name(name).map(Self::Class),
        }
    }
}

/// A tile that was placed as an object.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Figure {
    /// Its patch on each cell that it covers.
    pub patches: BTreeMap<[i32; 2], u32>,
    pub shape: Option<Shape>,
}

/// The art of one cell.
#[derive(Debug)]
pub struct Patch {
    /// Row by row, and frame after frame if it is animated.
    pub texels: Vec<Rgba>,
    /// Each colour that is not clear, in order.
    pub colors: Vec<Rgba>,
    pub digest: Digest,
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Patch {}

/// Patches of one size, each held once and known by its number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patches {
    /// Texels across and down.
    pub size: [usize; 2],
    all: Vec<Arc<Patch>>,
    numbers: BTreeMap<Digest, u32>,
}

impl Patches {
    /// The number of the patch that is all clear.
    pub const EMPTY: u32 = 0;
    pub const CLEAR: Rgba = [0; 4];

    pub fn new(size: [usize; 2]) -> Self {
        let mut patches = Self {
            size,
            ..Self::default()
        };
        patches.add(vec![Self::CLEAR; size[0] * size[1]]);
        patches
    }

    /// Texels in one frame.
    pub fn area(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, number: u32) -> &Arc<Patch> {
        &self.all[number as usize]
    }

    /// A patch's first frame.
    pub fn still(&self, number: u32) -> &[Rgba] {
        &self.get(number).texels[..self.area()]
    }

    /// The number of the patch with these frames.
    pub fn add(&mut self, mut texels: Vec<Rgba>) -> u32 {
        let area = self.area();
        if texels.chunks(area).all(|frame| frame == &texels[..area]) {
            texels.truncate(area);
        }
        let digest = Digest::of_bytes(texels.as_flattened());
        *self.numbers.entry(digest).or_insert_with(|| {
            let mut colors: Vec<Rgba> = texels.iter().copied().filter(|it| it[3] > 0).collect();
            colors.sort_unstable();
            colors.dedup();
            self.all.push(Arc::new(Patch {
                texels,
                colors,
                digest,
            }));
            self.all.len() as u32 - 1
        })
    }
}

impl Painting {
    /// A cell's position in [`Self::cells`].
    #[inline]
    pub fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        let (x, y) = (x - self.origin[0], y - self.origin[1]);
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| y as usize * self.size[0] as usize + x as usize)
    }

    /// The cell at a position in [`Self::cells`].
    #[inline]
    pub fn place(&self, index: usize) -> [i32; 2] {
        let width = self.size[0] as usize;
        [
            self.origin[0] + (index % width) as i32,
            self.origin[1] + (index / width) as i32,
        ]
    }

    /// The position of the cell that lies `by` from another.
    #[inline]
    pub fn beside(&self, index: usize, by: [i32; 2]) -> Option<usize> {
        let [x, y] = self.place(index);
        self.index([x + by[0], y + by[1]])
    }
}

/// Whether a texel is drawn at all.
#[inline]
pub fn is_opaque(texel: Rgba) -> bool {
    texel[3] >= 0x80
}

/// Whether a texel has the hue of water.
pub fn is_blue(texel: Rgba) -> bool {
    let [red, green, blue, _] = texel.map(i32::from);
    let span = blue.max(green) - red;
    is_opaque(texel)
        && blue > 60
        && blue * 10 >= green * 9
        && span * 4 > blue
        && (green - red) * 8 > span
}

/// Whether a texel has the hue of leaves.
pub fn is_green(texel: Rgba) -> bool {
    let [red, green, blue, _] = texel.map(i32::from);
    is_opaque(texel) && green > red + 8 && green > blue + 4
}

/// From 0 for black to 255 for white.
pub fn lightness([red, green, blue, _]: Rgba) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

impl Painting {
    /// Stands for all of it.
    pub fn digest(&self) -> Digest {
        let patches: Vec<Digest> = self.patches.all.iter().map(|patch| patch.digest).collect();
        let Self {
            origin,
            size,
            view,
            cells,
            figures,
            patches: all,
            frame_ticks,
            outdoor,
        } = self;
        Digest::of(&(
            origin,
            size,
            view,
            cells,
            figures,
            all.size,
            patches,
            frame_ticks,
            outdoor,
        ))
    }
}

//! The tileset whose pictures Tiled shows signs, props and characters with.
//!
//! Its layout is fixed, so a map is read without it unless an object leaves its sprite or generator to it.

/// The name of its two files, without their extensions.
pub(crate) const STEM: &str = "vxcook-markers";
pub(crate) const COLUMNS: u32 = 16;
pub(crate) const SIGN: u32 = 0;
/// The tiles after the sign. The first prop has no generator, and takes any.
pub(crate) const GENERATORS: [&str; 7] = [
    "",
    "vxcook/tree.broadleaf",
    "vxcook/tree.conifer",
    "vxcook/bush",
    "vxcook/grass",
    "vxcook/rock",
    "vxcook/house",
];
pub(crate) const FIRST_CHARACTER: u32 = COLUMNS;

/// The class of the objects that show a tile.
pub(crate) fn class(tile: u32) -> &'static str {
    match tile {
        SIGN => "Sign",
        FIRST_CHARACTER.. => "Gen1Object",
        _ => "Prop",
    }
}

pub(crate) fn generator(tile: u32) -> Option<&'static str> {
    let generator = GENERATORS.get(tile.checked_sub(SIGN + 1)? as usize)?;
    Some(*generator).filter(|id| !id.is_empty())
}

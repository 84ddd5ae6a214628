//! The source model of a tile world, and diagnostics about it.
//!
//! A cartridge and a folder of editor files both become one [`World`] before the first cook
//! stage. The model holds no paths, times or spans outside [`Origins`], so two equal values
//! always cook to the same bytes.

mod art;
mod color;
mod compat;
mod diagnostic;
mod digest;
mod map;
#[doc(hidden)]
pub mod painting;
mod prop;
mod quantise;
pub mod shapes;
mod tileset;
mod world;

pub use art::{Art, Bitmap, PictureKind, SpeciesPictures, UiSheet};
pub use color::{ColorPack, Colors, GREYS, MapColors, Palette, Rgb, TilesetColors};
pub use diagnostic::{Diagnostic, Place, Severity, did_you_mean};
pub use digest::Digest;
pub use map::{Connection, Direction, Map, MapPins, Object, Ring, Sign, Warp};
pub use prop::{Prop, PropValue, Scatter, VoxModel};
#[doc(hidden)]
pub use quantise::quantise;
pub use tileset::{BLOCK_SIDE, Block, ColoredTiles, TILE_SIDE, Tile, TileAnimation, Tileset};
pub use world::{Game, Origins, Sound, Start, World};

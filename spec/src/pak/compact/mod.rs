//! The compact pak: shared pieces, placements, and blocks that are compressed one by one.
//!
//! It stands for an *expanded* pak with VXPK 9's records. Its [`Directory`](super::Directory)
//! counts in that, and an [`Expander`] makes any stretch of it on demand. Each encoding's writer
//! is here beside its reader.

mod block;
mod expand;
mod index;
mod open;
mod piece;
mod placement;
mod table;
mod varint;

pub use self::expand::Expander;
pub(super) use self::index::Index;
pub use self::index::{Header, PLAIN_SECTIONS, Share};
pub(super) use self::open::directory;
pub use self::piece::{Quad, encode_quad};
pub use self::placement::{ListWriter, Placement};
pub use self::table::{BAKE_PICTURE_TILES, BakeSize, MapTable};
pub use self::varint::{put, put_all};
pub use crate::generated::constants::compact::*;

/// Every program that has this reader holds these words, in its message about other versions.
/// That is how `vxcook psp` tells an EBOOT that can play a compact pak from an older one.
pub const READER_MARK: &str = "version 1 of the compact format";
const _: () = assert!(VERSION == 1);

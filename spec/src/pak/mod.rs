//! The pak format: its records, its texel layout and a reader.

mod records;
mod swizzle;

pub use self::records::*;
pub use self::swizzle::{swizzle, swizzled_len, swizzled_offset, unswizzle};
pub use crate::generated::constants::pak::*;

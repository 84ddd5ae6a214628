//! The pak format: its records, its texel layout and its readers.
//!
//! [`Pak`] reads a whole file in memory without copying it. [`Directory`] is everything but the
//! bulk, and can be read from any [`Source`]. Both check every range and never panic.

mod check;
mod directory;
mod error;
mod parse;
mod reader;
mod records;
mod source;
mod swizzle;
mod whole;

pub use self::directory::{Directory, Map, Span};
pub use self::error::Error;
pub use self::reader::Reader;
pub use self::records::*;
pub use self::source::{Source, SourceError};
pub use self::swizzle::{swizzle, swizzled_len, swizzled_offset, unswizzle};
pub use self::whole::Pak;
pub use crate::generated::constants::pak::*;

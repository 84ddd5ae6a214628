//! The pak format: its records, its texel layout and its readers.
//!
//! [`Directory`] is everything but the bulk, and can be read from any [`Source`] in either
//! [`Format`]. [`Reader`] adds the bulk. [`Pak`] reads a whole VXPK 9 file in memory without
//! copying it. All check every range and never panic.

mod check;
#[doc(hidden)]
pub mod compact;
mod directory;
mod error;
mod format;
mod parse;
mod reader;
mod records;
mod source;
mod swizzle;
mod whole;

pub use self::directory::{Directory, Map, Span};
pub use self::error::Error;
pub use self::format::Format;
pub use self::reader::Reader;
pub use self::records::*;
pub use self::source::{Source, SourceError};
pub use self::swizzle::{swizzle, swizzled_len, swizzled_offset, unswizzle};
pub use self::whole::Pak;
pub use crate::generated::constants::pak::*;

//! Reads data files written in Lua or JSON.
//!
//! [`parse`] turns either form into a [`Value`] that knows its line and column, and a [`Reader`]
//! takes typed values out of it while collecting diagnostics. No code is ever run: a Lua file may
//! hold `local` constants and one `return`, made of literals.
//!
//! ```
//! use vxcook_world::data::Reader;
//!
//! let mut reader = Reader::new("lamp.lua");
//! let root = reader.parse(b"return { hieght = 12 }").unwrap();
//! reader.record(&root, &["height"]);
//! assert_eq!(reader.finish()[0].hint.as_deref(), Some("did you mean `height`?"));
//! ```

mod cursor;
mod document;
mod json;
mod lua;
mod reader;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use document::parse_json;
pub use document::{Document, parse};
pub use reader::Reader;
pub use value::{Entry, Kind, Position, Value};
pub(crate) use value::{Lines, excerpt};

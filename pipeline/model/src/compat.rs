//! The names of version 0.1.

pub use crate::shapes::building::FurniturePart as Part;

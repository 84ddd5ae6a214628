//! How much assembly is read. The manual's page on cartridges states these figures.

/// Files, macros, loops and string symbols within one another. It is `rgbasm`'s own limit.
pub(super) const MAX_DEPTH: usize = 64;
/// Bytes in a line or a string, once it is expanded.
pub(super) const MAX_LINE_BYTES: usize = 64 << 10;
/// Bytes in all the lines that are read or expanded.
pub(super) const MAX_WORK: usize = 128 << 20;
/// What a line or a turn of a loop counts for at least, so that empty ones run out too.
pub(super) const LINE_WORK: usize = 16;
/// Labels, data and instructions.
pub(super) const MAX_ITEMS: usize = 2_000_000;
/// Names of any kind.
pub(super) const MAX_SYMBOLS: usize = 1_000_000;
/// Bytes in a name, or in the text of a `charmap`.
pub(super) const MAX_NAME_BYTES: usize = 255;
/// Faults that are described. Later ones share the last description.
pub(super) const MAX_FAULTS: usize = 200;

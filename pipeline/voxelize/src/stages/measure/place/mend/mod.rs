//! The placers that the `mend` setting turns on. Each makes up what a flat drawing leaves out.

pub(super) mod afloat;
pub(super) mod backdrop;
pub(super) mod counter;
pub(super) mod pit;
pub(super) mod side_door;
#[cfg(test)]
mod tests;

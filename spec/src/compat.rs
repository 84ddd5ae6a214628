//! Released names.

/// The field camera, which orbits the view's centre.
pub mod camera {
    pub use crate::generated::constants::camera::*;

    /// The first name of [`REST_PITCH`].
    pub const REST_RUNG: usize = REST_PITCH;
}

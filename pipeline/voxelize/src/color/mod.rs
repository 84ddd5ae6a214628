//! The color stage.

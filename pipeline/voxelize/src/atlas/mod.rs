//! The atlas stage.

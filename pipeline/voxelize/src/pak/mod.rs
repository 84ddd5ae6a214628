//! The pak stage.

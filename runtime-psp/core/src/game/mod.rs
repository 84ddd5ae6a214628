//! The pak's GAME section.

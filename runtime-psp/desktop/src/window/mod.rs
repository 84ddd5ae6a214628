//! The preview window.

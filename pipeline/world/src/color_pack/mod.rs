//! The colour pack.

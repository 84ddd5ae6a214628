//! What `cargo xtask codegen` makes of spec/spec.toml.

#[rustfmt::skip]
pub mod constants;
#[rustfmt::skip]
pub mod ops;
#[rustfmt::skip]
pub mod tables;

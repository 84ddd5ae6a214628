//! The seven stages, in their order. Each uses only those before it.

pub mod classify;

pub mod measure;

pub mod mesh;

pub mod atlas;

pub mod color;

pub mod cull;

pub mod pak;

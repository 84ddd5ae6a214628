//! Procedural voxel props under a checked contract.
//!
//! A [`Generator`] turns parameters and a seed into an [`Entity`]. A [`Registry`] holds the
//! generators that a program knows, and a [`Request`] asks one of them for an entity:
//!
//! ```
//! use vxcook_generators::Registry;
//!
//! let registry = Registry::builtin();
//! let mut request = registry.request("vxcook/rock")?;
//! request.seed = 7;
//! request.set("shape.width", 24)?;
//! let rock = request.build()?;
//!
//! let shared = registry.decode(&request.encode()?)?;
//! assert_eq!(shared.request.build()?, rock);
//! # Ok::<(), vxcook_generators::Error>(())
//! ```
//!
//! `examples/lamp.rs` is a whole generator, registered and checked from outside this crate.

pub mod check;
mod contract;
mod entity;
mod error;
pub mod export;
mod families;
mod floating;
mod params;
mod registry;
mod request;
mod rng;
mod share;
pub mod toolkit;

pub use contract::{Context, Generator, NATIVE_SCALE, Role};
pub use entity::{AIR, Entity};
pub use error::Error;
pub use params::{Kind, ParamSpec, Params, Value};
pub use registry::Registry;
pub use request::Request;
pub use rng::{Rng, hash_seed};
pub use share::{Decoded, code_fingerprint};

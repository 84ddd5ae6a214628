//! Tests of the real binary, on copies of the demo world.

mod cartridge;
mod commands;
mod compact;
mod damaged_pak;
mod edits;
mod export;
mod faults;
mod fuzzed;
mod games;
mod geometry;
mod goldens;
#[cfg(feature = "script")]
mod guests;
mod hacked_images;
mod incremental;
mod mid_cook;
mod outputs;
mod playability;
mod playing;
mod project;
mod props;
mod psp;
mod release;
mod released;
mod replay;
mod scripts;
#[cfg(feature = "remote")]
#[expect(dead_code, reason = "the cache's own tests use the rest")]
#[path = "../../../../cache/src/remote/tests/server.rs"]
mod server;
mod snapshots;
mod starting;
mod stock_shapes;
mod teamwork;
mod tiled;
mod tutorial;
mod watching;
mod web;

//! Tests of the real binary, on copies of the demo world.

mod cartridge;
mod commands;
mod damaged_pak;
mod edits;
#[cfg(unix)]
mod faults;
mod fuzzed;
mod games;
mod geometry;
mod goldens;
mod incremental;
mod mid_cook;
mod playing;
mod project;
mod props;
mod psp;
mod release;
mod replay;
mod scripts;
mod starting;
mod stock_shapes;
mod watching;

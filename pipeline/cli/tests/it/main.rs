//! Tests of the real binary, on copies of the demo world.

mod commands;
mod edits;
#[cfg(unix)]
mod faults;
mod incremental;
mod project;
mod release;
mod watching;

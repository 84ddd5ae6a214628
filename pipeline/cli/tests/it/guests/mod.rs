//! JavaScript guests: the commands, and the script crate over the demo's pak.

mod commands;
mod harness;
mod library;
mod limits;
mod playing;
mod pocket_voxel;
mod surface;

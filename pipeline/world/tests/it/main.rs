//! Loads projects from real folders, as a cook does.

mod bounds;
mod designing;
mod diagnostics;
mod eject;
mod fixture;
mod formats;
mod limits;
mod overlays;
mod pictures;
mod project_file;
mod real_data;
mod reload;

//! The reader, the core and the renderer together, over small paks made on the spot.

mod damage;
mod drawing;
mod raster;
mod sample;
mod streaming;
mod traces;
mod validation;

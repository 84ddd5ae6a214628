//! A cartridge's datasets as a world.

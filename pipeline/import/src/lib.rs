//! Decodes a Game Boy cartridge into datasets, as its manifest directs.

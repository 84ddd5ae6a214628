//! A finished frame.

use std::io;
use std::path::Path;

use crate::hashes::Fnv;

/// Opaque pixels, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
    /// As ABGR, so that their bytes are RGBA.
    pub pixels: Vec<u32>,
}

impl Picture {
    /// A picture in one colour.
    pub fn filled(width: usize, height: usize, color: u32) -> Self {
        Self {
            width,
            height,
            pixels: vec![color; width * height],
        }
    }

    /// FNV-1a of its RGBA bytes, as a hash file records it.
    pub fn hash(&self) -> u64 {
        Fnv::default().with(self.rgba()).0
    }

    /// Writes it as a PNG.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(&self.pixels);
        if self.width == 0 || self.height == 0 || pixels.len() != self.width * self.height {
            return Err(io::Error::other("its pixels do not fit its size"));
        }
        std::fs::write(path, vxcook_output::encode_png(self.width, pixels, None))
    }

    fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }
}

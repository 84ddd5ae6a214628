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
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.rgba())?;
        writer.finish()?;
        std::fs::write(path, bytes)
    }

    fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }
}

//! PNG files in their own colours.

use std::io::Cursor;
use std::path::Path;

use vxcook_model::Diagnostic;
use vxcook_model::painting::Rgba;

use crate::{Files, files};

/// The most pixels in one picture, as in 8192 by 8192.
const MAX_PIXELS: u64 = 1 << 26;

/// A decoded picture.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Rgba>,
}

impl Image {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        let file = files::require(files, path, "the picture")?;
        Self::decode(&file.bytes, u32::MAX).map_err(|error| error.in_file(path))
    }

    pub fn decode(bytes: &[u8], max_side: u32) -> Result<Self, Diagnostic> {
        let damaged = |error: png::DecodingError| {
            Diagnostic::error(format!("not a readable PNG: {error}")).hint("export it again as PNG")
        };
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        let too_large = |limit: String| {
            Diagnostic::error(format!(
                "the picture is {width}×{height} pixels, and the limit is {limit}"
            ))
            .hint("export it at 100%, one pixel for each pixel of the game")
        };
        if width > max_side || height > max_side {
            return Err(too_large(format!("{max_side}×{max_side}")));
        }
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(too_large(format!("{MAX_PIXELS} in all")));
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let pixels = samples[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .map(|pixel| match *pixel {
                [grey] => [grey, grey, grey, u8::MAX],
                [grey, alpha] => [grey, grey, grey, alpha],
                [red, green, blue] => [red, green, blue, u8::MAX],
                [red, green, blue, alpha, ..] => [red, green, blue, alpha],
                [] => [0; 4],
            });
        Ok(Self {
            width: frame.width as usize,
            height: frame.height as usize,
            pixels: pixels.collect(),
        })
    }
}

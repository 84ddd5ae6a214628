//! Frames from the PSP and from the software renderer, and how alike they are.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, ensure};

const WIDTH: usize = vxcook_spec::SCREEN_WIDTH as usize;
const HEIGHT: usize = vxcook_spec::SCREEN_HEIGHT as usize;
const PSP_ROW_BYTES: usize = 512 * 4;
/// Two pixels agree if no channel differs by more than this.
const TOLERANCE: u8 = 16;

/// Red, green and blue, row by row.
pub struct Frame(pub Vec<[u8; 3]>);

impl Frame {
    /// Reads a copy of the PSP's frame buffer.
    pub fn from_psp(bytes: &[u8]) -> anyhow::Result<Self> {
        ensure!(
            bytes.len() == PSP_ROW_BYTES * HEIGHT,
            "a frame is cut short"
        );
        let rows = bytes.chunks(PSP_ROW_BYTES);
        Ok(Self(rows.flat_map(|row| rgb(&row[..WIDTH * 4])).collect()))
    }

    /// Reads a picture that `vxcook replay` has written.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let load = || {
            let mut reader = png::Decoder::new(Cursor::new(fs::read(path)?)).read_info()?;
            let mut bytes = vec![0; WIDTH * HEIGHT * 4];
            let len = reader.next_frame(&mut bytes)?.buffer_size();
            ensure!(len == bytes.len(), "it is not a screen of RGBA");
            Ok(Self(rgb(&bytes).collect()))
        };
        load().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Writes it as a PNG.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        let bytes = vxcook_output::encode_png(WIDTH, &self.0, None);
        fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// For each pixel, whether the two agree.
    pub fn agreements(&self, other: &Self) -> impl Iterator<Item = bool> {
        let pairs = self.0.iter().zip(&other.0);
        pairs.map(|(one, other)| (0..3).all(|at| one[at].abs_diff(other[at]) <= TOLERANCE))
    }

    /// The percentage of pixels on which the two agree.
    pub fn agreement(&self, other: &Self) -> f64 {
        self.agreements(other).filter(|&it| it).count() as f64 * 100.0 / self.0.len() as f64
    }
}

fn rgb(rgba: &[u8]) -> impl Iterator<Item = [u8; 3]> {
    let (pixels, _) = rgba.as_chunks();
    pixels
        .iter()
        .map(|&[red, green, blue, _]| [red, green, blue])
}

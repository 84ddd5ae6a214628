//! Tile layers in each of Tiled's encodings.

use std::io::Read;

use base64::Engine as _;
use vxcook_model::Diagnostic;

use super::document::{list, member, number, text};
use super::properties::PropertyReader;
use crate::data::{Kind, Value};

/// The most cells in all the layers of one map, which also bounds what is decompressed.
pub(super) const MAX_CELLS: usize = 1 << 20;

/// A rectangle of cells. An infinite layer is cut down to what is painted.
pub(crate) struct Grid {
    /// The top-left cell's position in the editor.
    pub origin: [i32; 2],
    /// How many pixels the layer and its groups are moved by.
    pub offset: [f64; 2],
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Cell>,
}

/// A gid with its flip bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cell(pub(super) u32);

impl Cell {
    const FLIPS: u32 = 0xf000_0000;

    /// The gid, unless the cell is empty.
    pub fn gid(self) -> Option<u32> {
        Some(self.0 & !Self::FLIPS).filter(|&gid| gid != 0)
    }

    /// Whether it is flipped horizontally, vertically and along its diagonal.
    pub fn flips(self) -> [bool; 3] {
        [31, 30, 29].map(|bit| self.0 >> bit & 1 != 0)
    }

    /// How it is flipped, in words.
    pub fn flip(self) -> Option<&'static str> {
        // The fourth bit turns hexagons only, and stays set when a map's orientation changes.
        match self.0 >> 29 {
            0 => None,
            0b100 => Some("flipped horizontally"),
            0b010 => Some("flipped vertically"),
            _ => Some("flipped or rotated"),
        }
    }
}

impl Grid {
    pub(super) fn read(layer: &Value, budget: &mut usize) -> Result<Self, Diagnostic> {
        if layer.get("chunks").is_none() {
            return Ok(Self {
                origin: [0; 2],
                ..Self::rectangle(layer, layer, budget)?
            });
        }
        let mut painted = Vec::new();
        for chunk in list(layer, "chunks") {
            let chunk = Self::rectangle(chunk, layer, budget)?;
            let cells = chunk.positioned().filter(|(_, cell)| cell.gid().is_some());
            painted.extend(
                cells.map(|([x, y], cell)| ([x + chunk.origin[0], y + chunk.origin[1]], cell)),
            );
        }
        Self::around(&painted, budget)
    }

    /// Each cell with its column and row in the grid.
    pub fn positioned(&self) -> impl Iterator<Item = ([i32; 2], Cell)> {
        let position = |at: usize| [(at % self.width) as i32, (at / self.width) as i32];
        self.cells
            .iter()
            .enumerate()
            .map(move |(at, &cell)| (position(at), cell))
    }

    fn rectangle(holder: &Value, layer: &Value, budget: &mut usize) -> Result<Self, Diagnostic> {
        const MAX_ORIGIN: f64 = 1e6;
        let [width, height] = ["width", "height"].map(|key| number(holder, key) as usize);
        let count = spend(budget, width, height)?;
        let gids = match &member(holder, "data").kind {
            Kind::List(items) => items
                .iter()
                .map(|item| u32::try_from(PropertyReader::integer(item)?).ok())
                .collect(),
            Kind::Text(data) if text(layer, "encoding") == "base64" => {
                Some(unpack(data, text(layer, "compression"), count)?)
            }
            Kind::Text(data) => {
                let items = data
                    .split(',')
                    .map(str::trim)
                    .filter(|item| !item.is_empty());
                items.map(|item| item.parse().ok()).collect()
            }
            _ => None,
        };
        let gids: Vec<u32> =
            gids.ok_or_else(|| damaged("its data is not a list of tile numbers"))?;
        if gids.len() != count {
            let found = if gids.len() > count {
                "more".to_owned()
            } else {
                gids.len().to_string()
            };
            return Err(damaged(format!(
                "{width}×{height} needs {count} cells, and it has {found}"
            )));
        }
        let origin =
            ["x", "y"].map(|key| number(holder, key).clamp(-MAX_ORIGIN, MAX_ORIGIN) as i32);
        Ok(Self {
            origin,
            offset: [0.0; 2],
            width,
            height,
            cells: gids.into_iter().map(Cell).collect(),
        })
    }

    fn around(painted: &[([i32; 2], Cell)], budget: &mut usize) -> Result<Self, Diagnostic> {
        let along = |axis: usize| painted.iter().map(move |(position, _)| position[axis]);
        let origin = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let [width, height] = [0, 1].map(|axis| {
            along(axis)
                .max()
                .map_or(0, |last| (last - origin[axis] + 1) as usize)
        });
        let mut cells = vec![Cell::default(); spend(budget, width, height)?];
        for &([x, y], cell) in painted {
            cells[(y - origin[1]) as usize * width + (x - origin[0]) as usize] = cell;
        }
        Ok(Self {
            origin,
            offset: [0.0; 2],
            width,
            height,
            cells,
        })
    }
}

fn spend(budget: &mut usize, width: usize, height: usize) -> Result<usize, Diagnostic> {
    let count = width.saturating_mul(height);
    *budget = budget.checked_sub(count).ok_or_else(|| {
        Diagnostic::error(format!(
            "it is {width}×{height}, and all layers together may have {MAX_CELLS} cells"
        ))
        .hint("make the map smaller, or erase stray tiles far from the rest")
    })?;
    Ok(count)
}

/// Decodes base64 and decompresses at most one cell more than `count`.
fn unpack(data: &str, compression: &str, count: usize) -> Result<Vec<u32>, Diagnostic> {
    let data: Vec<u8> = data
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    let packed = base64::engine::general_purpose::STANDARD
        .decode(data)
        .map_err(|error| damaged(format!("its base64 is damaged: {error}")))?;
    let broken = |error: &dyn std::fmt::Display| {
        damaged(format!("its {compression} data is damaged: {error}"))
    };
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| broken(&error))?,
        ),
        _ => {
            return Err(
                Diagnostic::error(format!("unknown compression `{compression}`"))
                    .hint("choose another Tile Layer Format in Map > Map Properties"),
            );
        }
    };
    let mut bytes = Vec::new();
    reader
        .take((count as u64 + 1) * 4)
        .read_to_end(&mut bytes)
        .map_err(|error| broken(&error))?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect())
}

fn damaged(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).hint("save it again from Tiled")
}

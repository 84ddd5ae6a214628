//! An import as the files of a `gen/` folder.

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;
use serde::Serialize;
use vxcook_output::replace_if_different;

use crate::{Import, Table, json};

impl Import {
    /// The names of the datasets.
    pub const DATASETS: [&str; 17] = [
        "constants",
        "tilesets",
        "maps",
        "font",
        "sprites",
        "moves",
        "items",
        "type_chart",
        "palettes",
        "pokemon",
        "trainers",
        "encounters",
        "text",
        "text_pointers",
        "trainer_headers",
        "field",
        "audio",
    ];

    /// One of [`Import::DATASETS`] as JSON text.
    pub fn json(&self, dataset: &str) -> Option<Cow<'_, str>> {
        Some(Cow::Owned(match dataset {
            "tilesets" => json::text(&self.tilesets),
            "maps" => json::text(&self.maps),
            "font" => json::text(&self.font),
            "sprites" => json::text(&self.sprites),
            "palettes" => json::text(&self.palettes),
            "pokemon" => json::text(&self.pokemon),
            _ => return self.tables.get(dataset).map(|text| Cow::Borrowed(&**text)),
        }))
    }

    /// Writes every dataset, `gfx.json`, `gfx.bin` and `programs.bin` into a folder.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let datasets = || {
            Self::DATASETS.par_iter().try_for_each(|name| {
                let text = self.json(name).unwrap_or_default();
                replace_if_different(&folder.join(format!("{name}.json")), text.as_bytes())
            })
        };
        let binaries = || {
            let pixels: Vec<&[u8]> = self
                .images
                .values()
                .map(|image| &image.pixels[..])
                .collect();
            replace_if_different(&folder.join("gfx.bin"), &pixels.concat())?;
            replace_if_different(&folder.join("gfx.json"), self.image_directory().as_bytes())?;
            replace_if_different(&folder.join("programs.bin"), &self.programs)
        };
        let (datasets, binaries) = rayon::join(datasets, binaries);
        datasets.and(binaries)
    }

    fn image_directory(&self) -> String {
        #[derive(Serialize)]
        struct Entry {
            off: usize,
            w: u16,
            h: u16,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            walker: bool,
        }

        let mut end = 0;
        let entries = self.images.iter().map(|(key, image)| {
            let off = end;
            end += image.pixels.len();
            let walker = self
                .sprites
                .0
                .iter()
                .any(|(_, sprite)| sprite.walker && sprite.image.key() == key);
            (
                key.as_str().into(),
                Entry {
                    off,
                    w: image.width,
                    h: image.height,
                    walker,
                },
            )
        });
        json::text(&entries.collect::<Table<_>>())
    }
}

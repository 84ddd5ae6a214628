//! The project that the benchmark cooks: a cartridge, or a world generated from the demo.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;
use serde::Deserialize;
use vxcook_spec::pak::Format;

use super::process::measure;

/// Pocket Voxel's default set.
const EIGHT_MAPS: [&str; 8] = [
    "PALLET_TOWN",
    "REDS_HOUSE_1F",
    "REDS_HOUSE_2F",
    "OAKS_LAB",
    "ROUTE_1",
    "VIRIDIAN_CITY",
    "ROUTE_2",
    "BLUES_HOUSE",
];

/// A generated world has about as many maps as a cartridge.
const GENERATED_MAPS: usize = 222;

#[derive(Debug)]
pub struct World {
    pub description: String,
    pub is_cartridge: bool,
    /// The small job's maps. The first is the one that gets edited.
    pub few_maps: Vec<String>,
    pub map_count: usize,
    pub binary: PathBuf,
    /// Older binaries know no `--format`.
    format: Option<Format>,
    dir: PathBuf,
    /// The maps that copies are made from.
    originals: BTreeMap<String, Original>,
    /// How many copies there are of each, the original included.
    copies: usize,
    edited: (PathBuf, Vec<u8>),
    edits: usize,
}

#[derive(Clone, Debug, Deserialize)]
struct Original {
    tileset: String,
    width: usize,
    height: usize,
    blocks: Vec<u8>,
}

impl World {
    pub fn create(binary: PathBuf, format: Option<Format>, dir: PathBuf) -> anyhow::Result<Self> {
        let rom = std::env::var_os("VOXELMON_ROM");
        let mut world = Self {
            description: if rom.is_some() {
                "the cartridge in VOXELMON_ROM"
            } else {
                "a world generated from the demo"
            }
            .to_owned(),
            is_cartridge: rom.is_some(),
            few_maps: Vec::new(),
            map_count: 0,
            binary,
            format,
            dir,
            originals: BTreeMap::new(),
            copies: 1,
            edited: Default::default(),
            edits: 0,
        };
        measure(1, || {
            let mut init = Command::new(&world.binary);
            init.arg("init").arg(&world.dir).args(
                rom.iter()
                    .flat_map(|rom| ["--rom".as_ref(), rom.as_os_str()]),
            );
            Ok(init)
        })?;
        measure(1, || Ok(world.cook(&[])))?;
        world.originals = world.read_maps()?;
        world.map_count = world.originals.len();

        let edited = if world.is_cartridge {
            world.few_maps = EIGHT_MAPS.map(str::to_owned).into();
            measure(1, || {
                Ok(world.vxcook(&["eject", EIGHT_MAPS[0], "--as", "blk"]))
            })?;
            world.dir.join(format!("maps/{}.blk", EIGHT_MAPS[0]))
        } else {
            world.multiply(GENERATED_MAPS.div_ceil(world.map_count) as u32)?;
            let (id, map) = world
                .originals
                .iter()
                .max_by_key(|(_, map)| map.blocks.len())
                .context("the demo has no maps")?;
            let others = world
                .originals
                .keys()
                .cloned()
                .chain(world.originals.keys().map(|id| copy_id(id, 2)));
            world.few_maps = [copy_id(id, 1)]
                .into_iter()
                .chain(others)
                .take(EIGHT_MAPS.len())
                .collect();
            world.copy_path(id, map, 1)
        };
        let blocks = fs::read(&edited)?;
        world.edited = (edited, blocks);
        Ok(world)
    }

    /// Makes the world `times` as large. Each copy is rolled to a new position, so that its chunks
    /// are its own and neither the cache nor the pak can share them.
    pub fn multiply(&mut self, times: u32) -> anyhow::Result<()> {
        fs::create_dir_all(self.dir.join("maps"))?;
        let copies = self.copies * times as usize;
        for (id, map) in &self.originals {
            for copy in self.copies..copies {
                let mut blocks = map.blocks.clone();
                blocks
                    .chunks_mut(map.width)
                    .for_each(|row| row.rotate_right(copy % map.width));
                blocks.rotate_right((copy + copy / map.width) % map.height * map.width);
                fs::write(self.copy_path(id, map, copy), blocks)?;
            }
        }
        self.copies = copies;
        self.map_count = self.originals.len() * copies;
        Ok(())
    }

    pub fn edited_map(&self) -> &str {
        &self.few_maps[0]
    }

    /// Saves the edited map with one block changed, a different one each time.
    pub fn edit_one_block(&mut self) -> anyhow::Result<()> {
        /// A prime, so that the edits visit every block.
        const STRIDE: usize = 37;
        let (path, blocks) = &mut self.edited;
        self.edits += 1;
        let at = self.edits * STRIDE % blocks.len();
        let others = blocks
            .iter()
            .cycle()
            .skip(at + self.edits)
            .take(blocks.len());
        blocks[at] = others
            .copied()
            .find(|&block| block != blocks[at])
            .context("the map is all one block")?;
        Ok(fs::write(path, blocks)?)
    }

    pub fn vxcook(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg("--project").arg(&self.dir).args(args);
        command
    }

    pub fn cook(&self, flags: &[&str]) -> Command {
        let format = self.format.map(|format| ["--format", format.name()]);
        self.vxcook(&[&["cook"], format.as_slice().as_flattened(), flags].concat())
    }

    pub fn pak(&self) -> PathBuf {
        self.dir.join("dist/voxelmon/voxelmon.vxpak")
    }

    pub fn forget_cooks(&self) -> anyhow::Result<()> {
        for made in [".vxcook", "dist"].map(|name| self.dir.join(name)) {
            if made.exists() {
                fs::remove_dir_all(made)?;
            }
        }
        Ok(())
    }

    fn read_maps(&self) -> anyhow::Result<BTreeMap<String, Original>> {
        #[derive(Deserialize)]
        struct Game {
            maps: BTreeMap<String, Original>,
        }
        let game: Game =
            serde_json::from_slice(&fs::read(self.pak().with_file_name("gamedata.json"))?)?;
        Ok(game.maps)
    }

    fn copy_path(&self, id: &str, map: &Original, copy: usize) -> PathBuf {
        self.dir.join(format!(
            "maps/{}.{}x{}.{}.blk",
            copy_id(id, copy),
            map.width,
            map.height,
            map.tileset
        ))
    }
}

fn copy_id(id: &str, copy: usize) -> String {
    format!("{id}_COPY_{copy}")
}

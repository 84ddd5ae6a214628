//! `vxcook export`.

mod glb;
mod maps;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use vxcook_core::draw::{DrawList, Item};
use vxcook_core::{Bounds, Camera, Runtime, Source, Surface, Vec3};
use vxcook_spec::pak::Section;
use vxcook_spec::{Op, Quality};

use crate::arguments::quality_parser;
use crate::humanize::{cannot, count, size};
use crate::report::{say, shown};
use glb::Glb;
use maps::Maps;

/// Any slot but the first, which would add the border ring: neighbours' rings overlap.
const SLOT: i32 = 1;

/// The arguments of `vxcook export`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The maps to export [default: all]
    #[arg(value_name = "MAP", value_delimiter = ',')]
    maps: Vec<String>,
    /// The file to write
    #[arg(long, value_name = "FILE.glb", value_parser = glb_path)]
    out: PathBuf,
    /// Also export every map that can be walked to from these without a warp
    #[arg(long)]
    connected: bool,
    /// The level of detail; psp has about a quarter of the triangles
    #[arg(long, default_value = "desktop", value_parser = quality_parser())]
    quality: Quality,
    /// Export from this pak instead of cooking the project
    #[arg(long, value_name = "FILE")]
    pak: Option<PathBuf>,
}

/// Runs the command.
pub fn run(context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let pak = args.pak.clone().map_or_else(|| context.cooked_pak(), Ok)?;
    let (mut runtime, maps) = open(&pak).with_context(|| cannot("read", &pak))?;
    runtime.set_quality(args.quality);
    let placed = maps.place(&args.maps, args.connected)?;
    let mut glb = Glb::default();
    for &(name, corner) in &placed {
        let list = whole_map(&mut runtime, &maps, name)
            .with_context(|| format!("cannot read {name} from {}", pak.display()))?;
        let meshes = list.items.iter().filter_map(|item| match item {
            Item::Mesh(mesh) => Some((mesh, &list.palettes[mesh.texture.palette])),
            _ => None,
        });
        glb.add_map(name, corner, meshes, &maps.markers(name))?;
    }
    let triangles = count(glb.triangles(), "triangle");
    let bytes = glb.finish();
    vxcook_output::replace(&args.out, &bytes).with_context(|| cannot("write", &args.out))?;
    say(format_args!(
        "wrote {} ({triangles}, {}) to {}",
        count(placed.len(), "map"),
        size(bytes.len() as u64),
        shown(&args.out).display()
    ));
    if args.pak.is_none() {
        context.warn_of_publishers_content(&args.out);
    }
    Ok(())
}

fn open(pak: &Path) -> anyhow::Result<(Runtime<impl Source + use<>>, Maps)> {
    let mut runtime = vxcook_desktop::open(pak)?;
    let json = runtime.read(|pak| pak.section(Section::Game))?;
    let maps = serde_json::from_slice(&json).context("its game data is damaged; cook it again")?;
    Ok((runtime, maps))
}

/// A frame with all of a map in view, so that the runtime picks meshes and palettes as in play.
fn whole_map<'a>(
    runtime: &'a mut Runtime<impl Source>,
    maps: &Maps,
    name: &str,
) -> anyhow::Result<DrawList<'a>> {
    let (number, palette) = maps.number_and_palette(name);
    let map = runtime.directory().map(number as u32);
    let records = map.context("it has no meshes")?.records;
    let (mut min, mut max) = ([0; 3], [0; 3]);
    for record in records {
        min = std::array::from_fn(|axis| record.min[axis].min(min[axis]));
        max = std::array::from_fn(|axis| record.max[axis].max(max[axis]));
    }
    let bounds = Bounds {
        min: Vec3::from(min),
        max: Vec3::from(max),
    };
    runtime.op(Op::MapShow {
        slot: SLOT,
        map: number,
        x: 0,
        y: 0,
    });
    runtime.op(Op::Palette { index: palette });
    Ok(runtime.frame_from(Camera::overview(bounds, 0.0, 1.0))?)
}

fn glb_path(text: &str) -> anyhow::Result<PathBuf> {
    let path = PathBuf::from(text);
    ensure!(
        (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("glb")),
        "it is written as binary glTF, so its name must end in .glb"
    );
    Ok(path)
}

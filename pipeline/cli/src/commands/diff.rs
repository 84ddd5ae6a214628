//! `vxcook diff`.
//!
//! Paks are compared by what they draw. One more quad moves every later offset and may renumber
//! pages, so offsets and numbers are followed to their content.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use bytemuck::cast_slice;
use serde::Serialize;
use serde_json::value::RawValue;
use vxcook_model::Digest;
use vxcook_spec::pak::{Map, MeshKind, MeshRange, NONE, PageKind, Section};

use crate::changes::{Change, Games};
use crate::humanize::{cannot, count};
use crate::pak_file::{Pak, PakFile, game_maps, map_name};
use crate::report::{Reported, printable, say};
use crate::stdout::Stdout;

/// The arguments of `vxcook diff`.
#[derive(Debug, clap::Args)]
#[command(after_help = "The exit status is 0 if the paks are identical, and 1 if not.")]
pub struct Args {
    /// The older pak
    a: PathBuf,
    /// The newer pak
    b: PathBuf,
    /// Draw each map that differs into this folder, as MAP-before.png and MAP-after.png
    #[arg(long, value_name = "DIR")]
    shots: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Runs the command.
pub fn run(_context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let files = [PakFile::read(&args.a)?, PakFile::read(&args.b)?];
    let (a, b) = (files[0].parse()?, files[1].parse()?);
    let identical = files[0].bytes() == files[1].bytes();
    let differences = if identical {
        Vec::new()
    } else {
        let games = Games([&a, &b].map(|pak| {
            let json = pak.bytes(pak.directory().section(Section::Game));
            serde_json::from_slice(&json[..]).unwrap_or_default()
        }));
        let (a, b) = rayon::join(|| parts(&a), || parts(&b));
        compare(&a, &b, &games)
    };
    if let Some(folder) = &args.shots {
        draw(&args, &differences, folder)?;
    }

    let mut out = Stdout;
    if args.json {
        writeln!(
            out,
            "{}",
            serde_json::json!({ "identical": identical, "differences": differences })
        )?;
    } else if identical {
        writeln!(out, "the paks are identical")?;
    } else if differences.is_empty() {
        let is_one_format = a.directory().format() == b.directory().format();
        let ways = if is_one_format { "places" } else { "formats" };
        writeln!(out, "the paks hold the same things in different {ways}")?;
    } else {
        for difference in &differences {
            writeln!(out, "{}", printable(&difference.to_string()))?;
        }
    }
    if identical {
        Ok(())
    } else {
        Err(Reported.into())
    }
}

fn draw(args: &Args, differences: &[Difference], folder: &Path) -> anyhow::Result<()> {
    let maps = differences.iter().filter_map(|it| match &it.part {
        Part::Map { map } | Part::Chunk { map, .. } => Some(&**map),
        _ => None,
    });
    let maps = maps.collect();
    std::fs::create_dir_all(folder).with_context(|| cannot("create", folder))?;
    let drawn = super::shots::portray(&args.a, &maps, folder, "before")?
        + super::shots::portray(&args.b, &maps, folder, "after")?;
    say(format_args!(
        "wrote {} to {}",
        count(drawn, "picture"),
        folder.display()
    ));
    Ok(())
}

/// Something in a pak that can differ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Part {
    Map { map: String },
    Chunk { map: String, x: i16, y: i16 },
    Page { page: usize },
    Section { section: &'static str },
}

/// The digest of each aspect of each part.
type Parts = BTreeMap<Part, BTreeMap<String, Digest>>;

#[derive(Debug, Serialize)]
struct Difference {
    #[serde(flatten)]
    part: Part,
    change: &'static str,
    /// The aspects that differ, if both paks have the part.
    aspects: Vec<String>,
    details: Vec<Change>,
}

fn compare(a: &Parts, b: &Parts, games: &Games) -> Vec<Difference> {
    let map_is_in_both = |map: &String| {
        [a, b]
            .iter()
            .all(|parts| parts.contains_key(&Part::Map { map: map.clone() }))
    };
    let all: BTreeSet<&Part> = a.keys().chain(b.keys()).collect();
    all.into_iter()
        .filter(|part| !matches!(part, Part::Chunk { map, .. } if !map_is_in_both(map)))
        .filter_map(|part| {
            let details = match part {
                Part::Map { map } if map_is_in_both(map) => games.of_map(map),
                Part::Section { section: "GAME" } => games.of_tables(),
                _ => Vec::new(),
            };
            let (change, aspects) = match (a.get(part), b.get(part)) {
                (Some(a), Some(b)) if a == b && details.is_empty() => return None,
                // A map's record only names its texts.
                (Some(a), Some(b)) if a == b => ("changed", vec!["texts".to_owned()]),
                (Some(a), Some(b)) => {
                    let names: BTreeSet<&String> = a.keys().chain(b.keys()).collect();
                    (
                        "changed",
                        names
                            .into_iter()
                            .filter(|&name| a.get(name) != b.get(name))
                            .cloned()
                            .collect(),
                    )
                }
                (Some(_), None) => ("removed", Vec::new()),
                (None, _) => ("added", Vec::new()),
            };
            Some(Difference {
                part: part.clone(),
                change,
                aspects,
                details,
            })
        })
        .collect()
}

fn parts(pak: &Pak<'_>) -> Parts {
    let directory = pak.directory();
    let mut parts = Parts::new();
    let json = pak.bytes(directory.section(Section::Game));
    let members =
        |json| serde_json::from_slice::<BTreeMap<String, &RawValue>>(json).unwrap_or_default();
    let game = members(&json[..]);
    let records = members(
        game.get("maps")
            .map_or(&[][..], |maps| maps.get().as_bytes()),
    );
    let names = game_maps(pak);

    for map in directory.maps() {
        let name = map_name(&names, map.id);
        let stamps: Vec<_> = map
            .stamps
            .iter()
            .map(|stamp| (stamp.x, stamp.y, mesh_digest(pak, stamp.mesh)))
            .collect();
        let aspects = [
            (
                "blocks or events",
                Digest::of(&records.get(&name).map(|record| record.get())),
            ),
            ("palette", palette_digest(pak, map.palette)),
            (
                "terrain page",
                page_digest(pak, map.terrain_page.unwrap_or(NONE)),
            ),
            ("stamps", Digest::of(&stamps)),
        ];
        parts.insert(Part::Map { map: name.clone() }, named(aspects));
        add_chunks(pak, &map, &name, &mut parts);
    }

    // Bakes are compared with their chunks.
    let bakes: BTreeSet<u16> = directory
        .maps()
        .flat_map(|map| map.records)
        .map(|record| record.bake_page)
        .collect();
    for (page, entry) in (0..NONE)
        .zip(directory.pages())
        .filter(|(page, _)| !bakes.contains(page))
    {
        let texels = match PageKind::ALL.get(usize::from(entry.kind)) {
            Some(PageKind::Terrain) => "terrain",
            Some(PageKind::Sprites) => "sprites",
            Some(PageKind::Ui) => "UI tiles",
            _ => "picture",
        };
        let aspects = [
            (texels, page_digest(pak, page)),
            ("palette", palette_digest(pak, directory.page_palette(page))),
        ];
        parts.insert(Part::Page { page: page.into() }, named(aspects));
    }

    let tables = game
        .iter()
        .map(|(key, json)| (key.clone(), Digest::of(json.get())));
    parts.insert(Part::Section { section: "GAME" }, tables.collect());
    for (section, which, holds) in [
        ("AUDI", Section::Audio, "sound"),
        ("VPAL", Section::Palettes, "palettes"),
        ("CMAP", Section::Glyphs, "glyphs"),
    ] {
        parts.insert(
            Part::Section { section },
            named([(
                holds,
                Digest::of_bytes(&pak.bytes(directory.section(which))),
            )]),
        );
    }
    parts
}

/// A chunk may take several records, whose digests are chained.
fn add_chunks(pak: &Pak<'_>, map: &Map<'_>, name: &str, parts: &mut Parts) {
    for record in map.records {
        let aspects = parts
            .entry(Part::Chunk {
                map: name.to_owned(),
                x: record.x,
                y: record.y,
            })
            .or_default();
        let meshes = MeshKind::ALL
            .into_iter()
            .filter(|&kind| record.mesh(kind).indices > 0);
        let meshes = meshes.map(|kind| {
            (
                crate::humanize::mesh_kind(kind),
                mesh_digest(pak, record.mesh(kind)),
            )
        });
        let bake =
            (record.bake_page != NONE).then(|| ("bake page", page_digest(pak, record.bake_page)));
        for (aspect, digest) in meshes.chain(bake) {
            let so_far = aspects.entry(aspect.to_owned()).or_default();
            *so_far = Digest::of(&(*so_far, record.flags, digest));
        }
    }
}

fn named<const N: usize>(aspects: [(&str, Digest); N]) -> BTreeMap<String, Digest> {
    aspects
        .map(|(name, digest)| (name.to_owned(), digest))
        .into()
}

fn mesh_digest(pak: &Pak<'_>, mesh: MeshRange) -> Digest {
    let (vertices, indices) = pak.mesh(mesh);
    Digest::of(&[cast_slice(&vertices), cast_slice(&indices)].map(Digest::of_bytes))
}

fn page_digest(pak: &Pak<'_>, page: u16) -> Digest {
    let size = pak
        .directory()
        .pages()
        .get(usize::from(page))
        .map(|page| (page.width, page.height));
    let frames: Vec<Digest> = (0..NONE)
        .map_while(|frame| pak.texels(page, frame))
        .map(|texels| Digest::of_bytes(&texels))
        .collect();
    Digest::of(&(size, frames))
}

fn palette_digest(pak: &Pak<'_>, palette: Option<u16>) -> Digest {
    let colors = palette.and_then(|palette| pak.directory().palettes().get(usize::from(palette)));
    Digest::of(&colors.map(|colors| &colors[..]))
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.part {
            Part::Map { map } => write!(f, "map {map}"),
            Part::Chunk { map, x, y } => write!(f, "chunk {x},{y} of {map}"),
            Part::Page { page } => write!(f, "page {page}"),
            Part::Section { section } => write!(f, "section {section}"),
        }?;
        match &self.aspects[..] {
            [] => write!(f, ": {}", self.change),
            aspects => write!(f, ": {} changed", aspects.join(", ")),
        }?;
        (self.details.iter()).try_for_each(|change| write!(f, "\n  {}", change.message))
    }
}

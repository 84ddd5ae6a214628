//! `vxcook inspect`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use vxcook_core::budget::{resident_bytes, worst_view};
use vxcook_model::Direction;
use vxcook_spec::BLOCK_PX;
use vxcook_spec::pak::{Directory, Format, Map, MeshKind, MeshRange, NONE, PageKind, VERTEX_SIZE};

use crate::humanize;
use crate::pak_file::{GameMap, PakFile, game_maps, map_name};
use crate::report::printable;
use crate::stdout::Stdout;

/// The arguments of `vxcook inspect`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The pak [default: the project's, cooked first]
    pak: Option<PathBuf>,
    /// Print JSON, with each map's triangles by kind of mesh
    #[arg(long)]
    json: bool,
}

/// Runs the command.
pub fn run(context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let file = PakFile::read(&args.pak.map_or_else(|| context.cooked_pak(), Ok)?)?;
    let pak = file.parse()?;
    let directory = pak.directory();
    let game = game_maps(&pak);
    let maps: Vec<Map<'_>> = directory.maps().collect();
    let report = Report {
        format: directory.format().name(),
        bytes: file.bytes().len() as u64,
        expanded_bytes: match directory.format() {
            Format::Vxpk9 => file.bytes().len() as u64,
            _ => directory
                .sections()
                .iter()
                .map(|it| u64::from(it.len))
                .sum(),
        },
        sections: section_shares(directory),
        meshes: mesh_shares(&maps),
        pages: page_shares(directory, &maps),
        maps: maps
            .par_iter()
            .map(|map| MapReport::new(directory, map, &game))
            .collect(),
    };
    let mut out = Stdout;
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&report)?)?;
    } else {
        report.print(&mut out)?;
    }
    Ok(())
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    format: &'static str,
    bytes: u64,
    /// What the sizes of meshes and pages are a share of.
    expanded_bytes: u64,
    sections: Vec<Share>,
    /// Counts are triangles.
    meshes: Vec<Share>,
    pages: Vec<Share>,
    maps: Vec<MapReport>,
}

/// Something that the pak's bytes go to.
#[derive(Debug, Serialize)]
struct Share {
    name: String,
    count: u64,
    bytes: u64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct MapReport {
    id: String,
    index: u32,
    records: usize,
    vertex_bytes: u64,
    triangles: BTreeMap<&'static str, u64>,
    /// With its neighbours, on the psp rung.
    resident_bytes: u64,
    worst_view_triangles: u32,
    worst_view_cell: [i32; 2],
}

impl MapReport {
    fn new(directory: &Directory<'_>, map: &Map<'_>, game: &BTreeMap<String, GameMap>) -> Self {
        let id = map_name(game, map.id);
        let unknown = GameMap::default();
        let record = game.get(&id).unwrap_or(&unknown);
        let size = [record.width, record.height].map(|blocks| blocks.min(u8::MAX.into()));
        let neighbours = Direction::ALL.into_iter().filter_map(|side| {
            let seam = record.connections.get(side.name())?;
            let other = game.get(seam["map"].as_str()?)?;
            let offset = i16::try_from(seam["offset"].as_i64()?).ok()?;
            let origin = side.neighbour_origin(offset.into(), size, [other.width, other.height]);
            Some((
                directory.map(other.index)?,
                origin.map(|blocks| blocks * BLOCK_PX),
            ))
        });
        let placed: Vec<_> = [(*map, [0, 0])].into_iter().chain(neighbours).collect();
        let shown: Vec<_> = placed.iter().map(|&(map, _)| map).collect();
        let flags = directory.meta().flags;
        let worst = worst_view(
            &placed,
            size.map(|blocks| i32::from(blocks) * BLOCK_PX),
            flags,
        );
        Self {
            id,
            index: map.id,
            records: map.records.len(),
            vertex_bytes: vertex_bytes(map.meshes().collect()),
            triangles: MeshKind::ALL
                .map(|kind| {
                    (
                        humanize::mesh_kind(kind),
                        triangles(&of_kind(&[*map], kind)),
                    )
                })
                .into(),
            resident_bytes: resident_bytes(&shown, directory.pages(), flags),
            worst_view_triangles: worst.triangles,
            worst_view_cell: worst.cell,
        }
    }
}

/// What the file's own bytes go to. A compact pak's counts are blocks.
fn section_shares(directory: &Directory<'_>) -> Vec<Share> {
    let share = |name: &[u8], count: u32, bytes: u32| Share {
        name: String::from_utf8_lossy(name).into_owned(),
        count: count.into(),
        bytes: bytes.into(),
    };
    match directory.compact_shares() {
        Some(shares) => shares
            .iter()
            .map(|it| share(it.name.as_bytes(), it.blocks, it.bytes))
            .collect(),
        None => (directory.sections().iter())
            .map(|it| share(&it.tag, it.count, it.len))
            .collect(),
    }
}

/// Each kind is charged the vertices that no earlier kind has used.
fn mesh_shares(maps: &[Map<'_>]) -> Vec<Share> {
    let kinds = MeshKind::ALL.map(|kind| (humanize::mesh_kind(kind), of_kind(maps, kind)));
    let stamps = maps
        .iter()
        .flat_map(|map| map.stamps)
        .map(|stamp| stamp.mesh)
        .collect();
    let (mut so_far, mut charged) = (Vec::new(), 0);
    (kinds.into_iter().chain([("stamps", stamps)]))
        .map(|(name, meshes)| {
            so_far.extend_from_slice(&meshes);
            let bytes = vertex_bytes(so_far.clone()) - charged;
            charged += bytes;
            Share {
                name: name.to_owned(),
                count: triangles(&meshes),
                bytes,
            }
        })
        .collect()
}

fn page_shares(directory: &Directory<'_>, maps: &[Map<'_>]) -> Vec<Share> {
    const BAKE: usize = PageKind::ALL.len();
    let bakes: std::collections::BTreeSet<u16> = maps
        .iter()
        .flat_map(|map| map.records)
        .map(|record| record.bake_page)
        .collect();
    let mut shares = ["terrain", "sprites", "ui", "pictures", "bakes"].map(|name| Share {
        name: name.to_owned(),
        count: 0,
        bytes: 0,
    });
    for (number, page) in (0..NONE).zip(directory.pages()) {
        let share = &mut shares[if bakes.contains(&number) {
            BAKE
        } else {
            usize::from(page.kind).min(BAKE)
        }];
        share.count += 1;
        share.bytes += u64::from(page.frame_len) * u64::from(page.frames);
    }
    shares.into()
}

fn of_kind(maps: &[Map<'_>], kind: MeshKind) -> Vec<MeshRange> {
    maps.iter()
        .flat_map(|map| map.records)
        .map(|record| record.mesh(kind))
        .collect()
}

fn triangles(meshes: &[MeshRange]) -> u64 {
    meshes.iter().map(|mesh| u64::from(mesh.indices / 3)).sum()
}

/// Vertices that several meshes share count once.
fn vertex_bytes(mut meshes: Vec<MeshRange>) -> u64 {
    meshes.sort_unstable_by_key(|mesh| mesh.first_vertex);
    let (mut vertices, mut covered) = (0, 0);
    for mesh in meshes.iter().filter(|mesh| mesh.vertices > 0) {
        let (start, end) = (
            u64::from(mesh.first_vertex),
            u64::from(mesh.first_vertex) + u64::from(mesh.vertices),
        );
        vertices += end.saturating_sub(start.max(covered));
        covered = covered.max(end);
    }
    vertices * VERTEX_SIZE as u64
}

impl Report {
    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let (maps, size) = (
            humanize::count(self.maps.len(), "map"),
            humanize::size(self.bytes),
        );
        let counted = if self.format == Format::Vxpk9.name() {
            writeln!(out, "VXPK 9, {maps}, {size}")?;
            "count"
        } else {
            let expanded = humanize::size(self.expanded_bytes);
            writeln!(
                out,
                "compact, {maps}, {size}; meshes and pages are shares of the {expanded} that it expands to"
            )?;
            "blocks"
        };
        let tables = [
            ("section", counted, &self.sections, self.bytes),
            ("mesh", "triangles", &self.meshes, self.expanded_bytes),
            ("page", "count", &self.pages, self.expanded_bytes),
        ];
        for (name, count, shares, whole) in tables {
            writeln!(out, "\n{name:12} {count:>10} {:>10} {:>6}", "size", "share")?;
            for Share { name, count, bytes } in shares {
                let percent = *bytes as f64 * 100.0 / whole as f64;
                writeln!(
                    out,
                    "{name:12} {count:10} {:>10} {percent:5.1}%",
                    humanize::size(*bytes)
                )?;
            }
        }
        let width = self
            .maps
            .iter()
            .map(|map| map.id.chars().count())
            .max()
            .unwrap_or(0)
            .clamp(3, 64);
        writeln!(
            out,
            "\n{:width$} {:>7} {:>10} {:>10} {:>13} {:>15}  at cell",
            "map", "records", "triangles", "size", "PSP resident", "PSP worst view"
        )?;
        for map in &self.maps {
            let (id, [x, y]) = (printable(&map.id), map.worst_view_cell);
            let (size, resident) = (
                humanize::size(map.vertex_bytes),
                humanize::size(map.resident_bytes),
            );
            // Kept terrain is part of the terrain.
            let kept = map.triangles[humanize::mesh_kind(MeshKind::TerrainKeep)];
            let triangles = map.triangles.values().sum::<u64>() - kept;
            writeln!(
                out,
                "{id:width$} {:7} {triangles:10} {size:>10} {resident:>13} {:15}  {x},{y}",
                map.records, map.worst_view_triangles
            )?;
        }
        Ok(())
    }
}

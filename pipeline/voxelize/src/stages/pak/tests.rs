use std::collections::BTreeMap;

use bytemuck::cast_slice;
use vxcook_model::{Art, Colors, Digest};
use vxcook_spec::pak::{self as format, MeshKind, MeshRange, PageKind, Pak};

use super::*;
use crate::atlas::{Page, flat_pages, terrain_frames};
use crate::bake::bake;
use crate::chunk::{ChunkPos, Quad};
use crate::color::bind;
use crate::cull::cull;
use crate::fixture::Fixture;
use crate::mesh::{Models, foresee, mesh};
use crate::model::{ModelRef, Recipe, Voxels};

/// Takes maps through the stages, with a store for their bulk.
#[derive(Default)]
pub(super) struct Kitchen {
    blobs: BTreeMap<Digest, Vec<u8>>,
    foreseen: LeastSize,
    finished: LeastSize,
}

impl Kitchen {
    fn store(&mut self, bytes: &[u8]) -> Blob {
        let (digest, len) = (Digest::of_bytes(bytes), bytes.len() as u32);
        self.blobs.insert(digest, bytes.to_vec());
        Blob { digest, len }
    }

    fn geometry(&mut self, world: &Fixture) -> MapGeometry {
        let (models, still) = (Models::default(), terrain_frames(&world.tileset).remove(0));
        let mut made = Vec::new();
        for (pos, plan) in world.measure().plans {
            let meshes = foresee(&plan, &models);
            self.foreseen.add_foreseen(&meshes).unwrap();
            let chunk = mesh(&plan, &models);
            let runs = chunk.runs.iter().map(|run| self.store(cast_slice(run)));
            let runs: Vec<_> = runs.collect();
            let page = Page::new(PageKind::Terrain, &[bake(&plan, &still.pixels)]);
            let bake = (chunk.layout.records.iter().any(|record| record.baked)).then(|| Bake {
                width: page.width,
                height: page.height,
                texels: self.store(&page.texels),
            });
            made.push((pos, cull(&chunk.layout), runs, bake));
        }
        let chunks: Vec<_> = (made.iter())
            .map(|(pos, layout, runs, bake)| Chunk {
                pos: *pos,
                layout,
                runs,
                bake: bake.as_ref(),
            })
            .collect();
        for chunk in &chunks {
            self.finished.add_finished(chunk).unwrap();
        }
        MapGeometry::arrange(&chunks)
    }

    pub(super) fn cook(&mut self, worlds: &[Fixture]) -> Vec<u8> {
        let terrain = Page::new(PageKind::Terrain, &terrain_frames(&worlds[0].tileset));
        let geometries: Vec<_> = worlds.iter().map(|world| self.geometry(world)).collect();
        let maps: Vec<_> = ((0..).zip(&geometries))
            .map(|(index, geometry)| CookedMap {
                index,
                geometry,
                terrain: &terrain,
            })
            .collect();
        let flat = flat_pages(&Art::default());
        let layout = lay_out(&Contents {
            maps: &maps,
            flat: &flat,
            bindings: &bind(&Colors::default(), &vec![("", ""); maps.len()], &flat),
            gamedata: b"{}".as_slice().into(),
            sound: None,
        })
        .unwrap();
        let mut file = vec![0; layout.size as usize];
        for piece in &layout.pieces {
            let bytes = match &piece.content {
                Content::Bytes(bytes) => &bytes[..],
                Content::Stored(blob, range) => {
                    &self.blobs[&blob.digest][range.start as usize..range.end as usize]
                }
            };
            file[piece.offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        file
    }
}

/// Two chunks of floor with grass, a pond, a wall, and cubes that float, one against the wall.
pub(super) fn meadow(corner: char) -> Fixture {
    let mut rows = vec![r#"aa..""..~~......"#.repeat(2); 2];
    rows.extend(vec![".".repeat(32); 13]);
    rows.push(format!("{corner}{}", ".".repeat(31)));
    let mut world = Fixture::new(&rows).ringed('b');
    let cube = ModelRef::new(Recipe::Voxels(Voxels {
        size: [4; 3],
        scale: 1,
        palette: vec![[255, 0, 0]],
        cells: vec![1; 64],
        ..Voxels::default()
    }));
    world.surroundings.extras = [[16, 7, 4], [200, 7, 60]]
        .map(|at| (cube.clone(), at))
        .into();
    world
}

fn meshes(pak: &Pak<'_>, map: u32, kind: MeshKind, ring: bool) -> Vec<MeshRange> {
    let records = pak.directory().map(map).unwrap().records.iter();
    let records = records.filter(|record| record.is_ring() == ring);
    let meshes = records.map(|record| record.mesh(kind));
    meshes.filter(|mesh| mesh.vertices > 0).collect()
}

#[test]
fn equal_meshes_are_stored_once_even_where_their_chunks_differ() {
    let file = Kitchen::default().cook(&[meadow('.'), meadow('L')]);
    let pak = Pak::parse(&file).unwrap();
    let of_both = |kind| [0, 1].map(|map| meshes(&pak, map, kind, false));
    for [first, second] in [MeshKind::Water, MeshKind::Grass].map(of_both) {
        assert_eq!(first.len(), 2);
        assert_eq!(first, second);
    }
    let [first, second] = of_both(MeshKind::Terrain);
    assert_ne!(first[0], second[0]);
    assert_eq!(first[1], second[1]);
    let pages = [0, 1].map(|map| pak.directory().map(map).unwrap().terrain_page);
    assert_eq!(pages, [Some(0); 2]);
}

#[test]
fn a_maps_vertices_have_no_gap_and_run_from_its_ring_to_its_detail() {
    use MeshKind::{Grass, GroundBake, Terrain, Water};

    let file = Kitchen::default().cook(&[meadow('.')]);
    let pak = Pak::parse(&file).unwrap();
    let mut next = 0;
    for (kinds, ring) in [
        (&[Terrain][..], true),
        (&[Terrain, GroundBake, Water], false),
        (&[Grass], false),
    ] {
        let share = kinds.iter().flat_map(|&kind| meshes(&pak, 0, kind, ring));
        let mut share: Vec<_> = share.collect();
        share.sort_by_key(|mesh| mesh.first_vertex);
        for mesh in share {
            assert_eq!(mesh.first_vertex, next);
            next += u32::from(mesh.vertices);
        }
    }
    let pool = pak.bytes(pak.directory().vertex_pool());
    assert_eq!(pool.len(), next as usize * format::VERTEX_SIZE);
}

#[test]
fn the_least_size_counts_what_is_stored_and_no_more() {
    let mut kitchen = Kitchen::default();
    let file = kitchen.cook(&[meadow('.'), meadow('L')]);
    let pak = Pak::parse(&file).unwrap();
    let pool = pak.bytes(pak.directory().vertex_pool());
    assert_eq!(kitchen.finished.bytes(), pool.len() as u64);

    let grass = meshes(&pak, 0, MeshKind::Grass, false);
    let grass: u64 = grass.iter().map(|mesh| u64::from(mesh.vertices) / 4).sum();
    // Both cubes lose their undersides, and one its side against the wall.
    let quads = kitchen.foreseen.bytes() / size_of::<Quad>() as u64;
    assert_eq!(quads, grass + 5 + 4);
}

#[test]
fn the_formats_limits_are_refused_by_name() {
    let mut least = LeastSize::default();
    let most = [(Digest::of(&0), u32::MAX.into())];
    assert_eq!(least.add_foreseen(&[most, most].concat()), Ok(()));
    let refusal = least.add_foreseen(&[(Digest::of(&1), 1 << 30)]);
    assert!(refusal.unwrap_err().message.contains("5.0 GiB"));

    let mut least = LeastSize::default();
    let add_bake = |width: u16| {
        let texels = Blob {
            digest: Digest::default(),
            len: 0,
        };
        least.add_finished(&Chunk {
            pos: ChunkPos { x: 0, y: 0 },
            layout: &ChunkLayout::default(),
            runs: &[],
            bake: Some(&Bake {
                width,
                height: 8,
                texels,
            }),
        })
    };
    let refusal = (0..=u16::MAX).try_for_each(add_bake);
    assert!(refusal.unwrap_err().message.contains("65535 pages"));
}

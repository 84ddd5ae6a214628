use vxcook_model::{Art, Colors};
use vxcook_spec::pak::compact::{Expander, HEADER_SIZE, Header};
use vxcook_spec::pak::{Directory, Error, NONE, PageKind, Pak, Reader, Section};

use super::*;
use crate::fixture::Fixture;
use crate::geometry::Rect;
use crate::shapes::{ModelRef, Recipe, Voxels};
use crate::stages::atlas::{Page, flat_pages, terrain_frames};
use crate::stages::color::bind;
use crate::stages::cull::cull;
use crate::stages::mesh::{Models, mesh};
use crate::stages::pak::tests::{Kitchen, meadow};
use crate::stages::pak::{Content, sections};

fn cook(worlds: &[Fixture]) -> Vec<u8> {
    let models = Models::default();
    let measured: Vec<_> = worlds.iter().map(Fixture::measure).collect();
    let packed = Vec::from_iter(measured.iter().map(|measured| {
        let chunks = measured.plans.values().map(|plan| {
            let meshed = mesh(plan, &models);
            (&**plan, FactoredChunk::new(&meshed, &cull(&meshed.meshes)))
        });
        PackedMap::new(&Vec::from_iter(chunks), |model, rows| {
            ModelPieces::new(model, rows, &models).into()
        })
    }));
    let terrain = PackedPage::new(&Page::new(
        PageKind::Terrain,
        &terrain_frames(&worlds[0].tileset),
    ));
    let maps = Vec::from_iter(
        (0..)
            .zip(&packed)
            .map(|(index, (packed, models))| CookedMap {
                index,
                packed,
                models,
                pages: vec![(&terrain, None)],
            }),
    );
    let flat = flat_pages(&Art::default());
    let bindings = bind(&Colors::default(), &vec![("", ""); maps.len()], &flat);
    let layout = lay_out(&Contents {
        maps: &maps,
        flat: &flat,
        flat_pages: &Vec::from_iter(flat.pages.iter().map(PackedPage::new)),
        bindings: &bindings,
        gamedata: &deflate(b"{}"),
        audio: &[],
        palettes: &deflate(&sections::palettes(&bindings)),
    });
    match &layout.unwrap().pieces[0].content {
        Content::Bytes(bytes) => bytes.to_vec(),
        Content::Stored(..) => unreachable!(),
    }
}

/// Plants of two lengths, a model of many pieces that is partly buried, and a mesh of two records.
fn crowded() -> Fixture {
    let mut world = Fixture::new(&[r#"aa""**""#; 8]);
    world.shapes.pins.insert(
        crate::fixture::tile('b'),
        vxcook_model::shapes::Class::Grass,
    );
    world
        .map
        .pins
        .places
        .insert([7, 7], vxcook_model::shapes::Class::Grass);
    let mut random = fastrand::Rng::with_seed(3);
    let sponge = ModelRef::new(Recipe::Voxels(Voxels {
        size: [12; 3],
        scale: 1,
        palette: vec![[255, 0, 0], [0, 90, 200]],
        cells: (0..12 * 12 * 12).map(|_| random.u8(0..3)).collect(),
        ..Voxels::default()
    }));
    let places = Rect::new(0, 0, 4, 3).tiles();
    world.surroundings.extras = places
        .map(|(x, z)| (sponge.clone(), [x as i16 * 9, z as i16 * 11, 4]))
        .collect();
    world
}

fn read_everything(file: &[u8]) -> Result<(), Error> {
    let mut reader = Reader::open(file)?;
    let directory = reader.directory().clone();
    Section::ALL.into_iter().try_for_each(|section| {
        // Damage may make a section huge, and its start will do.
        let mut span = directory.section(section);
        span.len = span.len.min(1 << 20);
        reader.bytes(span).map(drop)
    })
}

#[test]
fn it_expands_to_the_meshes_and_texels_of_vxpk_9() {
    let worlds = [meadow('.'), crowded(), meadow('L')];
    let (plain, compact) = (Kitchen::default().cook(&worlds), cook(&worlds));
    assert!(compact.len() * 20 < plain.len());
    let (plain, mut compact) = (Pak::parse(&plain).unwrap(), Reader::open(compact).unwrap());
    let directory = compact.directory().clone();
    assert_eq!(directory.meta().flags, plain.directory().meta().flags);
    let mut bakes = 0;
    for (map, expected) in directory.maps().zip(plain.directory().maps()) {
        assert_eq!(map.records.len(), expected.records.len());
        for (record, expected) in map.records.iter().zip(expected.records) {
            let place = |it: &vxcook_spec::pak::ChunkRecord| (it.x, it.y, it.min, it.max, it.flags);
            assert_eq!(place(record), place(expected));
            for (mesh, expected) in record.meshes.into_iter().zip(expected.meshes) {
                let (vertices, indices) = compact.mesh(mesh).unwrap();
                assert!((&vertices[..], &indices[..]) == plain.mesh(expected).unwrap());
            }
            let bake =
                (record.bake_page != NONE).then(|| compact.texels(record.bake_page, 0).unwrap());
            assert_eq!(bake.as_deref(), plain.texels(expected.bake_page, 0));
            bakes += usize::from(bake.is_some());
        }
    }
    assert!(bakes >= 4);
}

#[test]
fn slices_of_any_size_and_effort_add_up_to_the_whole() {
    let file = cook(&[meadow('.'), crowded()]);
    let directory = Directory::read(&mut &file[..]).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for span in [Section::Chunks, Section::Atlas].map(|it| directory.section(it)) {
        let whole = directory.read_span(span, &mut &file[..]).unwrap();
        let (mut expander, mut sliced, mut done) = (Expander::default(), vec![0; whole.len()], 0);
        while done < whole.len() {
            let end = whole.len().min(done + random.usize(1..5000));
            let (offset, pause_at) = (u64::from(span.offset) + done as u64, random.u64(..1 << 17));
            done += (expander.read(
                &directory,
                &mut &file[..],
                offset,
                &mut sliced[done..end],
                pause_at,
            ))
            .unwrap();
        }
        assert!(sliced == whole);
    }
}

#[test]
fn every_changed_byte_and_every_cut_is_noticed() {
    let file = cook(&[Fixture::new(&[r#"a.""..~~"#; 8])]);
    assert_eq!(read_everything(&file), Ok(()));
    for at in (0..file.len()).filter(|at| *at < 200 || at % 7 == 0) {
        let mut damaged = file.clone();
        damaged[at] ^= 0x10;
        assert!(read_everything(&damaged).is_err(), "byte {at}");
        assert!(read_everything(&file[..at]).is_err(), "{at} bytes");
    }
    let mut newer = file;
    newer[4] += 1;
    assert_eq!(read_everything(&newer), Err(Error::CompactVersion(2)));
}

/// Makes the index's checksum fit again, as a hostile file would.
fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    let mut header: Header = bytemuck::pod_read_unaligned(&file[..HEADER_SIZE]);
    header.index_checksum = crc32fast::hash(&file[HEADER_SIZE..][..header.index_len as usize]);
    file[..HEADER_SIZE].copy_from_slice(bytemuck::bytes_of(&header));
    file
}

#[test]
fn a_block_that_inflates_past_its_stated_size_is_refused() {
    let mut file = cook(&[meadow('.')]);
    // The third block holds VPAL's 4098 bytes, and its entry ends in its checksum.
    let len = file.windows(2).position(|it| it == [0x82, 0x20]).unwrap();
    file[len] -= 2;
    let error = read_everything(&resealed(file)).unwrap_err().to_string();
    assert!(
        error.contains("VPAL, at block 2: it inflates past its stated size"),
        "{error}"
    );
}

#[test]
fn no_index_panics() {
    let file = cook(&[meadow('.')]);
    let header: Header = bytemuck::pod_read_unaligned(&file[..HEADER_SIZE]);
    let mut random = fastrand::Rng::with_seed(5);
    let accepted = (0..3000).filter(|_| {
        let mut changed = file.clone();
        for _ in 0..random.usize(1..3) {
            changed[HEADER_SIZE + random.usize(..header.index_len as usize)] =
                random.u8(..) >> random.u8(..8);
        }
        read_everything(&resealed(changed)).is_ok()
    });
    assert!((50..2500).contains(&accepted.count()));
}

#[test]
fn a_longer_value_changes_one_segment_of_json() {
    let json = |first: &str| {
        let records =
            (0..4000).map(|id| format!(r#""map{id}":{{"blocks":[{first},2,3,4,5,6,7,8]}}"#));
        let others = (0..4000).map(|id| format!(r#""text{id}":{{"says":"hello hello hello"}}"#));
        format!(
            "{{{}}}",
            Vec::from_iter(records.take(1).chain(others)).join(",")
        )
    };
    let (before, after) = (json("1"), json("100"));
    let [old, new] = [&before, &after].map(|it| Vec::from_iter(json_segments(it.as_bytes())));
    assert_eq!(new.concat(), after.as_bytes());
    assert!(old.len() > 4 && old[0] != new[0] && old[1..] == new[1..]);
}

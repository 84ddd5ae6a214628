//! Damaged paks give errors, never panics.

use vxcook_core::{Error, Runtime, Surface};
use vxcook_desktop::Renderer;
use vxcook_spec::pak::{Directory, MeshKind, Pak, Section};
use vxcook_spec::{Op, Quality};

use crate::sample::{self, SPRITE_PAGE};

#[test]
fn both_readers_see_the_same_pak_and_one_borrows_it() {
    let bytes = sample::pak(2, 3);
    let pak = Pak::parse(&bytes).unwrap();
    assert_eq!(pak.directory(), &Directory::read(&mut &bytes[..]).unwrap());
    let map = pak.directory().map(1).unwrap();
    let (vertices, indices) = pak.mesh(map.records[1].mesh(MeshKind::Terrain)).unwrap();
    assert_eq!(
        (vertices[2].position, &indices[6..9]),
        ([256, 0, 128], &[4, 5, 6][..])
    );
    assert!(bytes.as_ptr_range().contains(&vertices.as_ptr().cast()));
    assert!(bytes.as_ptr_range().contains(&map.records.as_ptr().cast()));
    assert_eq!(
        (pak.texels(0, 1), pak.texels(0, 2)),
        (Some(&[15; 256][..]), None)
    );
}

#[test]
fn errors_say_what_is_wrong_and_where() {
    let good = sample::pak(1, 1);
    let directory = Directory::read(&mut &good[..]).unwrap();
    let errors = |at: u32, byte| {
        let mut bytes = good.clone();
        bytes[at as usize] = byte;
        let whole = Pak::parse(&bytes).unwrap_err();
        assert_eq!(exercise(&bytes), Err(whole.clone()));
        whole.to_string()
    };
    assert_eq!(
        errors(0, b'Z'),
        "this is not a pak; `vxcook cook` writes one"
    );
    assert_eq!(
        errors(4, 8),
        "the pak is in version 8 of the format, not 9; cook it again"
    );
    assert_eq!(
        errors(directory.section(Section::Atlas).offset + 2 + 16 + 11, 1),
        "the pak is damaged in ATLS, at page 1: it runs past the end of the section; copy or cook it again"
    );
    assert_eq!(
        errors(directory.index_pool().offset, 4),
        "the pak is damaged in CHNK, at map 0: an index names a vertex outside its mesh; copy or cook it again"
    );
    for len in (0..good.len()).step_by(7) {
        assert!(matches!(
            Pak::parse(&good[..len]),
            Err(Error::NotAPak | Error::Length { .. })
        ));
    }
}

#[test]
fn mutated_paks_are_refused_or_drawn() {
    let good = sample::pak(1, 1);
    let sections = Directory::read(&mut &good[..]).unwrap().sections().to_vec();
    let mut random = fastrand::Rng::with_seed(3);
    let mut refused = 0;
    for _ in 0..4000 {
        let mut bytes = good.clone();
        for _ in 0..random.u8(1..4) {
            // Tables are at the start of their sections, and are what a reader must not trust.
            let start = sections
                .get(random.usize(..10))
                .map_or(0, |it| it.offset as usize);
            let reach = random.choice([40, 160, 4000]).unwrap();
            let at = (start + random.usize(..reach)).min(bytes.len() - 4);
            let byte = [0, 1, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..6)];
            bytes[at..][..random.usize(1..=4)].fill(byte);
        }
        let (whole, streamed) = (Pak::parse(&bytes).map(drop), exercise(&bytes));
        assert!(
            streamed.is_ok() || whole.is_err(),
            "only the loader says {streamed:?}"
        );
        refused += u32::from(whole.is_err());
    }
    assert!((1000..3500).contains(&refused), "{refused} were refused");
}

/// Loads and draws some of everything.
fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let mut runtime = Runtime::open(bytes, 1 << 16)?;
    for op in [
        Op::MapShow {
            slot: 0,
            map: 0,
            x: 0,
            y: 0,
        },
        Op::MapShow {
            slot: 1,
            map: 2,
            x: 128,
            y: 0,
        },
        Op::Cam { x: 1024, y: 1024 },
        Op::Ent {
            slot: 0,
            sheet: SPRITE_PAGE,
            frame: 1,
            x: 900,
            y: 900,
            lift: 0,
            flags: 3,
        },
        Op::Emote { slot: 0, kind: 2 },
        Op::UiText {
            x: 0,
            y: 0,
            text: "A",
        },
    ] {
        runtime.op(op);
    }
    sample::settle_at(&mut runtime, 2);
    for quality in [Quality::Psp, Quality::Desktop] {
        runtime.set_quality(quality);
        Renderer::new(30, 17).draw(&runtime.frame()?);
        runtime.read_ahead(usize::MAX)?;
    }
    runtime.call(1, &[], None).map(drop)
}

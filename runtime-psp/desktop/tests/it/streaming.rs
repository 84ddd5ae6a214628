//! What is read, when, and what happens when it cannot be.

use vxcook_core::{Bounds, Camera, Error, Runtime, Source, SourceError, Surface, Vec3, budget};
use vxcook_spec::Op;
use vxcook_spec::pak::Directory;

use crate::sample::{self, look_at, picture, settle_at, showing};

const CHUNKS: i16 = 8;
const MAP_PX: i32 = CHUNKS as i32 * 128;
const QUADS: u16 = 200;
const ROOMY: usize = 16 << 20;

fn pak() -> Vec<u8> {
    sample::pak(CHUNKS, QUADS)
}

fn read_all_ahead(runtime: &mut Runtime<impl Source>) {
    while runtime.read_ahead(usize::MAX).unwrap() > 0 {}
}

/// A file whose handle can die, and which may be another file once it is reopened.
struct Stick {
    open: Option<Vec<u8>>,
    on_disk: Option<Vec<u8>>,
    bytes_read: usize,
}

impl Stick {
    fn new(pak: Vec<u8>) -> Self {
        Self {
            open: Some(pak.clone()),
            on_disk: Some(pak),
            bytes_read: 0,
        }
    }
}

impl Source for Stick {
    fn len(&self) -> u64 {
        self.open.as_ref().map_or(0, Source::len)
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<(), SourceError> {
        self.bytes_read += into.len();
        self.open
            .as_mut()
            .ok_or(SourceError("dead handle".into()))?
            .read_at(offset, into)
    }

    fn reopen(&mut self) -> Result<(), SourceError> {
        self.open = Some(self.on_disk.clone().ok_or(SourceError("no stick".into()))?);
        Ok(())
    }
}

#[test]
fn opening_reads_the_directory_and_a_frame_only_what_it_shows() {
    let mut runtime = showing(Stick::new(pak()), ROOMY);
    assert!(runtime.source().bytes_read < 10_000);
    runtime.frame().unwrap();
    let first = runtime.counters();
    runtime.frame().unwrap();
    assert_eq!(runtime.counters(), first);
    read_all_ahead(&mut runtime);
    assert!(first.bytes_read * 2 < runtime.counters().bytes_read);
}

#[test]
fn the_budget_is_exactly_what_a_map_takes() {
    let mut runtime = showing(pak(), ROOMY);
    read_all_ahead(&mut runtime);
    let directory = runtime.directory().clone();
    let (map, flags) = (directory.map(0).unwrap(), directory.meta().flags);
    let counters = runtime.counters();
    assert_eq!(
        budget::resident_bytes(&[map], directory.pages(), flags),
        counters.resident_bytes as u64
    );
    // Five meshes of a chunk's nine are read whole, and a quarter of two more.
    let share = counters.resident_bytes as f64 * 3.0 / f64::from(directory.vertex_pool().len);
    assert!((0.6..0.65).contains(&share), "{share}");
    // Those seven lie in four runs. Pages, indices and the stamp take a few reads more.
    let runs = 4 * map.records.len() as u64;
    assert!((runs..runs + 8).contains(&counters.reads), "{counters:?}");

    settle_at(&mut runtime, 2);
    let worst = budget::worst_view(&[(map, [0, 0])], [MAP_PX, 128], flags);
    let mut most = 0;
    for (x, y) in (8..MAP_PX)
        .step_by(32)
        .flat_map(|x| (8..128).step_by(32).map(move |y| (x, y)))
    {
        runtime.op(Op::Cam {
            x: x * 16,
            y: y * 16,
        });
        runtime.frame().unwrap();
        most = most.max(runtime.counters().triangles);
    }
    assert_eq!(worst.triangles, most);
    assert_eq!(runtime.counters().bytes_read, counters.bytes_read);
}

#[test]
fn with_slices_read_ahead_no_frame_of_a_long_walk_waits() {
    const SLICE: usize = 10_000;
    // Room for less than two of the three maps.
    let mut runtime = showing(pak(), 1 << 20);
    runtime.frame().unwrap();
    read_all_ahead(&mut runtime);
    for x in (64..3 * MAP_PX).step_by(4) {
        let map = x / MAP_PX;
        for (slot, step) in [(0, 0), (1, -1), (2, 1)] {
            runtime.op(Op::MapShow {
                slot,
                map: map + step,
                x: step * MAP_PX,
                y: 0,
            });
        }
        look_at(&mut runtime, x % MAP_PX);
        let before = runtime.counters().bytes_read;
        runtime.frame().unwrap();
        assert_eq!(
            runtime.counters().bytes_read,
            before,
            "the frame at {x} waited"
        );
        runtime.read_ahead(SLICE).unwrap();
        assert!(runtime.counters().bytes_read - before <= SLICE as u64);
    }
}

#[test]
fn an_expected_map_is_ready_before_it_is_shown() {
    let mut runtime = showing(pak(), ROOMY);
    runtime.expect_maps(&[2, 99]);
    read_all_ahead(&mut runtime);
    let before = runtime.counters().reads;
    runtime.op(Op::MapShow {
        slot: 0,
        map: 2,
        x: 0,
        y: 0,
    });
    runtime.frame().unwrap();
    assert_eq!(runtime.counters().reads, before);
}

#[test]
fn a_tight_arena_gives_the_same_frames_as_a_roomy_one() {
    const TIGHT: usize = 300_000;
    let mut random = fastrand::Rng::with_seed(2);
    let (mut tight, mut roomy) = (showing(pak(), TIGHT), showing(pak(), ROOMY));
    for _ in 0..300 {
        let ops = [
            Op::MapShow {
                slot: 0,
                map: random.i32(0..3),
                x: 0,
                y: 0,
            },
            Op::Cam {
                x: random.i32(0..MAP_PX * 16),
                y: 1024,
            },
        ];
        for op in ops {
            tight.op(op);
            roomy.op(op);
        }
        tight.read_ahead(random.usize(..50_000)).unwrap();
        assert!(tight.counters().resident_bytes <= TIGHT);
        let list = tight.frame().unwrap();
        assert!(list.items == roomy.frame().unwrap().items);
        for item in list.items {
            let vxcook_core::draw::Item::Mesh(mesh) = item else {
                continue;
            };
            let addresses = [
                mesh.vertices.as_ptr().addr(),
                mesh.indices.as_ptr().addr(),
                mesh.texture.texels.as_ptr().addr(),
            ];
            assert_eq!(addresses.map(|address| address % 16), [0; 3]);
        }
    }
    assert!(tight.counters().bytes_read > 5 * roomy.counters().bytes_read);
}

#[test]
fn a_view_too_large_for_the_arena_is_an_error_that_passes() {
    let mut runtime = showing(pak(), 300_000);
    let before = picture(&mut runtime);
    let whole_map = Bounds {
        min: Vec3::default(),
        max: Vec3::new(MAP_PX as f32, 1.0, 128.0),
    };
    let frame = runtime.frame_from(Camera::overview(whole_map, 0.0, 1.0));
    assert!(matches!(frame, Err(Error::OutOfMemory { needed }) if needed > 300_000));
    assert!(picture(&mut runtime) == before);
}

#[test]
fn a_dead_handle_is_reopened_and_nothing_is_read_twice() {
    let (mut slept, mut awake) = (showing(Stick::new(pak()), ROOMY), showing(pak(), ROOMY));
    assert!(picture(&mut slept) == picture(&mut awake));
    slept.source().open = None;
    let stick = slept.source().on_disk.take();
    look_at(&mut slept, 700);
    look_at(&mut awake, 700);
    assert_eq!(slept.frame().unwrap_err().to_string(), "no stick");
    slept.source().on_disk = stick;
    assert!(picture(&mut slept) == picture(&mut awake));
    assert_eq!(slept.counters(), awake.counters());
}

#[test]
fn the_scene_outlives_its_pak() {
    let short = sample::pak(1, 4);
    let expected = picture(&mut showing(short.clone(), ROOMY));

    let mut runtime = showing(Stick::new(pak()), ROOMY);
    let before = picture(&mut runtime);
    assert!(before != expected);
    assert_eq!(
        runtime.replace_source(Stick::new(vec![0; 99])),
        Err(Error::NotAPak)
    );
    assert!(picture(&mut runtime) == before);
    runtime.replace_source(Stick::new(short.clone())).unwrap();
    assert!(picture(&mut runtime) == expected);

    let mut runtime = showing(Stick::new(pak()), ROOMY);
    runtime.frame().unwrap();
    *runtime.source() = Stick {
        open: None,
        ..Stick::new(short)
    };
    read_all_ahead(&mut runtime);
    assert!(picture(&mut runtime) == expected);
    assert_eq!(runtime.counters().generation, 1);
}

#[test]
fn damaged_indices_are_never_drawn_however_they_were_read() {
    let mut bytes = pak();
    let pool = Directory::read(&mut &bytes[..]).unwrap().index_pool();
    bytes[(pool.offset + pool.len) as usize - 1] = 0xff;
    let mut runtime = showing(Stick::new(bytes), ROOMY);
    let mut slices = std::iter::repeat_with(|| runtime.read_ahead(1000));
    let last = slices.find(|read| !matches!(read, Ok(1..)));
    assert!(matches!(last, Some(Err(Error::Damaged { .. }))), "{last:?}");
    for _ in 0..2 {
        assert!(matches!(runtime.frame(), Err(Error::Damaged { .. })));
    }
    runtime.replace_source(Stick::new(pak())).unwrap();
    assert!(picture(&mut runtime) == picture(&mut showing(pak(), ROOMY)));
}

#[test]
fn a_file_cut_short_while_it_is_played_is_an_error_that_passes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.vxpak");
    let bytes = pak();
    std::fs::write(&path, &bytes).unwrap();
    let mut runtime = showing(vxcook_desktop::FileSource::open(&path).unwrap(), ROOMY);
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    assert!(matches!(runtime.frame(), Err(Error::Length { .. })));
    std::fs::write(&path, &bytes).unwrap();
    assert!(picture(&mut runtime) == picture(&mut showing(bytes, ROOMY)));
}

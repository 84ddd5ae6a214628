//! Models of a small hut, checked voxel by voxel.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use vxcook_model::Tileset;
use vxcook_model::shapes::{
    Area, BackWall, Base, Desk, Furniture, FurniturePart, House, PartKind, Span, Tray, Upright,
};

use super::*;
use crate::geometry::{Face, Facing, Paint};

/// Eight rows of gabled roof over a facade with a window and a door.
const HUT: [&str; 16] = [
    "    ########    ",
    "  ##.+.+.+.+##  ",
    "##+.+.+.+.+.+.##",
    "#..............#",
    "#++++++++++++++#",
    "#.+.+.+.+.+.+..#",
    "#++++++++++++++#",
    "################",
    " #............# ",
    " ############## ",
    " #+#  #+++#.#+# ",
    " #+#  #+++#.#+# ",
    " #+####+++#.#+# ",
    " #++++++++#.#+# ",
    " ############## ",
    "                ",
];

/// The hut in tiles 1 to 4, and a blank tile 0 to walk on.
pub(crate) fn tileset() -> Tileset {
    let mut tiles = vec![[[0; 8]; 8]; 16];
    for (y, row) in HUT.iter().enumerate() {
        for (x, pixel) in row.chars().enumerate() {
            tiles[1 + y / 8 * 2 + x / 8][y % 8][x % 8] = " .+#".find(pixel).unwrap() as u8;
        }
    }
    Tileset {
        tiles,
        walkable: [0].into(),
        ..Tileset::default()
    }
}

pub(crate) fn blueprint(form: Form) -> Blueprint {
    Blueprint {
        top_rows: Vec::new(),
        seal: [false; 4],
        scrub: Vec::new(),
        panes: true,
        depth: None,
        form,
    }
}

pub(crate) fn hut() -> House {
    House {
        roof_rows: 8,
        roof_back: 3,
        roof_front: 2,
        roof_cycle: Span(3, 4),
        slab: 3,
        front_eave: 2,
        ledge: Some(Span(9, 9)),
    }
}

fn recipe(blueprint: &Blueprint) -> Building {
    Building::new(&tileset(), &[vec![1, 2], vec![3, 4]], blueprint)
}

/// The tile and shade that each side of a voxel shows.
type Skin = BTreeMap<([i32; 3], Facing), (u8, u8)>;

fn cells([columns, heights, depths]: [Range<i32>; 3]) -> impl Iterator<Item = [i32; 3]> {
    let lines = columns.flat_map(move |x| heights.clone().map(move |y| (x, y)));
    lines.flat_map(move |(x, y)| depths.clone().map(move |z| [x, y, z]))
}

fn beyond(at: [i32; 3], facing: Facing) -> [i32; 3] {
    std::array::from_fn(|axis| at[axis] + facing.normal()[axis])
}

/// Samples a face at the middle of each voxel that it covers, as a rasteriser would.
fn sample(face: &Face, tileset: &Tileset, skin: &mut Skin) {
    let [origin, right, _, up] = face.corners.map(|corner| corner.map(f64::from));
    let [uv, uv_right, _, uv_up] = face.uv.unwrap().map(|uv| uv.map(f64::from));
    let length = |to: [f64; 3]| (0..3).map(|i| (to[i] - origin[i]).abs()).sum::<f64>();
    let (width, height) = (length(right), length(up));
    for [column, row, _] in cells([0..width as i32, 0..height as i32, 0..1]) {
        let (s, t) = (
            (f64::from(column) + 0.5) / width,
            (f64::from(row) + 0.5) / height,
        );
        let mix = |from: f64, a: f64, b: f64| from + s * (a - from) + t * (b - from);
        let inward = face.facing.normal().map(|step| f64::from(step) / 2.0);
        let at =
            std::array::from_fn(|i| (mix(origin[i], right[i], up[i]) - inward[i]).floor() as i32);
        let [u, v] = [0, 1].map(|i| mix(uv[i], uv_right[i], uv_up[i]) as usize / 256);
        let tile = (v / 8 * 16 + u / 8) as u8;
        skin.insert((at, face.facing), (tile, tileset.tile(tile)[v % 8][u % 8]));
    }
}

/// Checks that `faces` show exactly the outside of a solid.
fn assert_shows(faces: &[Face], bounds: [Range<i32>; 3], voxel: impl Fn([i32; 3]) -> Paint) {
    let (mut drawn, tileset) = (Skin::new(), tileset());
    faces
        .iter()
        .for_each(|face| sample(face, &tileset, &mut drawn));
    drawn.retain(|&(at, facing), _| voxel(at).is_air() || voxel(beyond(at, facing)).is_air());
    let mut exposed = Skin::new();
    for at in cells(bounds) {
        for facing in Facing::ALL {
            let next = beyond(at, facing);
            if let Some(texel) = voxel(at)
                .texel()
                .filter(|_| next[1] >= 0 && voxel(next).is_air())
            {
                exposed.insert((at, facing), (texel.tile(), voxel(at).shade()));
            }
        }
    }
    assert_eq!(drawn, exposed);
}

fn assert_meshes_exactly(blueprint: &Blueprint) -> usize {
    let recipe = recipe(blueprint);
    let art = CutDrawing::new(&recipe.drawing, blueprint);
    let faces = recipe.build().terrain;
    match &blueprint.form {
        Form::House(house) => {
            let solid = house::Solid::new(&art, house, recipe.depth);
            assert_shows(&faces, solid.bounds(), |at| solid.voxel(at));
        }
        Form::Furniture(furniture) => {
            let grid = furniture::voxels(&art, furniture, recipe.depth);
            assert_shows(&faces, [0..16, 0..64, 0..recipe.depth], |at| grid.get(at));
        }
    }
    faces.len()
}

#[test]
fn a_house_has_a_gable_an_eave_an_awning_and_sunken_panes() {
    let (house, recipe) = (hut(), recipe(&blueprint(Form::House(hut()))));
    let art = CutDrawing::new(&recipe.drawing, &recipe.blueprint);
    let solid = house::Solid::new(&art, &house, 16);
    let top = |x, z| (0..20).rfind(|&y| !solid.voxel([x, y, z]).is_air());
    assert_eq!([0, 2, 8].map(|x| top(x, 5)), [Some(7), Some(8), Some(9)]);
    assert_eq!([17, 18].map(|z| top(8, z)), [Some(9), None]);
    assert_eq!([-3, -2].map(|z| top(8, z)), [None, Some(5)]);
    // It stands on its last drawn row, so the window's row 10 is at a height of 4.
    assert!(solid.voxel([4, 4, 15]).is_air() && !solid.voxel([3, 4, 15]).is_air());
    assert_eq!(solid.voxel([4, 4, 14]), recipe.drawing.paint(4, 10));
    assert_eq!([0, 5].map(|z| solid.voxel([1, 4, z]).shade()), [3, 2]);
    let rows = [2, 3, 4, 5, 15, 16].map(|z| solid.voxel([5, 9, z]));
    assert_eq!(
        rows,
        [2, 3, 4, 3, 3, 6].map(|row| recipe.drawing.paint(5, row))
    );
}

#[test]
fn sealing_scrubbing_and_top_rows_change_the_drawing() {
    let mut plan = blueprint(Form::House(hut()));
    let art = |plan: &Blueprint| CutDrawing::new(&recipe(plan).drawing, plan);
    assert_eq!((art(&plan).ground, art(&plan).is_solid(0, 0)), (15, false));
    plan.seal = [false, true, true, true];
    assert_eq!((art(&plan).ground, art(&plan).is_solid(0, 0)), (16, false));
    plan.scrub = vec![Area {
        columns: Span(2, 3),
        rows: Span(4, 4),
    }];
    assert_eq!([2, 4].map(|x| art(&plan).paint(x, 4).shade()), [1, 2]);
    plan.top_rows = vec![vec![1, 2]];
    assert_eq!((art(&plan).height, recipe(&plan).depth), (24, 16));
}

#[test]
fn parts_stand_on_their_desk_and_a_tray_is_hollow() {
    let plan = blueprint(Form::Furniture(Furniture::default()));
    let art = CutDrawing::new(&recipe(&plan).drawing, &plan);
    let tops = |base, kind| {
        let parts = vec![FurniturePart {
            columns: Span(4, 11),
            z: 4,
            kind,
        }];
        let grid = furniture::voxels(
            &art,
            &Furniture {
                base,
                wall: None,
                parts,
            },
            16,
        );
        [0, 2, 4, 9].map(|z| {
            (0..32)
                .rfind(|&y| !grid.get([7, y, z]).is_air())
                .unwrap_or(-1)
        })
    };
    let desk = Base::Desk(Desk {
        fascia: Span(7, 8),
        base: Span(9, 14),
        ..Desk::default()
    });
    let (rows, depth) = (Span(2, 7), 3);
    let upright = Upright {
        top: Span(0, 1),
        facade: rows,
        depth,
        ..Upright::default()
    };
    assert_eq!(
        tops(desk.clone(), PartKind::Upright(upright)),
        [7, 7, 13, 7]
    );
    assert_eq!(
        tops(
            desk,
            PartKind::Flat {
                rows,
                at: None,
                thick: 1
            }
        ),
        [7, 7, 8, 8]
    );
    assert_eq!(
        tops(
            Base::Floor,
            PartKind::Iso {
                rows,
                plan: Some(3)
            }
        ),
        [-1, 1, 1, -1]
    );
    let tray = Tray {
        top: rows,
        front: Span(9, 14),
        columns: Span(1, 14),
        inner: Span(2, 13),
        floor: 1,
    };
    let hung = PartKind::Box {
        rows,
        depth,
        base: None,
        cycle: None,
    };
    assert_eq!(tops(Base::Tray(tray), hung), [5, 1, 12, 1]);
}

/// A blueprint whose figures are below `limit`, and otherwise make no sense.
fn random_blueprint(random: &mut Rng, limit: u16) -> Blueprint {
    let random = std::cell::RefCell::new(random);
    let number = || random.borrow_mut().u16(..limit);
    let flag = || random.borrow_mut().bool();
    let byte = || number() as u8;
    let span = || Span(byte(), byte());
    let area = || Area {
        columns: span(),
        rows: span(),
    };
    let kind = |which| match which {
        0 => PartKind::Upright(Upright {
            top: span(),
            facade: span(),
            depth: number(),
            rise: byte().wrapping_sub(8) as i8,
            stretch: flag(),
            inset: flag().then(area),
        }),
        1 => PartKind::Flat {
            rows: span(),
            at: flag().then(byte),
            thick: byte(),
        },
        2 => PartKind::Box {
            rows: span(),
            depth: number(),
            base: flag().then(byte),
            cycle: flag().then(span),
        },
        _ => PartKind::Iso {
            rows: span(),
            plan: flag().then(byte),
        },
    };
    let base = || match number() % 3 {
        0 => Base::Floor,
        1 => Base::Desk(Desk {
            fascia: span(),
            base: span(),
            top: flag().then(span),
            white: flag(),
            columns: flag().then(span),
            z: byte(),
            depth: flag().then(number),
        }),
        _ => Base::Tray(Tray {
            top: span(),
            front: span(),
            columns: span(),
            inner: span(),
            floor: byte(),
        }),
    };
    let form = if flag() {
        Form::House(House {
            roof_rows: number(),
            roof_back: number(),
            roof_front: number(),
            roof_cycle: span(),
            slab: byte() / 3,
            front_eave: byte() / 3,
            ledge: flag().then(span),
        })
    } else {
        let wall = flag().then(|| BackWall {
            column: byte(),
            cycle: span(),
            height: byte(),
            depth: number(),
        });
        let parts = (0..4).map(|which| FurniturePart {
            columns: span(),
            z: byte(),
            kind: kind(which),
        });
        Form::Furniture(Furniture {
            base: base(),
            wall,
            parts: parts.collect(),
        })
    };
    Blueprint {
        top_rows: Vec::new(),
        seal: [(); 4].map(|()| flag()),
        scrub: flag().then(area).into_iter().collect(),
        panes: flag(),
        depth: flag().then(number),
        form,
    }
}

#[test]
fn faces_show_exactly_the_outside_of_the_solid() {
    let long = Blueprint {
        depth: Some(150),
        ..blueprint(Form::House(hut()))
    };
    assert!(assert_meshes_exactly(&long) > 0);
    let mut random = Rng::with_seed(11);
    for _ in 0..150 {
        assert_meshes_exactly(&random_blueprint(&mut random, 16));
    }
}

#[test]
fn any_figures_give_a_bounded_model() {
    let mut random = Rng::with_seed(12);
    for round in 0..60 {
        let limit = [40, 256, u16::MAX][round % 3];
        let faces = recipe(&random_blueprint(&mut random, limit))
            .build()
            .terrain;
        let reach = faces
            .iter()
            .flat_map(|face| face.corners)
            .flatten()
            .map(i16::abs);
        assert!(reach.max().unwrap_or(0) <= 2 * MAX_PX as i16);
    }
}

#[test]
fn ground_is_left_out_only_where_the_model_covers_it() {
    let mut tileset = tileset();
    tileset.tiles[5] = [[3; 8]; 8];
    let mut random = Rng::with_seed(13);
    let mut hidden = 0;
    for _ in 0..300 {
        let mut row = || vec![[0, 1, 5, 5][random.usize(..4)]; 3];
        let tiles = [row(), row(), row()];
        let recipe = Building::new(&tileset, &tiles, &random_blueprint(&mut random, 30));
        if let Form::House(house) = &recipe.blueprint.form {
            let art = CutDrawing::new(&recipe.drawing, &recipe.blueprint);
            let solid = house::Solid::new(&art, house, recipe.depth);
            for (x, y) in recipe.hidden_ground().tiles() {
                let mut floor = cells([x * 8..x * 8 + 8, 0..1, y * 8..y * 8 + 8]);
                assert!(floor.all(|at| !solid.voxel(at).is_air()), "{recipe:?}");
                hidden += 1;
            }
        }
    }
    assert!(hidden > 10);
}

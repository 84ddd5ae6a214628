//! What each op does to the picture.

use vxcook_core::draw::{Item, modulate};
use vxcook_core::{Runtime, Surface};
use vxcook_desktop::shots::{Gazetteer, Shot, contact_sheet};
use vxcook_spec::pak::{MeshKind, Section};
use vxcook_spec::{Op, Quality, SIGNATURES, animation, entity, sky};

use crate::sample::{self, OWN_PALETTE, SPRITE_PAGE, color, picture, settle_at};

fn runtime() -> Runtime<Vec<u8>> {
    sample::showing(sample::pak(1, 8), 1 << 20)
}

fn pixel(runtime: &mut Runtime<Vec<u8>>, x: usize, y: usize) -> u32 {
    picture(runtime).pixels[y * 480 + x]
}

/// The colour over a point of the ground, seen from above.
fn over(runtime: &mut Runtime<Vec<u8>>, x: i32, z: i32) -> u32 {
    pixel(
        runtime,
        (240 + (x - 64) * 2) as usize,
        (136 + (z - 64) * 2) as usize,
    )
}

#[test]
fn each_rung_draws_its_own_meshes() {
    use MeshKind::*;
    let drawn = |quality, pitch| {
        let mut runtime = runtime();
        runtime.set_quality(quality);
        settle_at(&mut runtime, pitch);
        let list = runtime.frame().unwrap();
        let meshes = list.items.iter().filter_map(|item| match item {
            Item::Mesh(mesh) if mesh.vertices[0].position[0] >= 0 => {
                let kind = MeshKind::ALL.get(usize::from(mesh.vertices[0].uv[0] / 2048))?;
                Some((*kind, mesh.indices.len() / 6))
            }
            _ => None,
        });
        meshes.collect::<Vec<_>>()
    };
    let light = [(TreeCoarse, 8), (Water, 8), (Grass, 2), (Flower, 2)];
    assert_eq!(
        drawn(Quality::Psp, 2),
        [&[(GroundBake, 8), (TerrainKeep, 8)], &light[..]].concat()
    );
    assert_eq!(
        drawn(Quality::Psp, 3),
        [&[(Terrain, 8)], &light[..]].concat()
    );
    assert_eq!(
        drawn(Quality::Desktop, 2),
        [Terrain, TreeHull, Water, Grass, Flower].map(|it| (it, 8))
    );
}

#[test]
fn only_the_current_map_shows_its_ring() {
    let mut runtime = runtime();
    assert_eq!(over(&mut runtime, -20, 100), color(0, 0));
    runtime.op(Op::MapHide { slot: 0 });
    runtime.op(Op::MapShow {
        slot: 1,
        map: 0,
        x: 32,
        y: 0,
    });
    assert_eq!(over(&mut runtime, 31, 100), sky::BANDS[3]);
    assert_eq!(over(&mut runtime, 32, 100), color(0, 0));
    runtime.op(Op::Sky { on: 0 });
    assert_eq!(over(&mut runtime, 31, 100), 0xff00_0000);
}

#[test]
fn stamps_come_and_go_and_terrain_animates() {
    let mut runtime = runtime();
    for (on, texel) in [(0, 0), (1, 10)] {
        runtime.op(Op::Stamp {
            map: 0,
            x: 6,
            y: 4,
            on,
        });
        assert_eq!(over(&mut runtime, 104, 72), color(0, texel));
    }
    (0..animation::FRAME_TICKS).for_each(|_| runtime.tick());
    assert_eq!(over(&mut runtime, 104, 72), color(0, 15));
}

#[test]
fn palettes_and_the_tint_colour_the_world_but_not_the_ui() {
    let mut runtime = runtime();
    runtime.op(Op::UiTile {
        x: 0,
        y: 0,
        tile: 1,
    });
    runtime.op(Op::Palette { index: 7 });
    assert_eq!(over(&mut runtime, 64, 100), color(0, 0));
    runtime.op(Op::Palette { index: 0 });
    runtime.op(Op::Tint { color: 0x0080_4020 });
    assert_eq!(
        over(&mut runtime, 64, 100),
        modulate(color(OWN_PALETTE, 0), 0x0080_4020)
    );
    assert_eq!(pixel(&mut runtime, 89, 0), color(2, 8));
}

#[test]
fn cards_mirror_and_a_hidden_one_leaves_a_ghost() {
    let mut runtime = runtime();
    let ent = |lift, flags| Op::Ent {
        slot: 0,
        sheet: SPRITE_PAGE,
        frame: 0,
        x: 64 * 16,
        y: 72 * 16,
        lift,
        flags,
    };
    let texel_at_left = |runtime: &mut _| (pixel(runtime, 225, 136) & 0xff) / 16;
    runtime.op(ent(0, 0));
    let plain = texel_at_left(&mut runtime);
    runtime.op(ent(0, entity::MIRROR));
    assert_eq!((plain, texel_at_left(&mut runtime)), (1, 14));

    runtime.op(ent(-90, 0));
    assert_eq!(pixel(&mut runtime, 240, 136), color(0, 0));
    runtime.op(ent(-90, entity::GHOST));
    assert_eq!(pixel(&mut runtime, 240, 136), 0xff88_2121);
}

#[test]
fn the_typewriter_counts_characters_but_not_line_breaks() {
    let mut runtime = runtime();
    runtime.op(Op::UiText {
        x: 1,
        y: 1,
        text: "A A\nAA",
    });
    for (count, tiles) in [(0, 0), (2, 1), (4, 3), (99, 4)] {
        runtime.op(Op::UiReveal { count });
        let items = runtime.frame().unwrap().items;
        assert_eq!(
            items
                .iter()
                .filter(|item| matches!(item, Item::Tile(_)))
                .count(),
            tiles
        );
    }
}

#[test]
fn the_overlay_blends_in_order() {
    let mut runtime = runtime();
    runtime.op(Op::UiLabel {
        x: 10,
        y: 10,
        scale: 2,
        color: -1,
        text: "L",
    });
    runtime.op(Op::UiRect {
        x: -5,
        y: 20,
        width: 500,
        height: 9,
        color: 0x8000_0000_u32 as i32,
    });
    assert_eq!(
        [11, 21].map(|y| pixel(&mut runtime, 11, y)),
        [0xffff_ffff, 0xff7f_7f7f]
    );
    runtime.op(Op::UiOverlayClear);
    assert_eq!(pixel(&mut runtime, 11, 11), color(0, 0));
}

#[test]
fn outside_guests_get_answers_and_reset_keeps_the_rung() {
    let mut runtime = runtime();
    runtime.set_quality(Quality::Vita);
    assert_eq!(runtime.call(3, &[], None), Ok(None));
    runtime.tick();
    assert_eq!(
        runtime.call(2, &[], None),
        Ok(Some(vec![1, 0, 0, 0, 1, 0, 0, 0]))
    );
    assert_eq!(runtime.call(1, &[], None).unwrap().unwrap()[0], b'{');
    assert_eq!(runtime.scene().quality(), Quality::Vita);
    assert_eq!(runtime.frame().unwrap().items, []);
}

#[test]
fn any_op_with_any_arguments_is_safe() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut runtime = runtime();
    let mut hashes = std::collections::BTreeSet::new();
    for step in 0..30_000 {
        let signature = random.choice(SIGNATURES).unwrap();
        let numbers = [(); 7].map(|()| match random.u8(..8) {
            0 => random
                .choice([i32::MIN, i32::MAX, -1, 0xffff, 0x8000])
                .unwrap(),
            1 => random.i32(..),
            2 => random.i32(-2000..2000),
            _ => random.i32(0..4),
        });
        let text: String = (0..random.u8(..40))
            .filter_map(|_| random.choice(['A', '\n', '\t', '~', '猫', '🌲']))
            .collect();
        // Frequent resets would leave nothing to draw.
        if signature.name != "reset" || step % 16 == 0 {
            runtime
                .call(
                    signature.code,
                    &numbers[random.usize(..8) / 7..],
                    Some(&text),
                )
                .unwrap();
        }
        if step % 60 == 0 {
            runtime.render_audio(&mut [0; 64]);
            runtime.tick();
            runtime.read_ahead(4096).unwrap();
            hashes.insert(picture(&mut runtime).hash());
        }
    }
    assert!(hashes.len() > 100, "only {} different frames", hashes.len());
}

#[test]
fn a_spot_shows_the_neighbours_and_a_whole_map_does_not() {
    let mut runtime = runtime();
    let game = runtime.read(|pak| pak.section(Section::Game)).unwrap();
    let gazetteer = Gazetteer::parse(&game).unwrap();
    let mut shoot = |name, cell| {
        gazetteer
            .shoot(
                &mut runtime,
                name,
                Shot {
                    cell,
                    pitch: 0.0,
                    scale: 2,
                    sky: true,
                },
            )
            .unwrap()
    };
    assert_eq!(shoot("C", None), None);
    let (spot, whole) = (shoot("A", Some([7, 4])).unwrap(), shoot("A", None).unwrap());
    let neighbour = color(OWN_PALETTE, 0);
    assert!(spot.pixels.contains(&neighbour) && !whole.pixels.contains(&neighbour));
    let sheet = contact_sheet(&[("spot".into(), spot), ("whole".into(), whole)]);
    assert!(sheet.pixels.contains(&neighbour) && sheet.pixels.contains(&0xffff_ffff));
}

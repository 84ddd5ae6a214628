//! Art reads alike however it was saved.

use png::ColorType::{Grayscale, Indexed, Rgb, Rgba};

use crate::fixture::{Project, grey_png, png, sheet};

const SHEET: &str = "tilesets/overworld.png";
const SIZE: [u32; 2] = [128, 32];
const GREENS: [u32; 4] = [0xe0f8d0, 0x88c070, 0x346856, 0x081820];
const SCREEN: [u32; 4] = [0x9bbc0f, 0x8bac0f, 0x306230, 0x0f380f];

fn painted(shades: &[u8], ramp: [u32; 4]) -> Vec<u8> {
    let color = |&shade: &u8| ramp[usize::from(shade)].to_be_bytes().into_iter().skip(1);
    shades.iter().flat_map(color).collect()
}

#[test]
fn grey_rgb_indexed_and_green() {
    let project = Project::cartridge();
    let world = project.world();
    let shades = sheet(&world);
    let each = |samples: fn(u8) -> Vec<u8>| -> Vec<u8> {
        shades.iter().copied().flat_map(samples).collect()
    };
    let two_bits = |four: &[u8]| four.iter().fold(0, |byte, shade| byte << 2 | (3 - shade));
    let packed: Vec<u8> = shades.chunks(4).map(two_bits).collect();
    let shuffled = painted(&[2, 0, 3, 1], [0xffffff, 0xaaaaaa, 0x555555, 0]);
    let indices = each(|shade| vec![[1, 3, 0, 2][usize::from(shade)]]);
    let opaque = each(|shade| [&[255 - 85 * shade; 3][..], &[255]].concat());
    let rgb = |ramp| png(SIZE, (Rgb, 8), &[], &painted(&shades, ramp));
    let padded = [painted(&shades, GREENS), [255, 0, 255].repeat(128 * 16)].concat();
    for (case, bytes) in [
        ("2-bit grey", png(SIZE, (Grayscale, 2), &[], &packed)),
        (
            "8-bit grey",
            grey_png(SIZE, &each(|shade| vec![248 - 77 * shade])),
        ),
        (
            "16-bit grey",
            png(
                SIZE,
                (Grayscale, 16),
                &[],
                &each(|shade| vec![255 - 85 * shade; 2]),
            ),
        ),
        (
            "shuffled palette",
            png(SIZE, (Indexed, 8), &shuffled, &indices),
        ),
        ("opaque RGBA", png(SIZE, (Rgba, 8), &[], &opaque)),
        ("emulator green", rgb(GREENS)),
        ("screen green", rgb(SCREEN)),
        ("an uneven ramp", rgb([0xffffff, 0xf8d878, 0x3050c0, 0])),
        ("magenta padding", png([128, 48], (Rgb, 8), &[], &padded)),
    ] {
        project.write(SHEET, bytes);
        project.assert_gives(&world, case);
        assert!(project.load().origins.tilesets["OVERWORLD"][0].ends_with(SHEET));
    }
}

#[test]
fn a_green_picture_need_not_use_every_shade() {
    let project = Project::cartridge();
    let shades = [1, 3].repeat(128 * 16);
    for ramp in [GREENS, SCREEN] {
        project.write(SHEET, png(SIZE, (Rgb, 8), &[], &painted(&shades, ramp)));
        assert_eq!(sheet(&project.load().world.unwrap()), shades);
    }
}

#[test]
fn a_fifth_colour_is_pointed_out() {
    let project = Project::cartridge();
    let mut greys: Vec<u8> = sheet(&project.world())
        .iter()
        .map(|shade| 255 - 85 * shade)
        .collect();
    greys[128 * 3 + 40] = 0xf0;
    project.write(SHEET, grey_png(SIZE, &greys));
    project.assert_finds(&[
        "warning tilesets/overworld.png pixel 40,3: the colours #f0f0f0 and #ffffff",
    ]);
}

#[test]
fn a_redrawn_tile_shows_and_its_pin_is_questioned() {
    let project = Project::cartridge();
    let mut greys: Vec<u8> = sheet(&project.world())
        .iter()
        .map(|shade| 255 - 85 * shade)
        .collect();
    greys[16] = 0;
    project.write(SHEET, grey_png(SIZE, &greys));
    project.assert_finds(&["warning tilesets/overworld.png pixel 16,0: tile 2 of OVERWORLD was redrawn…pins/OVERWORLD.json"]);
    project.write("pins/OVERWORLD.json", r#"{ "wall": [2] }"#);
    assert_eq!(project.world().tilesets["OVERWORLD"].tiles[2][0][0], 3);
}

#[test]
fn pictures_of_the_wrong_shape_are_named() {
    let project = Project::cartridge();
    project.write(SHEET, grey_png([130, 32], &[0; 130 * 32]));
    project.write("tilesets/shed.png", grey_png([64, 64], &[0; 64 * 64]));
    project.write("sprites/cat.png", grey_png([96, 16], &[0; 96 * 16]));
    project.write("sprites/dog.png", "GIF89a, under another name");
    project.assert_finds(&[
        "error tilesets/overworld.png: the picture is 130×32",
        "warning tilesets/shed.png: the picture is 8 tiles wide…128 pixels",
        "error sprites/cat.png: the picture is 96×16…stacked",
        "error sprites/dog.png: not a readable PNG",
    ]);
}

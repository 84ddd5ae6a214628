//! Edits to the demo world, of every kind of input.

use std::io::Cursor;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::project::Project;

pub const ROAD: &str = "maps/COAST_ROAD.tmj";
pub const TOWN: &str = "maps/HARBOR_TOWN.tmj";

/// An edit that leaves the project sound.
pub type Edit = fn(&Project, &mut Rng);

pub const EVERY_KIND: &[(&str, Edit)] = &[
    ("a block", |project, rng| {
        let map = rng.choice([ROAD, TOWN, "maps/MOSSWOOD.tmj"]).unwrap();
        repaint(project, map, rng);
    }),
    ("a blockset", |project, rng| {
        repaint(project, "blocksets/COAST.tmj", rng);
    }),
    ("a sign", |project, rng| {
        let text = json!(format!("Mile {}", rng.u16(..)));
        set_property(project, ROAD, "text", text);
    }),
    ("tile art", |project, rng| {
        redraw(project, "tilesets/tiles_COAST.png", rng);
    }),
    ("flat art", |project, rng| {
        let pictures = [
            "sprites/player.png",
            "font.png",
            "emotes.png",
            "battle/front/puffin.png",
        ];
        redraw(project, rng.choice(pictures).unwrap(), rng);
    }),
    ("a colour", recolour),
    ("a tileset's pins", |project, rng| {
        let class = rng.choice(["ledge", "fence", "cliff"]).unwrap();
        let pins = json!({ class: [rng.u8(0..8)] });
        project.write("pins/FOREST.json", pins.to_string());
    }),
    ("a place's pin", |project, rng| {
        let place = json!({"x": rng.u8(0..40), "y": rng.u8(0..30), "class": "cliff"});
        let pins = json!({ "places": [place] });
        project.write("pins/COAST_ROAD.json", pins.to_string());
    }),
    ("deleted pins", |project, _| {
        project.write("pins/FOREST.json", "{}");
        std::fs::remove_dir_all(project.path("pins")).unwrap();
    }),
    ("a new map", |project, rng| {
        let blocks: Vec<u8> = (0..12).map(|_| rng.u8(0..10)).collect();
        let name = format!("maps/ISLE_{}.4x3.COAST.blk", rng.u8(0..3));
        project.write(&name, blocks);
    }),
    ("the profile", |project, rng| {
        let text = project.text("profile.lua");
        let (before, after) = text.split_once("can_height = ").unwrap();
        let (after, height) = (after.trim_start_matches(char::is_numeric), rng.u8(5..11));
        project.write(
            "profile.lua",
            format!("{before}can_height = {height}{after}"),
        );
    }),
    ("a tile's properties", |project, rng| {
        let file = "tilesets/tiles_FOREST.tsj";
        let mut sheet = json_of(project, file);
        let tiles = sheet["tiles"].as_array_mut().unwrap();
        let plain = json!([{"name": "walkable", "type": "bool", "value": true}]);
        let walkable = (0..tiles.len()).filter(|&at| tiles[at]["properties"] == plain);
        let at = rng.choice(walkable.collect::<Vec<_>>()).unwrap();
        tiles.remove(at);
        project.write(file, sheet.to_string());
    }),
    ("a prop", |project, rng| {
        set_property(project, TOWN, "seed", rng.u16(..).into());
    }),
    ("a tune", |project, rng| {
        let tempo = format!("tempo {}", rng.u8(80..160));
        replace_line(project, "sound/harbor.sound", "tempo", &tempo);
    }),
    ("game data", |project, rng| {
        let rate = format!("rate = {}", rng.u8(1..));
        replace_line(project, "game.toml", "rate", &rate);
    }),
    ("a setting", |project, rng| {
        let text = project.text("vxcook.toml");
        let before = text.split("\n[cook]").next().unwrap();
        let (hidden, boxes) = (rng.bool(), rng.bool());
        let cook = format!("\n[cook]\nkeep_hidden = {hidden}\ntree_boxes = {boxes}\n");
        project.write("vxcook.toml", before.to_owned() + &cook);
    }),
];

pub fn json_of(project: &Project, file: &str) -> Value {
    serde_json::from_slice(&project.read(file)).unwrap()
}

/// The map with one block set to a Tiled tile number.
pub fn with_block(project: &Project, file: &str, [x, y]: [usize; 2], gid: u32) -> String {
    let mut map = json_of(project, file);
    let width = map["width"].as_u64().unwrap() as usize;
    map["layers"][0]["data"][y * width + x] = gid.into();
    map.to_string()
}

/// Copies one painted cell of a Tiled map over a different one.
pub fn repaint(project: &Project, file: &str, rng: &mut Rng) {
    let mut map = json_of(project, file);
    let cells = map["layers"][0]["data"].as_array_mut().unwrap();
    loop {
        let [from, to] = [0; 2].map(|_| rng.usize(..cells.len()));
        if cells[from] != cells[to] && cells[from] != 0 && cells[to] != 0 {
            cells[to] = cells[from].clone();
            return project.write(file, map.to_string());
        }
    }
}

/// Sets the property on the first object that has it.
pub fn set_property(project: &Project, file: &str, name: &str, value: Value) {
    fn members<'a>(of: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
        let list = of.get_mut(key).and_then(Value::as_array_mut);
        list.into_iter().flatten()
    }
    let mut map = json_of(project, file);
    let property = members(&mut map, "layers")
        .flat_map(|layer| members(layer, "objects"))
        .flat_map(|object| members(object, "properties"))
        .find(|property| property["name"] == name);
    property.unwrap()["value"] = value;
    project.write(file, map.to_string());
}

/// Changes the first colour in the colour file.
pub fn recolour(project: &Project, rng: &mut Rng) {
    let mut text = project.text("colors.toml");
    let at = text.find("[\"#").unwrap() + 3;
    text.replace_range(at..at + 6, &format!("{:06x}", rng.u32(..1 << 24)));
    project.write("colors.toml", text);
}

/// Exchanges two pixels of different colours, and saves the picture as RGBA.
fn redraw(project: &Project, file: &str, rng: &mut Rng) {
    let mut decoder = png::Decoder::new(Cursor::new(project.read(file)));
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let mut pixels: Vec<&[u8]> = bytes.chunks(info.color_type.samples()).collect();
    let [a, b] = std::iter::repeat_with(|| [0; 2].map(|_| rng.usize(..pixels.len())))
        .find(|&[a, b]| pixels[a] != pixels[b])
        .unwrap();
    pixels.swap(a, b);

    let mut saved = Vec::new();
    let mut encoder = png::Encoder::new(&mut saved, info.width, info.height);
    encoder.set_color(info.color_type);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&pixels.concat()).unwrap();
    writer.finish().unwrap();
    project.write(file, saved);
}

fn replace_line(project: &Project, file: &str, start: &str, with: &str) {
    let text = project.text(file);
    let line = text.lines().find(|line| line.trim().starts_with(start));
    project.write(file, text.replacen(line.unwrap(), with, 1));
}

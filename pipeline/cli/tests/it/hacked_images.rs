//! Real hacks as built images and as patches. docs/architecture.md says what these tests need.

use std::fs;
use std::path::{Path, PathBuf};

use vxcook_model::{Diagnostic, Map, World};
use vxcook_world::{Disk, Loader};

use crate::games::{RED, YELLOW, given};
use crate::project::Project;

/// A source tree that has been built.
struct Built {
    tree: PathBuf,
    image: PathBuf,
    /// The game that it is a hack of.
    stock: PathBuf,
}

fn built_hacks() -> Vec<Built> {
    let entries = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let hacks = entries(&given("VXCOOK_BUILT_HACKS"))
        .into_iter()
        .filter_map(|tree| {
            let is_image = |path: &PathBuf| {
                path.extension() == Some("gbc".as_ref()) && path.with_extension("sym").exists()
            };
            let image = entries(&tree).into_iter().find(is_image)?;
            let symbols = fs::read_to_string(image.with_extension("sym")).unwrap();
            let stock = given(if symbols.contains(" SurfingPikachuMinigame\n") {
                YELLOW
            } else {
                RED
            });
            Some(Built { tree, image, stock })
        });
    let hacks: Vec<_> = hacks.collect();
    assert!(!hacks.is_empty(), "VXCOOK_BUILT_HACKS holds no built tree");
    hacks
}

/// The world of a ROM, with more lines for `[cartridge]` and the bytes of `hack.ips`.
fn load(rom: &Path, settings: &str, patch: &[u8]) -> (World, Vec<Diagnostic>) {
    let project = Project::copy_of(tempfile::tempdir().unwrap().path());
    let manifest = given("VOXELMON_G1R");
    project.write("hack.ips", patch);
    project.write(
        "vxcook.toml",
        format!("format = 1\n[world]\nprofile = false\n[cartridge]\nrom = {rom:?}\nmanifest = {manifest:?}\n{settings}\n"),
    );
    let loaded = Loader::default().load(&project.dir, &Disk);
    let world =
        (loaded.world).unwrap_or_else(|| panic!("{rom:?} {settings}: {:?}", loaded.diagnostics));
    (world, loaded.diagnostics)
}

fn with_symbols(image: &Path) -> World {
    load(
        image,
        &format!("symbols = {:?}", image.with_extension("sym")),
        &[],
    )
    .0
}

/// The world of `stock` under a patch that makes it `image`.
fn as_patch(stock: &Path, image: &[u8]) -> (World, Vec<Diagnostic>) {
    let mut patch = b"PATCH".to_vec();
    for (start, bank) in (0u32..).step_by(0x4000).zip(image.chunks(0x4000)) {
        patch.extend([&start.to_be_bytes()[1..], &[0x40, 0], bank].concat());
    }
    patch.extend(b"EOF");
    load(stock, "patches = ['hack.ips']", &patch)
}

/// What a player meets on a map, with numbers and pictures in place of names, which a tree takes
/// from its constants and an image from its labels.
fn facts(world: &World, map: &Map) -> Vec<(&'static str, String)> {
    let number = |id: &String| world.maps.get(id).map(|map| map.index);
    let tileset = &world.tilesets[&map.tileset];
    let placed = map.blocks.iter().chain([&map.border_block]);
    let tiles: Vec<_> = placed
        .map(|&block| tileset.blocks[usize::from(block)])
        .collect();
    let seams = (map.connections.iter()).map(|(side, seam)| (side, number(&seam.map), seam.offset));
    let warps =
        (map.warps.iter()).map(|warp| (warp.x, warp.y, number(&warp.dest_map), warp.dest_warp));
    let signs = map.signs.iter().map(|sign| (sign.x, sign.y));
    let objects = map.objects.iter().map(|it| {
        let is_opponent = it.trainer_class.is_some() || it.pokemon.is_some();
        (
            it.x,
            it.y,
            &it.movement,
            &it.range,
            it.hidden,
            it.item.is_some(),
            is_opponent,
        )
    });
    let faces = map.objects.iter().map(|object| {
        let sheet = world.game.sprite_sheets.get(&object.sprite)?;
        Some(
            vxcook_model::Digest::of_bytes(&world.art.sprites.get(sheet)?.pixels[..256])
                .to_string()[..4]
                .to_owned(),
        )
    });
    let collision = (
        &tileset.walkable,
        &tileset.doors,
        &tileset.warps,
        &tileset.counters,
        tileset.grass,
    );
    vec![
        (
            "size",
            format!("{:?}", (map.width, map.height, map.border_block)),
        ),
        ("blocks", format!("{:?}", map.blocks)),
        ("tiles", format!("{tiles:?}")),
        ("connections", format!("{:?}", Vec::from_iter(seams))),
        ("warps", format!("{:?}", Vec::from_iter(warps))),
        ("signs", format!("{:?}", Vec::from_iter(signs))),
        ("objects", format!("{:?}", Vec::from_iter(objects))),
        ("sprites", format!("{:?}", Vec::from_iter(faces))),
        ("collision", format!("{collision:?}")),
    ]
}

fn differences(hack: &Built, left: &World, right: &World) -> Vec<String> {
    let name = hack.tree.file_name().unwrap().display();
    let twin = |world: &World, map: &Map| {
        world
            .maps
            .values()
            .find(|it| it.index == map.index)
            .cloned()
    };
    let alone = right.maps.values().filter(|map| twin(left, map).is_none());
    let mut found: Vec<_> = alone
        .map(|map| format!("{name} {}: only on the right", map.id))
        .collect();
    for map in left.maps.values() {
        let Some(other) = twin(right, map) else {
            found.push(format!("{name} {}: only on the left", map.id));
            continue;
        };
        for ((what, ours), (_, theirs)) in facts(left, map).into_iter().zip(facts(right, &other)) {
            if ours != theirs {
                let same = ours
                    .bytes()
                    .zip(theirs.bytes())
                    .take_while(|(a, b)| a == b)
                    .count();
                let [ours, theirs] = [&ours, &theirs].map(|text| &text[same.saturating_sub(30)..]);
                found.push(format!(
                    "{name} {} {what}: {ours:.70} | {theirs:.70}",
                    map.id
                ));
            }
        }
    }
    println!(
        "{name}: {} maps, {} differences",
        left.maps.len(),
        found.len()
    );
    found
}

#[test]
#[ignore = "needs Red, Yellow, gen1recomp and VXCOOK_BUILT_HACKS"]
fn a_tree_and_its_image_give_the_same_maps() {
    let found = built_hacks().into_iter().flat_map(|hack| {
        let (tree, _) = load(&hack.stock, &format!("pokered = {:?}", hack.tree), &[]);
        differences(&hack, &tree, &with_symbols(&hack.image))
    });
    let found: Vec<_> = found.collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
#[ignore = "needs Red, Yellow, gen1recomp and VXCOOK_BUILT_HACKS"]
fn a_patch_alone_gives_the_maps_that_its_symbols_give() {
    let found = built_hacks().into_iter().flat_map(|hack| {
        let (patched, _) = as_patch(&hack.stock, &fs::read(&hack.image).unwrap());
        differences(&hack, &patched, &with_symbols(&hack.image))
    });
    let found: Vec<_> = found.collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
#[ignore = "needs Red and Yellow, each with its .sym, and gen1recomp"]
fn a_hack_of_one_spare_byte_is_the_stock_game() {
    for rom in [RED, YELLOW].map(given) {
        let (stock, _) = load(&rom, "", &[]);
        let mut image = fs::read(&rom).unwrap();
        *image.last_mut().unwrap() ^= 1;
        let folder = tempfile::tempdir().unwrap();
        let built = folder.path().join("hack.gbc");
        fs::write(&built, &image).unwrap();
        fs::copy(rom.with_extension("sym"), built.with_extension("sym")).unwrap();
        for world in [as_patch(&rom, &image).0, with_symbols(&built)] {
            assert!(
                world.maps == stock.maps && world.tilesets == stock.tilesets,
                "{rom:?}"
            );
            assert!(
                world.art == stock.art && world.colors == stock.colors,
                "{rom:?}"
            );
            // A hack's pointers also give words to those whose text is code, such as trainers.
            let texts = ["text", "text_pointers", "trainer_headers"];
            for (name, table) in stock
                .game
                .tables
                .iter()
                .filter(|(name, _)| !texts.contains(&&***name))
            {
                assert!(world.game.tables[name] == *table, "{rom:?} {name}");
            }
        }
    }
}

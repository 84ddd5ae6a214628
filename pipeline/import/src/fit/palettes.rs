//! The names of a hack's whole-screen palettes, and the colours of its roofs.
//!
//! A town wears the palette after its own number, so a new town moves every later palette. How many
//! towns there are, and which palette a cave wears, is written only in the game's code.

use super::build::Build;
use super::names;
use crate::cursor::find;
use crate::datasets::color;

const LD_A: u8 = 0x3e;
/// `cp towns`, a jump over the next instruction, `ld a, -1` and `inc a`.
const TOWN_TEST: [Option<u8>; 7] = [
    Some(0xfe),
    None,
    Some(0x38),
    Some(2),
    Some(LD_A),
    Some(0xff),
    Some(0x3c),
];
/// The branches that load a palette's number less one.
const BRANCHES: [(&str, &str); 2] = [
    ("SetPal_Overworld.PokemonTowerOrAgatha", "GRAYMON"),
    ("SetPal_Overworld.caveOrBruno", "CAVE"),
];

pub(super) fn fit(build: &mut Build) {
    name_palettes(build);
    roofs(build);
}

fn roofs(build: &mut Build) -> Option<()> {
    let table = build.table("RoofPalettes").ok()?;
    let maps = build.manifest.constants.map_order.iter();
    for (index, id) in maps.take(build.row_count(table, 2)?).enumerate() {
        let colors = table.entry(index).ok()?.rows(2).ok()?;
        build
            .hack
            .roofs
            .insert(id.clone(), [colors[0], colors[1]].map(color));
    }
    Some(())
}

fn name_palettes(build: &mut Build) {
    let stock = &build.stock.palette_order;
    // The stock order is the routes' palette, each town's, and the rest.
    let Some(rest) = stock
        .iter()
        .position(|name| &**name == "TOWNMAP")
        .filter(|&rest| rest > 0)
    else {
        return;
    };
    let maps = &build.manifest.constants.map_order;
    let stock_maps = &build.stock.constants.map_order;
    let towns = find(build.rom, &TOWN_TEST)
        .and_then(|at| build.at(at).ok()?.rest().get(1).copied())
        .map_or(rest - 1, usize::from);
    let towns = maps.iter().take(towns).map(|id| {
        let stock_town = stock_maps.iter().take(rest - 1).position(|town| town == id);
        stock_town.map_or(id, |at| &stock[at + 1])
    });
    let mut order: Vec<_> = (stock[..1].iter().chain(towns).chain(&stock[rest..]))
        .map(|name| Some(name.clone()))
        .collect();

    let species = build.manifest.dex_order.len();
    let worn = build
        .table("MonsterPalettes")
        .and_then(|mut at| at.take(species + 1));
    let last = worn.ok().and_then(|worn| worn.iter().max().copied());
    order.resize(order.len().max(last.map_or(0, usize::from) + 1), None);
    for (label, name) in BRANCHES {
        if let Ok([LD_A, number]) = build.table(label).and_then(|mut at| at.array())
            && let Some(from) = order
                .iter()
                .position(|known| known.as_deref() == Some(name))
        {
            let to = usize::from(number.wrapping_add(1));
            order.resize(order.len().max(to + 1), None);
            order.swap(from, to);
        }
    }
    order.truncate(256);
    build.manifest.palette_order = names::ids(order, |index| format!("{index:02X}"));
}

//! The ids of a hack's items, moves, trainer classes and species.
//!
//! Labels do not name these, but the game does. What it spells as the stock game does, or keeps in
//! the same place, has the stock id, so a translation changes none.

use super::build::Build;
use super::names;
use crate::Name;
use crate::datasets::{GAPS, Reader};
use crate::manifest::SpeciesPictures;

const SPECIES_NAME_BYTES: usize = 10;
const MOVE_BYTES: usize = 6;

pub(super) fn fit(build: &mut Build) {
    let stock = build.stock;
    let reader = Reader::new(build.rom, stock);
    // A list that cannot be read keeps its ids here; its dataset then says what is wrong.
    let strings = |label: &str, count: Option<usize>| -> Option<Vec<String>> {
        let mut at = build.table(label).ok()?;
        let end = build
            .symbols
            .extent(at.location())
            .filter(|_| count.is_none());
        let left = end.map(|end| at.rest().len().saturating_sub(end));
        let count = count.or(end.map(|_| u8::MAX.into()))?;
        let strings = (0..count)
            .map_while(|_| (Some(at.rest().len()) > left).then(|| reader.string(&mut at).ok())?);
        Some(strings.collect())
    };
    let move_count = build.table("Moves").ok().map(|table| {
        let numbers = table.rest().iter().step_by(MOVE_BYTES).zip(1..=u8::MAX);
        numbers
            .take_while(|(stored, number)| *stored == number)
            .count()
    });
    let items = ids(strings("ItemNames", None), &stock.items, "ITEM");
    let moves = ids(
        strings("MoveNames", move_count),
        &stock.constants.move_order,
        "MOVE",
    );
    let trainers = ids(strings("TrainerNames", None), &stock.trainers, "TRAINER");

    let manifest = &mut build.manifest;
    if let Some(items) = items {
        // The names of lift floors follow the real items.
        let floor = stock.items.get(usize::from(stock.num_items));
        let count = items.iter().position(|item| Some(item) == floor);
        manifest.num_items = count.unwrap_or(items.len()) as u8;
        manifest.items = items;
    }
    manifest.constants.move_order = moves.unwrap_or(stock.constants.move_order.clone());
    if let Some(trainers) = trainers {
        let picture = |id| {
            let at = stock.trainers.iter().position(|known| known == id);
            at.and_then(|at| stock.trainer_pics.get(at)).cloned()
        };
        manifest.trainer_pics = trainers
            .iter()
            .map(|id| picture(id).unwrap_or_default())
            .collect();
        manifest.trainers = trainers;
    }
    species(build, &reader);
    pictures(build);
}

/// `None` where the list is the stock one in other words, or is no list of names at all.
fn ids(spelled: Option<Vec<String>>, stock: &[Name], kind: &str) -> Option<Vec<Name>> {
    let spelled = spelled?;
    // A name that is there twice does not say which is which.
    let is_single = |name: &&String| spelled.iter().filter(|other| other == name).count() == 1;
    let labels: Vec<Vec<Name>> = (spelled.iter())
        .map(|name| Some(name).filter(is_single).map(|name| id_of(name).into()))
        .map(Vec::from_iter)
        .collect();
    let stock_ids: Vec<&str> = stock.iter().map(|id| &**id).collect();
    let rows = names::pair(&labels, &stock_ids, |_, _| true);
    let alike = rows
        .iter()
        .filter(|row| row.stock.is_some() && !row.is_renamed);
    if alike.count() * 2 <= stock.len().min(rows.len()) {
        return None;
    }
    let kept = rows.iter().map(|row| Some(stock[row.stock?].clone()));
    Some(names::ids(kept.collect(), |index| {
        let id = id_of(&spelled[index]);
        match id.is_empty() {
            true => format!("{kind}_{:02X}", index + 1),
            false => id,
        }
    }))
}

fn id_of(name: &str) -> String {
    names::constant(&name.to_ascii_uppercase())
        .chars()
        .take(40)
        .collect()
}

fn species(build: &mut Build, reader: &Reader) -> Option<()> {
    let stock = &build.stock.constants.species_order;
    let (mut names, mut order) = (
        build.table("MonsterNames").ok()?,
        build.table("PokedexOrder").ok()?,
    );
    let count = build.row_count(order, 1).unwrap_or(stock.len());
    let numbers = order.take(count).ok()?;
    let spelled: Vec<_> = (names.rows::<SPECIES_NAME_BYTES>(count).ok()?.iter())
        .map(|name| reader.spell(name))
        .collect();
    let mut ids = ids(Some(spelled.clone()), stock, "SPECIES")?;
    let mut dex = vec![Name::from(GAPS[1]); usize::from(*numbers.iter().max()?)];
    let mut taken = ids.iter().cloned().collect();
    for (index, (id, &number)) in ids.iter_mut().zip(numbers).enumerate() {
        let was_species = build.stock.dex_order.contains(id) || !stock.contains(id);
        match usize::from(number).checked_sub(1) {
            Some(at) => {
                // New species go where the stock game has none.
                if !was_species {
                    *id = names::unique(id_of(&spelled[index]), index, &mut taken);
                }
                if &*dex[at] == GAPS[1] {
                    dex[at] = id.clone();
                }
            }
            None if was_species => *id = GAPS[1].into(),
            None => {}
        }
    }
    (
        build.manifest.constants.species_order,
        build.manifest.dex_order,
    ) = (ids, dex);
    Some(())
}

/// A new species has pictures if there are labels such as `LimpetPicFront`.
fn pictures(build: &mut Build) {
    let manifest = &mut build.manifest;
    for (label, at) in build.symbols.iter() {
        let Some((stem, side)) = label
            .rsplit_once("Pic")
            .filter(|(_, side)| ["Front", "Back"].contains(side))
        else {
            continue;
        };
        let stem = names::letters(stem);
        let Some(id) = (manifest.dex_order.iter()).find(|id| id.replace('_', "") == stem) else {
            continue;
        };
        let pictures: &mut SpeciesPictures = manifest.pokemon_assets.entry(id.clone()).or_default();
        let (name, own_label, suffix) = match side {
            "Front" => (&mut pictures.front, &mut pictures.front_label, ""),
            _ => (&mut pictures.back, &mut pictures.back_label, "b"),
        };
        name.get_or_insert_with(|| format!("{}{suffix}", id.to_lowercase()).into());
        *own_label = Some(label.clone());
        manifest.symbols.insert(label.clone(), at);
    }
}

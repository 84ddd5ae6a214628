//! Items and machines.

use serde::Serialize;

use super::Reader;
use crate::cursor::{decimal, flag};
use crate::error::Result;
use crate::{Name, Table, json};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item<'a> {
    id: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    name: String,
    price: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine: Option<Machine<'a>>,
    source: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    key_item: bool,
}

#[derive(Serialize)]
struct Machine<'a> {
    kind: &'static str,
    number: usize,
    r#move: &'a Name,
}

pub(super) fn decode(reader: &Reader) -> Result<String> {
    let manifest = reader.manifest;
    let mut names = reader.symbol("ItemNames")?;
    let mut prices = reader.symbol("ItemPrices")?;
    // The list goes on past the real items, with the names of lift floors.
    let real_items = usize::from(manifest.num_items);
    let key_items = reader
        .symbol("KeyItemFlags")?
        .take(real_items.div_ceil(8))?;
    let mut items = Vec::new();
    for (index, id) in (1..).zip(&manifest.items) {
        items.push(Item {
            id: id.clone(),
            index: Some(index),
            name: reader.string(&mut names)?,
            price: decimal(prices.array()?),
            machine: None,
            source: format!("ROM:ItemNames[{index}]"),
            key_item: index <= real_items && flag(key_items, index - 1),
        });
    }
    for (number, taught) in (1..).zip(&manifest.hms) {
        items.push(machine(
            "HM",
            number,
            taught,
            0,
            "ROM metadata manifest (HM mapping)".into(),
        ));
    }
    let packed = reader
        .symbol("TechnicalMachinePrices")?
        .take(manifest.tms.len().div_ceil(2))?;
    let thousands = packed.iter().flat_map(|pair| [pair >> 4, pair & 15]);
    for (number, (taught, thousands)) in (1..).zip(manifest.tms.iter().zip(thousands)) {
        items.push(machine(
            "TM",
            number,
            taught,
            u32::from(thousands) * 1000,
            format!("ROM:TechnicalMachinePrices[{number}]"),
        ));
    }
    Ok(json::text(
        &items
            .into_iter()
            .map(|item| (item.id.clone(), item))
            .collect::<Table<_>>(),
    ))
}

fn machine<'a>(
    kind: &'static str,
    number: usize,
    taught: &'a Name,
    price: u32,
    source: String,
) -> Item<'a> {
    Item {
        id: format!("{kind}_{taught}").into(),
        index: None,
        name: format!("{kind}{number:02}"),
        price,
        machine: Some(Machine {
            kind,
            number,
            r#move: taught,
        }),
        source,
        key_item: false,
    }
}

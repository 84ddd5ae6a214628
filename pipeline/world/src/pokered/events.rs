//! A map's border block, warps, signs and objects.

use vxcook_model::{Diagnostic, Map, Object, Sign, Warp};

use super::assembly::Statement;
use crate::report::suggest;
use crate::source::events::{MOVEMENTS, RANGES};

/// What a stock file of events is made of.
const MACROS: [&str; 11] = [
    "warp_event",
    "bg_event",
    "object_event",
    "def_warp_events",
    "def_bg_events",
    "def_object_events",
    "def_warps_to",
    "warp_to",
    "object_const_def",
    "const_export",
    "const",
];

/// Reads a file of `data/maps/objects`.
pub(super) fn read(
    statements: &[Statement],
    map: &mut Map,
    stock: Option<&Map>,
) -> Vec<Diagnostic> {
    let names: Vec<&str> = statements
        .iter()
        .filter(|line| line.is("const_export") || line.is("const"))
        .filter_map(|line| line.word(0).ok())
        .collect();
    let mut add = |statement: &Statement| -> Result<(), Diagnostic> {
        let cell = |index| statement.number(index, 0..=255);
        match statement.name {
            _ if statement.is("db") && !statement.labels.is_empty() => {
                map.border_block = statement.number(0, 0..=255)?
            }
            "warp_event" => map.warps.push(Warp {
                x: cell(0)?,
                y: cell(1)?,
                dest_map: statement.word(2)?.into(),
                dest_warp: statement.number(3, 1..=256)?,
            }),
            "bg_event" => map.signs.push(Sign {
                x: cell(0)?,
                y: cell(1)?,
                text: statement.word(2)?.into(),
            }),
            "object_event" => {
                let name = names.get(map.objects.len()).map(|&name| name.to_owned());
                // Scripts and a table elsewhere decide what starts hidden.
                let hidden = stock.is_some_and(|stock| {
                    stock
                        .objects
                        .iter()
                        .any(|known| known.hidden && known.name == name)
                });
                map.objects.push(Object {
                    index: map.objects.len() as u32 + 1,
                    name,
                    hidden,
                    ..object(statement)?
                });
                check_word(statement, "movement", statement.word(3)?, MOVEMENTS)?;
                check_word(statement, "range", &range(statement)?, RANGES)?;
            }
            name if name.contains("_event") && !name.starts_with("def_") => {
                let error =
                    statement.error(format!("unknown event `{}`", crate::data::excerpt(name)));
                return Err(error.hint("write warp_event, bg_event or object_event"));
            }
            _ => return statement.check_name(&MACROS).map_or(Ok(()), Err),
        }
        Ok(())
    };
    statements
        .iter()
        .filter_map(|statement| add(statement).err())
        .collect()
}

/// Only a warning, since a hack may define more.
fn check_word(
    statement: &Statement,
    kind: &str,
    word: &str,
    known: &[&str],
) -> Result<(), Diagnostic> {
    if known.contains(&word) {
        return Ok(());
    }
    let warning = statement.warning(format!("unknown {kind} `{word}`"));
    Err(warning.hint(suggest(word, known.iter().copied())))
}

fn object(statement: &Statement) -> Result<Object, Diagnostic> {
    let word = |index| statement.word(index).map(str::to_owned);
    let mut object = Object {
        x: statement.number(0, -4..=251)?,
        y: statement.number(1, -4..=251)?,
        sprite: word(2)?,
        movement: word(3)?,
        range: range(statement)?,
        text: word(5)?,
        ..Object::default()
    };
    match statement.arguments[6..] {
        [] => {}
        [_] => object.item = Some(word(6)?),
        [class, _] if class.starts_with("OPP_") => {
            (object.trainer_class, object.trainer_party) =
                (Some(word(6)?), Some(statement.number(7, 0..=255)?));
        }
        [_, _] => {
            (object.pokemon, object.level) = (Some(word(6)?), Some(statement.number(7, 0..=255)?))
        }
        _ => {
            return Err(statement
                .error("`object_event` has too many arguments")
                .hint("give it 6, or 7 for an item, or 8 for an opponent"));
        }
    }
    Ok(object)
}

/// A few stock objects give their range as a number.
fn range(statement: &Statement) -> Result<String, Diagnostic> {
    const NUMBERED: [&str; 3] = ["ANY_DIR", "UP_DOWN", "LEFT_RIGHT"];
    match statement.number::<usize>(4, 0..=2) {
        Ok(number) => Ok(NUMBERED[number].into()),
        Err(_) => statement.word(4).map(str::to_owned),
    }
}

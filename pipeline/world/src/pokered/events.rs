//! A map's border block, warps, signs and objects.

use vxcook_model::{Diagnostic, Map, Object, Sign, Warp};

use super::catalog::Catalog;
use super::tree::Tree;
use crate::assembly::{Cursor, Datum, Position, Value};

/// Objects count cells from outside the border.
const BORDER_CELLS: i32 = 4;
const LAST_MAP: u8 = 0xff;
/// The least opponent that is a trainer class and not a species.
const FIRST_TRAINER: u8 = 200;
const RANGES: [(u8, &str); 9] = [
    (0x00, "ANY_DIR"),
    (0x01, "UP_DOWN"),
    (0x02, "LEFT_RIGHT"),
    (0x10, "BOULDER_MOVEMENT_BYTE_2"),
    (0xd0, "DOWN"),
    (0xd1, "UP"),
    (0xd2, "LEFT"),
    (0xd3, "RIGHT"),
    (0xff, "NONE"),
];

/// An event's use of one of its map's texts.
pub(super) struct Mention {
    pub constant: String,
    /// Its place in the map's table of texts, from 1.
    pub number: u8,
    /// Where the constant is defined, if the event uses one.
    pub defined_at: Option<Position>,
    pub used_at: Position,
}

struct Reader<'t, 'a> {
    tree: &'t mut Tree<'a>,
    catalog: &'t Catalog<'a>,
    place: Cursor<'a>,
    mentions: Vec<Mention>,
}

/// Adds the events that follow a label to their map.
pub(super) fn read<'a>(
    tree: &mut Tree<'a>,
    catalog: &Catalog<'a>,
    start: Cursor<'a>,
    map: &mut Map,
) -> Result<Vec<Mention>, Diagnostic> {
    let mut reader = Reader {
        tree,
        catalog,
        place: start.own(),
        mentions: Vec::new(),
    };
    map.border_block = reader.place.byte("border block")?;
    for _ in 0..reader.place.byte("count of warps")? {
        map.warps.push(reader.warp()?);
    }
    for _ in 0..reader.place.byte("count of signs")? {
        let [y, x] = reader.cell(0)?;
        let text = reader.text(&map.label, 0)?.0;
        map.signs.push(Sign { x, y, text });
    }
    let count = reader.place.byte("count of objects")?;
    let counted = reader.place;
    for index in 1..=count {
        // The game would make an object of the first warp's arrival.
        if { reader.place }
            .next_datum()?
            .is_some_and(|datum| datum.width == 2)
        {
            let warning = counted.warning(format!(
                "this counts {count} objects, and {} follow",
                index - 1
            ));
            reader.tree.warn(warning.hint("correct the count"));
            break;
        }
        let object = Object {
            index: index.into(),
            name: object_name(catalog, start.at, index),
            hidden: catalog.hidden.contains(&(&*map.id, index.into())),
            ..reader.object(&map.label)?
        };
        map.objects.push(object);
    }
    reader.finish(map)
}

/// A file of events starts by numbering its objects.
fn object_name(catalog: &Catalog, label: Position, index: u8) -> Option<String> {
    let constants = catalog.constants_in(label.file).iter().rev();
    let constant = constants
        .filter(|constant| constant.is_listed && constant.at < label)
        .find(|constant| constant.value == i32::from(index))?;
    Some(catalog.program.text(constant.name).to_owned())
}

impl Reader<'_, '_> {
    /// A row and a column. The game keeps each in a byte, from so many cells outside the map.
    fn cell(&mut self, border: i32) -> Result<[i32; 2], Diagnostic> {
        let mut coordinate = |what| match self.place.number(what)? {
            number @ -128..=255 => Ok(i32::from(number as u8) - border),
            number => Err(self
                .place
                .error(format!(
                    "the {what} {} does not fit a byte",
                    number.wrapping_sub(border)
                ))
                .hint("events count cells of 16 pixels from the map's corner")),
        };
        Ok([coordinate("row")?, coordinate("column")?])
    }

    fn warp(&mut self) -> Result<Warp, Diagnostic> {
        let [y, x] = self.cell(0)?;
        let dest_warp = u32::from(self.place.byte("warp's number")?) + 1;
        let dest_map = match self.place.named_byte("map")? {
            (LAST_MAP, _) => Warp::LAST_MAP.to_owned(),
            (number, written) => (self.catalog.map_id(number.into(), written))
                .map_or_else(|| format!("MAP_{number}"), str::to_owned),
        };
        Ok(Warp {
            x,
            y,
            dest_map,
            dest_warp,
        })
    }

    /// A text's constant, and which of `flags` go with it. One that is only a number is given a name.
    fn text(&mut self, label: &str, flags: u8) -> Result<(String, u8), Diagnostic> {
        let program = self.place.program;
        let datum = self.place.datum("text")?;
        if let Value::Address(name, 0) = datum.value
            && !program.is_defined(name)
        {
            // A new event is often placed before its words are written.
            self.tree.warn(program.unknown(self.place.at, "text", name));
            return Ok((program.text(name).to_owned(), 0));
        }
        let byte = self.place.number_of(datum, "text")? as u8;
        let number = byte & !flags;
        let constant = datum.name.and_then(|name| self.catalog.constant(name));
        let constant = constant.filter(|constant| constant.value == i32::from(number));
        let name = match constant {
            Some(constant) => program.text(constant.name).to_owned(),
            None => format!("TEXT_{}_{number}", label.to_ascii_uppercase()),
        };
        self.mentions.push(Mention {
            constant: name.clone(),
            number,
            defined_at: constant.map(|constant| constant.at),
            used_at: self.place.at,
        });
        Ok((name, byte & flags))
    }

    fn object(&mut self, label: &str) -> Result<Object, Diagnostic> {
        let program = self.place.program;
        let flag = |name, usual| program.number(name).map_or(usual, |flag| flag as u8);
        let (item_flag, opponent_flag) = (flag("ITEM", 0x80), flag("TRAINER", 0x40));
        let (number, written) = self.place.named_byte("sprite")?;
        let listed = self.catalog.sprites.get(&number).cloned();
        let [y, x] = self.cell(BORDER_CELLS)?;
        // The game follows a script for any movement but these two, and so does not wander.
        let movement = if self.place.byte("movement")? == 0xfe {
            "WALK"
        } else {
            "STAY"
        };
        let range = self.place.named_byte("range")?;
        let (text, flags) = self.text(label, item_flag | opponent_flag)?;
        let mut object = Object {
            x,
            y,
            sprite: listed
                .or(written.map(Into::into))
                .unwrap_or_else(|| format!("SPRITE_{number}")),
            movement: movement.into(),
            range: (RANGES.iter().find(|known| known.0 == range.0))
                .map_or(range.1.unwrap_or("ANY_DIR"), |known| known.1)
                .into(),
            text,
            ..Object::default()
        };
        let name_of = |(number, name): (u8, Option<&str>)| {
            name.map_or_else(|| number.to_string(), Into::into)
        };
        if flags & opponent_flag != 0 {
            let opponent = self.place.named_byte("opponent")?;
            let number = Some(self.place.byte("party or level")?.into());
            match opponent
                .1
                .map_or(opponent.0 >= FIRST_TRAINER, |name| name.starts_with("OPP_"))
            {
                true => {
                    (object.trainer_class, object.trainer_party) = (Some(name_of(opponent)), number)
                }
                false => (object.pokemon, object.level) = (Some(name_of(opponent)), number),
            }
        } else if flags != 0 {
            object.item = Some(name_of(self.place.named_byte("item")?));
        }
        self.skip_extras()?;
        Ok(object)
    }

    /// Passes over any bytes that a hack's macro adds to the end of an object's row.
    fn skip_extras(&mut self) -> Result<(), Diagnostic> {
        let line = self.place.at;
        loop {
            let mut ahead = self.place;
            let is_extra = |datum: Datum| {
                let is_sprite = datum
                    .name
                    .is_some_and(|name| self.place.program.text(name).starts_with("SPRITE_"));
                datum.width == 1 && !is_sprite
            };
            match ahead.next_datum()?.is_some_and(is_extra) && ahead.at == line {
                true => self.place = ahead,
                false => return Ok(()),
            }
        }
    }

    /// After the objects comes where each warp leaves the player, which is worked out here anyway.
    fn finish(mut self, map: &Map) -> Result<Vec<Mention>, Diagnostic> {
        let last = self.place;
        let first = self.place.next_datum()?;
        let first_at = self.place;
        let mut rest = self.place.bounded();
        while rest.next_datum()?.is_some() {}
        match first {
            None if !map.warps.is_empty() => self.tree.warn(
                last.warning("the events end here, without the places that their warps arrive at")
                    .hint("if the file was cut short, restore it; else end it with `def_warps_to`, or a `warp_to` for each warp"),
            ),
            Some(Datum { width: 1, name: Some(_), .. }) => self.tree.warn(
                first_at.warning("this is beyond the count of objects, so the game leaves it out")
                    .hint("raise the count, or move the line up among the others of its kind"),
            ),
            _ => {}
        }
        Ok(self.mentions)
    }
}

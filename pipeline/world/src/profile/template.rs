//! Building templates: the pattern, and the keys of a house.

use std::collections::BTreeSet;

use vxcook_model::Diagnostic;
use vxcook_model::shapes::{Area, Blueprint, Form, House, Span, Template};

use super::fields::{Axis, Fields, TILE_PX};
use super::furniture;
use crate::data::{Reader, Value, excerpt};

const PATTERN_KEYS: &[&str] = &["id", "tiles", "keep", "support", "claimOnly"];
const DRAWING_KEYS: &[&str] = &["topRows", "seal", "scrub", "panes", "depth", "depthPx"];
const HOUSE_KEYS: &[&str] = &[
    "roofRows",
    "roofBack",
    "roofFront",
    "roofCycle",
    "slab",
    "frontEave",
    "ledge",
];

/// The letters of `seal`, in the order of [`Blueprint::seal`].
pub(super) const SEAL_LETTERS: [char; 4] = ['n', 's', 'w', 'e'];
const MAX_TEMPLATES: usize = 1024;
const MAX_SCRUBS: usize = 64;
const MAX_SLAB: u8 = 32;
const MAX_EAVE: u8 = 16;
const DEFAULT_SLAB: u8 = 4;

/// Lays a list of templates over `templates`. One with a known id takes that one's place, and the
/// others go first, so that they claim their tiles first.
pub(super) fn read_list(reader: &mut Reader, list: &Value, templates: &mut Vec<Template>) {
    let items = reader.list(list);
    if let Some(extra) = items.get(MAX_TEMPLATES) {
        let error = Diagnostic::error(format!("there are more than {MAX_TEMPLATES} templates"));
        return reader.report(extra.at, error.hint("split the tileset in two"));
    }
    let mut added = Vec::new();
    let mut ids = BTreeSet::new();
    for item in items {
        let Some(mut template) = read(reader, item) else {
            continue;
        };
        if template.id.is_empty() {
            template.id = format!("#{}", templates.len() + added.len() + 1);
        }
        if !ids.insert(template.id.clone()) {
            let message = format!("two templates are called `{}`", excerpt(&template.id));
            reader.report(
                item.at,
                Diagnostic::warning(message).hint("give this one its own `id`"),
            );
            added.push(template);
        } else if let Some(old) = templates.iter_mut().find(|old| old.id == template.id) {
            *old = template;
        } else {
            added.push(template);
        }
    }
    templates.splice(0..0, added);
}

fn read(reader: &mut Reader, table: &Value) -> Option<Template> {
    let model_keys = [DRAWING_KEYS, HOUSE_KEYS, furniture::KEYS].concat();
    reader.record(table, &[PATTERN_KEYS, &model_keys].concat())?;
    let tiles = reader.required(table, "tiles")?;
    let tiles = read_rows(reader, tiles, None, Template::MAX_TILES)?;
    let (width, spare_rows) = (tiles[0].len(), Template::MAX_TILES - tiles.len());
    let top_rows = match table.get("topRows").filter(|rows| !is_empty_list(rows)) {
        Some(rows) => read_rows(reader, rows, Some(width), spare_rows)?,
        None => Vec::new(),
    };
    let last = [width, top_rows.len() + tiles.len()];
    let last = last.map(|tiles| (tiles * usize::from(TILE_PX) - 1) as u8);
    let id = table.get("id").and_then(|id| reader.text(id));
    let keep = table
        .get("keep")
        .map_or(Vec::new(), |keep| reader.bytes(keep));
    let mut fields = Fields {
        reader,
        table,
        last,
    };
    let blueprint = if fields.flag("claimOnly") == Some(true) {
        for key in model_keys {
            fields.ignored(key, "`claimOnly`");
        }
        None
    } else {
        Some(read_blueprint(&mut fields, top_rows))
    };
    Some(Template {
        id: id.unwrap_or_default().to_owned(),
        tiles,
        keep: keep.into_iter().collect(),
        support: fields.int("support", 0..=u8::MAX).unwrap_or(0),
        blueprint,
    })
}

fn is_empty_list(value: &Value) -> bool {
    value.as_list().is_some_and(<[_]>::is_empty)
}

/// At least one row of tile ids, all of one length, except that the last row of the pattern itself
/// (which is read with no `width`) may run on.
fn read_rows(
    reader: &mut Reader,
    list: &Value,
    width: Option<usize>,
    most_rows: usize,
) -> Option<Vec<Vec<u8>>> {
    let first_row = list
        .as_list()
        .and_then(<[_]>::first)
        .and_then(Value::as_list);
    let Some(first_row) = first_row.filter(|row| !row.is_empty()) else {
        return reader.mismatch(list, "a list of rows of tile ids");
    };
    let is_pattern = width.is_none();
    let (rows, width) = (reader.list(list), width.unwrap_or(first_row.len()));
    if rows.len() > most_rows || width > Template::MAX_TILES {
        let message = format!(
            "the drawing is larger than {0} by {0} tiles",
            Template::MAX_TILES
        );
        reader.report(
            list.at,
            Diagnostic::error(message).hint("split the template in two"),
        );
        return None;
    }
    let read_row = |(index, row): (usize, &Value)| {
        let tiles = reader.bytes(row);
        let length = row.as_list()?.len();
        let runs_on = is_pattern && index + 1 == rows.len();
        let longest = if runs_on { Template::MAX_TILES } else { width };
        if !(width..=longest).contains(&length) {
            let error = Diagnostic::error(format!("this row has {length} tiles, not {width}"));
            reader.report(
                row.at,
                error.hint("make every row as long as the first of `tiles`"),
            );
            return None;
        }
        (tiles.len() == length).then_some(tiles)
    };
    // Collected first, so that a faulty row does not hide the next.
    let rows: Vec<_> = rows.iter().enumerate().map(read_row).collect();
    rows.into_iter().collect()
}

fn read_blueprint(fields: &mut Fields, top_rows: Vec<Vec<u8>>) -> Blueprint {
    let form = if furniture::KEYS
        .iter()
        .any(|key| fields.table.get(key).is_some())
    {
        // Profiles commonly fill these with zeros, which say that there is no roof.
        for key in HOUSE_KEYS {
            if fields.table.get(key).is_some_and(|value| !is_zero(value)) {
                fields.ignored(key, "`parts`, `desk`, `tray` or `wall`");
            }
        }
        Form::Furniture(furniture::read(fields))
    } else {
        Form::House(read_house(fields))
    };
    let scrub = fields.list("scrub", MAX_SCRUBS);
    Blueprint {
        top_rows,
        seal: read_seal(fields).unwrap_or_default(),
        scrub: scrub
            .iter()
            .filter_map(|area| read_area(fields, area))
            .collect(),
        panes: fields.flag("panes").unwrap_or(true),
        depth: fields.plot_depth(),
        form,
    }
}

fn is_zero(value: &Value) -> bool {
    let zero = |value: &Value| value.as_i64() == Some(0);
    zero(value) || value.as_list().is_some_and(|items| items.iter().all(zero))
}

fn read_house(fields: &mut Fields) -> House {
    let rows = u16::from(fields.last[Axis::Rows as usize]) + 1;
    let roof_rows = fields.required_int("roofRows", 0..=rows);
    let whole_roof = Span(0, roof_rows.saturating_sub(1) as u8);
    // A faulty `roofRows` should not put its neighbours in the wrong too.
    let edge = 0..=if roof_rows == 0 { rows } else { roof_rows };
    House {
        roof_rows,
        roof_back: fields.int("roofBack", edge.clone()).unwrap_or(0),
        roof_front: fields.int("roofFront", edge).unwrap_or(0),
        roof_cycle: fields.span("roofCycle", Axis::Rows).unwrap_or(whole_roof),
        slab: fields.int("slab", 0..=MAX_SLAB).unwrap_or(DEFAULT_SLAB),
        front_eave: fields.int("frontEave", 0..=MAX_EAVE).unwrap_or(0),
        ledge: fields.span("ledge", Axis::Rows),
    }
}

fn read_seal(fields: &mut Fields) -> Option<[bool; 4]> {
    let value = fields.table.get("seal")?;
    let letters = fields.reader.text(value)?.to_ascii_lowercase();
    if !letters.chars().all(|letter| SEAL_LETTERS.contains(&letter)) {
        return fields
            .reader
            .mismatch(value, "some of the letters \"nswe\"");
    }
    Some(SEAL_LETTERS.map(|letter| letters.contains(letter)))
}

fn read_area(fields: &mut Fields, area: &Value) -> Option<Area> {
    let [left, top, right, bottom] = fields.reader.array(area)?;
    let columns = fields.ends(left, right, Axis::Columns);
    let rows = fields.ends(top, bottom, Axis::Rows)?;
    Some(Area {
        columns: columns?,
        rows,
    })
}

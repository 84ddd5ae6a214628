//! The keys of a tileset's entry that say how its scenery is modelled.

use std::collections::BTreeMap;

use serde_json::json;
use vxcook_model::Diagnostic;
use vxcook_model::shapes::{Backfill, Figure, FlatPart, Scenery, ShadeSet, ThinRows};

use crate::data::{Reader, Value};

/// The keys that [`read`] takes.
pub(super) const KEYS: &[&str] = &[
    "prop_ground",
    "prop_bg",
    "stump_cap",
    "can_cap",
    "can_base",
    "can_height",
    "can_well",
    "can_taper",
    "bookcase_relief",
    "bookcase_backfill",
    "figures",
    "mounted",
];

const FIGURE_KEYS: &[&str] = &["w", "tiles", "under", "pixels", "depth", "thin", "flat"];
const BACKFILLS: [(&str, Backfill); 2] = [("floor", Backfill::Floor), ("above", Backfill::Above)];

const TILE_PX: u8 = vxcook_spec::TILE_PX as u8;
/// Stumps and cans are drawn in one cell.
const MAX_ROUND_PX: u8 = vxcook_spec::CELL_PX as u8;
/// The most tiles on a side of a figure's pattern.
const MAX_FIGURE_TILES: u8 = 16;
const MAX_FIGURE_DEPTH: u8 = 64;

/// Overlays the keys that a tileset's `entry` has on `into`.
pub(super) fn read(reader: &mut Reader, entry: &Value, into: &mut Scenery) {
    if let Some(value) = entry.get("prop_ground") {
        for (prop, ground) in reader.numbered(value, 0..=u8::MAX) {
            let ground = reader.int(ground, 0..=u8::MAX);
            into.prop_ground.extend(ground.map(|tile| (prop, tile)));
        }
    }
    if let Some(value) = entry.get("prop_bg") {
        for rule in reader.list(value) {
            let (tiles, shades) = background_rule(reader, rule).unwrap_or_default();
            into.prop_background
                .extend(tiles.into_iter().map(|tile| (tile, shades)));
        }
    }
    for (key, setting) in [
        ("stump_cap", &mut into.stump_cap),
        ("can_cap", &mut into.can.cap),
        ("can_base", &mut into.can.base),
        ("can_height", &mut into.can.height),
        ("can_well", &mut into.can.well),
        ("can_taper", &mut into.can.taper),
    ] {
        if let Some(value) = entry.get(key) {
            *setting = reader.int(value, 0..=MAX_ROUND_PX).unwrap_or(*setting);
        }
    }
    if let Some(value) = entry.get("bookcase_relief") {
        into.bookcase_relief = reader.bool(value).unwrap_or(into.bookcase_relief);
    }
    if let Some(value) = entry.get("bookcase_backfill") {
        let backfill = reader.choice(value, "backfill", &BACKFILLS);
        into.bookcase_backfill = backfill.unwrap_or(into.bookcase_backfill);
    }
    for (key, list) in [
        ("figures", &mut into.figures),
        ("mounted", &mut into.mounted),
    ] {
        if let Some(value) = entry.get(key) {
            let items = reader.list(value).iter();
            *list = items.filter_map(|item| figure(reader, item)).collect();
        }
    }
}

/// The keys that [`read`] turns back into `scenery`. Those at their defaults are left out.
pub(super) fn write(scenery: &Scenery) -> Vec<(&'static str, serde_json::Value)> {
    let defaults = values(&Scenery::default());
    (values(scenery).into_iter().zip(defaults))
        .filter(|(value, default)| value != default)
        .map(|(value, _)| value)
        .collect()
}

fn background_rule(reader: &mut Reader, rule: &Value) -> Option<(Vec<u8>, ShadeSet)> {
    reader.record(rule, &["tiles", "shades"])?;
    let [tiles, shades] = ["tiles", "shades"].map(|key| reader.required(rule, key));
    let (tiles, shades) = (reader.bytes(tiles?), shades?);
    if shades.as_list().is_some_and(<[_]>::is_empty) {
        return reader.mismatch(shades, "a list of at least one shade");
    }
    let names: Vec<_> = ShadeSet::NAMES.into_iter().zip(0_u8..).collect();
    let shades = (reader.list(shades).iter())
        .filter_map(|shade| reader.choice(shade, "shade", &names))
        .collect();
    Some((tiles, shades))
}

fn figure(reader: &mut Reader, entry: &Value) -> Option<Figure> {
    reader.record(entry, FIGURE_KEYS)?;
    let [width, tiles, under, pixels] =
        ["w", "tiles", "under", "pixels"].map(|key| reader.required(entry, key));
    let width = reader.int(width?, 1..=MAX_FIGURE_TILES)?;
    let (tiles, height) = pattern(reader, tiles?, width)?;
    let size = [width * TILE_PX, height * TILE_PX];
    let depth = entry.get("depth");
    Some(Figure {
        width,
        under: replacements(reader, under?, tiles.len())?,
        tiles,
        mask: mask(reader, pixels?, size)?,
        depth: depth.and_then(|depth| reader.int(depth, 1..=MAX_FIGURE_DEPTH)),
        thin: (entry.get("thin")).and_then(|thin| thin_rows(reader, thin, size)),
        flat: (entry.get("flat")).and_then(|flat| flat_part(reader, flat, size)),
    })
}

/// A list of tile ids, unless any is faulty: a shorter list would raise a second, false error.
fn tile_ids(reader: &mut Reader, value: &Value) -> Option<Vec<u8>> {
    let tiles = reader.bytes(value);
    (tiles.len() == value.as_list()?.len()).then_some(tiles)
}

/// The tiles to match, and how many rows they make.
fn pattern(reader: &mut Reader, value: &Value, width: u8) -> Option<(Vec<u8>, u8)> {
    let tiles = tile_ids(reader, value)?;
    let rows = u8::try_from(tiles.len() / usize::from(width)).unwrap_or(u8::MAX);
    if tiles.len() % usize::from(width) == 0 && (1..=MAX_FIGURE_TILES).contains(&rows) {
        return Some((tiles, rows));
    }
    let message = format!("`tiles` holds {} ids, but `w` is {width}", tiles.len());
    let hint = format!("list from 1 to {MAX_FIGURE_TILES} whole rows of {width} tiles");
    refuse(reader, value, message, hint)
}

fn replacements(reader: &mut Reader, value: &Value, count: usize) -> Option<Vec<u8>> {
    let tiles = tile_ids(reader, value)?;
    if tiles.len() == count {
        return Some(tiles);
    }
    let message = format!("`under` holds {} ids, but `tiles` {count}", tiles.len());
    refuse(reader, value, message, "give one id for each of `tiles`")
}

fn mask(reader: &mut Reader, value: &Value, [width, height]: [u8; 2]) -> Option<Vec<bool>> {
    let Some(rows) = value.as_list() else {
        return reader.mismatch(value, "a list of strings");
    };
    if rows.len() != usize::from(height) {
        let message = format!("`pixels` has {} rows, but `tiles` {height}", rows.len());
        return refuse(
            reader,
            value,
            message,
            "give 8 strings for each row of tiles",
        );
    }
    let mut mask = Vec::new();
    for row in rows {
        let text = reader.text(row)?;
        let length = text.chars().count();
        if length != usize::from(width) {
            let message = format!("this row has {length} pixels, but `w` makes it {width}");
            return refuse(reader, row, message, "give 8 characters for each tile");
        }
        mask.extend(text.chars().map(|pixel| pixel != '.'));
    }
    if !mask.contains(&true) {
        let hint = "write `X` for each pixel to lift off and `.` for the rest";
        return refuse(reader, value, "`pixels` marks nothing", hint);
    }
    Some(mask)
}

fn thin_rows(reader: &mut Reader, value: &Value, [_, height]: [u8; 2]) -> Option<ThinRows> {
    reader.record(value, &["rows", "depth"])?;
    let [rows, depth] = ["rows", "depth"].map(|key| reader.required(value, key));
    Some(ThinRows {
        rows: reader.int(rows?, 0..=height)?,
        depth: reader.int(depth?, 1..=MAX_FIGURE_DEPTH)?,
    })
}

fn flat_part(reader: &mut Reader, value: &Value, [width, height]: [u8; 2]) -> Option<FlatPart> {
    reader.record(value, &["x", "rows"])?;
    let [columns, rows] = [("x", width), ("rows", height)].map(|(key, length)| {
        let span = reader.required(value, key)?;
        let [first, last] = reader.array(span)?;
        let first = reader.int(first, 0..=length - 1)?;
        Some([first, reader.int(last, first..=length - 1)?])
    });
    Some(FlatPart {
        columns: columns?,
        rows: rows?,
    })
}

fn refuse<T>(
    reader: &mut Reader,
    value: &Value,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Option<T> {
    reader.report(value.at, Diagnostic::error(message).hint(hint));
    None
}

fn values(scenery: &Scenery) -> [(&'static str, serde_json::Value); KEYS.len()] {
    let backfill = (BACKFILLS.iter())
        .find(|(_, backfill)| *backfill == scenery.bookcase_backfill)
        .map(|(name, _)| name);
    [
        ("prop_ground", json!(scenery.prop_ground)),
        ("prop_bg", background_rules(&scenery.prop_background)),
        ("stump_cap", json!(scenery.stump_cap)),
        ("can_cap", json!(scenery.can.cap)),
        ("can_base", json!(scenery.can.base)),
        ("can_height", json!(scenery.can.height)),
        ("can_well", json!(scenery.can.well)),
        ("can_taper", json!(scenery.can.taper)),
        ("bookcase_relief", json!(scenery.bookcase_relief)),
        ("bookcase_backfill", json!(backfill)),
        ("figures", scenery.figures.iter().map(figure_json).collect()),
        ("mounted", scenery.mounted.iter().map(figure_json).collect()),
    ]
}

fn background_rules(backgrounds: &BTreeMap<u8, ShadeSet>) -> serde_json::Value {
    let mut rules = BTreeMap::<ShadeSet, Vec<u8>>::new();
    for (&tile, &shades) in backgrounds {
        rules.entry(shades).or_default().push(tile);
    }
    let rule = |(shades, tiles): (ShadeSet, Vec<u8>)| {
        let names: Vec<_> = (ShadeSet::NAMES.into_iter().zip(0..))
            .filter_map(|(name, shade)| shades.contains(shade).then_some(name))
            .collect();
        json!({ "tiles": tiles, "shades": names })
    };
    rules.into_iter().map(rule).collect()
}

fn figure_json(figure: &Figure) -> serde_json::Value {
    let row_length = usize::from(figure.width.max(1)) * usize::from(TILE_PX);
    let pixels: Vec<String> = (figure.mask.chunks(row_length))
        .map(|row| row.iter().map(|&on| if on { 'X' } else { '.' }).collect())
        .collect();
    let mut entry = json!({
        "w": figure.width,
        "tiles": figure.tiles,
        "under": figure.under,
        "pixels": pixels,
    });
    if let Some(depth) = figure.depth {
        entry["depth"] = json!(depth);
    }
    if let Some(thin) = figure.thin {
        entry["thin"] = json!({ "rows": thin.rows, "depth": thin.depth });
    }
    if let Some(flat) = figure.flat {
        entry["flat"] = json!({ "x": flat.columns, "rows": flat.rows });
    }
    entry
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVERY_KEY: &str = r#"return {
        prop_ground = { [0x21] = 4 },
        prop_bg = { { tiles = { 7, 8 }, shades = { "white", "dark" } } },
        stump_cap = 5, can_cap = 8, can_base = 3, can_height = 12, can_well = 6, can_taper = 2,
        bookcase_relief = false, bookcase_backfill = "above",
        figures = { LAMP }, mounted = { LAMP },
    }"#;
    const LAMP: &str = r#"{ w = 1, tiles = { 9 }, under = { 1 }, depth = 6,
        thin = { rows = 2, depth = 1 }, flat = { x = { 2, 5 }, rows = { 6, 7 } },
        pixels = { "...XX...", "..XXXX..", ".XXXXXX.", "...XX...",
                   "...XX...", "...XX...", "..XXXX..", "..XXXX.." } }"#;

    fn parse(name: &str, text: &str) -> (Scenery, Vec<Diagnostic>) {
        let mut reader = Reader::new(name);
        let entry = reader.parse(text.as_bytes()).expect("valid syntax");
        let mut scenery = Scenery::default();
        read(&mut reader, &entry, &mut scenery);
        (scenery, reader.finish())
    }

    #[test]
    fn every_key_is_read_and_written_back() {
        let (scenery, diagnostics) = parse("a.lua", &EVERY_KEY.replace("LAMP", LAMP));
        assert_eq!(diagnostics, []);
        assert_eq!(scenery.prop_ground[&0x21], 4);
        assert_eq!(scenery.prop_background[&8], ShadeSet::from_iter([0, 2]));
        assert_eq!((scenery.can.height, scenery.can.taper), (12, 2));
        assert_eq!(scenery.figures[0].mask.iter().position(|&on| on), Some(3));

        let written = write(&scenery);
        assert!(written.iter().map(|(key, _)| key).eq(KEYS));
        let text = serde_json::Value::from_iter(written).to_string();
        assert_eq!(parse("a.json", &text), (scenery, Vec::new()));
        assert_eq!(write(&Scenery::default()), []);
    }

    #[test]
    fn each_fault_gets_one_finding() {
        for (good, bad, expected) in [
            ("can_well = 6", "can_well = 17", "from 0 to 16"),
            ("\"above\"", "\"abov\"", "did you mean `above`?"),
            ("\"dark\"", "\"drak\"", "did you mean `dark`?"),
            ("\"white\", \"dark\"", "", "at least one shade"),
            ("depth = 6", "dept = 6", "did you mean `depth`?"),
            ("w = 1", "w = 2", "whole rows of 2 tiles"),
            ("{ 9 }", "{ 900 }", "from 0 to 255"),
            ("under = { 1 },", "", "`under` is missing"),
            ("under = { 1 }", "under = { 1, 1 }", "one id for each"),
            ("\".XXXXXX.\",", "", "has 7 rows"),
            (".XXXXXX.", "XXXXXX.", "has 7 pixels"),
            ("{ 2, 5 }", "{ 5, 2 }", "from 5 to 7"),
        ] {
            let text = EVERY_KEY.replacen("LAMP", LAMP, 1).replace("LAMP", "");
            let (_, diagnostics) = parse("a.lua", &text.replace(good, bad));
            let [found] = &diagnostics[..] else {
                panic!("{bad}: {diagnostics:?}");
            };
            assert!(format!("{found:?}").contains(expected), "{found:?}");
            assert!(found.place.is_some() && found.hint.is_some());
        }
    }
}

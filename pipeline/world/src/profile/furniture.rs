//! The keys of a template that is made of parts.

use vxcook_model::shapes::{
    Area, BackWall, Base, Desk, Furniture, FurniturePart, PartKind, Tray, Upright,
};

use super::fields::Axis::{Columns, Rows};
use super::fields::{Fields, MAX_DEPTH_PX};
use crate::data::Value;

/// Any of these makes a template furniture.
pub(super) const KEYS: &[&str] = &["parts", "desk", "tray", "wall"];
const MAX_PARTS: usize = 64;
const MAX_HEIGHT: u8 = 128;

type ReadKind = fn(&mut Fields) -> PartKind;

/// Each `kind` of part, with its own keys. The first is the default.
const KINDS: [(&str, (&[&str], ReadKind)); 4] = [
    (
        "upright",
        (
            &["top", "facade", "depth", "rise", "stretch", "inset"],
            upright,
        ),
    ),
    ("flat", (&["rows", "at", "thick"], flat)),
    ("box", (&["rows", "depth", "base", "cycle"], block)),
    ("iso", (&["rows", "plan"], iso)),
];

pub(super) fn read(fields: &mut Fields) -> Furniture {
    let base = if let Some(tray) = tray(fields) {
        fields.ignored("desk", "`tray`");
        Base::Tray(tray)
    } else {
        desk(fields).map_or(Base::Floor, Base::Desk)
    };
    let parts = fields.list("parts", MAX_PARTS);
    Furniture {
        base,
        wall: wall(fields),
        parts: parts
            .iter()
            .filter_map(|table| part(fields, table))
            .collect(),
    }
}

fn desk(fields: &mut Fields) -> Option<Desk> {
    let known = ["fascia", "base", "top", "lid", "x", "z", "depth", "depthPx"];
    let mut desk = fields.child("desk", &known)?;
    let lids = [("white", true), ("grey", false), ("gray", false)];
    let white = (desk.table.get("lid")).and_then(|lid| desk.reader.choice(lid, "lid", &lids));
    Some(Desk {
        fascia: desk.required_span("fascia", Rows),
        base: desk.required_span("base", Rows),
        top: desk.span("top", Rows),
        white: white.unwrap_or(false),
        columns: desk.span("x", Columns),
        z: desk.int("z", 0..=u8::MAX).unwrap_or(0),
        depth: desk.plot_depth(),
    })
}

fn tray(fields: &mut Fields) -> Option<Tray> {
    let mut tray = fields.child("tray", &["top", "front", "x", "inner", "floor"])?;
    Some(Tray {
        top: tray.required_span("top", Rows),
        front: tray.required_span("front", Rows),
        columns: tray.required_span("x", Columns),
        inner: tray.required_span("inner", Columns),
        floor: tray.int("floor", 0..=MAX_HEIGHT).unwrap_or(0),
    })
}

fn wall(fields: &mut Fields) -> Option<BackWall> {
    let mut wall = fields.child("wall", &["x", "cycle", "h", "depthPx"])?;
    Some(BackWall {
        column: wall.int("x", 0..=wall.last[Columns as usize]).unwrap_or(0),
        cycle: wall.required_span("cycle", Rows),
        height: wall.required_int("h", 1..=MAX_HEIGHT),
        depth: wall.required_int("depthPx", 1..=MAX_DEPTH_PX),
    })
}

fn part<'v>(fields: &mut Fields<'_, 'v>, table: &'v Value) -> Option<FurniturePart> {
    let (keys, read_kind) = match table.get("kind") {
        Some(kind) => fields.reader.choice(kind, "kind of part", &KINDS)?,
        // An upright part has no `rows`, so the fault is the missing kind and not that key.
        None if table.get("rows").is_some() => {
            fields.reader.required(table, "kind");
            return None;
        }
        None => KINDS[0].1,
    };
    let mut part = fields.enter(table, &[&["kind", "x", "z"][..], keys].concat())?;
    let kind = read_kind(&mut part);
    let z = match &kind {
        PartKind::Iso { .. } => part.required_int("z", 0..=u8::MAX),
        // It is drawn from above, so its rows say where it lies.
        PartKind::Flat { rows, .. } => part.int("z", 0..=u8::MAX).unwrap_or(rows.0),
        _ => part.int("z", 0..=u8::MAX).unwrap_or(0),
    };
    let columns = part.required_span("x", Columns);
    Some(FurniturePart { columns, z, kind })
}

fn upright(part: &mut Fields) -> PartKind {
    let inset = part.child("inset", &["x", "rows"]).map(|mut inset| Area {
        columns: inset.required_span("x", Columns),
        rows: inset.required_span("rows", Rows),
    });
    PartKind::Upright(Upright {
        top: part.required_span("top", Rows),
        facade: part.required_span("facade", Rows),
        depth: part.required_int("depth", 1..=MAX_DEPTH_PX),
        rise: part.int("rise", i8::MIN..=i8::MAX).unwrap_or(0),
        stretch: part.flag("stretch").unwrap_or(false),
        inset,
    })
}

fn flat(part: &mut Fields) -> PartKind {
    PartKind::Flat {
        rows: part.required_span("rows", Rows),
        at: part.int("at", 0..=MAX_HEIGHT),
        thick: part.int("thick", 1..=MAX_HEIGHT).unwrap_or(1),
    }
}

fn block(part: &mut Fields) -> PartKind {
    PartKind::Box {
        rows: part.required_span("rows", Rows),
        depth: part.required_int("depth", 1..=MAX_DEPTH_PX),
        base: part.int("base", 0..=MAX_HEIGHT),
        cycle: part.span("cycle", Rows),
    }
}

fn iso(part: &mut Fields) -> PartKind {
    PartKind::Iso {
        rows: part.required_span("rows", Rows),
        plan: part.int("plan", 1..=MAX_HEIGHT),
    }
}

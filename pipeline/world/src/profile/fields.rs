//! Reads the keys of a template's tables, keeping rows and columns within its drawing.

use std::fmt::Display;
use std::ops::RangeInclusive;

use vxcook_model::Diagnostic;
use vxcook_model::shapes::{Span, Template};

use crate::data::{Reader, Value};

pub(super) const TILE_PX: u16 = vxcook_spec::TILE_PX as u16;
/// The deepest that anything in a template can be.
pub(super) const MAX_DEPTH_PX: u16 = Template::MAX_TILES as u16 * TILE_PX;

/// One table of a template. An optional key that is absent or faulty gives `None`; a required one
/// gives a placeholder, since the error stops the cook.
pub(super) struct Fields<'r, 'v> {
    pub reader: &'r mut Reader,
    pub table: &'v Value,
    /// The drawing's last column and last row.
    pub last: [u8; 2],
}

/// Which way a [`Span`] runs.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    Columns,
    Rows,
}

impl<'v> Fields<'_, 'v> {
    /// Goes into a table within this one.
    pub fn enter(&mut self, table: &'v Value, known: &[&str]) -> Option<Fields<'_, 'v>> {
        self.reader.record(table, known)?;
        Some(Fields {
            reader: self.reader,
            table,
            last: self.last,
        })
    }

    pub fn child(&mut self, key: &str, known: &[&str]) -> Option<Fields<'_, 'v>> {
        self.enter(self.table.get(key)?, known)
    }

    pub fn list(&mut self, key: &str, most: usize) -> &'v [Value] {
        let items = self
            .table
            .get(key)
            .map_or(&[][..], |list| self.reader.list(list));
        if let Some(extra) = items.get(most) {
            let error = Diagnostic::error(format!("`{key}` has more than {most} items"));
            self.reader
                .report(extra.at, error.hint("split the template in two"));
        }
        &items[..items.len().min(most)]
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        self.reader.bool(self.table.get(key)?)
    }

    pub fn int<T>(&mut self, key: &str, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        self.reader.int(self.table.get(key)?, range)
    }

    pub fn required_int<T>(&mut self, key: &str, range: RangeInclusive<T>) -> T
    where
        T: TryFrom<i64> + PartialOrd + Display + Default,
    {
        self.reader.required(self.table, key);
        self.int(key, range).unwrap_or_default()
    }

    pub fn span(&mut self, key: &str, axis: Axis) -> Option<Span> {
        let [first, last] = self.reader.array(self.table.get(key)?)?;
        self.ends(first, last, axis)
    }

    pub fn required_span(&mut self, key: &str, axis: Axis) -> Span {
        self.reader.required(self.table, key);
        self.span(key, axis).unwrap_or_default()
    }

    pub fn ends(&mut self, first: &Value, last: &Value, axis: Axis) -> Option<Span> {
        let limit = self.last[axis as usize];
        let first = self.reader.int(first, 0..=limit)?;
        Some(Span(first, self.reader.int(last, first..=limit)?))
    }

    /// `depthPx` in pixels, or else `depth` in tiles.
    pub fn plot_depth(&mut self) -> Option<u16> {
        let tiles = self.int("depth", 1..=MAX_DEPTH_PX / TILE_PX);
        let pixels = self.int("depthPx", 1..=MAX_DEPTH_PX);
        if pixels.is_some() {
            self.ignored("depth", "`depthPx`");
        }
        pixels.or(tiles.map(|tiles| tiles * TILE_PX))
    }

    /// Warns if `key` is given although `reason` makes it meaningless.
    pub fn ignored(&mut self, key: &str, reason: &str) {
        if let Some(value) = self.table.get(key) {
            let warning = Diagnostic::warning(format!("`{key}` is ignored beside {reason}"));
            self.reader
                .report(value.at, warning.hint(format!("remove `{key}`")));
        }
    }
}

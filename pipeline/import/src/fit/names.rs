//! Telling which of a hack's maps, tilesets or sprites are the stock game's, and naming the rest.

use std::collections::{BTreeMap, BTreeSet};

use crate::Name;
use crate::cursor::Location;

/// A row of one of the hack's tables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Row {
    /// Its label, without the table's suffix.
    pub label: Option<Name>,
    /// The row of the stock table that it is.
    pub stock: Option<usize>,
    /// Whether it has that row's place, but another label.
    pub is_renamed: bool,
}

/// Pairs rows, given by their labels, with those of the stock table.
///
/// A row is the stock row of its name, wherever it stands. Failing that, it is the one that is
/// missing from its place, if `may_be(row, stock row)` agrees.
pub(super) fn pair(
    labels: &[Vec<Name>],
    stock: &[&str],
    may_be: impl Fn(usize, usize) -> bool,
) -> Vec<Row> {
    let stock: Vec<String> = stock.iter().map(|name| letters(name)).collect();
    let mut is_free = vec![true; stock.len()];
    let mut rows = vec![Row::default(); labels.len()];
    // Where the stock table would go on from the last pair.
    let mut last = (0, 0);
    for (index, (row, labels)) in rows.iter_mut().zip(labels).enumerate() {
        let own: Vec<String> = labels.iter().map(|label| letters(label)).collect();
        let expected = last.1 + index - last.0;
        let found = ([expected].into_iter().chain(0..stock.len()))
            .filter(|&at| is_free.get(at) == Some(&true) && !stock[at].is_empty())
            .find_map(|at| Some((at, own.iter().position(|own| *own == stock[at])?)));
        if let Some((at, label)) = found {
            (row.stock, row.label) = (Some(at), Some(labels[label].clone()));
            is_free[at] = false;
            last = (index + 1, at + 1);
        }
    }
    let mut used: BTreeSet<Name> = rows.iter().filter_map(|row| row.label.clone()).collect();
    last = (0, 0);
    for (index, (row, labels)) in rows.iter_mut().zip(labels).enumerate() {
        if row.stock.is_none() {
            let unused = labels.iter().find(|&label| !used.contains(label));
            row.label = unused.or(labels.first()).cloned();
            used.extend(row.label.clone());
            row.stock = ([last.1 + index - last.0, last.1].into_iter())
                .find(|&at| is_free.get(at) == Some(&true) && may_be(index, at));
            row.is_renamed = row.stock.is_some() && row.label.is_some();
        }
        if let Some(at) = row.stock {
            is_free[at] = false;
            last = (index + 1, at + 1);
        }
    }
    rows
}

/// What `Route1` and `ROUTE_1` have in common.
pub(super) fn letters(name: &str) -> String {
    constant(name).replace('_', "")
}

/// `SSAnneB1FRooms` gives `SS_ANNE_B1F_ROOMS`, as the disassembly's constants are spelled.
pub(super) fn constant(label: &str) -> String {
    let mut constant = String::new();
    let mut previous = '_';
    let label = label.replace('é', "E");
    let mut letters = label.chars().peekable();
    while let Some(letter) = letters.next() {
        let opens_word = letters.peek().is_some_and(char::is_ascii_lowercase);
        let is_start = !previous.is_ascii_alphanumeric()
            || previous.is_ascii_lowercase() && !letter.is_ascii_lowercase()
            || letter.is_ascii_uppercase() && opens_word;
        if letter.is_ascii_alphanumeric() {
            constant.extend((is_start && !constant.is_empty()).then_some('_'));
            constant.push(letter.to_ascii_uppercase());
        }
        previous = letter;
    }
    constant
}

/// Gives each row an id: `kept` where it has one, else one made by `new`, and never two alike.
pub(super) fn ids(kept: Vec<Option<Name>>, new: impl Fn(usize) -> String) -> Vec<Name> {
    let mut taken: BTreeSet<Name> = kept.iter().flatten().cloned().collect();
    taken.extend(["", "LAST_MAP"].map(Name::from));
    let ids = kept.into_iter().enumerate();
    ids.map(|(index, kept)| kept.unwrap_or_else(|| unique(new(index), index, &mut taken)))
        .collect()
}

/// Adds the row's number to a name that is taken.
pub(super) fn unique(mut name: String, index: usize, taken: &mut BTreeSet<Name>) -> Name {
    while !taken.insert(name.as_str().into()) {
        name = format!("{name}_{index:02X}");
    }
    name.into()
}

/// The names of sheets. Rows that show the same art share a sheet, and no others do.
#[derive(Default)]
pub(super) struct Sheets {
    by_art: BTreeMap<Location, Name>,
    taken: BTreeSet<Name>,
}

impl Sheets {
    pub fn name(&mut self, art: Location, stock: Option<&Name>, own: &str, index: usize) -> Name {
        let name = self.by_art.entry(art.canonical()).or_insert_with(|| {
            let stock = stock.filter(|&stock| !self.taken.contains(stock));
            let name = stock.map_or_else(|| own.to_lowercase(), Name::to_string);
            unique(name, index, &mut self.taken)
        });
        name.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_become_constants() {
        for (label, id) in [
            ("SSAnneB1FRooms", "SS_ANNE_B1F_ROOMS"),
            ("Route10Gate2F", "ROUTE_10_GATE_2F"),
            ("POKé BALL", "POKE_BALL"),
            ("../Café.x", "CAF_E_X"),
        ] {
            assert_eq!(constant(label), id);
        }
    }

    #[test]
    fn rows_pair_by_name_and_then_by_place() {
        let labels = ["New", "A", "Renamed", "D", "C", "Last"].map(|label| vec![label.into()]);
        let rows = pair(&labels, &["A", "B", "C", "D"], |_, _| true);
        let found: Vec<_> = rows.iter().map(|row| (row.stock, row.is_renamed)).collect();
        let stock = |at| (Some(at), false);
        let new = (None, false);
        assert_eq!(
            found,
            [new, stock(0), (Some(1), true), stock(3), stock(2), new]
        );
    }
}

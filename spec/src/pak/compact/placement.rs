//! A placement list: which of a map's shared quads go where, in drawing order.

use alloc::vec::Vec;

use super::varint::{Cursor, put, put_signed};

const HAS_COUNT: u32 = 1;
const HAS_RISE: u32 = 2;
const STARTS_GROUP: u32 = 4;
const FLAG_BITS: u32 = 3;

/// Consecutive quads of a map's pieces, moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The first, counted through all of the map's pieces.
    pub first: u32,
    /// How many, at least one.
    pub count: u16,
    /// What is added to each corner.
    pub at: [i16; 3],
}

/// Writes one list.
#[derive(Debug, Default)]
pub struct ListWriter {
    /// The list so far.
    pub bytes: Vec<u8>,
    /// How many quads it expands to.
    pub quads: u32,
    at: [i16; 3],
}

impl ListWriter {
    /// Adds placements whose quads are interleaved. Most groups have just one.
    #[inline]
    pub fn push(&mut self, group: &[Placement]) {
        let out = &mut self.bytes;
        for (member, &Placement { first, count, at }) in group.iter().enumerate() {
            let [east, rise, south] = [0, 1, 2].map(|axis| at[axis].wrapping_sub(self.at[axis]));
            let (has_count, starts_group) = (count != 1, member == 0 && group.len() > 1);
            let flags = u32::from(has_count) * HAS_COUNT
                + u32::from(rise != 0) * HAS_RISE
                + u32::from(starts_group) * STARTS_GROUP;
            put(out, first << FLAG_BITS | flags);
            if starts_group {
                put(out, group.len() as u32);
            }
            if has_count {
                put(out, count.into());
            }
            if rise != 0 {
                put_signed(out, rise);
            }
            put_signed(out, east);
            put_signed(out, south);
            self.at = at;
            self.quads = self.quads.saturating_add(count.into());
        }
    }
}

/// A placement as the reader keeps it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listed {
    pub placement: Placement,
    /// The quads in the list up to the end of its group. Only members of one group share it.
    pub end: u32,
}

/// The placements of a list that expands to `quads` quads, on a map that has `shared` ones.
pub(super) fn decode(bytes: &[u8], quads: u32, shared: u32) -> Option<Vec<Listed>> {
    let mut cursor = Cursor(bytes);
    let mut list: Vec<Listed> = Vec::with_capacity((bytes.len() / 3).min(quads as usize));
    let (mut at, mut end) = ([0_i16; 3], 0_u32);
    let (mut group_start, mut members_left) = (0, 0);
    while !cursor.0.is_empty() {
        let head = cursor.number()?;
        if members_left == 0 {
            group_start = list.len();
            members_left = match head & STARTS_GROUP {
                0 => 1,
                _ => cursor.short().filter(|&members| members > 1)?,
            };
        } else if head & STARTS_GROUP != 0 {
            return None;
        }
        let count = match head & HAS_COUNT {
            0 => 1,
            _ => cursor.short().filter(|&count| count > 0)?,
        };
        if head & HAS_RISE != 0 {
            at[1] = at[1].wrapping_add(cursor.signed()?);
        }
        at[0] = at[0].wrapping_add(cursor.signed()?);
        at[2] = at[2].wrapping_add(cursor.signed()?);
        let first = Some(head >> FLAG_BITS).filter(|first| first + u32::from(count) <= shared)?;
        end = end.checked_add(count.into())?;
        let placement = Placement { first, count, at };
        list.push(Listed { placement, end });
        members_left -= 1;
        if members_left == 0 {
            list[group_start..].iter_mut().for_each(|it| it.end = end);
        }
    }
    (members_left == 0 && end == quads).then_some(list)
}

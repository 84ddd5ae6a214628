//! Decides which of a patched game's maps is which of the stock game's.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// What keeping its place among the others adds to a map's likeness.
const IN_PLACE: usize = 50;
/// How many numbers to either side say how far a stretch of maps has been renumbered.
const NEIGHBOURS: usize = 6;

/// A stock map, and a patched one that may be it.
#[derive(Clone, Copy)]
pub(super) struct Pair<At> {
    pub score: usize,
    pub old: usize,
    pub new: usize,
    /// The patched map's header, which several numbers may share.
    pub at: At,
}

/// The likeliest pairs, in which no map occurs twice.
///
/// Many maps are drawn alike, and only their numbers tell them apart. A hack that inserts maps
/// shifts those, so a first round finds the shifts.
pub(super) fn best<At: Copy + Ord>(pairs: Vec<Pair<At>>) -> Vec<Pair<At>> {
    let first = greedy(pairs.clone(), |_| 0);
    greedy(pairs, |old| {
        let near = first.iter().filter(|it| it.old.abs_diff(old) <= NEIGHBOURS);
        let mut shifts = Vec::from_iter(near.map(|it| it.new as isize - it.old as isize));
        shifts.sort_unstable();
        shifts.get(shifts.len() / 2).copied().unwrap_or(0)
    })
}

fn greedy<At: Copy + Ord>(
    mut pairs: Vec<Pair<At>>,
    shift: impl Fn(usize) -> isize,
) -> Vec<Pair<At>> {
    pairs.sort_by_cached_key(|it| {
        let distance = it.old.saturating_add_signed(shift(it.old)).abs_diff(it.new);
        let score = it.score + IN_PLACE * usize::from(distance == 0);
        (Reverse(score), distance, it.old, it.at)
    });
    let (mut olds, mut news) = (BTreeSet::new(), BTreeSet::new());
    pairs.retain(|it| !olds.contains(&it.old) && news.insert(it.at) && olds.insert(it.old));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_that_look_alike_are_shifted_with_those_around_them() {
        let pair = |old, new| Pair {
            score: 100,
            old,
            new,
            at: new,
        };
        let unique = [0, 1, 2, 4, 5, 7, 8].map(|old| pair(old, old + 3));
        let alike = [pair(3, 6), pair(3, 9), pair(6, 6), pair(6, 9)];
        let chosen = best([&unique[..], &alike].concat());
        assert!(chosen.len() == 9 && chosen.iter().all(|it| it.new == it.old + 3));
    }
}

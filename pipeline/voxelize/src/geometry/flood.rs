//! The flood fill, for pixels, tiles and voxels alike.

/// Offers `take` the seeds, and the neighbours of every place that it accepts.
/// It must accept a place only once.
pub(crate) fn flood<Place: Copy, Around: IntoIterator<Item = Place>>(
    seeds: impl IntoIterator<Item = Place>,
    neighbours: impl Fn(Place) -> Around,
    mut take: impl FnMut(Place) -> bool,
) {
    let mut pending: Vec<Place> = seeds.into_iter().filter(|&seed| take(seed)).collect();
    while let Some(place) = pending.pop() {
        pending.extend(neighbours(place).into_iter().filter(|&next| take(next)));
    }
}

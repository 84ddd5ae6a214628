//! Rectangles of tiles.

/// A rectangle of tiles on a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Rect {
    /// The westmost column.
    pub x: i32,
    /// The northmost row.
    pub y: i32,
    /// Columns.
    pub width: i32,
    /// Rows.
    pub height: i32,
}

impl Rect {
    /// The rectangle with its north-west tile at `x`, `y`.
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// The least rectangle that holds these tiles, of which there is at least one.
    pub(crate) fn around(tiles: &[(i32, i32)]) -> Self {
        let (mut min, mut max) = (tiles[0], tiles[0]);
        for &(x, y) in tiles {
            (min, max) = ((min.0.min(x), min.1.min(y)), (max.0.max(x), max.1.max(y)));
        }
        Self::new(min.0, min.1, max.0 - min.0 + 1, max.1 - min.1 + 1)
    }

    /// One past the eastmost column.
    pub fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    /// One past the southmost row.
    pub(crate) fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    /// Whether it holds a tile.
    #[inline]
    pub fn contains(self, x: i32, y: i32) -> bool {
        self.index(x, y).is_some()
    }

    /// Whether the two share a tile.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        let shared = self.intersection(other);
        shared.width > 0 && shared.height > 0
    }

    /// The tiles that the two share.
    #[must_use]
    pub(crate) fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.right().min(other.right()).saturating_sub(x);
        let height = self.bottom().min(other.bottom()).saturating_sub(y);
        Self::new(x, y, width.max(0), height.max(0))
    }

    /// The rectangle with `margin` more tiles on every side.
    #[must_use]
    pub(crate) fn grown(self, margin: i32) -> Self {
        let [width, height] = [self.width, self.height].map(|side| side + 2 * margin);
        Self::new(self.x - margin, self.y - margin, width, height)
    }

    /// Its tiles as `(x, y)`, in reading order.
    #[inline]
    pub fn tiles(self) -> impl Iterator<Item = (i32, i32)> + Clone {
        // Nested ranges would be plainer, but compile to a slow `for` loop.
        let (mut x, mut y) = (self.x, self.y);
        let (right, bottom) = (self.right(), self.bottom());
        std::iter::from_fn(move || {
            let tile = (x < right && y < bottom).then_some((x, y))?;
            x += 1;
            if x == right {
                (x, y) = (self.x, y + 1);
            }
            Some(tile)
        })
    }

    /// A tile's position in reading order.
    #[inline]
    pub(crate) fn index(self, x: i32, y: i32) -> Option<usize> {
        // Without a sign, one comparison finds what lies to either side.
        let [column, row] =
            [x.wrapping_sub(self.x), y.wrapping_sub(self.y)].map(i32::cast_unsigned);
        let [width, height] = [self.width.max(0), self.height.max(0)].map(i32::cast_unsigned);
        (column < width && row < height).then(|| row as usize * width as usize + column as usize)
    }
}

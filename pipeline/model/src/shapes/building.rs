//! Building templates.
//!
//! Rows and columns count pixels from the top-left corner of the template's drawing. Depth counts
//! pixels from the north edge of its plot.

use std::collections::BTreeSet;

use serde::Serialize;

/// A pattern of tiles and the building that stands wherever it occurs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Template {
    /// The name that diagnostics and `explain` use.
    pub id: String,
    /// The tile ids to match, row by row. Tiles beyond the length of the first row must match too,
    /// but are not part of the building.
    pub tiles: Vec<Vec<u8>>,
    /// `keep`: tile ids that are left to their pins, such as a vase drawn on a table.
    pub keep: BTreeSet<u8>,
    /// `support`: the height at which a prop stands on this.
    pub support: u8,
    /// What to build. `None` is `claimOnly`: the tiles become bare ground.
    pub blueprint: Option<Blueprint>,
}

impl Template {
    /// The most tiles that a drawing has across or down.
    pub const MAX_TILES: usize = 32;
}

/// How a template's drawing becomes a solid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Blueprint {
    /// `topRows`: rows of tiles that are drawn above the pattern but not matched.
    pub top_rows: Vec<Vec<u8>>,
    /// `seal`: the edges (north, south, west, east) that the drawing runs off with no outline.
    pub seal: [bool; 4],
    /// `scrub`: areas that are painted over with the plain surface.
    pub scrub: Vec<Area>,
    /// `panes`: whether small areas in a black frame sink one pixel.
    pub panes: bool,
    /// `depth` or `depthPx`: the plot's depth in pixels. `None` is that of the pattern.
    pub depth: Option<u16>,
    /// The kind of solid.
    pub form: Form,
}

/// The kinds of solid that a template can be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Form {
    /// A facade under a roof. A table or a cupboard is one too.
    House(House),
    /// Separate pieces, on a desk, on a tray or on the floor.
    Furniture(Furniture),
}

/// A run of rows or columns, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Span(pub u8, pub u8);

/// A rectangle of the drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Area {
    /// Its columns.
    pub columns: Span,
    /// Its rows.
    pub rows: Span,
}

/// A drawing whose upper rows show a roof from above and whose other rows show a facade.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct House {
    /// `roofRows`: how many rows are roof.
    pub roof_rows: u16,
    /// `roofBack`: the roof is stretched over its plot, but keeps this many of its first rows as drawn.
    pub roof_back: u16,
    /// `roofFront`: the same for its last rows, which end at the eave.
    pub roof_front: u16,
    /// `roofCycle`: the rows that repeat in between.
    pub roof_cycle: Span,
    /// `slab`: the roof's thickness.
    pub slab: u8,
    /// `frontEave`: how far the roof overhangs the facade.
    pub front_eave: u8,
    /// `ledge`: these rows of the drawing are carried on beyond the north and the south wall.
    pub ledge: Option<Span>,
}

/// A drawing made of parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Furniture {
    /// What the parts stand on.
    pub base: Base,
    /// `wall`: a stretch of wall behind it.
    pub wall: Option<BackWall>,
    /// `parts`: what it is made of. A later one replaces an earlier one where they overlap.
    pub parts: Vec<FurniturePart>,
}

/// What the parts of [`Furniture`] stand on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Base {
    /// The floor.
    #[default]
    Floor,
    /// `desk`: a top on legs or on a cabinet.
    Desk(Desk),
    /// `tray`: the rim of an open box.
    Tray(Tray),
}

/// A top on legs or on a cabinet.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Desk {
    /// `fascia`: the rows that show the edge of the top.
    pub fascia: Span,
    /// `base`: the rows that show what holds it up.
    pub base: Span,
    /// `top`: the rows that show the top from above. Without them it is plain.
    pub top: Option<Span>,
    /// `lid = "white"`: a plain top is white, not grey.
    pub white: bool,
    /// `x`: its columns. `None` is all.
    pub columns: Option<Span>,
    /// `z`: where it starts.
    pub z: u8,
    /// `depth` or `depthPx`: its depth in pixels. `None` is that of the plot.
    pub depth: Option<u16>,
}

/// An open box that is drawn looking into it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Tray {
    /// `top`: the rows that show the opening.
    pub top: Span,
    /// `front`: the rows that show the near wall.
    pub front: Span,
    /// `x`: its columns.
    pub columns: Span,
    /// `inner`: the columns of the opening.
    pub inner: Span,
    /// `floor`: the height of the layer that is its bottom.
    pub floor: u8,
}

/// Wall along the north of the plot, striped like one column of the drawing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct BackWall {
    /// `x`: the column.
    pub column: u8,
    /// `cycle`: the rows that repeat down the wall.
    pub cycle: Span,
    /// `h`: its height.
    pub height: u8,
    /// `depthPx`: its thickness.
    pub depth: u16,
}

/// One part of [`Furniture`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FurniturePart {
    /// `x`: its columns.
    pub columns: Span,
    /// `z`: where it starts, or the centre of a [`PartKind::Iso`].
    pub z: u8,
    /// `kind`: how it is drawn.
    pub kind: PartKind,
}

/// How a [`FurniturePart`] is drawn.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum PartKind {
    /// `upright`: a top above a front, like a monitor.
    Upright(Upright),
    /// `flat`: from above, like a sheet of paper.
    Flat {
        /// `rows`: its rows.
        rows: Span,
        /// `at`: the height of its top layer. `None` lays it on the base.
        at: Option<u8>,
        /// `thick`: how many layers it has.
        thick: u8,
    },
    /// `box`: from the front, at the height at which it is drawn.
    Box {
        /// `rows`: its rows.
        rows: Span,
        /// `depth`: its depth.
        depth: u16,
        /// `base`: the height that it reaches down to. `None` is as drawn.
        base: Option<u8>,
        /// `cycle`: the rows that repeat to reach `base`. `None` is the last.
        cycle: Option<Span>,
    },
    /// `iso`: a box with one corner towards the viewer.
    Iso {
        /// `rows`: its rows.
        rows: Span,
        /// `plan`: how far it reaches north and south of its centre. `None` is as drawn.
        plan: Option<u8>,
    },
}

/// A part that is drawn as a top above a front.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Upright {
    /// `top`: the rows that show its top.
    pub top: Span,
    /// `facade`: the rows that show its front.
    pub facade: Span,
    /// `depth`: its depth.
    pub depth: u16,
    /// `rise`: how far above the base it starts.
    pub rise: i8,
    /// `stretch`: spread the top over the depth instead of repeating its last row.
    pub stretch: bool,
    /// `inset`: an area of the front that sinks one pixel.
    pub inset: Option<Area>,
}

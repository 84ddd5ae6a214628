//! Says how a tile got its shape.

use vxcook_model::shapes::Class;
use vxcook_spec::TILE_PX;

use super::painted::PaintedPlan;
use super::site::{Ground, Mark, Site};
use super::volumes::{Strip, Volumes};
use crate::geometry::Rect;
use crate::shapes::solid::{VOXEL_PX, Wrap};
use crate::stages::classify::{Rule, Spot};

/// How one tile got its shape.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Explanation {
    /// The tile id that is drawn here.
    pub tile: u8,
    /// Its final class.
    pub class: Class,
    /// Pixels up to the top of its box or its roof. Under a model it is the class's height, or
    /// the height at which things stand on a template.
    pub height: i16,
    /// The pin or rule that gave it the class, as a clause.
    pub rule: &'static str,
    /// Whether a building template covers it. Its class is then only that of a wall.
    pub in_template: bool,
    /// The template, model or measured volume that shapes it, if it is more than its class's box.
    pub shaped_by: Option<String>,
    /// The tile that is laid under the model.
    pub ground: Option<u8>,
}

/// What is built on a cell of a painted map.
pub(super) fn painted(plan: Option<&PaintedPlan>, cell: [i32; 2]) -> Explanation {
    let floor = plan.and_then(|plan| plan.floors.iter().find(|floor| floor.cell == cell));
    let tops = plan
        .iter()
        .flat_map(|plan| &plan.solids)
        .filter_map(|part| {
            let voxels = part
                .cells
                .get(&cell)?
                .as_flattened()
                .iter()
                .fold(0, |all, column| all | column);
            Some((
                (u64::BITS - voxels.leading_zeros()) as i16 * VOXEL_PX as i16 + part.lift,
                part.wrap,
            ))
        });
    let (class, height, rule) = match (tops.max_by_key(|top| top.0), floor) {
        (Some((top, Wrap::Round)), _) => {
            (Class::Prop, top, "art stands over it, cut out or rounded")
        }
        (Some((top, Wrap::Walled)), _) => {
            (Class::Wall, top, "art stands on it as a wall or a house")
        }
        (Some((top, Wrap::Topped)), _) => (Class::Ledge, top, "its `shape` lifts its art"),
        (None, Some(floor)) if floor.is_low => (
            Class::Water,
            plan.map_or(0, |plan| plan.water_level),
            "its art is water or its bank",
        ),
        (None, Some(_)) => (Class::Ground, 0, "nothing stands on it"),
        (None, None) => (Class::Void, 0, "nothing is painted on it"),
    };
    Explanation {
        tile: 0,
        class,
        height,
        rule,
        in_template: false,
        shaped_by: None,
        ground: None,
    }
}

/// What is kept of a site in order to explain it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Decisions {
    area: Rect,
    spots: Vec<Spot>,
    marks: Vec<Mark>,
    reasons: Vec<String>,
    volumes: Volumes,
}

impl Decisions {
    pub fn new(site: Site, volumes: Volumes) -> Self {
        Self {
            area: site.area,
            spots: site.spots,
            marks: site.marks,
            reasons: site.reasons,
            volumes,
        }
    }

    pub fn explain(&self, x: i32, y: i32) -> Option<Explanation> {
        let index = self.area.index(x, y)?;
        let (spot, mark) = (self.spots[index], self.marks[index]);
        let strip = self.volumes.strip(index).filter(|_| !spot.claimed);
        let reason = Some(&self.reasons[usize::from(mark.reason.0)]);
        let reason = reason.filter(|reason| !reason.is_empty());
        Some(Explanation {
            tile: spot.tile,
            class: spot.class,
            height: strip.map_or(spot.height, |strip| (strip.rows * TILE_PX) as i16),
            rule: spot.rule.describe(),
            in_template: spot.rule == Rule::Template,
            shaped_by: reason.cloned().or(strip.map(describe)),
            ground: match mark.ground {
                Ground::Tile(tile) if spot.claimed => Some(tile),
                _ => None,
            },
        })
    }
}

fn describe(strip: &Strip) -> String {
    let height = match (strip.adopted, strip.repeats) {
        (true, _) => "the walls that it touches",
        (false, true) => "one repeat of its drawing",
        (false, false) => "its drawing",
    };
    let roof = match strip.roof_rows * TILE_PX {
        0 => String::new(),
        rise => format!(", of which {rise} px are a sloping roof"),
    };
    let (north, front) = (strip.north, strip.front);
    format!("a volume over rows {north} to {front}, as tall as {height}{roof}")
}

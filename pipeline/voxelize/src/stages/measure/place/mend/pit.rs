//! Closes the pits that all-black tiles would leave in a wall's top.

use vxcook_model::shapes::Class;

use crate::geometry::EDGES;
use crate::stages::classify::{Form, Rule};
use crate::stages::measure::place::region::Region;
use crate::stages::measure::site::Site;

/// A larger patch of black is the dark between two rooms.
const MAX_TILES: usize = 4;

/// A small black patch with wall all around is more of the wall to its north.
pub(crate) fn close(site: &mut Site) {
    let is_wall = |site: &Site, x, y| {
        site.get(x, y)
            .filter(|it| it.form() == Form::Upright && !it.claimed)
    };
    let mut black = site.free_tiles_in(site.body, Class::Void);
    black.retain(|&(x, y)| is_wall(site, x, y - 1).is_some());
    for first in black {
        let Some(patch) = Region::small(site, first, Class::Void, MAX_TILES) else {
            continue;
        };
        let is_enclosed = patch.tiles.iter().all(|&(x, y)| {
            let mut around = EDGES.into_iter().map(|(dx, dy)| (x + dx, y + dy));
            site.get(x, y).is_some_and(|it| it.rule == Rule::BlackArt)
                && around.all(|at| patch.tiles.contains(&at) || is_wall(site, at.0, at.1).is_some())
        });
        if let Some(wall) = is_wall(site, first.0, first.1 - 1).filter(|_| is_enclosed) {
            let reason = site.reason("the wall around it");
            for (x, y) in patch.tiles {
                site.replace(x, y, wall, reason);
            }
        }
    }
}

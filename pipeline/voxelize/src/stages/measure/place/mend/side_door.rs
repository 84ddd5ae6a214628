//! Hangs a door where a warp leads into a building's side or back, which no drawing shows.

use vxcook_spec::{BLOCK_TILES, CELL_PX};

use crate::geometry::{Drawing, Rect};
use crate::shapes::{PlainBox, Scenery};
use crate::stages::classify::Rule;
use crate::stages::measure::site::Site;

/// How far a door stands out of the plot.
const PROUD_PX: i32 = 1;

pub(crate) fn place(site: &mut Site) {
    let Some(drawing) = site.is_outdoor().then(|| door_art(site)).flatten() else {
        return;
    };
    let is_built = |site: &Site, x: i32, y: i32| {
        let mut tiles = Rect::new(2 * x, 2 * y, 2, 2).tiles();
        tiles.all(|(x, y)| site.get(x, y).is_some_and(|it| it.rule == Rule::Template))
    };
    for warp in &site.map.warps {
        let (x, y) = (warp.x, warp.y);
        let is_on_map = site.body.contains(x.saturating_mul(2), y.saturating_mul(2));
        if !is_on_map || is_built(site, x, y) {
            continue;
        }
        let (before, after) = (PROUD_PX - PlainBox::DOOR_PX, CELL_PX - PROUD_PX);
        let walls = [
            ([1, 0], [after, 0]),
            ([-1, 0], [before, 0]),
            ([0, 1], [0, after]),
        ];
        let wall = walls
            .into_iter()
            .find(|([dx, dy], _)| is_built(site, x + dx, y + dy));
        if let Some(([dx, _], [east, south])) = wall {
            let door = PlainBox::Door {
                drawing: drawing.clone(),
                along_x: dx == 0,
            };
            let at = [x * CELL_PX + east, 0, y * CELL_PX + south];
            let model = Scenery::PlainBox(door).into_model();
            site.place(&model, at, Rect::new(2 * x, 2 * y, 2, 2));
        }
    }
}

/// The first cell of the tileset's blocks that shows its first door.
fn door_art(site: &Site) -> Option<Drawing> {
    let (door, side) = (*site.tileset.doors.first()?, BLOCK_TILES as usize);
    let mut cells = site.tileset.blocks.iter().flat_map(|block| {
        [0, 2, 2 * side, 2 * side + 2].map(|at| [0, 1, side, side + 1].map(|tile| block[at + tile]))
    });
    let cell = cells.find(|cell| cell[2] == door)?;
    Some(Drawing::new(site.tileset, 2, cell))
}

//! Whether a map's warps, signs, characters and items can be used.

use vxcook_core::playtest::reach::Footing;
use vxcook_model::Object;
use vxcook_world::notes::Code;

use crate::Finding;
use crate::tour::Tour;

/// Checks the map at `place`, which was first reached in `round`.
pub(crate) fn check(tour: &Tour<'_>, place: usize, round: Option<u8>, findings: &mut Vec<Finding>) {
    let (map, terrain, walk) = (tour.maps[place], tour.terrains[place], &tour.walk);
    // A script that jumps elsewhere is no way to something on a map that can be walked to.
    let misses = |reached: Option<u8>| round.is_some() && (reached.is_none() || reached > round);
    let mut report = |code, cell, message, remedy: &str| {
        findings.push(Finding::new(code, map, cell, message, remedy));
    };

    for (index, warp) in map.warps.iter().enumerate() {
        let (cell, number) = ([warp.x, warp.y], index + 1);
        let mut earlier = map.warps[..index].iter();
        if let Some(twin) = earlier.position(|it| [it.x, it.y] == cell) {
            let message = format!(
                "warp {number} lies under warp {}, and is never taken",
                twin + 1
            );
            report(
                Code::DeadWarp,
                cell,
                message,
                "move or delete one of the two",
            );
        } else if terrain.footing(cell) == Footing::Blocked {
            let message = format!("warp {number} is inside a wall");
            let remedy = "move it onto a door or a walkable cell";
            report(Code::UnreachableWarp, cell, message, remedy);
        } else if !misses(walk.round_through((place, index))) {
            continue;
        } else if misses(walk.round_at(place, cell)) || misses(walk.round_beside(place, cell)) {
            let remedy = match terrain.is_occupied(cell) {
                true => "move the character who stands on it",
                false => "clear a way to it; `vxcook shots --reach` shows where the player can go",
            };
            let message = format!("warp {number} cannot be reached");
            report(Code::UnreachableWarp, cell, message, remedy);
        } else {
            let message = format!("warp {number} can be stood on, but is never taken");
            let remedy =
                "move it onto a door, stairs or the map's edge, or mark its tile as `warp`";
            report(Code::DeadWarp, cell, message, remedy);
        }
    }

    for (sign, number) in map.signs.iter().zip(1..) {
        let cell = [sign.x, sign.y];
        if misses(walk.round_beside(place, cell)) {
            let message = format!("sign {number} cannot be reached");
            let remedy = "move it next to a cell that the player can stand on";
            report(Code::UnreachableSign, cell, message, remedy);
        }
    }

    for object in &map.objects {
        let cell = [object.x, object.y];
        let footing = match terrain.footing(cell) {
            // An item may lie on a table.
            _ if object.item.is_some() => None,
            Footing::Open => None,
            Footing::Water => Some("on water"),
            Footing::Bush => Some("in a bush"),
            _ => Some("on a blocked cell"),
        };
        if let Some(footing) = footing {
            let message = format!("{} stands {footing}", name_of(object));
            report(
                Code::BlockedCharacter,
                cell,
                message,
                "move it to a walkable cell",
            );
        } else if misses(walk.round_in_earshot(place, cell)) {
            let code = match object.item {
                Some(_) => Code::UnreachableItem,
                None => Code::UnreachableCharacter,
            };
            let remedy =
                "move it next to a cell that the player can stand on, or clear a way to it";
            let message = format!("{} cannot be reached", name_of(object));
            report(code, cell, message, remedy);
        }
    }
}

fn name_of(object: &Object) -> String {
    let noun = object.item.as_ref().map_or("character", |_| "item");
    match &object.name {
        Some(name) => format!("{noun} `{name:.60}`"),
        None => format!("{noun} {}", object.index),
    }
}

//! Whether the ways between places work in both directions.

use std::collections::BTreeMap;

use vxcook_core::playtest::reach::{Door, Trip};
use vxcook_model::{Direction, Warp};
use vxcook_world::notes::Code;

use crate::Finding;
use crate::tour::Tour;

/// Checks the map at `place`, which was first reached in `round`.
pub(crate) fn check_connections(
    tour: &Tour<'_>,
    place: usize,
    round: Option<u8>,
    findings: &mut Vec<Finding>,
) {
    let map = tour.maps[place];
    for (number, side) in Direction::ALL.into_iter().enumerate() {
        let Some(next) = (map.connections.get(&side)).and_then(|it| tour.place_of(&it.map)) else {
            continue;
        };
        let (seam, neighbour) = (tour.walk.seam(place, number), tour.maps[next]);
        let (name, other) = (side.name(), &neighbour.id);
        let middle = |cells: &[[i32; 2]]| cells.get(cells.len() / 2).copied();
        let is_reached = |&cell: &[i32; 2]| {
            (tour.walk.round_at(place, cell)).is_some_and(|reached| Some(reached) <= round)
        };
        let leads_back =
            (neighbour.connections.get(&side.opposite())).is_some_and(|it| it.map == map.id);
        let (cell, message, remedy) = match middle(&seam.crossings) {
            Some(_) if round.is_none() || seam.crossings.iter().any(is_reached) => continue,
            Some(cell) => (
                cell,
                format!("the {name} connection to {other} cannot be reached"),
                "clear a way to it; `vxcook shots --reach` shows where the player can go"
                    .to_owned(),
            ),
            // The neighbour is the one that is walled off, and says so itself.
            None if seam.is_open_here && !seam.is_open_there && leads_back => continue,
            None => {
                // The loader warns of a connection that does not touch.
                let Some(cell) = middle(&seam.touching) else {
                    continue;
                };
                let remedy = match (seam.is_open_here, seam.is_open_there) {
                    (true, true) => {
                        format!("line its gap up with that of {other}, or change the offset")
                    }
                    (true, false) => format!(
                        "open a gap in the {} edge of {other}",
                        side.opposite().name()
                    ),
                    (false, _) => format!("open a gap in the {name} edge"),
                };
                let message = format!("the {name} connection to {other} has no walkable crossing");
                (cell, message, remedy)
            }
        };
        findings.push(Finding::new(
            Code::ClosedConnection,
            map,
            cell,
            message,
            remedy,
        ));
    }
}

/// Reports each warp whose other end does not lead back to it.
pub(crate) fn check_trips(tour: &Tour<'_>, findings: &mut Vec<Finding>) {
    let warp = |(map, warp): Door| &tour.maps[map].warps[warp];
    let returns = |trip: &Trip| {
        trip.back.is_some_and(|(map, back)| {
            map == trip.from.0 && doorway(&tour.maps[map].warps, trip.from.1).contains(&back)
        })
    };
    let astray: BTreeMap<Door, &Trip> = (tour.walk.trips().iter())
        .filter(|trip| !returns(trip))
        .map(|trip| (trip.from, trip))
        .collect();
    let onward = |trip: &Trip| astray.get(&trip.to?).copied();
    let named = |(map, warp): Door| format!("warp {} of {}", warp + 1, tour.maps[map].id);
    for &trip in astray.values() {
        // When the other end leads to a pair that is sound, the mistake is at that end.
        if onward(trip).is_some_and(|other| onward(other).is_none()) {
            continue;
        }
        let (map, from, number) = (tour.maps[trip.from.0], warp(trip.from), trip.from.1 + 1);
        let entrance = astray.values().find(|other| {
            (other.to).is_some_and(|(place, arrival)| {
                place == trip.from.0 && doorway(&map.warps, trip.from.1).contains(&arrival)
            })
        });
        let remedy = match entrance {
            Some(other) => format!("point it at {}, which leads here", named(other.from)),
            None => "point the two ends at each other, each as MAP.NAME in `destMap`".to_owned(),
        };
        let (code, message) = match (trip.to, trip.back) {
            (None, _) => (Code::DeadWarp, format!("warp {number} leads nowhere")),
            (Some(to), back) => {
                let back = back.map_or("nowhere".to_owned(), |back| format!("to {}", named(back)));
                let message = format!(
                    "warp {number} has no way back: it arrives on {}, which leads {back}",
                    named(to)
                );
                (Code::OneWayWarp, message)
            }
        };
        findings.push(Finding::new(code, map, [from.x, from.y], message, remedy));
    }
}

/// The warps that lie side by side with one, as the halves of a doormat do.
fn doorway(warps: &[Warp], first: usize) -> Vec<usize> {
    let (mut members, mut next) = (vec![first], 0);
    while let Some(member) = members.get(next).map(|&member| &warps[member]) {
        for (number, warp) in warps.iter().enumerate() {
            let touches = (warp.x - member.x).abs() + (warp.y - member.y).abs() <= 1;
            if touches && !members.contains(&number) {
                members.push(number);
            }
        }
        next += 1;
    }
    members
}

pub(crate) fn check_pits(tour: &Tour<'_>, findings: &mut Vec<Finding>) {
    findings.extend(tour.walk.pits().into_iter().map(|pit| {
        let [x, y] = pit.cell;
        let cells = match pit.size {
            1 => "1 cell".to_owned(),
            count => format!("{count} cells"),
        };
        Finding::new(
            Code::Pit,
            tour.maps[pit.map],
            pit.cell,
            format!("a player who gets to {x},{y} is trapped in {cells}"),
            "add a way out, or close the way in",
        )
    }));
}

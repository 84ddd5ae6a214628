//! The ways from one map to another: seams and warps.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::field::Field;
use crate::game::{Cell, Direction, Game, LAST_MAP, PlayMap, Warp, distance};

/// Ticks from light to dark, and as many back.
const FADE_TICKS: u32 = 10;
/// An exit this many steps away or fewer is worth loading for.
const NEAR: i32 = 12;
const MAX_UPCOMING: usize = 6;

/// The maps around the current one.
#[derive(Clone, Debug)]
pub(super) struct Surroundings {
    /// By [`Direction`].
    pub neighbours: [Option<Neighbour>; 4],
    shown: Vec<u32>,
    exits: Vec<Exit>,
    upcoming: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neighbour {
    pub number: i32,
    /// Its top left, in cells of the current map.
    pub origin: Cell,
}

/// A stretch of cells that leads elsewhere, and the maps that will be shown there.
#[derive(Clone, Debug)]
struct Exit {
    first: Cell,
    last: Cell,
    maps: Vec<u32>,
}

impl Surroundings {
    pub fn of(game: &Game, map: &PlayMap, player: Cell) -> Self {
        let mut exits = Vec::new();
        let neighbours = Direction::ALL.map(|way| {
            let (name, offset) = map.connections[way as usize].as_ref()?;
            let (number, [width, height]) = game.outline(name)?;
            let origin = map.neighbour_origin(way, *offset, [width, height]);
            let last = [origin[0] + width - 1, origin[1] + height - 1];
            exits.push(Exit {
                first: origin,
                last,
                maps: game.shown_with(name),
            });
            Some(Neighbour { number, origin })
        });
        for warp in &map.warps {
            exits.push(Exit {
                first: warp.cell,
                last: warp.cell,
                maps: game.shown_with(&warp.to_map),
            });
        }
        let shown = game.shown_with(&map.name);
        let mut surroundings = Self {
            neighbours,
            shown,
            exits,
            upcoming: Vec::new(),
        };
        surroundings.look_from(player);
        surroundings
    }

    /// Ranks the exits by how near the player is.
    pub fn look_from(&mut self, player: Cell) {
        let steps = |exit: &Exit| {
            distance(
                player,
                [0, 1].map(|axis| player[axis].max(exit.first[axis]).min(exit.last[axis])),
            )
        };
        self.exits.sort_by_key(steps);
        self.upcoming.clear();
        for &map in self
            .exits
            .iter()
            .take_while(|exit| steps(exit) <= NEAR)
            .flat_map(|exit| &exit.maps)
        {
            if self.upcoming.len() < MAX_UPCOMING
                && !self.shown.contains(&map)
                && !self.upcoming.contains(&map)
            {
                self.upcoming.push(map);
            }
        }
    }

    pub fn upcoming(&self) -> &[u32] {
        &self.upcoming
    }
}

/// A warp under way: the screen darkens, the map changes, and it clears again.
#[derive(Clone, Debug)]
pub(super) struct Journey {
    destination: Option<(Box<PlayMap>, Cell)>,
    ticks: u32,
}

impl Journey {
    /// Follows a warp, or says why it leads nowhere.
    pub fn through(warp: &Warp, game: &Game, field: &Field) -> Result<Self, String> {
        let in_pak = |name: &str| {
            game.map(name)
                .ok_or_else(|| format!("{name} is not in this pak"))
        };
        let by_warp = |name: &str| {
            let map = in_pak(name)?;
            let arrival = map.warps.get(warp.to_warp.wrapping_sub(1));
            let cell = arrival
                .ok_or_else(|| format!("{name} has no warp {}", warp.to_warp))?
                .cell;
            Ok::<_, String>((map, cell))
        };
        let (map, cell) = match warp.to_map.as_str() {
            LAST_MAP => {
                let (came_from, maps) = (field.came_from.as_ref(), game.map_names().iter());
                let outside = field
                    .map
                    .way_out(warp, came_from, maps, |name| game.warps(name));
                by_warp(outside.ok_or("the map outside is not in this pak")?)?
            }
            name if game.has_map(name) => by_warp(name)?,
            // A lift's doors name no real map until a script points them back at the floor.
            _ => {
                let (name, cell) = field
                    .last_door
                    .as_ref()
                    .ok_or("only a script knows where this leads")?;
                (in_pak(name)?, *cell)
            }
        };
        Ok(Self::to(map, cell))
    }

    pub fn to(map: PlayMap, cell: Cell) -> Self {
        Self {
            destination: Some((Box::new(map), cell)),
            ticks: 0,
        }
    }

    pub fn leads_outdoors(&self) -> bool {
        self.destination
            .as_ref()
            .is_some_and(|(map, _)| map.outdoor)
    }

    /// False once it is over.
    pub fn tick(&mut self, game: &Game, field: &mut Field) -> bool {
        self.ticks += 1;
        if let Some((map, cell)) = self.destination.take_if(|_| self.ticks == FADE_TICKS) {
            field.arrive(game, *map, cell);
        }
        self.ticks < 2 * FADE_TICKS
    }

    pub fn darkness(&self) -> u8 {
        (255 - self.ticks.abs_diff(FADE_TICKS) * 255 / FADE_TICKS) as u8
    }
}

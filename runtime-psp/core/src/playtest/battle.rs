//! A battle's staging: the arena, two cards and a camera to steer. There are no rules.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::{FRACTION_ONE, Op, battle, button};

use super::Pad;
use super::field::Field;
use crate::game::{Cell, Direction, Game, PlayMap, Species, distance};

/// An arena is looked for up to this many cells from the player.
const SEARCH: i32 = 16;
/// The cells from a card towards the eye, as far as a house there would hide it.
const SIGHT_LINE: [Cell; 5] = [[0, 1], [1, 1], [1, 2], [2, 3], [2, 4]];
/// How many steps further an arena may be for each of those cells that it has clear.
const OBSTACLE_STEPS: i32 = 4;
const RAISE_SPEED: i32 = 4;
/// The first shows both pictures whole, which the rig's own zoom does not.
const ZOOMS: [i32; 3] = [FRACTION_ONE * 9 / 16, FRACTION_ONE, FRACTION_ONE * 3 / 2];
/// High enough to see over the trees and walls between the eye and the arena.
const FIRST_RAISE: i32 = FRACTION_ONE * 5 / 16;

#[derive(Clone, Copy, Debug)]
struct Shape {
    code: i32,
    size: [i32; 2],
    /// How far in from the top left the enemy stands, on both axes.
    inset: i32,
}

const WIDE: Shape = Shape {
    code: battle::SHAPE_WIDE,
    size: [3, 6],
    inset: 1,
};
const NARROW: Shape = Shape {
    code: battle::SHAPE_NARROW,
    size: [1, 4],
    inset: 0,
};

#[derive(Clone, Debug)]
pub(super) struct Battle {
    map: i32,
    corner: Cell,
    shape: Shape,
    wide_lens: bool,
    species: Vec<Species>,
    enemy: usize,
    orbit: i32,
    raise: i32,
    zoom: usize,
}

impl Battle {
    /// `None` if the pak has no picture of the species, or of any.
    pub fn new(
        game: &Game,
        field: &Field,
        enemy: Option<&str>,
        outbox: &mut Vec<Op<'static>>,
    ) -> Option<Self> {
        let species = game.species();
        let enemy = match enemy {
            Some(name) => species
                .iter()
                .position(|it| it.name.eq_ignore_ascii_case(name))?,
            None => (field.map.number as usize).checked_rem(species.len())?,
        };
        outbox.extend(game.sounds.cry(&species[enemy].name));
        let player = field.player.cell;
        let bare = bare_ground(&field.map, player);
        let found = [WIDE, NARROW]
            .into_iter()
            .find_map(|shape| Some((shape, clearing(&field.map, &bare, player, shape)?)));
        let (shape, corner) = found.unwrap_or((NARROW, [player[0], player[1] - battle::GAP_CELLS]));
        Some(Self {
            map: field.map.number,
            corner,
            shape,
            wide_lens: false,
            species,
            enemy,
            orbit: 0,
            raise: FIRST_RAISE,
            zoom: 0,
        })
    }

    /// False once the player leaves.
    pub fn tick(&mut self, pad: Pad, game: &Game, outbox: &mut Vec<Op<'static>>) -> bool {
        let axis = |less, more| i32::from(pad.holds(more)) - i32::from(pad.holds(less));
        self.orbit = (self.orbit + axis(button::LEFT, button::RIGHT)).rem_euclid(FRACTION_ONE);
        self.raise =
            (self.raise + axis(button::DOWN, button::UP) * RAISE_SPEED).clamp(0, FRACTION_ONE);
        self.wide_lens ^= pad.presses(button::SELECT);
        self.zoom = (self.zoom + usize::from(pad.presses(button::START))) % ZOOMS.len();
        if pad.presses(button::A) {
            self.enemy = (self.enemy + 1) % self.species.len();
            outbox.extend(game.sounds.cry(&self.species[self.enemy].name));
        }
        !pad.presses(button::B)
    }

    pub fn caption(&self) -> String {
        format!(
            "{}   A: next  B: leave  select: lens  start: zoom",
            self.species[self.enemy].name
        )
    }

    /// The arena, then what stands in it and looks at it.
    pub fn ops(&self) -> [Op<'static>; 4] {
        let [x, y] = self.corner;
        let rig = if self.wide_lens {
            battle::RIG_WIDE
        } else {
            battle::RIG_TELE
        };
        let card = |side, picture, south| Op::Card {
            side,
            picture,
            x: x + self.shape.inset,
            y: y + self.shape.inset + south,
        };
        let own = &self.species[(self.enemy + 1) % self.species.len()];
        [
            Op::Arena {
                map: self.map,
                x,
                y,
                shape: self.shape.code,
                rig,
            },
            card(battle::SIDE_ENEMY, self.species[self.enemy].front, 0),
            card(
                battle::SIDE_PLAYER,
                own.back.unwrap_or(own.front),
                battle::GAP_CELLS,
            ),
            Op::BattleCam {
                orbit: self.orbit,
                pitch: self.raise,
                zoom: ZOOMS[self.zoom],
            },
        ]
    }
}

/// The cells without grass or a warp that the player could walk to. The verge behind a wall is
/// walkable too, but is no place for a battle.
fn bare_ground(map: &PlayMap, player: Cell) -> BTreeSet<Cell> {
    let mut reached = BTreeSet::from([player]);
    let mut frontier = Vec::from([player]);
    while let Some(from) = frontier.pop() {
        for to in Direction::ALL.map(|way| way.from(from, 1)) {
            let open = map.is_walkable(to) && map.is_level(from, to);
            if open && distance(to, player) <= SEARCH && reached.insert(to) {
                frontier.push(to);
            }
        }
    }
    reached.retain(|&cell| !map.is_grass(cell) && map.warp_at(cell).is_none());
    reached
}

/// The top left of a patch of `bare` that holds the shape: a near one, with little before it.
fn clearing(map: &PlayMap, bare: &BTreeSet<Cell>, player: Cell, shape: Shape) -> Option<Cell> {
    let [width, height] = shape.size;
    let fits = |&[left, top]: &Cell| {
        (top..top + height).all(|y| (left..left + width).all(|x| bare.contains(&[x, y])))
    };
    let centred = [player[0] - width / 2, player[1] - height / 2];
    let obstacles = |[left, top]: Cell| {
        let cards =
            [0, battle::GAP_CELLS].map(|south| [left + shape.inset, top + shape.inset + south]);
        let seen = cards
            .into_iter()
            .flat_map(|[x, y]| SIGHT_LINE.map(|[east, south]| [x + east, y + south]));
        seen.filter(|&cell| map.contains(cell) && !map.is_walkable(cell))
            .count() as i32
    };
    (bare.iter().copied().filter(fits))
        .min_by_key(|&corner| distance(corner, centred) + OBSTACLE_STEPS * obstacles(corner))
}

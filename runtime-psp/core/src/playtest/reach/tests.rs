//! Holds the walk to the guest, which is played with buttons.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use fastrand::Rng;
use serde_json::{Value, json};
use vxcook_spec::{Op, button};

use super::{Footing, Terrain, Walk};
use crate::Surface;
use crate::game::{Cell, Direction, Game};
use crate::playtest::{Mode, Playtest};

/// Longer than a turn and the pause after a bump.
const PATIENCE: usize = 30;

type Places = BTreeSet<(String, Cell)>;

/// A world in which each map has its own tileset, and each cell's tile is a letter.
struct Sketch {
    json: Value,
    bushes: BTreeMap<u32, Vec<Cell>>,
}

impl Sketch {
    fn new() -> Self {
        let ledge = |way, tile: u8| json!({"facing": way, "ledgeTile": tile});
        let ledges = [
            ("down", b'v'),
            ("left", b'<'),
            ("right", b'>'),
            ("up", b'^'),
        ];
        let field = json!({
            "ledges": ledges.map(|(way, tile)| ledge(way, tile)),
            "tilePairs": {"land": [{"tileset": "M0", "a": b'.', "b": b','}]},
        });
        Self {
            json: json!({"field": field, "vxcook": {"start": {"map": "M0", "x": 0, "y": 0}}}),
            bushes: BTreeMap::new(),
        }
    }

    fn map(&mut self, rows: &[impl AsRef<[u8]>]) -> &mut Value {
        let (number, width) = (self.bushes.len(), rows[0].as_ref().len());
        let tile = |x: usize, y: usize| rows[y].as_ref()[x];
        let cells = || (0..rows.len()).flat_map(|y| (0..width).map(move |x| (x, y)));
        let blocks: Vec<[u8; 16]> = cells()
            .filter(|(x, y)| x % 2 == 0 && y % 2 == 0)
            .map(|(x, y)| core::array::from_fn(|at| tile(x + at % 4 / 2, y + at / 8)))
            .collect();
        let bushes = cells().filter(|&(x, y)| tile(x, y) == b'*');
        let bushes = bushes.map(|(x, y)| [x as i32, y as i32]).collect();
        self.bushes.insert(number as u32, bushes);
        let name = format!("M{number}");
        self.json["maps"][&name] = json!({
            "index": number, "tileset": name, "width": width / 2, "height": rows.len() / 2,
            "blocks": (0..blocks.len()).collect::<Vec<_>>(),
        });
        self.json["tilesets"][&name] = json!({
            "blocks": blocks, "walkable": b".,cSd", "doorTiles": b"Dd", "warpTiles": b"S",
            "waterTiles": b"~",
        });
        &mut self.json["maps"][&name]
    }

    fn game(&self) -> Game {
        Game::of_rules(self.json.to_string().as_bytes(), self.bushes.clone()).unwrap()
    }

    fn terrains(&self) -> Vec<Terrain> {
        let game = self.game();
        let terrain = |name: &String| Terrain::new(&game, name, &[]).unwrap();
        game.map_names().iter().map(terrain).collect()
    }
}

fn random_world(rng: &mut Rng) -> Sketch {
    const MAPS: usize = 4;
    const TILES: &[u8] = b"..................,,cc###v<>^";
    let mut sketch = Sketch::new();
    for number in 0..MAPS {
        let [width, height] = [rng.usize(2..=3) * 2, rng.usize(1..=3) * 2];
        let row = |rng: &mut Rng| {
            (0..width)
                .map(|_| TILES[rng.usize(..TILES.len())])
                .collect()
        };
        let mut rows: Vec<Vec<u8>> = (0..height).map(|_| row(rng)).collect();
        let mut put = |rng: &mut Rng, tiles: &[u8]| {
            let [x, y] = [rng.usize(..width), rng.usize(..height)];
            rows[y][x] = tiles[rng.usize(..tiles.len())];
            [x, y]
        };
        put(rng, b"*.");
        let name = |rng: &mut Rng| format!("M{}", rng.usize(..MAPS));
        let warps: Value = (0..rng.usize(1..=3))
            .map(|_| {
                let [x, y] = put(rng, b"DdS...#");
                let to = if rng.u8(..3) == 0 {
                    "LAST_MAP".into()
                } else {
                    name(rng)
                };
                json!({"x": x, "y": y, "destMap": to, "destWarp": rng.usize(1..=2)})
            })
            .collect();
        let ([x, y], solid) = (put(rng, b"."), put(rng, b"."));
        let map = sketch.map(&rows);
        map["warps"] = warps;
        map["objects"] = json!([{"x": x, "y": y, "movement": "STAY"}]);
        map["outdoor"] = rng.bool().into();
        for side in ["north", "south", "west", "east"] {
            if rng.u8(..3) == 0 {
                map["connections"][side] = json!({"map": name(rng), "offset": rng.i32(-1..=1)});
            }
        }
        sketch.json["vxcook"]["solid"][format!("M{number}")] = json!([solid]);
    }
    if rng.bool() {
        let tiles = json!({"up": b"c#", "down": b"c#", "left": b"c", "right": b"c,"});
        sketch.json["field"]["warpCarpets"] =
            json!({"function2Tilesets": ["M0", "M1"], "tiles": tiles});
    }
    sketch
}

struct Unseen;

impl Surface for Unseen {
    fn op(&mut self, _: Op<'_>) {}
}

fn is_at_rest(guest: &Playtest) -> bool {
    matches!(guest.mode, Mode::Walking) && !guest.field.player.is_moving()
}

/// Every cell on which some sequence of buttons leaves the guest's player.
fn played(game: Game) -> Places {
    let (mut places, mut seen) = (Places::new(), BTreeSet::new());
    let mut open = vec![(Playtest::new(game, None).unwrap(), false)];
    while let Some((guest, has_landed)) = open.pop() {
        let field = &guest.field;
        let place = (field.map.name.clone(), field.player.cell);
        let stride = has_landed.then_some(field.player.facing as u8);
        let cut = BTreeSet::from_iter(field.cut.iter().copied());
        if !seen.insert((place.clone(), stride, field.came_from.clone(), cut)) {
            continue;
        }
        places.insert(place);
        let mut tapes = vec![vec![0]];
        for way in Direction::ALL {
            // In mid-stride only the way ahead differs from a standstill.
            if stride.is_none_or(|facing| facing == way as u8) {
                tapes.push(vec![way.button() | button::B; PATIENCE]);
            }
            if !has_landed && field.map.stamps.contains(&way.from(field.player.cell, 1)) {
                tapes.push(vec![way.button(), button::A]);
            }
        }
        for tape in tapes {
            let mut next = guest.clone();
            for &buttons in &tape {
                next.tick(buttons, &mut Unseen);
                if !is_at_rest(&next) {
                    break;
                }
            }
            let mut has_landed = false;
            // Two doors can pass the player to and fro for ever.
            for _ in 0..20 * PATIENCE {
                if is_at_rest(&next) {
                    open.push((next, has_landed));
                    break;
                }
                has_landed = matches!(next.mode, Mode::Walking);
                next.tick(0, &mut Unseen);
            }
        }
    }
    places
}

fn walk_of(terrains: &[Terrain]) -> Walk<'_> {
    let mut walk = Walk::new(terrains.iter().collect());
    walk.start(0, Some([0, 0]), 0);
    walk
}

fn walked(terrains: &[Terrain]) -> Places {
    let (walk, mut places) = (walk_of(terrains), Places::new());
    for (number, Terrain { map, .. }) in terrains.iter().enumerate() {
        let reached = map
            .cells()
            .filter(|&it| walk.round_at(number, it).is_some());
        places.extend(reached.map(|cell| (map.name.clone(), cell)));
    }
    places
}

#[test]
fn on_random_worlds_a_cell_is_reached_just_when_the_guest_can_get_there() {
    const WORLDS: u64 = 300;
    let (mut reached, mut missed, mut abroad) = (0, 0, 0);
    for seed in 0..WORLDS {
        let sketch = random_world(&mut Rng::with_seed(seed));
        let terrains = sketch.terrains();
        let (played, walked) = (played(sketch.game()), walked(&terrains));
        let differing: Vec<_> = played.symmetric_difference(&walked).collect();
        assert!(
            differing.is_empty(),
            "seed {seed}: {differing:?} of {played:?}"
        );
        reached += played.len();
        abroad += played.iter().filter(|(map, _)| map != "M0").count();
        for Terrain { map, .. } in &terrains {
            let is_missed = |&it: &Cell| !played.contains(&(map.name.clone(), it));
            missed += map
                .cells()
                .filter(|&it| map.is_walkable(it))
                .filter(is_missed)
                .count();
        }
    }
    let least = 5 * WORLDS as usize;
    assert!(
        reached.min(missed).min(abroad) > least,
        "{reached} {missed} {abroad}"
    );
}

#[test]
fn water_and_a_row_of_bushes_are_crossed_and_a_wall_is_not() {
    let mut sketch = Sketch::new();
    sketch.map(&[".~~.**.#..", "##########"]);
    let terrains = sketch.terrains();
    let walk = walk_of(&terrains);
    assert_eq!([6, 8].map(|x| walk.round_at(0, [x, 0])), [Some(0), None]);
    assert_eq!(
        [0, 1, 5, 7].map(|x| terrains[0].footing([x, 0])),
        [
            Footing::Open,
            Footing::Water,
            Footing::Bush,
            Footing::Blocked
        ]
    );

    // A cartridge's indoor tilesets have a tile of the same number that is not water.
    sketch.json["tilesets"]["M0"]["animation"] = "TILEANIM_NONE".into();
    assert_eq!(walked(&sketch.terrains()).len(), 1);
}

#[test]
fn a_character_bars_the_way_unless_they_can_wander_off_or_make_way() {
    for (movement, range, making_way, passes) in [
        ("STAY", "NONE", &[][..], false),
        ("STAY", "NONE", &[[1, 0]], true),
        ("WALK", "UP_DOWN", &[], true),
    ] {
        let mut sketch = Sketch::new();
        sketch.map(&["....", "#.##"])["objects"] =
            json!([{"x": 1, "y": 0, "movement": movement, "range": range}]);
        let terrains = [Terrain::new(&sketch.game(), "M0", making_way).unwrap()];
        assert_eq!(walk_of(&terrains).round_at(0, [3, 0]).is_some(), passes);
    }
}

#[test]
fn ground_below_a_ledge_is_a_pit_until_a_way_leads_back() {
    let pits = |rows: [&str; 4]| {
        let mut sketch = Sketch::new();
        sketch.map(&rows);
        let pits = walk_of(&sketch.terrains()).pits();
        Vec::from_iter(pits.iter().map(|pit| (pit.cell, pit.size)))
    };
    assert_eq!(pits(["....", "#v##", "#..#", "####"]), [([1, 2], 2)]);
    assert_eq!(pits(["....", "#v#.", "#...", "####"]), []);
}

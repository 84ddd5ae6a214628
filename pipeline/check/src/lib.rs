//! Playability: what a player cannot reach, or cannot leave. It serves the `vxcook` binary.
//!
//! The playtest's own rules do the walking. A cartridge's scripts open doors and move people in
//! ways that no rule knows, so its world is walked too, and what is found there is not reported.
#![doc(hidden)]

mod events;
mod finding;
mod terrains;
mod tour;
mod ways;

use std::collections::{BTreeMap, BTreeSet};

use vxcook_model::{Origins, World};
use vxcook_world::notes::{Code, Notes};

pub use finding::Finding;
use finding::Oddities;
use terrains::Terrains;
use tour::Tour;
pub use vxcook_core::playtest::reach::Footing;

/// By map id, the cells that solid props block.
pub type Solid = BTreeMap<String, Vec<[i32; 2]>>;

/// Checks a world again and again, and divides only the maps that changed.
#[derive(Debug, Default)]
pub struct Checker {
    terrains: Terrains,
    stock: Option<Stock>,
}

/// What a walk of the cartridge's own world finds.
#[derive(Debug, Default)]
struct Stock {
    world: World,
    /// The maps that only its scripts lead to.
    scripted: BTreeSet<String>,
    oddities: Oddities,
}

/// A checked world.
#[derive(Debug)]
pub struct Checked<'a> {
    /// What is wrong and not allowed, by map.
    pub findings: Vec<Finding>,
    /// How many maps had to be divided into areas anew.
    pub divided: usize,
    tour: Tour<'a>,
}

impl Checker {
    /// Walks `world` from its start.
    pub fn check<'a>(
        &'a mut self,
        world: &'a World,
        origins: &Origins,
        notes: &Notes,
        solid: &Solid,
    ) -> Checked<'a> {
        // A cartridge has no profile of its own, and the profile says what a bush is.
        let stock_world = notes.stock.clone().map(|stock| World {
            shapes: world.shapes.clone(),
            ..stock
        });
        if self.stock.as_ref().map(|stock| &stock.world) != stock_world.as_ref() {
            self.stock = stock_world.map(|world| Stock::of(world, &mut self.terrains));
        }
        let none = Stock::default();
        let stock = self.stock.as_ref().unwrap_or(&none);
        let divided = self.terrains.update(world, &stock.world, solid);
        let allows =
            |code, map: &str, cell| notes.allowances.iter().any(|it| it.covers(code, map, cell));
        let mut tour = Tour::new(world, &self.terrains);
        tour.visit(Tour::ALLOWED, |map| allows(Code::UnreachableMap, map, None));
        tour.visit(Tour::SCRIPTED, |map| stock.scripted.contains(map));
        let mut findings = tour.findings(&stock.scripted);
        findings
            .retain(|it| !stock.oddities.covers(it) && !allows(it.code, &it.map, Some(it.cell)));
        findings.iter_mut().for_each(|it| it.locate(origins));
        Checked {
            findings,
            divided,
            tour,
        }
    }
}

impl Stock {
    /// Leaves `terrains` with the cartridge's, most of which a project shares.
    fn of(world: World, terrains: &mut Terrains) -> Self {
        terrains.update(&world, &world, &Solid::new());
        let mut tour = Tour::new(&world, terrains);
        let scripted = tour.visit(Tour::SCRIPTED, |_| true);
        let oddities = Oddities::of(&tour.findings(&scripted));
        Self {
            world,
            scripted,
            oddities,
        }
    }
}

impl Checked<'_> {
    /// What a map's cells offer to stand on and whether the player gets there, row by row.
    pub fn cells(&self, map: &str) -> Vec<(Footing, bool)> {
        self.tour.cells(map)
    }
}

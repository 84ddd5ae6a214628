//! The world as one load left it, for the tools that run beside a cook.

use std::collections::BTreeMap;

use vxcook_model::{Origins, World};
use vxcook_world::db;
use vxcook_world::notes::Notes;

use crate::database::Database;
use crate::queries;

/// The world as one load left it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Snapshot {
    /// The world.
    pub world: World,
    /// The file that each part came from.
    pub origins: Origins,
    /// What the project says beside it.
    pub notes: Notes,
    /// By map id, the cells that props block. A single cook leaves this empty.
    pub solid: BTreeMap<String, Vec<[i32; 2]>>,
}

impl Snapshot {
    pub(crate) fn new(db: &Database, world: &World, origins: &Origins) -> Self {
        Self {
            world: world.clone(),
            origins: origins.clone(),
            notes: db::notes(db),
            solid: BTreeMap::new(),
        }
    }

    /// Generates the props of each map that has a solid one, even if it is not cooked.
    pub(crate) fn find_solid_cells(&mut self, db: &Database) {
        let maps = db::world(db).maps(db).iter();
        let blocked = maps.filter(|(_, map)| map.map(db).props.iter().any(|prop| prop.solid));
        self.solid = blocked
            .map(|(id, &map)| (id.clone(), queries::props(db, map).solid.clone()))
            .collect();
    }
}

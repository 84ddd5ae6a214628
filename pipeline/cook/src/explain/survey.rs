//! A project taken as far as the measure stage, to ask what shaped each place.

use std::sync::Arc;

use vxcook_cache::Cache;
use vxcook_model::{Diagnostic, Origins, World};
use vxcook_voxelize::measure::Measured;
use vxcook_world::{Disk, db};

use crate::database::{Database, Shared};
use crate::snapshot::Snapshot;
use crate::sources::Sources;
use crate::{Failure, Options, queries};

/// A loaded project whose maps are measured on request. It writes nothing.
pub struct Survey {
    world: World,
    origins: Origins,
    warnings: Vec<Diagnostic>,
    db: Database,
}

impl Survey {
    /// Loads a project, with every map taken as cooked.
    ///
    /// # Errors
    /// If the project has errors.
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let sources = Sources::new(Arc::new(Disk), &options.project);
        let mut shared = Shared::new(options, Arc::new(sources));
        (shared.selects_all, shared.options.verify) = (true, false);
        let db = Database::new(shared, Cache::temporary(), |_, _| {});
        let loaded = db::load(&db);
        let Some(world) = loaded.world else {
            return Err(loaded.diagnostics.into());
        };
        Ok(Self {
            world,
            origins: loaded.origins,
            warnings: loaded.diagnostics,
            db,
        })
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The files that its parts came from, from the project's folder.
    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    /// What the load warned of.
    #[doc(hidden)]
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// All that a check of the world needs.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new(&self.db, &self.world, &self.origins);
        snapshot.find_solid_cells(&self.db);
        snapshot
    }

    /// The id of the map that a user means by `name`, and what stands on each of its tiles.
    ///
    /// # Errors
    /// If there is no such map.
    pub fn measure(&self, name: &str) -> Result<(&str, &Measured), Diagnostic> {
        let id = queries::find_map(&self.world.maps, name)?;
        let map = db::world(&self.db).maps(&self.db)[id];
        Ok((id, queries::measured(&self.db, map)))
    }

    /// The width and the pixels of a map's cooked art from straight above.
    ///
    /// # Panics
    /// If there is no map with that id.
    #[doc(hidden)]
    pub fn flat_picture(&self, id: &str) -> (usize, Vec<[u8; 4]>) {
        queries::flat_picture(&self.db, db::world(&self.db).maps(&self.db)[id])
    }
}

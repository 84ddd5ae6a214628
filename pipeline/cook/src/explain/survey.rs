//! A project taken as far as the measure stage, to ask what shaped each place.

use std::path::Path;
use std::sync::Arc;

use vxcook_cache::Cache;
use vxcook_model::{Diagnostic, Origins, World};
use vxcook_voxelize::measure::Measured;
use vxcook_world::Loader;

use crate::database::{Database, Shared};
use crate::inputs::{Inputs, WorldInput};
use crate::selection::find_map;
use crate::sources::Sources;
use crate::{Failure, Options, queries};

/// A loaded project whose maps are measured on request. It writes nothing.
pub struct Survey {
    world: World,
    origins: Origins,
    db: Database,
}

impl Survey {
    /// Loads a project, with every map taken as cooked.
    ///
    /// # Errors
    /// If the project has errors.
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let loaded = Loader::default().load(Path::new(""), &Sources::new(&options.project));
        let world = loaded.world.ok_or(loaded.diagnostics)?;
        let mut db = Database::new(Shared {
            cache: Arc::new(Cache::temporary()),
            models: Default::default(),
            generators: options.generators.clone(),
            journal: Arc::default(),
            verify: false,
        });
        let all = world.maps.keys().map(String::as_str).collect();
        Inputs::default().sync(
            &mut db,
            &world,
            &all,
            &options.settings_for(&loaded.project),
        );
        Ok(Self {
            world,
            origins: loaded.origins,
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

    /// The id of the map that a user means by `name`, and what stands on each of its tiles.
    ///
    /// # Errors
    /// If there is no such map.
    pub fn measure(&self, name: &str) -> Result<(&str, &Measured), Diagnostic> {
        let id = find_map(&self.world, name)?;
        let mut maps = WorldInput::get(&self.db).maps(&self.db).iter();
        let map = maps
            .find(|map| map.id(&self.db) == id)
            .expect("every map has an input");
        Ok((id, queries::measured(&self.db, *map)))
    }
}

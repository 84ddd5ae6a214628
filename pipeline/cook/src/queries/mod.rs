//! The stages as salsa queries. Each gathers its inputs, asks the cache where loading beats
//! recomputing, and calls one plain function of `vxcook_voxelize`.

mod costs;
mod generated;
mod maps;
mod meshes;
mod pages;
mod pak;
mod stored;

pub(crate) use costs::cost;
pub(crate) use generated::{ENTITY_GROUP, entity_keys, props};
pub(crate) use maps::measured;
pub(crate) use meshes::{Chunk, bake_key, chunks, finished, geometry, mesh_key};
pub(crate) use pages::{flat_pages, terrain_page_of};
pub(crate) use pak::{gamedata, layout};
pub(crate) use stored::to_cache;

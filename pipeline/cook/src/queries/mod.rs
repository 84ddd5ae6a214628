//! The stages as salsa queries. Each gathers its inputs, asks the cache where loading beats
//! recomputing, and calls one plain function of `vxcook_voxelize`.

pub(crate) mod compact;
mod costs;
mod generated;
mod maps;
mod meshes;
mod pages;
mod painted;
mod pak;
mod selected;
mod stored;

pub(crate) use costs::{cost, triangle_budget};
pub(crate) use generated::{ENTITY_GROUP, entity_keys, props};
pub(crate) use maps::measured;
pub(crate) use meshes::{Chunk, bake_key, chunks, finished, geometry, mesh_key, workload};
pub(crate) use pages::{Coloring, bindings, flat_pages, flat_picture, terrain_page_of};
pub(crate) use painted::own_pages;
pub(crate) use pak::{gamedata, layout};
pub(crate) use selected::{cooked, find_map, is_compact, keep_hidden, selection, settings};
pub(crate) use stored::{VALUE_GROUP, to_cache};

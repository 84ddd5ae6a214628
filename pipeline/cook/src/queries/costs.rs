//! What each map costs the PSP, as the runtime itself reckons it.

use vxcook_core::budget::{self, WorstView};
use vxcook_spec::budget::VIEW_TRIANGLES;
use vxcook_spec::pak::{
    self, META_FLAG_COARSE_TREES, META_FLAG_GROUND_BAKE, META_FLAG_TREE_BOXES, PageKind,
};
use vxcook_spec::{BLOCK_PX, TILE_PX};
use vxcook_world::db::{TrackedMap, project};

use super::compact::packed;
use super::selected::{is_compact, neighbours};
use super::{geometry, terrain_page_of};
use crate::database::Db;

/// A level of detail that no chunk has is never drawn, so flagging them all changes no count.
const ALL_LEVELS: u32 = META_FLAG_TREE_BOXES | META_FLAG_COARSE_TREES | META_FLAG_GROUND_BAKE;

/// The cost of standing on a map.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Cost {
    /// The indices of the map and of its cooked neighbours.
    pub shown: Vec<u32>,
    /// Their resident bytes if they shared nothing.
    pub most_bytes: u64,
    /// Its worst view, if that is over the budget.
    pub slow_view: Option<WorstView>,
}

#[salsa::tracked(returns(copy))]
pub(crate) fn triangle_budget(db: &dyn Db) -> u32 {
    let given = project(db).psp.triangle_budget;
    given.map_or(VIEW_TRIANGLES, |most| most.try_into().unwrap_or(u32::MAX))
}

#[salsa::tracked]
pub(crate) fn cost<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Cost {
    let _span = tracing::info_span!("budget").entered();
    let source = map.map(db);
    let neighbours =
        (neighbours(db, map).iter()).map(|it| (it.map, [it.area.x * TILE_PX, it.area.y * TILE_PX]));
    let shown: Vec<(TrackedMap, [i32; 2])> =
        [(map, [0, 0])].into_iter().chain(neighbours).collect();
    let placed: Vec<_> = shown
        .iter()
        .map(|&(map, at)| (as_stored(db, map).0, at))
        .collect();
    let size = [source.width, source.height].map(|blocks| i32::from(blocks) * BLOCK_PX);
    Cost {
        shown: shown.iter().map(|(map, _)| map.map(db).index).collect(),
        most_bytes: shown.iter().map(|&(map, _)| *bytes_alone(db, map)).sum(),
        slow_view: budget::worst_view_over(triangle_budget(db), &placed, size, ALL_LEVELS),
    }
}

#[salsa::tracked]
fn bytes_alone<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> u64 {
    let (stored, bakes) = as_stored(db, map);
    let terrain = &terrain_page_of(db, map).page;
    let bakes = bakes.into_iter().map(|[width, height]| (width, height, 1));
    let mut offset = 0;
    let own = super::own_pages(db, map)
        .into_iter()
        .flat_map(|own| own.of_chunks.values().flatten().map(|&at| &own.pages[at].0));
    let whole = [terrain]
        .into_iter()
        .chain(own)
        .map(|page| (page.width, page.height, page.frames));
    let pages: Vec<pak::Page> = (bakes.chain(whole))
        .map(|(width, height, frames)| {
            let frame_len = pak::swizzled_len(width.into(), height.into()) as u32;
            let page = pak::Page {
                width,
                height,
                kind: PageKind::Terrain as u16,
                frames,
                offset,
                frame_len,
            };
            offset += frame_len * u32::from(frames);
            page
        })
        .collect();
    budget::resident_bytes(&[stored], &pages, ALL_LEVELS)
}

/// The map as in a pak of its own, whose terrain page follows its bakes, and the size of each bake.
fn as_stored<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> (pak::Map<'db>, Vec<[u16; 2]>) {
    let (records, stamps, bakes): (_, _, Vec<_>) = if is_compact(db) {
        let table = &packed(db, map).table;
        let bakes = table.bakes.iter().flatten().map(|bake| bake.texels());
        (&table.records, &table.stamps, bakes.collect())
    } else {
        let arranged = &geometry(db, map).arranged;
        let bakes = arranged.bakes.iter().map(|bake| [bake.width, bake.height]);
        (&arranged.records, &arranged.stamps, bakes.collect())
    };
    let map = pak::Map {
        records,
        stamps,
        terrain_page: Some(bakes.len() as u16),
        ..pak::Map::default()
    };
    (map, bakes)
}

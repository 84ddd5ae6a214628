//! Each distinct entity is generated once, whichever maps place it, and kept in the cache.

use vxcook_cache::{Cache, Entry, Key};
use vxcook_generators::{Entity, Error, Request};
use vxcook_model::{Diagnostic, VoxModel};
use vxcook_voxelize::shapes::{Generated, ModelRef, Recipe};

use crate::database::{Db, cache};
use crate::queries::stored::key;

/// The cache's group for entities, which belong to no one map.
pub(crate) const GROUP: &str = "generated props";

/// The longest side of a prop in pixels: two chunks.
const MAX_SIDE: usize = 256;
/// A solid prop stops the player only with what is lower than this, so not with a tree's crown.
const KNEE_HEIGHT: i32 = 6;

#[salsa::interned]
pub(super) struct Wanted<'db> {
    request: Request,
}

/// An entity, turned and ready to be placed.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Placeable {
    pub model: ModelRef,
    /// The pixels, east and south of its anchor, where it is in the player's way.
    pub footprint: Vec<[i32; 2]>,
    /// The cells of its box.
    pub cells: usize,
}

/// The entity's entry, and that of the native one which is built first to tell its size.
pub(super) fn keys_of(request: &Request) -> [Key; 2] {
    [key_of(request), key_of(&request.native())]
}

fn key_of(request: &Request) -> Key {
    key("entity", &[request.key()])
}

#[salsa::tracked]
pub(super) fn model<'db>(
    db: &'db dyn Db,
    wanted: Wanted<'db>,
    turns: u8,
) -> Result<Placeable, Error> {
    Ok(placeable(entity(db, wanted).clone()?, turns))
}

/// A `.vox` model, which stands on the middle of its base.
pub(super) fn from_file(model: &VoxModel, turns: u8) -> Placeable {
    let (size, palette, cells) = (model.size, model.palette.clone(), model.cells.clone());
    placeable(
        Generated {
            size,
            origin: [-size[0] / 2, 0, -size[2] / 2],
            palette,
            cells,
        },
        turns,
    )
}

fn placeable(mut voxels: Generated, turns: u8) -> Placeable {
    for _ in 0..turns {
        voxels = voxels.turned();
    }
    Placeable {
        footprint: voxels.footprint(KNEE_HEIGHT),
        cells: voxels.cells.len(),
        model: ModelRef::new(Recipe::Generated(voxels)),
    }
}

#[salsa::tracked]
pub(super) fn entity<'db>(db: &'db dyn Db, wanted: Wanted<'db>) -> Result<Generated, Error> {
    let (shared, request) = (db.shared(), wanted.request(db));
    let k = request.context().refinement();
    if k > 1 {
        // The native entity tells the size before a fine one takes seconds and gigabytes.
        let native = entity(db, Wanted::new(db, request.native()))
            .as_ref()
            .map_err(Error::clone)?;
        check_size(native.size.map(|side| side as usize * k))?;
    }
    let key = key_of(request);
    let stored = cache(db)
        .get(&key)
        .and_then(|entry| load(cache(db), &entry));
    let stored = match stored {
        Some(voxels) if !shared.options.verify => return Ok(voxels),
        stored => stored,
    };

    let voxels = to_voxels(request.build()?)?;
    let header = postcard::to_stdvec(&(voxels.size, voxels.origin, &voxels.palette));
    let header = header.expect("a palette has a known length");
    cache(db).put(GROUP, key, &header, &[&voxels.cells]);
    shared.journal.with(|entries| {
        entries.generated += 1;
        if stored.is_some_and(|stored| stored != voxels) {
            entries.mismatches.push(mismatch(request));
        }
    });
    Ok(voxels)
}

fn load(cache: &Cache, entry: &Entry) -> Option<Generated> {
    let (size, origin, palette): ([i32; 3], [i32; 3], Vec<[u8; 3]>) =
        postcard::from_bytes(&entry.meta).ok()?;
    let blob = entry.blobs.first()?;
    let sides = size.map(|side| side as usize);
    check_size(sides).ok()?;
    let mut cells = vec![0; sides.iter().product()];
    (cells.len() == blob.len as usize && cache.read(blob, &mut cells).is_ok()).then_some(
        Generated {
            size,
            origin,
            palette,
            cells,
        },
    )
}

fn to_voxels(entity: Entity) -> Result<Generated, Error> {
    check_size(entity.size)?;
    Ok(Generated {
        size: entity.size.map(|side| side as i32),
        origin: entity.anchor.map(|at| -at.round() as i32),
        palette: entity.roles.iter().map(|role| role.color).collect(),
        cells: entity.cells,
    })
}

fn check_size(size @ [width, height, depth]: [usize; 3]) -> Result<(), Error> {
    if size.iter().all(|&side| side <= MAX_SIDE) {
        return Ok(());
    }
    Err(Error::new(
        format!(
            "it would be {width} by {height} by {depth} pixels, and a side may have {MAX_SIDE}"
        ),
        "each voxel is one pixel, so lower `scale` or the prop's size",
    ))
}

fn mismatch(request: &Request) -> Diagnostic {
    let (id, seed) = (request.generator().id(), request.seed);
    Diagnostic::error(format!("the cached entity of `{id}` with seed {seed} differs from a fresh one"))
        .hint("the local entry has been replaced; run the generator through `vxcook gen check`, and check who can write to a remote cache")
}

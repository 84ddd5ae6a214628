use std::collections::{BTreeMap, BTreeSet};

use vxcook_spec::pak::MeshKind::{self, Grass, GroundBake, Terrain, TerrainKeep, Water};

use crate::bake::bake;
use crate::chunk::{ChunkLayout, MAX_SPAN_QUADS, Quad};
use crate::cull::cull;
use crate::fixture::{Fixture, extent, span_quads, tile};
use crate::geometry::Rect;
use crate::mesh::{Models, mesh};
use crate::shapes::{ModelRef, Recipe, Voxels};

/// The fixture's terrain page: two rows of tiles and the swatch.
const PAGE: [usize; 2] = [128, 24];

fn with_extent(quads: &[Quad], min: [i16; 3], max: [i16; 3]) -> Option<Quad> {
    quads
        .iter()
        .copied()
        .find(|quad| extent(quad) == [min, max])
}

/// The texel at a corner.
fn texel(quad: &Quad, corner: usize) -> [usize; 2] {
    [0, 1].map(|axis| usize::from(quad[corner].uv[axis]) * PAGE[axis] / 32768)
}

fn cube(side: u16) -> ModelRef {
    ModelRef::new(Recipe::Voxels(Voxels {
        size: [side; 3],
        scale: 1,
        palette: vec![[255, 0, 0]],
        cells: vec![1; usize::from(side).pow(3)],
        ..Voxels::default()
    }))
}

/// By `[x, z]`, the texel that the quads at ground level show from a page `width` wide.
fn floor_texels(quads: &[Quad], page: &[u8], width: usize) -> BTreeMap<[i16; 2], u8> {
    let mut found = BTreeMap::new();
    for quad in quads
        .iter()
        .filter(|quad| quad.iter().all(|vertex| vertex.position[1] == 0))
    {
        let [min, max] = extent(quad);
        let corner = |at| quad.iter().find(|vertex| vertex.position == at).unwrap().uv;
        let sample = |at: i16, axis: usize, side: usize| {
            let [from, to] = [min, max].map(|end| f64::from(corner(end)[axis / 2]));
            let part = (f64::from(at - min[axis]) + 0.5) / f64::from(max[axis] - min[axis]);
            (from + (to - from) * part) as usize * side / 32768
        };
        for (x, z) in (min[0]..max[0]).flat_map(|x| (min[2]..max[2]).map(move |z| (x, z))) {
            let (u, v) = (sample(x, 0, width), sample(z, 2, page.len() / width));
            found.insert([x, z], page[v * width + u]);
        }
    }
    found
}

/// A page on which every tile has a colour group of its own.
fn terrain_page(world: &Fixture) -> Vec<u8> {
    let texel = |at: usize| {
        let (u, v) = (at % 128, at / 128);
        let id = (v / 8 * 16 + u / 8) as u8;
        id * 4 + world.tileset.tile(id)[v % 8][u % 8]
    };
    (0..PAGE[0] * PAGE[1]).map(texel).collect()
}

fn random_rows(letters: &[u8], seed: u64) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut letter = || char::from(*random.choice(letters).unwrap());
    (0..16)
        .map(|_| (0..16).map(|_| letter()).collect())
        .collect()
}

#[test]
fn a_low_side_shows_the_foot_of_its_tile_and_darkens_at_the_crease() {
    let quads = Fixture::new(&["....", ".L.."]).quads(Terrain, false);
    let side = with_extent(&quads, [8, 0, 16], [16, 6, 16]).unwrap();
    let left = usize::from(tile('L')) * 8;
    assert_eq!(
        [texel(&side, 0), texel(&side, 2)],
        [[left, 7], [left + 7, 2]]
    );
    assert_eq!(side.map(|vertex| vertex.color as u8), [152, 152, 230, 230]);
    let floor = with_extent(&quads, [8, 0, 16], [16, 0, 24]).unwrap();
    assert_eq!(floor.map(|vertex| vertex.color as u8), [200, 200, 255, 255]);
}

#[test]
fn a_facade_folds_up_under_a_closed_roof() {
    let quads = Fixture::new(&["aa", "bb", "cc", "dd"]).quads(Terrain, false);
    let band =
        |y| with_extent(&quads, [0, y, 32], [8, y + 8, 32]).map(|quad| texel(&quad, 0)[0] / 8);
    let tiles = ['d', 'c'].map(|letter| Some(usize::from(tile(letter))));
    assert_eq!([band(0), band(8)], tiles);
    assert!(
        with_extent(&quads, [0, 16, 8], [8, 32, 16]).is_some(),
        "a hipped slope"
    );
    assert!(
        with_extent(&quads, [0, 16, 8], [0, 24, 16]).is_some(),
        "the gable under it"
    );
    assert!(
        with_extent(&quads, [8, 16, 8], [8, 32, 16]).is_none(),
        "no gable inside"
    );
}

#[test]
fn water_is_a_mesh_of_its_own_below_a_lip() {
    let world = Fixture::new(&["....", "....", "~~..", "~~.."]);
    let water = world.quads(Water, false);
    assert_eq!(water.len(), 4);
    assert!(
        water
            .iter()
            .flatten()
            .all(|vertex| vertex.position[1] == -2)
    );
    assert!(with_extent(&world.quads(Terrain, false), [16, -2, 16], [16, 0, 24]).is_some());
}

#[test]
fn water_is_not_shadowed_where_the_ring_ends() {
    let world = Fixture::new(&["~~~~"; 4]).ringed('~');
    let water = world.quads(Water, true);
    assert_eq!(water.len(), 12 * 12 - 16);
    assert!(water.iter().flatten().all(|it| it.color == u32::MAX));
}

#[test]
fn plain_floor_merges_and_no_floor_pixel_changes() {
    assert_eq!(
        Fixture::new(&["________"; 8]).quads(Terrain, false).len(),
        4
    );
    for seed in 0..8 {
        let rows = random_rows(b"._____#", seed);
        let mut world = Fixture::new(&rows);
        world.tileset.tiles[usize::from(tile('#'))] = [[0, 1, 2, 3, 3, 2, 1, 0]; 8];
        world.tileset.walkable.insert(tile('#'));
        let (quads, page) = (world.quads(Terrain, false), terrain_page(&world));
        assert!(quads.len() < 200);
        let drawn = floor_texels(&quads, &page, PAGE[0]);
        assert_eq!(drawn.len(), 128 * 128);
        for (at, texel) in drawn {
            let [x, z] = at.map(|at| at as usize);
            let id = tile(rows[z / 8].as_bytes()[x / 8].into());
            assert_eq!(texel, id * 4 + world.tileset.tile(id)[z % 8][x % 8]);
        }
    }
}

#[test]
fn a_bake_and_what_it_keeps_show_the_same_floor() {
    for seed in 0..8 {
        let world = Fixture::new(&random_rows(b"................._______DDDDDDL~", seed));
        let plan = world.measure().plans.into_values().next().unwrap();
        let chunk = mesh(&plan, &Models::default());
        let record = &chunk.layout.records[0];
        let quads = |kind: MeshKind| span_quads(&chunk, &record.meshes[kind as usize]);
        assert!(record.baked);
        assert!(quads(GroundBake).len() + quads(TerrainKeep).len() < quads(Terrain).len());
        assert!(quads(Terrain).ends_with(quads(TerrainKeep)));

        let page = terrain_page(&world);
        let picture = bake(&plan, &page);
        let mut baked = floor_texels(quads(GroundBake), &picture.pixels, picture.width.into());
        let is_under = |&[x, z]: &[i16; 2]| plan.heights.at(i32::from(x) / 8, i32::from(z) / 8) > 0;
        baked.retain(|at, _| !is_under(at));
        baked.extend(floor_texels(quads(TerrainKeep), &page, PAGE[0]));
        assert!(baked == floor_texels(quads(Terrain), &page, PAGE[0]));
    }
}

#[test]
fn chunks_of_the_same_blocks_share_a_small_page_and_plain_ones_need_none() {
    let world = Fixture::new(&vec![".".repeat(32); 16]);
    let page = terrain_page(&world);
    let pictures: Vec<_> = world
        .measure()
        .plans
        .values()
        .map(|plan| bake(plan, &page))
        .collect();
    assert_eq!(pictures[0], pictures[1]);
    assert_eq!((pictures[0].width, pictures[0].height), (64, 32));
    assert!(
        !Fixture::new(&vec!["_".repeat(16); 16]).meshes()[0]
            .layout
            .records[0]
            .baked
    );
}

#[test]
fn the_ring_opens_towards_a_neighbour_and_the_walls_there_are_closed() {
    let mut world = Fixture::new(&["aa..", "aa.."]).ringed('a');
    let north_of_body = |quad: &Quad| extent(quad)[0][2] < 0;
    let back_wall =
        |world: &Fixture| with_extent(&world.quads(Terrain, false), [0, 0, 0], [8, 8, 0]);
    assert!(world.quads(Terrain, true).iter().any(north_of_body));
    assert!(back_wall(&world).is_none());

    world.surroundings.neighbours.push(Rect::new(-8, -8, 24, 8));
    let ring = world.quads(Terrain, true);
    assert!(!ring.is_empty() && !ring.iter().any(north_of_body));
    assert!(back_wall(&world).is_some());
}

#[test]
fn land_has_a_bank_towards_a_neighbours_water() {
    let mut land = Fixture::new(&["...."]).ringed('a');
    let (body, west) = (Rect::new(0, 0, 4, 4), Rect::new(-4, 0, 4, 4));
    land.surroundings.neighbours.push(west);
    let banks = |land: &Fixture| {
        let extents = land
            .quads(Terrain, false)
            .into_iter()
            .map(|quad| extent(&quad));
        extents.filter(|[min, _]| min[1] < 0).collect::<Vec<_>>()
    };
    assert_eq!(banks(&land), [[[0; 3]; 2]; 0]);

    let sea = Fixture::new(&["..~~", "..~~"]);
    let classified = crate::classify::classify(&sea.map, &sea.tileset, &sea.shapes);
    land.surroundings.sunken = classified.sunken_along(west, body);
    let banks = banks(&land);
    assert!(
        banks
            .iter()
            .all(|[min, max]| (min[0], max[0], min[1], max[1]) == (0, 0, -2, 0))
    );
    assert_eq!(
        banks.iter().map(|[min, max]| max[2] - min[2]).sum::<i16>(),
        16
    );
}

#[test]
fn dense_grass_is_recorded_in_quarters_that_any_prefix_covers() {
    let chunk = Fixture::new(&vec!["\"".repeat(16); 16]).meshes().remove(0);
    assert_eq!(chunk.layout.records.len(), 4);
    for record in &chunk.layout.records {
        let [west, _, north, east, _, south] = record.bounds;
        assert_eq!([east - west, south - north], [64, 64]);
        let quads = span_quads(&chunk, &record.meshes[Grass as usize]);
        let squares_reached = |prefix: usize, side: i16| {
            let square = |quad: &Quad| [0, 2].map(|axis| extent(quad)[0][axis] / side);
            quads[..prefix]
                .iter()
                .map(square)
                .collect::<BTreeSet<_>>()
                .len()
        };
        let reached =
            [(4, 32), (16, 16), (64, 8)].map(|(prefix, side)| squares_reached(prefix, side));
        assert_eq!(reached, [4, 16, 64]);
    }
}

#[test]
fn a_mesh_too_long_for_a_record_goes_on_in_the_next() {
    let mut world = Fixture::new(&["____"; 4]);
    let cube = cube(1);
    let places = Rect::new(0, 0, 50, 50).tiles();
    let extra = |(x, z): (i32, i32)| (cube.clone(), [x as i16, 10, z as i16]);
    world.surroundings.extras = places.map(extra).collect();
    let layout = world.meshes().remove(0).layout;
    let lengths = |layout: &ChunkLayout| -> Vec<u32> {
        layout
            .records
            .iter()
            .map(|record| record.meshes[Terrain as usize].quads)
            .collect()
    };
    let rest = 6 * 2500 + 1 - MAX_SPAN_QUADS;
    assert_eq!(lengths(&layout), [MAX_SPAN_QUADS, rest]);
    assert_eq!(lengths(&cull(&layout)), [MAX_SPAN_QUADS - 2500, rest]);
}

#[test]
fn the_cull_drops_only_low_undersides() {
    let mut world = Fixture::new(&["____"]);
    world.surroundings.extras = [25, 24, 3].map(|y| (cube(1), [0, y, 0])).into();
    let chunk = world.meshes().remove(0);
    let [all, culled] = [chunk.layout.clone(), cull(&chunk.layout)]
        .map(|layout| span_quads(&chunk, &layout.records[0].meshes[Terrain as usize]).to_vec());
    let dropped: Vec<_> = all
        .iter()
        .filter(|quad| !culled.contains(quad))
        .map(extent)
        .collect();
    assert_eq!(dropped, [[[0, 3, 0], [1, 3, 1]], [[0, 24, 0], [1, 24, 1]]]);
}

#[test]
fn faces_against_a_wall_are_left_out() {
    let red_faces = |at: [i16; 3]| {
        let mut world = Fixture::new(&["aa..", "aa.."]);
        world.surroundings.extras.push((cube(4), at));
        let quads = world.quads(Terrain, false);
        quads.iter().filter(|quad| texel(quad, 0)[1] >= 16).count()
    };
    let places = [[17, 2, 4], [16, 2, 4], [16, 14, 4], [4, 16, 4], [4, 2, 4]];
    assert_eq!(places.map(red_faces), [6, 5, 6, 5, 0]);
}

#[test]
fn a_tile_beyond_the_sheet_draws_the_first() {
    let mut world = Fixture::new(&["."]);
    world.tileset.blocks[0] = [200; 16];
    let quads = world.quads(Terrain, false);
    assert_eq!(quads.len(), 16);
    assert!(
        quads
            .iter()
            .all(|quad| [texel(quad, 0), texel(quad, 2)] == [[0, 0], [7, 7]])
    );
}

#[test]
fn a_model_is_built_once_and_swept_when_nothing_places_it() {
    let mut world = Fixture::new(&vec!["\"".repeat(32); 2]);
    let (models, meadow) = (Models::default(), world.measure().plans);
    world.surroundings.extras.push((cube(2), [0; 3]));
    for plan in world.measure().plans.values() {
        mesh(plan, &models);
    }
    assert_eq!(models.count(), 2);
    models.sweep(meadow.values().map(|plan| &**plan));
    assert_eq!(models.count(), 1);
}

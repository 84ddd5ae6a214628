//! `.vox` files and sheets.

use std::collections::{BTreeMap, BTreeSet};

use dot_vox::SceneNode;
use vxcook_generators::export::{Sheet, write_vox};
use vxcook_generators::{Entity, Registry, Rng, Role};

#[test]
fn the_parts_of_a_vox_file_add_up_to_the_entity() {
    let roles = [Role::new("a", 0x102030), Role::new("b", 0x405060)];
    let mut entity = Entity::new([300, 257, 262], &roles);
    let mut rng = Rng::new(1);
    let mut places = vec![[0; 3], [255; 3], [299, 256, 261], [256, 256, 5]];
    places.extend((0..200).map(|_| entity.size.map(|side| rng.below(side) as i32)));
    let mut expected = BTreeMap::new();
    for at @ [east, up, south] in places {
        let role = 1 + rng.below(2);
        entity.set(at, role as u8);
        expected.insert([east - 150, 130 - south, up], roles[role - 1].color);
    }
    let mut bytes = Vec::new();
    write_vox(&entity, &mut bytes).unwrap();

    let file = dot_vox::load_bytes(&bytes).unwrap();
    let mut found = BTreeMap::new();
    for node in &file.scenes {
        if let SceneNode::Transform { frames, child, .. } = node
            && let SceneNode::Shape { models, .. } = &file.scenes[*child as usize]
        {
            let (middle, model) = (
                frames[0].position().unwrap(),
                &file.models[models[0].model_id as usize],
            );
            let size = [model.size.x, model.size.y, model.size.z].map(|side| side as i32);
            assert!(size.iter().all(|&side| side <= 256));
            for voxel in &model.voxels {
                let (middle, at) = ([middle.x, middle.y, middle.z], [voxel.x, voxel.y, voxel.z]);
                let color = file.palette[usize::from(voxel.i)];
                let at = [0, 1, 2].map(|axis| middle[axis] - size[axis] / 2 + i32::from(at[axis]));
                found.insert(at, [color.r, color.g, color.b]);
            }
        }
    }
    assert_eq!(found, expected);
}

#[test]
fn a_sheet_shows_a_different_green_tree_for_each_seed() {
    let request = Registry::builtin()
        .request("vxcook/tree.broadleaf")
        .unwrap();
    let sheet = Sheet::draw(&request, 8, 40).unwrap();
    assert_eq!((sheet.width, sheet.height), (160, 80));
    let crown = |tile: usize| {
        let row = &sheet.pixels[(tile / 4 * 40 + 14) * sheet.width + tile % 4 * 40..][..40];
        assert!(row[20][1] > row[20][0] + 20, "{:?}", row[20]);
        row
    };
    assert_eq!((0..8).map(crown).collect::<BTreeSet<_>>().len(), 8);
}

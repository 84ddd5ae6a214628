//! MagicaVoxel's `.vox`.

use std::collections::BTreeMap;
use std::io;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, Model, SceneNode, ShapeModel, Size, Voxel};

use crate::{AIR, Entity};

/// The most voxels along a side of one model in the file.
const PART_SIDE: usize = 256;
const PALETTE_LEN: usize = 256;
/// A file's size is 32 bits wide and signed, and a voxel takes four bytes.
const MAX_VOXELS: usize = 500_000_000;

/// Writes an entity with its anchor at the origin, split into parts if it is large. A palette
/// slot is a role's value. The file's axes point east, north and up.
///
/// # Errors
/// If writing fails, or the format cannot hold that many voxels.
pub fn write_vox(entity: &Entity, mut out: impl io::Write) -> io::Result<()> {
    if entity.voxels() > MAX_VOXELS {
        return Err(io::Error::other(
            "it has more voxels than a .vox file can hold; use a lower scale",
        ));
    }
    let [width, height, depth] = entity.size;
    let size = [width, depth, height];
    let anchor = [
        entity.anchor[0],
        depth as f32 - entity.anchor[2],
        entity.anchor[1],
    ];
    let parts = parts(entity);
    let children = (0..parts.len() as u32).map(|part| 2 + 2 * part).collect();
    let mut scenes = vec![
        transform(Dict::new(), 1, u32::MAX),
        SceneNode::Group {
            attributes: Dict::new(),
            children,
        },
    ];
    let mut models = Vec::new();
    for (part, voxels) in parts {
        let least = part.map(|at| at * PART_SIDE);
        let sides: [usize; 3] =
            std::array::from_fn(|axis| (size[axis] - least[axis]).min(PART_SIDE));
        // A part is placed by its middle, rounded down.
        let [x, y, z] = std::array::from_fn(|axis| {
            (least[axis] + sides[axis] / 2) as i32 - anchor[axis].round() as i32
        });
        let place = Dict::from([("_t".to_owned(), format!("{x} {y} {z}"))]);
        scenes.push(transform(place, scenes.len() as u32 + 1, 0));
        scenes.push(SceneNode::Shape {
            attributes: Dict::new(),
            models: vec![ShapeModel {
                model_id: models.len() as u32,
                attributes: Dict::new(),
            }],
        });
        let [x, y, z] = sides.map(|side| side as u32);
        models.push(Model {
            size: Size { x, y, z },
            voxels,
        });
    }
    let colors = entity
        .roles
        .iter()
        .map(|role| role.color)
        .chain(std::iter::repeat([0; 3]));
    let file = DotVoxData {
        version: 150,
        index_map: Vec::new(),
        models,
        palette: colors
            .take(PALETTE_LEN)
            .map(|[r, g, b]| Color {
                r,
                g,
                b,
                a: u8::MAX,
            })
            .collect(),
        materials: Vec::new(),
        scenes,
        layers: vec![Layer {
            attributes: Dict::new(),
        }],
    };
    file.write_vox(&mut out)
}

/// The voxels of each part that has any.
fn parts(entity: &Entity) -> BTreeMap<[usize; 3], Vec<Voxel>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for ([up, south], row) in entity.rows() {
        let north = entity.size[2] - 1 - south;
        for (column, cells) in row.chunks(PART_SIDE).enumerate() {
            let solid = (0..=u8::MAX).zip(cells).filter(|&(_, &cell)| cell != AIR);
            let voxels = solid.map(|(x, cell)| Voxel {
                x,
                y: north as u8,
                z: up as u8,
                i: cell - 1,
            });
            parts
                .entry([column, north / PART_SIDE, up / PART_SIDE])
                .or_default()
                .extend(voxels);
        }
    }
    parts.retain(|_, voxels| !voxels.is_empty());
    parts
}

fn transform(place: Dict, child: u32, layer_id: u32) -> SceneNode {
    SceneNode::Transform {
        attributes: Dict::new(),
        frames: vec![Frame::new(place)],
        child,
        layer_id,
    }
}

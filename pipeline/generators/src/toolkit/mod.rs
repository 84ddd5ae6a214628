//! What the built-in generators are drawn with. Its arithmetic is the same on every platform.
//!
//! A generator first decides on a design, then describes it to a [`Canvas`] in native voxels.
//! [`render`] turns that description into an entity that keeps the contract at any scale.

mod canvas;
mod noise;

pub use canvas::Canvas;
pub use noise::{hash, noise};
pub use vxcook_spec::vector::{Vec3, vec3};

use crate::{AIR, Context, Entity, Generator, floating};

/// Draws an entity that is anchored at the origin, and lies within `reach` of it to each side
/// and upwards. Whatever floats or lies below the ground is dropped, and the box is made tight.
///
/// For a finer scale `draw` runs twice, since the native model decides how far detail may reach.
pub fn render(
    generator: &dyn Generator,
    context: Context,
    reach: Vec3,
    draw: impl Fn(&mut Canvas),
) -> Entity {
    let [x, y, z] = <[f32; 3]>::from(reach).map(|side| side.ceil() as usize);
    let mut canvas = Canvas::new(Entity::new([2 * x, y, 2 * z], generator.roles()), 1);
    draw(&mut canvas);
    let native = cropped(&grounded(canvas.entity, &[]));
    let k = context.refinement();
    if k == 1 {
        return native;
    }
    let mut blank = Entity::new(native.size.map(|side| side * k), generator.roles());
    blank.anchor = native.anchor.map(|at| at * k as f32);
    let mut canvas = Canvas::new(blank, k);
    draw(&mut canvas);
    let mut fine = canvas.entity;
    for stray in fine.strays(&native, k) {
        fine.cells[stray].fill(AIR);
    }
    grounded(fine, generator.loose_roles())
}

fn grounded(mut entity: Entity, loose: &[&str]) -> Entity {
    for run in floating::stretches(&entity, loose) {
        entity.cells[run].fill(AIR);
    }
    entity
}

/// The least box that holds the voxels and the anchor.
fn cropped(entity: &Entity) -> Entity {
    let mut min = entity.anchor.map(|at| at as usize);
    let mut max = min;
    for ([y, z], row) in entity.rows() {
        let is_solid = |&cell: &u8| cell != AIR;
        for x in [
            row.iter().position(is_solid),
            row.iter().rposition(is_solid),
        ]
        .into_iter()
        .flatten()
        {
            for (axis, at) in [x, y, z].into_iter().enumerate() {
                (min[axis], max[axis]) = (min[axis].min(at), max[axis].max(at + 1));
            }
        }
    }
    let mut tight = Entity::new(
        std::array::from_fn(|axis| max[axis] - min[axis]),
        &entity.roles,
    );
    tight.anchor = std::array::from_fn(|axis| entity.anchor[axis] - min[axis] as f32);
    let kept = entity
        .rows()
        .filter(|([y, z], _)| *y < max[1] && (min[2]..max[2]).contains(z));
    tight.cells = kept
        .flat_map(|(_, row)| &row[min[0]..max[0]])
        .copied()
        .collect();
    tight
}

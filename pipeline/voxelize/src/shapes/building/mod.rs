//! Buildings and furniture from the profile's templates.
//!
//! A drawing of a house packs several views into one picture: the roof from above, the facade
//! from the front, the slope as an outline. A template says which rows are which, and every voxel
//! then wears a texel of the drawing, so recolouring the tileset recolours the building.

mod assembly;
mod cut_drawing;
mod furniture;
mod house;
mod parts;
mod spans;
#[cfg(test)]
pub(crate) mod tests;

use serde::Serialize;
use vxcook_model::shapes::{Blueprint, Form, Template};
use vxcook_spec::TILE_PX;

use self::cut_drawing::CutDrawing;
use self::spans::MAX_PX;
use super::model::Model;
use crate::geometry::{Drawing, Rect};

/// Everything that one building's model depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Building {
    /// The template's top rows, then its pattern.
    drawing: Drawing,
    blueprint: Blueprint,
    /// The plot's depth in pixels.
    depth: i32,
}

impl Building {
    pub(crate) fn new(
        tileset: &vxcook_model::Tileset,
        tiles: &[Vec<u8>],
        blueprint: &Blueprint,
    ) -> Self {
        let columns = tiles.first().map_or(0, Vec::len).min(Template::MAX_TILES);
        let rows = blueprint
            .top_rows
            .iter()
            .chain(tiles)
            .take(Template::MAX_TILES);
        let ids = rows.flat_map(|row| (0..columns).map(|at| row.get(at).copied().unwrap_or(0)));
        let depth = blueprint
            .depth
            .map_or(tiles.len() as i32 * TILE_PX, i32::from);
        Self {
            drawing: Drawing::new(tileset, columns, ids),
            blueprint: blueprint.clone(),
            depth: depth.clamp(1, MAX_PX),
        }
    }

    /// The tiles of the plot whose ground the model certainly hides. Those on the plot's edge never
    /// count, so that floor runs under every wall and no crack opens at its foot.
    pub(crate) fn hidden_ground(&self) -> Rect {
        let Form::House(house) = &self.blueprint.form else {
            return Rect::default();
        };
        let columns = self.drawing.width() / TILE_PX;
        let inner = Rect::new(0, 0, columns, self.depth / TILE_PX).grown(-1);
        let mut pixels = inner.x * TILE_PX..inner.right() * TILE_PX;
        let covered = pixels.all(|x| house::stands_on(&self.drawing, house, x));
        if covered { inner } else { Rect::default() }
    }

    pub(crate) fn has_lost_its_walls(&self) -> bool {
        matches!(self.blueprint.form, Form::House(_))
            && CutDrawing::cut_out(&self.drawing, &self.blueprint).is_hollow()
    }

    pub(crate) fn build(&self) -> Model {
        let art = CutDrawing::new(&self.drawing, &self.blueprint);
        let terrain = match &self.blueprint.form {
            Form::House(house) => house::Solid::new(&art, house, self.depth).faces(),
            Form::Furniture(furniture) => furniture::faces(&art, furniture, self.depth),
        };
        Model {
            terrain,
            ..Model::default()
        }
    }
}

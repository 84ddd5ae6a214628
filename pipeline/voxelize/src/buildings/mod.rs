//! Buildings and furniture from the profile's templates.
//!
//! A drawing of a house packs several views into one picture: the roof from above, the facade
//! from the front, the slope as an outline. A template says which rows are which, and every voxel
//! then wears a texel of the drawing, so recolouring the tileset recolours the building.

mod furniture;
mod house;
mod parts;
mod search;
mod sprite;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::Serialize;
use vxcook_model::Diagnostic;
use vxcook_model::shapes::{Blueprint, Form, Span, Template};
use vxcook_spec::TILE_PX;

use crate::classify::Rect;
use crate::measure::{Ground, Reason, Site};
use crate::model::{self, Drawing, Lighting, Model, ModelRef};
use crate::scenery::Floor;
use search::Index;
use sprite::Sprite;

/// The furthest that a model reaches in any direction.
const MAX_PX: i32 = Template::MAX_TILES as i32 * TILE_PX;

/// The facade is the drawing itself, so it keeps its full brightness.
const LIGHTING: Lighting = Lighting {
    shades: [0.95, 0.5, 1.0, 0.68, 0.78, 0.78],
    ground_contact: true,
};

/// Claims the tiles that match a template, and stands its model on them.
pub(crate) fn place(site: &mut Site) {
    let templates = &site.shapes.buildings;
    if templates.is_empty() {
        return;
    }
    let index = Index::new(site, templates);
    for template in templates {
        let mut building = None;
        for plot in index.candidates(template) {
            if search::matches(site, template, plot) {
                let building = building.get_or_insert_with(|| Building::new(site, template, plot));
                building.stand(site, plot);
            }
        }
    }
    for ([x, y], warning) in search::near_misses(site, &index) {
        site.warn(x, y, warning);
    }
}

/// Everything that one building's model depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Recipe {
    /// The template's top rows, then its pattern.
    drawing: Drawing,
    blueprint: Blueprint,
    /// The plot's depth in pixels.
    depth: i32,
}

impl Recipe {
    fn new(tileset: &vxcook_model::Tileset, tiles: &[Vec<u8>], blueprint: &Blueprint) -> Self {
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
    fn hidden_ground(&self) -> Rect {
        let Form::House(house) = &self.blueprint.form else {
            return Rect::default();
        };
        let columns = self.drawing.width() / TILE_PX;
        let inner = Rect::new(0, 0, columns, self.depth / TILE_PX).grown(-1);
        let mut pixels = inner.x * TILE_PX..inner.right() * TILE_PX;
        let covered = pixels.all(|x| house::stands_on(&self.drawing, house, x));
        if covered { inner } else { Rect::default() }
    }

    fn has_lost_its_walls(&self) -> bool {
        matches!(self.blueprint.form, Form::House(_))
            && Sprite::cut_out(&self.drawing, &self.blueprint).is_hollow()
    }

    pub(crate) fn build(&self) -> Model {
        let sprite = Sprite::new(&self.drawing, &self.blueprint);
        let terrain = match &self.blueprint.form {
            Form::House(house) => house::Solid::new(&sprite, house, self.depth).faces(),
            Form::Furniture(furniture) => furniture::faces(&sprite, furniture, self.depth),
        };
        Model {
            terrain,
            ..Model::default()
        }
    }
}

/// What every occurrence of a template on one map shares.
struct Building<'a> {
    template: &'a Template,
    model: Option<ModelRef>,
    /// In tiles from the plot's corner.
    hidden_ground: Rect,
    reason: Reason,
}

impl<'a> Building<'a> {
    fn new(site: &mut Site, template: &'a Template, first_plot: Rect) -> Self {
        let blueprint = template.blueprint.as_ref();
        let recipe = blueprint.map(|plan| Recipe::new(site.tileset, &template.tiles, plan));
        if recipe.as_ref().is_some_and(Recipe::has_lost_its_walls) {
            let message = format!(
                "the template `{}` loses its walls through a gap in their outline",
                template.id
            );
            let hint = "close the outline in the two darker shades, or `seal` the edge that the drawing runs off";
            site.warn(
                first_plot.x,
                first_plot.y,
                Diagnostic::warning(message).hint(hint),
            );
        }
        Self {
            template,
            hidden_ground: recipe
                .as_ref()
                .map(Recipe::hidden_ground)
                .unwrap_or_default(),
            model: recipe.map(|recipe| ModelRef::new(model::Recipe::Building(recipe))),
            reason: site.reason(&format!("the building template `{}`", template.id)),
        }
    }

    fn stand(&self, site: &mut Site, plot: Rect) {
        let floor = Floor::under_plot(site, plot);
        let support = i16::from(self.template.support);
        let keep = &self.template.keep;
        for (x, y) in plot.tiles() {
            if site.tile(x, y).is_some_and(|tile| keep.contains(&tile)) {
                continue;
            }
            if matches!(floor, Floor::Water(_)) {
                floor.lay(site, x, y, self.reason);
            } else if self.hidden_ground.contains(x - plot.x, y - plot.y) {
                site.claim_built(x, y, Ground::Open, support, self.reason);
            } else {
                site.claim_built(x, y, floor.ground(x, y), support, self.reason);
            }
        }
        if let Some(model) = &self.model {
            let at = [plot.x * TILE_PX, floor.level(), plot.y * TILE_PX];
            site.place(model, at, plot);
        }
    }
}

/// A span as a range. It always has at least its first member.
fn range(Span(first, last): Span) -> Range<i32> {
    i32::from(first)..i32::from(last.max(first)) + 1
}

/// The member of `range` that is `steps` after its first, going round as often as needed.
fn cycle(range: &Range<i32>, steps: i32) -> i32 {
    range.start + steps.rem_euclid(range.len().max(1) as i32)
}

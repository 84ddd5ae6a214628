//! Stands buildings and furniture where the profile's templates match.

use vxcook_model::Diagnostic;
use vxcook_model::shapes::Template;
use vxcook_spec::TILE_PX;

use super::floor::Floor;
use super::search::{self, Index};
use crate::geometry::Rect;
use crate::shapes::building::Building;
use crate::shapes::{ModelRef, Recipe};
use crate::stages::measure::site::{Ground, Reason, Site};

/// Claims the tiles that match a template, and stands its model on them.
pub(super) fn place(site: &mut Site) {
    let templates = &site.shapes.buildings;
    if templates.is_empty() {
        return;
    }
    let index = Index::new(site, templates);
    for template in templates {
        let mut occurrences = None;
        for plot in index.candidates(template) {
            if search::matches(site, template, plot) {
                let occurrences =
                    occurrences.get_or_insert_with(|| Occurrences::new(site, template, plot));
                occurrences.stand(site, plot);
            }
        }
    }
    for ([x, y], warning) in search::near_misses(site, &index) {
        site.warn(x, y, warning);
    }
}

/// What every occurrence of a template on one map shares.
struct Occurrences<'a> {
    template: &'a Template,
    model: Option<ModelRef>,
    /// In tiles from the plot's corner.
    hidden_ground: Rect,
    reason: Reason,
}

impl<'a> Occurrences<'a> {
    fn new(site: &mut Site, template: &'a Template, first_plot: Rect) -> Self {
        let blueprint = template.blueprint.as_ref();
        let recipe = blueprint.map(|plan| Building::new(site.tileset, &template.tiles, plan));
        if recipe.as_ref().is_some_and(Building::has_lost_its_walls) {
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
                .map(Building::hidden_ground)
                .unwrap_or_default(),
            model: recipe.map(|recipe| ModelRef::new(Recipe::Building(recipe))),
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

//! A map's layers as marks on cells: what is drawn where, and what the map says blocks the player.

use std::collections::BTreeMap;

use vxcook_model::painting::{PaintedCell, Painting, Patches, Shape};
use vxcook_model::{Diagnostic, Place, did_you_mean};

use super::drawing::{Drawings, opacity};
use super::rules::{Called, Meaning, Rules, shape_names};
use crate::report::Report;
use crate::tiled::{Content, Form, Item, Layer, Outline, Scene, TileRef};

/// The most times that something is drawn on a cell or tested against one, in one map.
const MAX_VISITS: usize = 1 << 25;

/// One drawing in its place.
pub(super) struct Mark {
    pub drawing: usize,
    /// Its top-left corner in pixels.
    pub corner: [i32; 2],
    /// The cell that it was painted on.
    pub home: usize,
    pub layer: usize,
    pub tile: Option<TileRef>,
    pub opacity: u8,
    pub traits: Traits,
    pub stands: bool,
}

/// What the rules say of a tile on a layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub blocks: Option<bool>,
    pub shape: Option<Shape>,
    /// The percentages of it that are named as water, and as a solid terrain.
    pub water: usize,
    pub solid_terrain: usize,
    pub in_terrain: bool,
    pub is_rare: bool,
    pub is_ground: bool,
    pub is_overhead: bool,
}

/// A painting that has no patches yet.
pub(super) struct Marked {
    pub painting: Painting,
    pub marks: Vec<Mark>,
    /// By cell: the marks on it, from the bottom up.
    pub on_cell: Vec<Vec<u32>>,
    /// By cell: whether it blocks, if the map says.
    pub blocks: Vec<Option<bool>>,
    /// Whether the map has collisions of its own, so that none are to be guessed.
    pub has_collisions: bool,
    visits: usize,
}

pub(super) fn layer_called(layer: &Layer) -> Called<'_> {
    Called {
        names: layer.names.iter().map(String::as_str).collect(),
        properties: Some(&layer.properties),
        tile: None,
    }
}

pub(super) fn item_called(item: &Item) -> Called<'_> {
    let names = [&*item.class, &*item.name]
        .into_iter()
        .filter(|name| !name.is_empty());
    Called {
        names: names.collect(),
        properties: Some(&item.properties),
        tile: None,
    }
}

pub(super) fn tile_called(scene: &Scene, tile: TileRef) -> Called<'_> {
    let (info, tileset) = (
        scene.info(tile),
        scene.tilesets[usize::from(tile.tileset)].as_ref(),
    );
    Called {
        names: info
            .map(|info| &*info.class)
            .filter(|class| !class.is_empty())
            .into_iter()
            .collect(),
        properties: info.map(|info| &info.properties),
        tile: tileset.ok().map(|tileset| (&*tileset.name, tile.id)),
    }
}

impl Marked {
    pub fn of(
        scene: &Scene,
        rules: &Rules,
        drawings: &mut Drawings<'_>,
        report: &mut Report,
    ) -> Result<Self, Diagnostic> {
        let painting = blank(scene);
        let count = painting.cells.len();
        let mut marked = Self {
            painting,
            marks: Vec::new(),
            on_cell: vec![Vec::new(); count],
            blocks: vec![None; count],
            has_collisions: false,
            visits: 0,
        };
        let is_collision = |layer: &Layer| {
            rules.means(Meaning::Collision, &layer_called(layer))
                || layer.name().eq_ignore_ascii_case("collision")
                    && !rules.means(Meaning::Solid, &layer_called(layer))
        };
        for (number, layer) in scene
            .layers
            .iter()
            .enumerate()
            .filter(|(_, layer)| !is_collision(layer))
        {
            check_shape(&layer_called(layer), None, report);
            marked.add_layer(scene, number, rules, drawings, report)?;
        }
        // A game that marks only what can be walked on blocks the rest.
        let said = |blocks| marked.blocks.contains(&Some(blocks));
        if marked.has_collisions
            && !said(true)
            && said(false)
            && !scene.layers.iter().any(is_collision)
        {
            marked
                .blocks
                .iter_mut()
                .for_each(|blocks| *blocks = blocks.or(Some(true)));
        }
        for layer in &scene.layers {
            let collides = is_collision(layer);
            for &(cell, tile) in layer.tiles().iter().filter(|_| collides) {
                let called = tile_called(scene, tile);
                let blocks = rules
                    .blocks(&called)
                    .or(rules.says(Meaning::Solid, &called))
                    .unwrap_or(true);
                marked
                    .painting
                    .index(cell)
                    .into_iter()
                    .for_each(|index| marked.blocks[index] = Some(blocks));
            }
            marked.has_collisions |=
                collides && !(layer.tiles().is_empty() && layer.items().is_empty());
            for item in layer.items() {
                marked.add_item(scene, layer, item, collides, rules, report)?;
            }
        }
        Ok(marked)
    }

    fn add_layer(
        &mut self,
        scene: &Scene,
        number: usize,
        rules: &Rules,
        drawings: &mut Drawings<'_>,
        report: &mut Report,
    ) -> Result<(), Diagnostic> {
        let layer = &scene.layers[number];
        let (grid, offset) = (
            scene.grid.map(|side| side as i32),
            layer.look.offset.map(|by| by.round() as i32),
        );
        let mark = |drawing, corner, home, tile, traits| Mark {
            drawing,
            corner,
            home,
            layer: number,
            tile,
            opacity: opacity(layer),
            traits,
            stands: false,
        };
        if let (Content::Picture(picture, repeats), true) = (&layer.content, layer.look.visible) {
            let drawing = drawings.picture(picture, layer)?;
            let starts = |axis: usize| {
                let (side, first) = (
                    drawings.all[drawing].size[axis] as i32,
                    offset[axis] - scene.first_tile[axis] * grid[axis],
                );
                let range = if repeats[axis] {
                    first.rem_euclid(side) - side..scene.size[axis] * grid[axis]
                } else {
                    first..first + 1
                };
                range.step_by(side as usize)
            };
            for corner in starts(1).flat_map(|y| starts(0).map(move |x| [x, y])) {
                self.add_mark(mark(drawing, corner, 0, None, Traits::default()), drawings)?;
            }
        }
        let mut tiles = layer.tiles().to_vec();
        let along = |at: i32, axis: usize| if scene.reversed[axis] { -at } else { at };
        tiles.sort_by_key(|&([x, y], _)| (along(y, 1), along(x, 0)));
        let mut known = BTreeMap::new();
        for (cell, tile) in tiles {
            let Some(home) = self.painting.index(cell) else {
                continue;
            };
            let (traits, is_stated) = *known.entry(tile).or_insert_with(|| {
                check_shape(&tile_called(scene, tile), Some(cell), report);
                traits(scene, layer, tile, rules)
            });
            self.has_collisions |= is_stated;
            // Only a bridge, on a layer that says so, opens what a lower layer blocks.
            if self.blocks[home] != Some(true)
                || rules.means(Meaning::Walkable, &layer_called(layer))
                || traits.blocks == Some(false)
            {
                self.blocks[home] = traits.blocks.or(self.blocks[home]);
            }
            if !layer.look.visible {
                continue;
            }
            let Some(drawing) = drawings.tile(tile, layer)? else {
                continue;
            };
            let (size, moved) = (
                drawings.all[drawing].size.map(|side| side as i32),
                drawings.tileset(tile)?.offset,
            );
            let corner = [
                cell[0] * grid[0] + offset[0] + moved[0],
                (cell[1] + 1) * grid[1] - size[1] + offset[1] + moved[1],
            ];
            let area = Outline {
                pivot: corner.map(f64::from),
                corner: [0.0; 2],
                size: size.map(f64::from),
                rotation: 0.0,
                form: Form::Rectangle,
            };
            self.block_under(scene, tile, &area, area.size, rules)?;
            self.add_mark(mark(drawing, corner, home, Some(tile), traits), drawings)?;
        }
        Ok(())
    }

    fn add_mark(&mut self, mark: Mark, drawings: &Drawings<'_>) -> Result<(), Diagnostic> {
        let far =
            [0, 1].map(|axis| mark.corner[axis] + drawings.all[mark.drawing].size[axis] as i32);
        for index in self.cells_within([mark.corner.map(f64::from), far.map(f64::from)], 1)? {
            self.on_cell[index].push(self.marks.len() as u32);
        }
        self.marks.push(mark);
        Ok(())
    }

    fn add_item(
        &mut self,
        scene: &Scene,
        layer: &Layer,
        item: &Item,
        collides: bool,
        rules: &Rules,
        report: &mut Report,
    ) -> Result<(), Diagnostic> {
        let (called, outline) = (item_called(item), &item.outline);
        let cell = [0, 1].map(|axis| (outline.pivot[axis] / scene.grid[axis] as f64) as i32);
        check_shape(&called, Some(cell), report);
        let collides = collides || rules.means(Meaning::Collision, &called);
        let blocks = rules
            .blocks(&called)
            .or(collides.then_some(true))
            .or(rules.blocks(&layer_called(layer)));
        let shape = rules
            .shape(&called)
            .or(rules.shape(&layer_called(layer)))
            .filter(|_| item.tile.is_none());
        if let Some(tile) = item.tile {
            let own = scene.tilesets[usize::from(tile.tileset)]
                .as_ref()
                .ok()
                .filter(|it| it.picture.is_some());
            self.block_under(
                scene,
                tile,
                outline,
                own.map_or(outline.size, |it| it.tile_size.map(|side| side as f64)),
                rules,
            )?;
        }
        if blocks.is_none() && shape.is_none() {
            return Ok(());
        }
        self.has_collisions |= collides;
        let group = (item.id % u32::from(u16::MAX)) as u16 + 1;
        let cost = if let Form::Polygon(points) = &outline.form {
            points.len()
        } else {
            1
        };
        for index in self.covered(outline.bounds(), cost, |point| outline.contains(point))? {
            self.blocks[index] = blocks.or(self.blocks[index]);
            if shape.is_some() {
                (
                    self.painting.cells[index].shape,
                    self.painting.cells[index].group,
                ) = (shape, group);
            }
        }
        Ok(())
    }

    /// Blocks the cells under the shapes of a tile of `size` pixels, which is drawn on `area`.
    fn block_under(
        &mut self,
        scene: &Scene,
        tile: TileRef,
        area: &Outline,
        size: [f64; 2],
        rules: &Rules,
    ) -> Result<(), Diagnostic> {
        let Some(info) = scene
            .info(tile)
            .filter(|info| !info.outlines.is_empty() && !rules.ignores_tile_shapes)
        else {
            return Ok(());
        };
        self.has_collisions = true;
        let contains = |point| {
            let local = area.local(point);
            let [x, y] = [0, 1].map(|axis| {
                let at = local[axis] * size[axis] / area.size[axis];
                if tile.flips[axis] {
                    size[axis] - at
                } else {
                    at
                }
            });
            info.outlines
                .iter()
                .any(|outline| outline.contains(if tile.flips[2] { [y, x] } else { [x, y] }))
        };
        for index in self.covered(area.bounds(), info.outlines.len(), contains)? {
            self.blocks[index] = Some(true);
        }
        Ok(())
    }

    /// The cells whose middle is covered: at least a third of nine points around their centre.
    fn covered(
        &mut self,
        bounds: [[f64; 2]; 2],
        cost: usize,
        contains: impl Fn([f64; 2]) -> bool,
    ) -> Result<Vec<usize>, Diagnostic> {
        let mut cells = self.cells_within(bounds, cost)?;
        cells.retain(|&index| {
            let (cell, side) = (self.painting.place(index), self.painting.patches.size);
            let point = |at: usize| {
                [(0, at % 3), (1, at / 3)].map(|(axis, step)| {
                    (f64::from(cell[axis]) + [0.3, 0.5, 0.7][step]) * side[axis] as f64
                })
            };
            (0..9).filter(|&at| contains(point(at))).count() >= 3
        });
        Ok(cells)
    }

    pub fn cells_within(
        &mut self,
        [least, most]: [[f64; 2]; 2],
        cost: usize,
    ) -> Result<Vec<usize>, Diagnostic> {
        let painting = &self.painting;
        let [columns, rows] = [0, 1].map(|axis| {
            let (side, first) = (painting.patches.size[axis] as f64, painting.origin[axis]);
            ((least[axis] / side).floor() as i32).max(first)
                ..((most[axis] / side).ceil() as i32).min(first + painting.size[axis])
        });
        self.visits += 1 + columns.len() * rows.len() * cost;
        if self.visits > MAX_VISITS {
            return Err(Diagnostic::error(format!(
                "the map's tiles and objects cover cells over {MAX_VISITS} times"
            ))
            .hint("use fewer large ones, or split the map"));
        }
        Ok(rows
            .flat_map(|y| columns.clone().filter_map(move |x| painting.index([x, y])))
            .collect())
    }
}

/// The map's cells, and those that its moved layers hang over.
fn blank(scene: &Scene) -> Painting {
    let reach = |axis: usize, sign: f64| {
        scene
            .layers
            .iter()
            .map(|it| (sign * it.look.offset[axis]).ceil() as i32)
            .fold(0, i32::max)
    };
    let [before, after] = [-1.0, 1.0].map(|sign| [0, 1].map(|axis| reach(axis, sign)));
    let grid = scene.grid.map(|side| side as i32);
    let cells = |pixels: [i32; 2], axis: usize| (pixels[axis] + grid[axis] - 1) / grid[axis];
    let size = [0, 1].map(|axis| cells(before, axis) + scene.size[axis] + cells(after, axis));
    let [width, height] =
        [0, 1].map(|axis| before[axis] + scene.size[axis] * grid[axis] + after[axis]);
    Painting {
        origin: [0, 1].map(|axis| -cells(before, axis)),
        size,
        view: [-before[0], -before[1], width, height],
        cells: vec![PaintedCell::default(); (size[0] * size[1]) as usize],
        patches: Patches::new(scene.grid),
        ..Painting::default()
    }
}

/// A tile's traits, and whether it is a property that says what it blocks.
fn traits(scene: &Scene, layer: &Layer, tile: TileRef, rules: &Rules) -> (Traits, bool) {
    let (own, outer, info) = (
        tile_called(scene, tile),
        layer_called(layer),
        scene.info(tile),
    );
    let terrains = info.map_or(&[][..], |info| &info.terrains);
    fn plain(name: &str) -> Called<'_> {
        Called {
            names: vec![name],
            properties: None,
            tile: None,
        }
    }
    let share = |meaning| {
        terrains
            .iter()
            .filter(|name| rules.means(meaning, &plain(name)))
            .count()
            * 100
            / terrains.len().max(1)
    };
    let is = |meaning| rules.means(meaning, &own) || rules.means(meaning, &outer);
    let is_overhead = rules.means(Meaning::Overhead, &outer);
    let solid_terrain = share(Meaning::Solid);
    let traits = Traits {
        blocks: rules
            .blocks(&own)
            .or(rules.blocks(&outer))
            .or((solid_terrain > 0).then_some(true))
            .filter(|_| !is_overhead),
        shape: rules
            .shape(&own)
            .or(rules.shape(&outer))
            .or_else(|| terrains.iter().find_map(|name| rules.shape(&plain(name)))),
        water: if is(Meaning::Water) || own.answers_to("water") == Some(true) {
            100
        } else {
            share(Meaning::Water)
        },
        solid_terrain,
        in_terrain: !terrains.is_empty(),
        is_rare: info.is_some_and(|info| info.is_rare),
        is_ground: is(Meaning::Ground),
        is_overhead,
    };
    let by_property = Called {
        names: Vec::new(),
        tile: None,
        ..own
    };
    (traits, rules.blocks(&by_property).is_some())
}

/// A game may have a `shape` property of its own, so only a likely slip is worth a word.
fn check_shape(called: &Called<'_>, cell: Option<[i32; 2]>, report: &mut Report) {
    if let Some(typed) = called
        .typed_shape()
        .filter(|typed| Shape::from_name(typed).is_none())
        && let Some(hint) = did_you_mean(typed, shape_names())
    {
        let mut warning =
            Diagnostic::warning(format!("the shape `{typed}` is unknown, and does nothing"))
                .hint(hint);
        warning.place = cell.map(|[x, y]| Place::Cell(x, y));
        report.add(warning);
    }
}

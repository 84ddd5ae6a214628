//! Composes a map's layers into patches, and settles which cells can be walked on.

use std::collections::BTreeMap;

use vxcook_model::Diagnostic;
use vxcook_model::painting::{
    Figure, Painting, Patches, Rgba, Shape, Wetness, is_blue, is_opaque, lightness,
};
use vxcook_model::shapes::Class;

use super::drawing::{Drawing, Drawings, blend, opacity};
use super::marks::{Marked, item_called, layer_called, tile_called};
use super::rules::{Meaning, Rules};
use super::standing::Judge;
use crate::report::Report;
use crate::tiled::{Library, PropertyReader, Scene};

/// The most texels in all of a map's distinct patches.
const MAX_TEXELS: usize = 1 << 27;

/// One mark as a cell sees it: its drawing, its corner from the cell's, its opacity and whether it stands.
type Stroke = (usize, [i32; 2], u8, bool);

/// A map's painting, and whether anything in it says what rises.
pub(super) fn compose(
    scene: &Scene,
    rules: &Rules,
    library: &dyn Library,
    report: &mut Report,
) -> Result<(Painting, bool), Diagnostic> {
    let mut drawings = Drawings::new(scene, library);
    let mut marked = Marked::of(scene, rules, &mut drawings, report)?;
    marked.painting.frame_ticks = drawings.timing.frame_ticks();
    marked.painting.outdoor = is_outdoor(scene, &marked, &drawings.all);
    Judge {
        marked: &mut marked,
        drawings: &drawings.all,
    }
    .run(rules);
    let mut known = BTreeMap::<Vec<Stroke>, [u32; 2]>::new();
    for index in 0..marked.on_cell.len() {
        let origin = texel_of(&marked.painting, index);
        let marks = marked.on_cell[index]
            .iter()
            .map(|&at| &marked.marks[at as usize]);
        let strokes = marks.map(|it| {
            (
                it.drawing,
                [it.corner[0] - origin[0], it.corner[1] - origin[1]],
                it.opacity,
                it.stands,
            )
        });
        let patches = &mut marked.painting.patches;
        let [ground, standing] = *known
            .entry(strokes.collect())
            .or_insert_with_key(|strokes| {
                paint(
                    strokes,
                    &drawings.all,
                    patches.size,
                    drawings.timing.frames as usize,
                )
                .map(|texels| patches.add(texels))
            });
        check_room(patches)?;
        (
            marked.painting.cells[index].ground,
            marked.painting.cells[index].standing,
        ) = (ground, standing);
    }
    let has_clue = marked.blocks.contains(&Some(true));
    (0..marked.on_cell.len()).for_each(|index| settle(&mut marked, index, has_clue));
    add_figures(scene, rules, &mut drawings, &mut marked)?;
    let painting = marked.painting;
    let is_shaped = painting.cells.iter().any(|it| {
        it.standing != Patches::EMPTY || it.shape.is_some() || it.wetness != Wetness::Dry
    });
    let has_clue = has_clue || marked.has_collisions || is_shaped || !painting.figures.is_empty();
    Ok((painting, has_clue))
}

fn texel_of(painting: &Painting, index: usize) -> [i32; 2] {
    let cell = painting.place(index);
    [0, 1].map(|axis| cell[axis] * painting.patches.size[axis] as i32)
}

fn check_room(patches: &Patches) -> Result<(), Diagnostic> {
    match patches.count() * patches.area() <= MAX_TEXELS {
        true => Ok(()),
        false => Err(Diagnostic::error(format!(
            "the map's distinct cells have over {MAX_TEXELS} pixels"
        ))
        .hint("split it into the maps of a world")),
    }
}

/// A cell's ground and what stands on it. The one over the other is what Tiled shows.
fn paint(
    strokes: &[Stroke],
    drawings: &[Drawing],
    [width, height]: [usize; 2],
    frames: usize,
) -> [Vec<Rgba>; 2] {
    let frames = if strokes.iter().any(|it| drawings[it.0].frames.len() > 1) {
        frames
    } else {
        1
    };
    let texel = |at: usize| {
        let (mut whole, mut flat, mut stands) = (Patches::CLEAR, Patches::CLEAR, false);
        for &(drawing, corner, opacity, is_standing) in strokes {
            let drawing = &drawings[drawing];
            let [x, y] = [
                (at % width) as i32 - corner[0],
                (at / width % height) as i32 - corner[1],
            ]
            .map(|at| at as usize);
            if x < drawing.size[0] && y < drawing.size[1] {
                let pixel = drawing.frames[at / (width * height) % drawing.frames.len()]
                    [y * drawing.size[0] + x];
                whole = blend(whole, pixel, opacity);
                match is_standing {
                    true => stands |= is_opaque(pixel),
                    false => {
                        flat = blend(flat, pixel, opacity);
                        stands &= pixel[3] & opacity != u8::MAX;
                    }
                }
            }
        }
        if stands && is_opaque(whole) {
            (flat, whole)
        } else {
            (whole, Patches::CLEAR)
        }
    };
    let (ground, standing) = (0..frames * width * height).map(texel).unzip();
    [ground, standing]
}

/// What a property says, or else whether the map's rim is lit: rooms are drawn on black or on nothing.
fn is_outdoor(scene: &Scene, marked: &Marked, drawings: &[Drawing]) -> bool {
    let said = |name| PropertyReader::truth(scene.properties.get(name)?);
    let inside = ["indoor", "indoors", "inside", "interior"]
        .into_iter()
        .find_map(said);
    said("outdoor")
        .or(inside.map(|inside| !inside))
        .unwrap_or_else(|| {
            let [width, height] = scene.size;
            let rim = (0..width)
                .flat_map(|x| [[x, 0], [x, height - 1]])
                .chain((0..height).flat_map(|y| [[0, y], [width - 1, y]]));
            let is_dark = |cell: &[i32; 2]| {
                let marks = marked
                    .painting
                    .index(*cell)
                    .map_or(&[][..], |index| &marked.on_cell[index]);
                let mut pixels = marks
                    .iter()
                    .flat_map(|&at| &drawings[marked.marks[at as usize].drawing].frames[0]);
                !marks.is_empty() && pixels.all(|&pixel| lightness(pixel) < 24)
            };
            rim.filter(is_dark).count() * 2 < (width + height) as usize
        })
}

fn settle(marked: &mut Marked, index: usize, has_clue: bool) {
    let (painting, said) = (&marked.painting, marked.blocks[index]);
    let mut cell = painting.cells[index];
    let marks = || {
        marked.on_cell[index]
            .iter()
            .map(|&at| &marked.marks[at as usize])
    };
    // Floor that is hidden under something solid says nothing of that.
    let shown = || marks().filter(|mark| mark.stands || cell.standing == Patches::EMPTY);
    cell.shape = cell
        .shape
        .or(shown().rev().find_map(|mark| mark.traits.shape));
    if cell.shape == Some(Shape::Class(Class::Water)) && cell.wetness == Wetness::Dry {
        cell.wetness = Wetness::Water;
    }
    let share = |patch: u32, test: fn(Rgba) -> bool| {
        painting
            .patches
            .still(patch)
            .iter()
            .filter(|&&it| test(it))
            .count()
            * 100
            / painting.patches.area()
    };
    let is_deep = match cell.wetness {
        Wetness::Dry => false,
        Wetness::Shore => {
            share(cell.ground, is_blue) >= 55
                || marks()
                    .next_back()
                    .is_some_and(|mark| mark.traits.water > 50)
        }
        Wetness::Water => true,
    };
    let is_low = marks().any(|mark| mark.stands && !mark.traits.is_overhead);
    let is_in_the_way = || {
        let (below, cover) = (
            painting
                .beside(index, [0, 1])
                .map(|it| painting.cells[it].standing),
            share(cell.standing, is_opaque),
        );
        let is_foot = !cell.continues[1] || below.is_none_or(|below| share(below, is_opaque) < 10);
        is_low && cover >= if is_foot { 25 } else { 70 }
    };
    let by_shape = cell.shape.map(|shape| match shape {
        Shape::Class(class) => !matches!(
            class,
            Class::Ground
                | Class::Grass
                | Class::Flower
                | Class::Relief
                | Class::StairE
                | Class::StairW
                | Class::StairDownE
                | Class::StairDownW
        ),
        Shape::Building => true,
    });
    // A shape on a whole layer or a crown must not wall off what the game leaves open.
    let by_shape = by_shape.filter(|&blocks| {
        !blocks || !marked.has_collisions && (is_low || cell.standing == Patches::EMPTY)
    });
    let is_void = cell.ground == Patches::EMPTY && cell.standing == Patches::EMPTY;
    cell.blocked = said
        .or(by_shape)
        .unwrap_or_else(|| is_void || !marked.has_collisions && (is_deep || is_in_the_way()));
    // Among walls that only a terrain's name tells of, the brush's rare tiles are rocks and bushes.
    let is_strewn = has_clue && !marked.has_collisions && marks().any(|mark| mark.traits.is_rare);
    cell.may_rise = said == Some(true) || is_strewn;
    marked.painting.cells[index] = cell;
}

fn add_figures(
    scene: &Scene,
    rules: &Rules,
    drawings: &mut Drawings<'_>,
    marked: &mut Marked,
) -> Result<(), Diagnostic> {
    for layer in scene.layers.iter().filter(|layer| layer.look.visible) {
        for item in layer.items().iter().filter(|item| item.visible) {
            let Some(tile) = item.tile else { continue };
            let called = [
                item_called(item),
                tile_called(scene, tile),
                layer_called(layer),
            ];
            let is = |meaning| called.iter().any(|called| rules.means(meaning, called));
            // The game draws these, or nobody does.
            if is(Meaning::Characters) || is(Meaning::Start) || is(Meaning::Collision) {
                continue;
            }
            let Some(drawing) = drawings.tile(tile, layer)? else {
                continue;
            };
            let (drawing, moved) = (&drawings.all[drawing], drawings.tileset(tile)?.offset);
            let mut outline = item.outline.clone();
            for (axis, moved) in moved.into_iter().enumerate() {
                outline.corner[axis] +=
                    f64::from(moved) * outline.size[axis] / drawing.size[axis] as f64;
            }
            let lies = is(Meaning::Ground).then_some(Shape::Class(Class::Ground));
            let mut figure = Figure {
                patches: BTreeMap::new(),
                shape: called.iter().find_map(|it| rules.shape(it)).or(lies),
            };
            let ([width, height], area) = (scene.grid, marked.painting.patches.area());
            let frames = if drawing.frames.len() > 1 {
                drawings.timing.frames as usize
            } else {
                1
            };
            for index in marked.cells_within(outline.bounds(), area / 16)? {
                let origin = texel_of(&marked.painting, index);
                let texel = |at: usize| {
                    let local = outline.local([
                        f64::from(origin[0]) + (at % width) as f64 + 0.5,
                        f64::from(origin[1]) + (at / width % height) as f64 + 0.5,
                    ]);
                    let [x, y] = [0, 1].map(|axis| {
                        (local[axis] * drawing.size[axis] as f64 / outline.size[axis]).floor()
                            as i64 as usize
                    });
                    let pixel = (x < drawing.size[0] && y < drawing.size[1]).then(|| {
                        drawing.frames[at / area % drawing.frames.len()][y * drawing.size[0] + x]
                    });
                    pixel
                        .map(|pixel| blend(Patches::CLEAR, pixel, opacity(layer)))
                        .filter(|&it| is_opaque(it))
                        .unwrap_or_default()
                };
                let patch = marked
                    .painting
                    .patches
                    .add((0..frames * area).map(texel).collect());
                check_room(&marked.painting.patches)?;
                if patch != Patches::EMPTY {
                    figure.patches.insert(marked.painting.place(index), patch);
                }
            }
            marked
                .painting
                .figures
                .extend((!figure.patches.is_empty()).then_some(figure));
        }
    }
    Ok(())
}

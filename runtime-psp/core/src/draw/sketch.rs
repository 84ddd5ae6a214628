//! A frame before its bytes are in memory: it says what to load, then becomes the draw list.

use alloc::vec::Vec;

use vxcook_spec::pak::{Directory, FIRST_SGB_PALETTE, Page, PageKind, Vertex};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, entity, sky};

use super::{ALPHA_CUTOFF, Card, DrawList, Item, Mesh, Palette, Rect, Texture, Tile, modulate};
use super::{cards, screen, world};
use crate::camera::Camera;
use crate::math::Vec3;
use crate::scene::Stage;
use crate::stream::{Extent, Need, Stream};

const BLACK: u32 = 0xff00_0000;

/// A frame whose items name their bytes instead of holding them.
pub(crate) struct Sketch {
    camera: Camera,
    strokes: Vec<Stroke>,
}

/// What a frame is sketched from.
pub(super) struct Subject<'a> {
    pub stage: &'a Stage,
    pub directory: &'a Directory<'a>,
    pub stream: &'a Stream,
    pub camera: &'a Camera,
}

/// An [`Item`] to be.
#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Mesh {
        vertices: Need,
        indices: Need,
        paint: Paint,
        offset: Vec3,
        pull: f32,
        depth_bias: f32,
    },
    Card {
        vertices: [Vertex; 4],
        paint: Paint,
    },
    Tile {
        min: [f32; 2],
        max: [f32; 2],
        texel: [u16; 2],
        paint: Paint,
    },
    Shadow {
        corners: [Vec3; 4],
        color: u32,
    },
    Rect(Rect),
}

/// A [`Texture`] to be.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub texels: Need,
    pub size: [u16; 2],
    pub palette: usize,
    pub finish: Finish,
}

/// What is done to a palette before it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finish {
    Plain,
    Tinted,
    Silhouette,
}

impl Sketch {
    pub fn new(stage: &Stage, directory: &Directory<'_>, stream: &Stream, camera: Camera) -> Self {
        let subject = Subject {
            stage,
            directory,
            stream,
            camera: &camera,
        };
        let world::Passes {
            solid,
            water,
            grass,
            flowers,
        } = world::passes(&subject);
        let mut strokes = solid;
        strokes.extend(water);
        // Grass comes after the cards, so that it covers their feet.
        cards::sketch(&subject, &mut strokes);
        strokes.extend(grass);
        strokes.extend(flowers);
        screen::sketch(&subject, &mut strokes);
        Self { camera, strokes }
    }

    /// Everything that must be in memory to draw it.
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        let needs = self.strokes.iter().flat_map(|stroke| match *stroke {
            Stroke::Mesh {
                vertices,
                indices,
                paint,
                ..
            } => [Some(vertices), Some(indices), Some(paint.texels)],
            Stroke::Card { paint, .. } | Stroke::Tile { paint, .. } => {
                [Some(paint.texels), None, None]
            }
            Stroke::Shadow { .. } | Stroke::Rect(_) => [None; 3],
        });
        needs.flatten()
    }

    /// The draw list, once the needs are loaded.
    pub fn finish<'a>(
        self,
        stage: &Stage,
        directory: &Directory<'_>,
        stream: &'a Stream,
    ) -> DrawList<'a> {
        let mut inker = Inker {
            stream,
            palettes: Vec::new(),
        };
        let items = self
            .strokes
            .into_iter()
            .filter_map(|stroke| inker.item(stroke))
            .collect();
        let palette = |(number, finish): (usize, Finish)| {
            let colors = directory.palettes()[number];
            Palette(match (finish, stage.tint) {
                (Finish::Tinted, Some(tint)) => colors.map(|color| modulate(color, tint)),
                (Finish::Silhouette, _) => colors.map(silhouette),
                _ => colors,
            })
        };
        DrawList {
            camera: self.camera,
            backdrop: backdrop(stage, &self.camera),
            palettes: inker.palettes.into_iter().map(palette).collect(),
            items,
        }
    }
}

impl Subject<'_> {
    /// The page that an op names.
    pub fn page(&self, number: i32) -> Option<(u16, &Page)> {
        let number = u16::try_from(number).ok()?;
        Some((number, self.directory.pages().get(usize::from(number))?))
    }

    /// A frame of a page, in the first palette that applies: the map's, the page's, the
    /// `palette` op's, or the grey of its kind. The UI takes only the last.
    pub fn paint(
        &self,
        (number, page): (u16, &Page),
        frame: u32,
        map_palette: Option<u16>,
    ) -> Paint {
        let chosen = self.stage.palette.map(|index| FIRST_SGB_PALETTE + index);
        let chosen = chosen.filter(|&palette| palette < self.directory.palettes().len());
        let own = self
            .directory
            .page_palette(number)
            .map(usize::from)
            .or(chosen);
        let own = own.filter(|_| page.kind != PageKind::Ui as u16);
        Paint {
            texels: Need::in_page(
                Extent::page(page),
                Extent::frame(page, frame % u32::from(page.frames)),
            ),
            size: [page.width, page.height],
            palette: map_palette
                .map(usize::from)
                .or(own)
                .unwrap_or(page.kind.into()),
            finish: Finish::Tinted,
        }
    }
}

/// Turns strokes into items, and gathers their palettes.
struct Inker<'a> {
    stream: &'a Stream,
    palettes: Vec<(usize, Finish)>,
}

impl<'a> Inker<'a> {
    fn item(&mut self, stroke: Stroke) -> Option<Item<'a>> {
        Some(match stroke {
            Stroke::Mesh {
                vertices,
                indices,
                paint,
                offset,
                pull,
                depth_bias,
            } => Item::Mesh(Mesh {
                vertices: bytemuck::cast_slice(self.stream.bytes(vertices)?),
                indices: bytemuck::cast_slice(self.stream.bytes(indices)?),
                texture: self.texture(paint)?,
                offset,
                pull,
                depth_bias,
            }),
            Stroke::Card { vertices, paint } => {
                let card = Card {
                    vertices,
                    texture: self.texture(paint)?,
                };
                match paint.finish {
                    Finish::Silhouette => Item::Ghost(card),
                    Finish::Plain | Finish::Tinted => Item::Card(card),
                }
            }
            Stroke::Tile {
                min,
                max,
                texel,
                paint,
            } => Item::Tile(Tile {
                min,
                max,
                texel,
                texture: self.texture(paint)?,
            }),
            Stroke::Shadow { corners, color } => Item::Shadow { corners, color },
            Stroke::Rect(rect) => Item::Rect(rect),
        })
    }

    fn texture(&mut self, paint: Paint) -> Option<Texture<'a>> {
        let wanted = (paint.palette, paint.finish);
        let palette = self
            .palettes
            .iter()
            .position(|&known| known == wanted)
            .unwrap_or_else(|| {
                self.palettes.push(wanted);
                self.palettes.len() - 1
            });
        let [width, height] = paint.size;
        Some(Texture {
            texels: self.stream.bytes(paint.texels)?,
            width,
            height,
            palette,
        })
    }
}

fn silhouette(color: u32) -> u32 {
    if color >> 24 < ALPHA_CUTOFF {
        0
    } else {
        entity::GHOST_COLOR
    }
}

fn backdrop(stage: &Stage, camera: &Camera) -> [Rect; sky::BANDS.len()] {
    let horizon = camera.horizon_row() as usize;
    let top = |band: usize| match band {
        _ if band == sky::BANDS.len() => SCREEN_HEIGHT as u16,
        _ => (horizon * band / sky::BANDS.len()) as u16,
    };
    let tint = if stage.sky_hidden {
        BLACK
    } else {
        stage.tint.unwrap_or(u32::MAX)
    };
    core::array::from_fn(|band| Rect {
        min: [0, top(band)],
        max: [SCREEN_WIDTH as u16, top(band + 1)],
        color: modulate(sky::BANDS[band], tint),
    })
}

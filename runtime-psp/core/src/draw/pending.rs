//! A frame before its bytes are in memory: it says what to load, then becomes the draw list.

use alloc::vec::Vec;

use vxcook_spec::pak::{Directory, FIRST_SGB_PALETTE, Page, PageKind, Vertex};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH, entity, sky};

use super::{ALPHA_CUTOFF, Card, DrawList, Item, Mesh, Palette, Rect, Texture, Tile, modulate};
use super::{cards, screen, world};
use crate::camera::Camera;
use crate::math::Vec3;
use crate::scene::SceneState;
use crate::stream::{Extent, Need, Stream};

const BLACK: u32 = 0xff00_0000;

/// A frame whose items name their bytes instead of holding them.
pub(crate) struct PendingFrame {
    camera: Camera,
    items: Vec<PendingItem>,
}

/// What a frame is made from.
pub(super) struct FrameInputs<'a> {
    pub state: &'a SceneState,
    pub directory: &'a Directory<'a>,
    pub stream: &'a Stream,
    pub camera: &'a Camera,
}

/// An [`Item`] to be.
#[derive(Clone, Copy)]
pub(super) enum PendingItem {
    Mesh {
        vertices: Need,
        indices: Need,
        texture: PendingTexture,
        offset: Vec3,
        pull: f32,
        depth_bias: f32,
    },
    Card {
        vertices: [Vertex; 4],
        texture: PendingTexture,
    },
    Tile {
        min: [f32; 2],
        max: [f32; 2],
        texel: [u16; 2],
        texture: PendingTexture,
    },
    Shadow {
        corners: [Vec3; 4],
        color: u32,
    },
    Rect(Rect),
}

/// A [`Texture`] to be.
#[derive(Clone, Copy)]
pub(super) struct PendingTexture {
    pub texels: Need,
    pub size: [u16; 2],
    pub palette: usize,
    pub effect: PaletteEffect,
}

/// What is done to a palette before it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PaletteEffect {
    Plain,
    Tinted,
    Silhouette,
}

impl PendingFrame {
    pub fn new(
        state: &SceneState,
        directory: &Directory<'_>,
        stream: &Stream,
        camera: Camera,
    ) -> Self {
        let inputs = FrameInputs {
            state,
            directory,
            stream,
            camera: &camera,
        };
        let world::Passes {
            solid,
            water,
            grass,
            flowers,
        } = world::passes(&inputs);
        let mut items = solid;
        items.extend(water);
        // Grass comes after the cards, so that it covers their feet.
        cards::add_items(&inputs, &mut items);
        items.extend(grass);
        items.extend(flowers);
        screen::add_items(&inputs, &mut items);
        Self { camera, items }
    }

    /// Everything that must be in memory to draw it.
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        let needs = self.items.iter().flat_map(|item| match *item {
            PendingItem::Mesh {
                vertices,
                indices,
                texture,
                ..
            } => [Some(vertices), Some(indices), Some(texture.texels)],
            PendingItem::Card { texture, .. } | PendingItem::Tile { texture, .. } => {
                [Some(texture.texels), None, None]
            }
            PendingItem::Shadow { .. } | PendingItem::Rect(_) => [None; 3],
        });
        needs.flatten()
    }

    /// The draw list, once the needs are loaded.
    pub fn finish<'a>(
        self,
        state: &SceneState,
        directory: &Directory<'_>,
        stream: &'a Stream,
    ) -> DrawList<'a> {
        let mut resolver = Resolver {
            stream,
            palettes: Vec::new(),
        };
        let items = self
            .items
            .into_iter()
            .filter_map(|item| resolver.item(item))
            .collect();
        let palette = |(number, effect): (usize, PaletteEffect)| {
            let colors = directory.palettes()[number];
            Palette(match (effect, state.tint) {
                (PaletteEffect::Tinted, Some(tint)) => colors.map(|color| modulate(color, tint)),
                (PaletteEffect::Silhouette, _) => colors.map(silhouette),
                _ => colors,
            })
        };
        DrawList {
            camera: self.camera,
            backdrop: backdrop(state, &self.camera),
            palettes: resolver.palettes.into_iter().map(palette).collect(),
            items,
        }
    }
}

impl FrameInputs<'_> {
    /// The page that an op names.
    pub fn page(&self, number: i32) -> Option<(u16, &Page)> {
        let number = u16::try_from(number).ok()?;
        Some((number, self.directory.pages().get(usize::from(number))?))
    }

    /// A frame of a page, in the first palette that applies: the map's, the page's, the
    /// `palette` op's, or the grey of its kind. The UI takes only the last.
    pub fn texture(
        &self,
        (number, page): (u16, &Page),
        frame: u32,
        map_palette: Option<u16>,
    ) -> PendingTexture {
        let chosen = self.state.palette.map(|index| FIRST_SGB_PALETTE + index);
        let chosen = chosen.filter(|&palette| palette < self.directory.palettes().len());
        let own = self
            .directory
            .page_palette(number)
            .map(usize::from)
            .or(chosen);
        let own = own.filter(|_| page.kind != PageKind::Ui as u16);
        PendingTexture {
            texels: Need::in_page(
                Extent::page(page),
                Extent::frame(page, frame % u32::from(page.frames)),
            ),
            size: [page.width, page.height],
            palette: map_palette
                .map(usize::from)
                .or(own)
                .unwrap_or(page.kind.into()),
            effect: PaletteEffect::Tinted,
        }
    }
}

/// Turns items into items, and gathers their palettes.
struct Resolver<'a> {
    stream: &'a Stream,
    palettes: Vec<(usize, PaletteEffect)>,
}

impl<'a> Resolver<'a> {
    fn item(&mut self, item: PendingItem) -> Option<Item<'a>> {
        Some(match item {
            PendingItem::Mesh {
                vertices,
                indices,
                texture,
                offset,
                pull,
                depth_bias,
            } => Item::Mesh(Mesh {
                vertices: bytemuck::cast_slice(self.stream.bytes(vertices)?),
                indices: bytemuck::cast_slice(self.stream.bytes(indices)?),
                texture: self.texture(texture)?,
                offset,
                pull,
                depth_bias,
            }),
            PendingItem::Card { vertices, texture } => {
                let card = Card {
                    vertices,
                    texture: self.texture(texture)?,
                };
                match texture.effect {
                    PaletteEffect::Silhouette => Item::Ghost(card),
                    PaletteEffect::Plain | PaletteEffect::Tinted => Item::Card(card),
                }
            }
            PendingItem::Tile {
                min,
                max,
                texel,
                texture,
            } => Item::Tile(Tile {
                min,
                max,
                texel,
                texture: self.texture(texture)?,
            }),
            PendingItem::Shadow { corners, color } => Item::Shadow { corners, color },
            PendingItem::Rect(rect) => Item::Rect(rect),
        })
    }

    fn texture(&mut self, texture: PendingTexture) -> Option<Texture<'a>> {
        let wanted = (texture.palette, texture.effect);
        let palette = self
            .palettes
            .iter()
            .position(|&known| known == wanted)
            .unwrap_or_else(|| {
                self.palettes.push(wanted);
                self.palettes.len() - 1
            });
        let [width, height] = texture.size;
        Some(Texture {
            texels: self.stream.bytes(texture.texels)?,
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

fn backdrop(state: &SceneState, camera: &Camera) -> [Rect; sky::BANDS.len()] {
    let horizon = camera.horizon_row() as usize;
    let top = |band: usize| match band {
        _ if band == sky::BANDS.len() => SCREEN_HEIGHT as u16,
        _ => (horizon * band / sky::BANDS.len()) as u16,
    };
    let tint = if state.sky_hidden {
        BLACK
    } else {
        state.tint.unwrap_or(u32::MAX)
    };
    core::array::from_fn(|band| Rect {
        min: [0, top(band)],
        max: [SCREEN_WIDTH as u16, top(band + 1)],
        color: modulate(sky::BANDS[band], tint),
    })
}

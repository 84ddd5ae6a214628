//! The characters' part of a frame: shadows, ghosts, cards and bubbles.

use alloc::vec::Vec;

use vxcook_spec::pak::{UV_ONE, Vertex};
use vxcook_spec::{CELL_PX, battle, emote, entity};

use super::pending::{FrameInputs, PaletteEffect, PendingItem, PendingTexture};
use crate::math::Vec3;
use crate::scene::Entity;

const CARD_PX: u16 = CELL_PX as u16;
const WHITE: u32 = 0xffff_ffff;

/// Texels of a page that stand somewhere.
#[derive(Clone, Copy)]
struct Standee {
    texture: PendingTexture,
    feet: Vec3,
    /// The first row of texels.
    top: u16,
    /// Texels, and so pixels, across and up.
    size: [u16; 2],
    mirrored: bool,
}

pub(super) fn add_items(inputs: &FrameInputs<'_>, items: &mut Vec<PendingItem>) {
    let state = inputs.state;
    let entities = || state.entities.iter().flatten();
    let fighters = || {
        let cards = state.arena.iter().flat_map(|arena| arena.cards).flatten();
        cards.filter_map(|(page, feet)| picture(inputs, page, state.origin() + feet))
    };

    items.extend(entities().map(|it| shadow(inputs, it.feet, CARD_PX, entity::SHADOW_COLOR)));
    items.extend(fighters().map(|it| shadow(inputs, it.feet, it.size[0], battle::SHADOW_COLOR)));
    let ghosts = entities().filter(|it| it.flags & entity::GHOST != 0);
    for mut ghost in ghosts.filter_map(|it| sprite(inputs, it)) {
        ghost.texture.effect = PaletteEffect::Silhouette;
        items.push(card(inputs, ghost));
    }
    for (entity, &kind) in state.entities.iter().zip(&state.emotes) {
        if let Some(standee) = entity.and_then(|it| sprite(inputs, &it)) {
            items.push(card(inputs, standee));
            items.extend(bubble(inputs, standee.feet, kind).map(|it| card(inputs, it)));
        }
    }
    items.extend(fighters().map(|it| card(inputs, it)));
}

/// One frame of a sheet. Frames lie one below another, and their numbers wrap.
fn sprite(inputs: &FrameInputs<'_>, entity: &Entity) -> Option<Standee> {
    let whole = picture(inputs, entity.sheet, entity.feet)?;
    let frames = i32::from(whole.size[1] / CARD_PX).max(1);
    Some(Standee {
        top: entity.frame.rem_euclid(frames) as u16 * CARD_PX,
        size: [CARD_PX; 2],
        mirrored: entity.flags & entity::MIRROR != 0,
        ..whole
    })
}

fn bubble(inputs: &FrameInputs<'_>, feet: Vec3, kind: i32) -> Option<Standee> {
    if !(emote::SHOCK..=emote::HAPPY).contains(&kind) {
        return None;
    }
    let sheet = inputs.directory.meta().emote_page as i32;
    let feet = feet + Vec3::new(0.0, emote::LIFT, 0.0);
    sprite(
        inputs,
        &Entity {
            sheet,
            frame: kind - emote::SHOCK,
            feet,
            flags: 0,
        },
    )
}

fn picture(inputs: &FrameInputs<'_>, page: i32, feet: Vec3) -> Option<Standee> {
    let texture = inputs.texture(inputs.page(page)?, 0, None);
    Some(Standee {
        texture,
        feet,
        top: 0,
        size: texture.size,
        mirrored: false,
    })
}

fn card(inputs: &FrameInputs<'_>, standee: Standee) -> PendingItem {
    let Standee {
        texture,
        feet,
        top,
        size: [width, height],
        mirrored,
    } = standee;
    let camera = inputs.camera;
    let fraction =
        |texels: u16, of: u16| (u32::from(texels) * UV_ONE / u32::from(of)).min(UV_ONE - 1) as u16;
    let corner = |right: bool, raised: bool| {
        let across = f32::from(width) * if right { 0.5 } else { -0.5 };
        let rise = camera.card_up() * f32::from(if raised { height } else { 0 });
        let u = if right == mirrored { 0 } else { width };
        let v = if raised { top } else { top + height };
        Vertex {
            uv: [fraction(u, texture.size[0]), fraction(v, texture.size[1])],
            color: WHITE,
            position: camera.pulled(
                feet + camera.card_footing().0 * across + rise,
                camera.card_pull(),
            ),
            padding: 0,
        }
    };
    let vertices = [
        corner(false, false),
        corner(true, false),
        corner(true, true),
        corner(false, true),
    ];
    PendingItem::Card { vertices, texture }
}

fn shadow(inputs: &FrameInputs<'_>, feet: Vec3, width: u16, color: u32) -> PendingItem {
    let (along, behind) = inputs.camera.card_footing();
    let across = f32::from(width) * entity::SHADOW_HALF_WIDTH;
    let deep = f32::from(width) * entity::SHADOW_HALF_DEPTH;
    let corners = [
        (-across, -deep),
        (across, -deep),
        (across, deep),
        (-across, deep),
    ]
    .map(|(x, z)| feet + Vec3::new(0.0, entity::SHADOW_LIFT, 0.0) + along * x - behind * z);
    PendingItem::Shadow { corners, color }
}

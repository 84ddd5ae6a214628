//! The characters' part of a frame: shadows, ghosts, cards and bubbles.

use alloc::vec::Vec;

use vxcook_spec::pak::{UV_ONE, Vertex};
use vxcook_spec::{CELL_PX, battle, emote, entity};

use super::sketch::{Finish, Paint, Stroke, Subject};
use crate::math::Vec3;
use crate::scene::Entity;

const CARD_PX: u16 = CELL_PX as u16;
const WHITE: u32 = 0xffff_ffff;

/// Texels of a page that stand somewhere.
#[derive(Clone, Copy)]
struct Standee {
    paint: Paint,
    feet: Vec3,
    /// The first row of texels.
    top: u16,
    /// Texels, and so pixels, across and up.
    size: [u16; 2],
    mirrored: bool,
}

pub(super) fn sketch(subject: &Subject<'_>, strokes: &mut Vec<Stroke>) {
    let stage = subject.stage;
    let entities = || stage.entities.iter().flatten();
    let fighters = || {
        let cards = stage.arena.iter().flat_map(|arena| arena.cards).flatten();
        cards.filter_map(|(page, feet)| picture(subject, page, stage.origin() + feet))
    };

    strokes.extend(entities().map(|it| shadow(subject, it.feet, CARD_PX, entity::SHADOW_COLOR)));
    strokes.extend(fighters().map(|it| shadow(subject, it.feet, it.size[0], battle::SHADOW_COLOR)));
    let ghosts = entities().filter(|it| it.flags & entity::GHOST != 0);
    for mut ghost in ghosts.filter_map(|it| sprite(subject, it)) {
        ghost.paint.finish = Finish::Silhouette;
        strokes.push(card(subject, ghost));
    }
    for (entity, &kind) in stage.entities.iter().zip(&stage.emotes) {
        if let Some(standee) = entity.and_then(|it| sprite(subject, &it)) {
            strokes.push(card(subject, standee));
            strokes.extend(bubble(subject, standee.feet, kind).map(|it| card(subject, it)));
        }
    }
    strokes.extend(fighters().map(|it| card(subject, it)));
}

/// One frame of a sheet. Frames lie one below another, and their numbers wrap.
fn sprite(subject: &Subject<'_>, entity: &Entity) -> Option<Standee> {
    let whole = picture(subject, entity.sheet, entity.feet)?;
    let frames = i32::from(whole.size[1] / CARD_PX).max(1);
    Some(Standee {
        top: entity.frame.rem_euclid(frames) as u16 * CARD_PX,
        size: [CARD_PX; 2],
        mirrored: entity.flags & entity::MIRROR != 0,
        ..whole
    })
}

fn bubble(subject: &Subject<'_>, feet: Vec3, kind: i32) -> Option<Standee> {
    if !(emote::SHOCK..=emote::HAPPY).contains(&kind) {
        return None;
    }
    let sheet = subject.directory.meta().emote_page as i32;
    let feet = feet + Vec3::new(0.0, emote::LIFT, 0.0);
    sprite(
        subject,
        &Entity {
            sheet,
            frame: kind - emote::SHOCK,
            feet,
            flags: 0,
        },
    )
}

fn picture(subject: &Subject<'_>, page: i32, feet: Vec3) -> Option<Standee> {
    let paint = subject.paint(subject.page(page)?, 0, None);
    Some(Standee {
        paint,
        feet,
        top: 0,
        size: paint.size,
        mirrored: false,
    })
}

fn card(subject: &Subject<'_>, standee: Standee) -> Stroke {
    let Standee {
        paint,
        feet,
        top,
        size: [width, height],
        mirrored,
    } = standee;
    let camera = subject.camera;
    let fraction =
        |texels: u16, of: u16| (u32::from(texels) * UV_ONE / u32::from(of)).min(UV_ONE - 1) as u16;
    let corner = |right: bool, raised: bool| {
        let across = f32::from(width) * if right { 0.5 } else { -0.5 };
        let rise = camera.card_up() * f32::from(if raised { height } else { 0 });
        let u = if right == mirrored { 0 } else { width };
        let v = if raised { top } else { top + height };
        Vertex {
            uv: [fraction(u, paint.size[0]), fraction(v, paint.size[1])],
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
    Stroke::Card { vertices, paint }
}

fn shadow(subject: &Subject<'_>, feet: Vec3, width: u16, color: u32) -> Stroke {
    let (along, behind) = subject.camera.card_footing();
    let across = f32::from(width) * entity::SHADOW_HALF_WIDTH;
    let deep = f32::from(width) * entity::SHADOW_HALF_DEPTH;
    let corners = [
        (-across, -deep),
        (across, -deep),
        (across, deep),
        (-across, deep),
    ]
    .map(|(x, z)| feet + Vec3::new(0.0, entity::SHADOW_LIFT, 0.0) + along * x - behind * z);
    Stroke::Shadow { corners, color }
}

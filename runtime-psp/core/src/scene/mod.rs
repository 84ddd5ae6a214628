//! What a guest has put on show. It knows nothing of the pak, so it outlives one.

mod arena;
mod layers;

use alloc::collections::BTreeSet;

use vxcook_spec::camera::{PITCH_DEGREES, TWEEN_TICKS};
use vxcook_spec::{MAP_SLOTS, MAX_REMOVED_STAMPS, Op, POSITION_ONE, Quality, emote, entity};

use self::arena::BattleArena;
pub(crate) use self::layers::OverlayItem;
use self::layers::{Overlay, TileLayer};
use crate::Surface;
use crate::camera::Camera;
use crate::math::Vec3;
use crate::synth::Synth;

/// What a guest has put on show, and what it is playing.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) state: SceneState,
    quality: Quality,
    synth: Synth,
}

/// Everything that `reset` undoes.
#[derive(Clone, Debug, Default)]
pub(crate) struct SceneState {
    pub tick: u32,
    pub ops: u32,
    pub maps: [Option<ShownMap>; MAP_SLOTS],
    pub centre: Vec3,
    pitch: Pitch,
    pub tint: Option<u32>,
    pub sky_hidden: bool,
    /// A position in the SGB set.
    pub palette: Option<usize>,
    /// Map, column and row.
    pub removed_stamps: BTreeSet<(u32, i16, i16)>,
    pub entities: [Option<Entity>; entity::SLOTS],
    pub emotes: [i32; entity::SLOTS],
    pub tiles: TileLayer,
    pub overlay: Overlay,
    pub arena: Option<BattleArena>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShownMap {
    pub id: u32,
    pub offset: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entity {
    pub sheet: i32,
    pub frame: i32,
    pub feet: Vec3,
    pub flags: i32,
}

/// The camera's way from one pitch to a level of the pitch ladder.
#[derive(Clone, Copy, Debug, Default)]
struct Pitch {
    from: f32,
    level: usize,
    ticks_left: u32,
}

impl Scene {
    /// Moves the clock on. A host calls it once a tick, after that tick's ops and audio.
    pub fn tick(&mut self) {
        self.state.tick = self.state.tick.wrapping_add(1);
        self.state.pitch.ticks_left = self.state.pitch.ticks_left.saturating_sub(1);
        self.synth.tick();
    }

    /// The quality rung.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// The chip synth.
    pub fn synth(&mut self) -> &mut Synth {
        &mut self.synth
    }

    /// The battle rig while an arena is staged, and the field camera otherwise.
    pub fn camera(&self) -> Camera {
        let state = &self.state;
        match &state.arena {
            Some(arena) => arena.camera(state.origin(), state.tick, state.centre),
            None => Camera::field(state.centre.x, state.centre.z, state.pitch.degrees()),
        }
    }
}

impl Surface for Scene {
    // One arm for each op and no catch-all, so an op added to the spec does not compile until
    // it is handled.
    fn op(&mut self, op: Op<'_>) {
        let Self {
            state,
            quality,
            synth,
        } = self;
        state.ops = state.ops.wrapping_add(1);
        match op {
            Op::Gamedata | Op::Audiodata | Op::Stats | Op::RemotePlane { .. } => {}
            Op::Reset => {
                *state = SceneState::default();
                synth.reset();
            }
            Op::Quality { rung } => *quality = *item(&Quality::ALL, rung).unwrap_or(quality),

            Op::MapShow { slot, map, x, y } => {
                let offset = Vec3::new(x as f32, 0.0, y as f32);
                set(
                    &mut state.maps,
                    slot,
                    Some(ShownMap {
                        id: map as u32,
                        offset,
                    }),
                );
            }
            Op::MapHide { slot } => set(&mut state.maps, slot, None),
            Op::Cam { x, y } => state.centre = position(x, 0, y),
            Op::Pitch { rung } => state.pitch.head_for(rung),
            Op::Tint { color } => state.tint = (color != -1).then_some(color as u32),
            Op::Stamp { map, x, y, on } => state.show_stamp(map, x, y, on != 0),
            Op::Palette { index } => state.palette = usize::try_from(index).ok(),
            Op::Sky { on } => state.sky_hidden = on == 0,

            Op::Ent {
                slot,
                sheet,
                frame,
                x,
                y,
                lift,
                flags,
            } => {
                let feet = position(x, lift, y);
                set(
                    &mut state.entities,
                    slot,
                    Some(Entity {
                        sheet,
                        frame,
                        feet,
                        flags,
                    }),
                );
            }
            Op::EntHide { slot } => {
                set(&mut state.entities, slot, None);
                set(&mut state.emotes, slot, emote::NONE);
            }
            Op::Emote { slot, kind } => set(&mut state.emotes, slot, kind),

            Op::UiTile { x, y, tile } => state.tiles.fill([x, y, 1, 1], tile),
            Op::UiFill {
                x,
                y,
                width,
                height,
                tile,
            } => state.tiles.fill([x, y, width, height], tile),
            Op::UiText { x, y, text } => state.tiles.set_text(x, y, text),
            Op::UiReveal { count } => state.tiles.revealed = count.max(0) as usize,
            Op::UiClear => state.tiles = TileLayer::default(),

            Op::UiRect {
                x,
                y,
                width,
                height,
                color,
            } => state.overlay.add_rect([x, y, width, height], color),
            Op::UiLabel {
                x,
                y,
                scale,
                color,
                text,
            } => state.overlay.add_label([x, y], scale, color, text),
            Op::UiOverlayClear => state.overlay.items.clear(),

            Op::Arena {
                map: _,
                x,
                y,
                shape,
                rig,
            } => state.arena = Some(BattleArena::new(x, y, shape, rig)),
            Op::Card {
                side,
                picture,
                x,
                y,
            } => state.in_arena(|it| it.show_card(side, picture, x, y)),
            Op::CardHide { side } => state.in_arena(|it| it.hide_card(side)),
            Op::BattleCam { orbit, pitch, zoom } => {
                state.in_arena(|it| it.steer(orbit, pitch, zoom))
            }
            Op::ArenaEnd => state.arena = None,

            Op::Music {
                bank,
                address,
                engine,
                flags,
            } => synth.music(bank, address, engine, flags),
            Op::MusicStop => synth.music_stop(),
            Op::MusicFade { ticks } => synth.music_fade(ticks),
            Op::Sfx {
                bank,
                address,
                engine,
                pitch,
                tempo,
                flags,
            } => synth.sfx(bank, address, engine, pitch, tempo, flags),
            Op::Cry {
                bank,
                address,
                engine,
                pitch,
                length,
            } => synth.cry(bank, address, engine, pitch, length),
            Op::AudioWaves {
                engine,
                bank,
                address,
            } => synth.audio_waves(engine, bank, address),
            Op::AudioDrum {
                engine,
                drum,
                bank,
                address,
            } => synth.audio_drum(engine, drum, bank, address),
        }
    }
}

impl SceneState {
    /// The corner of the current map, which cells count from.
    pub fn origin(&self) -> Vec3 {
        self.maps[0].map(|map| map.offset).unwrap_or_default()
    }

    fn show_stamp(&mut self, map: i32, x: i32, y: i32, shown: bool) {
        let (Ok(x), Ok(y)) = (i16::try_from(x), i16::try_from(y)) else {
            return;
        };
        if shown {
            self.removed_stamps.remove(&(map as u32, x, y));
        } else if self.removed_stamps.len() < MAX_REMOVED_STAMPS {
            self.removed_stamps.insert((map as u32, x, y));
        }
    }

    fn in_arena(&mut self, change: impl FnOnce(&mut BattleArena)) {
        if let Some(arena) = &mut self.arena {
            change(arena);
        }
    }
}

impl Pitch {
    /// Eases from the angle on screen, which lies between two levels while an ease is under way.
    fn head_for(&mut self, level: i32) {
        if item(&PITCH_DEGREES, level).is_some() {
            *self = Self {
                from: self.degrees(),
                level: level as usize,
                ticks_left: TWEEN_TICKS,
            };
        }
    }

    fn degrees(&self) -> f32 {
        let left = self.ticks_left as f32 / TWEEN_TICKS as f32;
        let target = PITCH_DEGREES[self.level];
        target + (self.from - target) * left * left * (3.0 - 2.0 * left)
    }
}

fn position(x: i32, lift: i32, y: i32) -> Vec3 {
    let pixels = |value: i32| value as f32 / POSITION_ONE as f32;
    Vec3::new(pixels(x), lift as f32, pixels(y))
}

fn item<T>(items: &[T], index: i32) -> Option<&T> {
    items.get(usize::try_from(index).ok()?)
}

fn set<T>(slots: &mut [T], index: i32, value: T) {
    if let Some(slot) = usize::try_from(index).ok().and_then(|at| slots.get_mut(at)) {
        *slot = value;
    }
}

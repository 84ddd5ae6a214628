//! Turns the guest's state into ops, sending only what the scene does not have yet.

use alloc::vec::Vec;

use vxcook_spec::{CELL_PX, MAP_SLOTS, Op, POSITION_ONE, audio, battle, emote, entity};

use super::{Mode, Playtest, TimeOfDay, overlay, textbox};
use crate::game::{Cell, Program, distance};

/// Ticks per level of the fade on entering a map with no song.
const SONG_FADE_TICKS: i32 = 4;
/// By [`TimeOfDay`].
const TINTS: [u32; 4] = [0xffe0_f0ff, 0xffff_ffff, 0xffa0_c0ff, 0xffc8_8878];

/// What the scene was last told.
#[derive(Clone, Debug, Default)]
pub(super) struct Sent {
    /// The ops that each set one thing, always in the same order.
    settings: Vec<Op<'static>>,
    battle: Option<[Op<'static>; 4]>,
    cut: Vec<(i32, Cell)>,
    text: Option<textbox::View>,
    overlay: Option<overlay::View>,
    /// The map, and whether a battle is on, that the song was picked for.
    song_for: Option<(i32, bool)>,
    song: Option<Program>,
}

impl Sent {
    /// Has the next tick draw its text and overlay afresh.
    pub fn forget_screen(&mut self) {
        (self.text, self.overlay) = (None, None);
    }

    /// Has the next tick send again whatever names a part of the pak.
    pub fn forget(&mut self, sound_changed: bool) {
        self.settings.clear();
        self.song_for = None;
        if sound_changed {
            self.song = None;
        }
    }
}

type Send<'s> = &'s mut dyn FnMut(Op<'_>);

impl Playtest {
    pub(super) fn send(&mut self, send: Send<'_>) {
        self.outbox.drain(..).for_each(&mut *send);
        let settings = self.settings();
        for (place, op) in settings.iter().enumerate() {
            if self.sent.settings.get(place) != Some(op) {
                send(*op);
            }
        }
        self.sent.settings = settings;
        self.send_stamps(send);
        self.send_battle(send);
        self.send_song(send);
        self.send_text(send);
        self.send_overlay(send);
    }

    fn settings(&self) -> Vec<Op<'static>> {
        let map = &self.field.map;
        let mut ops = Vec::with_capacity(MAP_SLOTS + 2 * entity::SLOTS + 5);
        ops.push(Op::MapShow {
            slot: 0,
            map: map.number,
            x: 0,
            y: 0,
        });
        ops.extend(
            (1..)
                .zip(self.field.surroundings.neighbours)
                .map(|(slot, neighbour)| {
                    neighbour.map_or(Op::MapHide { slot }, |neighbour| {
                        let [x, y] = neighbour.origin.map(|at| at * CELL_PX);
                        Op::MapShow {
                            slot,
                            map: neighbour.number,
                            x,
                            y,
                        }
                    })
                }),
        );
        let [x, y] = self
            .field
            .player
            .pixel()
            .map(|at| (at + CELL_PX / 2) * POSITION_ONE);
        let time = if map.outdoor {
            self.time
        } else {
            TimeOfDay::Day
        };
        ops.extend([
            Op::Cam { x, y },
            Op::Pitch {
                rung: self.pitch as i32,
            },
            Op::Sky {
                on: map.outdoor.into(),
            },
            Op::Tint {
                color: TINTS[time as usize] as i32,
            },
            Op::Palette {
                index: map.palette.unwrap_or(-1),
            },
        ]);
        self.cast(&mut ops);
        ops
    }

    /// Two ops for each billboard slot: who is in it, and their bubble.
    fn cast(&self, ops: &mut Vec<Op<'static>>) {
        let (field, people) = (&self.field, &self.field.people);
        let mut near: Vec<usize> = (0..people.all.len()).collect();
        if near.len() >= entity::SLOTS {
            near.sort_by_key(|&index| distance(people.all[index].walker.cell, field.player.cell));
        }
        let others = near
            .iter()
            .map(|&index| (&people.all[index].walker, 0, people.speaker == Some(index)));
        let everyone = [(&field.player, entity::GHOST, false)]
            .into_iter()
            .chain(others);
        // Nobody stands in the way of a battle's camera.
        let mut shown = everyone.filter(|_| !matches!(self.mode, Mode::Battle(_)));
        for slot in 0..entity::SLOTS as i32 {
            let (op, speaks) =
                shown
                    .next()
                    .map_or((Op::EntHide { slot }, false), |(walker, flags, speaks)| {
                        let is_alive = walker.sheet.is_some_and(|sheet| sheet.frames > 1);
                        (walker.op(slot, &field.map, flags), speaks && is_alive)
                    });
            let kind = if speaks && matches!(self.mode, Mode::Reading(_)) {
                emote::HAPPY
            } else {
                emote::NONE
            };
            ops.extend([op, Op::Emote { slot, kind }]);
        }
    }

    fn send_stamps(&mut self, send: Send<'_>) {
        let (shown, cut) = (&self.sent.cut, &self.field.cut);
        if shown == cut {
            return;
        }
        for (from, to, on) in [(shown, cut, 1), (cut, shown, 0)] {
            for &(map, [x, y]) in from.iter().filter(|stamp| !to.contains(stamp)) {
                send(Op::Stamp { map, x, y, on });
            }
        }
        self.sent.cut.clone_from(cut);
    }

    fn send_battle(&mut self, send: Send<'_>) {
        let wanted = match &self.mode {
            Mode::Battle(battle) => Some(battle.ops()),
            _ => None,
        };
        match (core::mem::replace(&mut self.sent.battle, wanted), wanted) {
            (Some(shown), Some(ops)) if shown[0] == ops[0] => {
                ops.into_iter()
                    .filter(|op| !shown.contains(op))
                    .for_each(send);
            }
            (_, Some(ops)) => ops.into_iter().for_each(send),
            (Some(_), None) => {
                send(Op::CardHide {
                    side: battle::SIDE_PLAYER,
                });
                send(Op::CardHide {
                    side: battle::SIDE_ENEMY,
                });
                send(Op::ArenaEnd);
            }
            (None, None) => {}
        }
    }

    fn send_song(&mut self, send: Send<'_>) {
        let in_battle = matches!(self.mode, Mode::Battle(_));
        let occasion = Some((self.field.map.number, in_battle));
        if core::mem::replace(&mut self.sent.song_for, occasion) == occasion {
            return;
        }
        let sounds = &self.game.sounds;
        let battle_song = in_battle.then(|| sounds.battle_song()).flatten();
        let song = battle_song.or_else(|| sounds.map_song(&self.field.map.name));
        if core::mem::replace(&mut self.sent.song, song) != song {
            send(song.map_or(
                Op::MusicFade {
                    ticks: SONG_FADE_TICKS,
                },
                |Program {
                     bank,
                     address,
                     engine,
                 }| {
                    Op::Music {
                        bank,
                        address,
                        engine,
                        flags: audio::MUSIC_LOOP,
                    }
                },
            ));
        }
    }

    fn send_text(&mut self, send: Send<'_>) {
        let shown = self.sent.text.take();
        if let Mode::Reading(text) = &self.mode {
            self.sent
                .text
                .insert(text.view())
                .send(shown.as_ref(), &self.game, send);
        } else if shown.is_some() {
            send(Op::UiClear);
        }
    }

    fn send_overlay(&mut self, send: Send<'_>) {
        let view = match &self.mode {
            Mode::Travelling(journey) => self.overlay.view(journey.darkness(), None, None),
            Mode::Menu(menu) => self.overlay.view(0, Some(menu.view(self)), None),
            Mode::Battle(battle) => self.overlay.view(0, None, Some(battle.caption())),
            Mode::Walking | Mode::Reading(_) => self.overlay.view(0, None, None),
        };
        if self.sent.overlay.as_ref() != Some(&view) {
            self.sent.overlay.insert(view).send(send);
        }
    }
}

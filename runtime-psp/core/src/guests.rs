//! What a host plays: the playtest, a script, or any other source of ops.

use alloc::string::String;

use vxcook_spec::pak::{Directory, Source};

use crate::Surface;

/// A game, as a host sees it. Errors are sentences for the user.
pub trait Guest {
    /// Plays one sixtieth of a second with these [buttons](vxcook_spec::button) held.
    fn tick(&mut self, buttons: u8, surface: &mut dyn Surface);

    /// Carries on in a newly cooked pak, which the scene takes next. An error changes nothing.
    fn swap_pak(&mut self, pak: &Directory<'_>, source: &mut dyn Source) -> Result<(), String>;

    /// Shows a host's message, such as a cook's errors, until it is replaced or `None`.
    fn show_message(&mut self, message: Option<&str>);

    /// Shows one line for a moment.
    fn notify(&mut self, line: &str);

    /// The player's map and cell, if the guest tells.
    fn place(&self) -> Option<(String, [i32; 2])>;

    /// How many cells the player has walked, by which a tape times its walks.
    fn steps(&self) -> u32;

    /// Does what a tape or a key asks, or says why not.
    fn obey(&mut self, order: &Order) -> Result<(), String>;
}

/// What a tape or a key can ask of a guest, besides pressing buttons.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Puts the player on a map: on the free cell nearest to this one, or else by an entrance.
    GoTo(String, Option<[i16; 2]>),
    /// Picks a pitch level, from 0 for straight down.
    Pitch(usize),
    /// Changes the light outdoors, to this time or else the next.
    Time(Option<TimeOfDay>),
    /// Stages a battle near the player, against this species or else any.
    Battle(Option<String>),
}

/// The light outdoors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum TimeOfDay {
    Morning,
    #[default]
    Day,
    Evening,
    Night,
}

impl TimeOfDay {
    pub(crate) const ALL: [Self; 4] = [Self::Morning, Self::Day, Self::Evening, Self::Night];

    /// The one after this.
    #[must_use]
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub(crate) fn name(self) -> &'static str {
        ["morning", "day", "evening", "night"][self as usize]
    }
}

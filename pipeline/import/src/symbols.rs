//! The labels of a build: read from its `.sym` file, or worked out for a patched ROM.

use std::collections::BTreeMap;

use crate::cursor::Location;
use crate::error::{Error, Result};
use crate::{Name, Subject};

const MAX_BYTES: usize = 16 << 20;
/// Leaves room for a suffix within the longest [`Name`].
const MAX_LABEL_BYTES: usize = 160;
/// More labels than this on one address are not looked at.
const MAX_ALIASES: usize = 32;

/// What the disassembly has called a label at other times: the manifest's name, the other one,
/// and how many bytes past that one it lies.
const OTHER_NAMES: [(&str, &str, u16); 12] = [
    ("HappyEmote", "EmotionBubbles", 128),
    ("KeyItemFlags", "KeyItemBitfield", 0),
    ("Music_IntroBattle", "Music_YellowIntro", 0),
    ("NothingWildMons", "NoMons", 0),
    ("OldManPicBack", "OldManPic", 0),
    ("QuestionEmote", "EmotionBubbles", 64),
    ("RedBikeSprite", "RedCyclingSprite", 0),
    ("ShockEmote", "EmotionBubbles", 0),
    ("ToggleableObjectStates", "MissableObjects", 0),
    ("ToggleableObjectStates", "MapHS00", 0),
    ("ToggleableObjectStates", "PalletTownHS", 0),
    (
        "WarpTileListPointers",
        "IsWarpTileInFrontOfPlayer.warpTileListPointers",
        0,
    ),
];

/// Labels by name and by place.
pub(crate) struct Symbols {
    by_name: BTreeMap<Name, Location>,
    by_place: Vec<(Location, Name)>,
    /// Whether these are all of a build's labels, so that each thing ends where the next begins.
    pub are_complete: bool,
}

impl Symbols {
    /// Reads a `.sym` file.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let refuse = |reason: String| {
            Error::new(
                Subject::Symbols,
                format!("this is not a .sym file: {reason}"),
            )
            .hint("name the .sym file that rgblink wrote beside the ROM")
        };
        if file.len() > MAX_BYTES {
            return Err(refuse(format!("it is over {} MiB", MAX_BYTES >> 20)));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        let labels: BTreeMap<_, _> = text.split(['\n', '\r']).filter_map(label).collect();
        if labels.is_empty() {
            return Err(refuse("no line reads `bank:address name`".into()));
        }
        Ok(Self {
            are_complete: true,
            ..Self::partial(labels)
        })
    }

    /// Some of a ROM's labels.
    pub fn partial(mut by_name: BTreeMap<Name, Location>) -> Self {
        by_name.values_mut().for_each(|at| *at = at.canonical());
        let mut by_place: Vec<_> = (by_name.iter().map(|(name, &at)| (at, name.clone()))).collect();
        by_place.sort_unstable();
        Self {
            by_name,
            by_place,
            are_complete: false,
        }
    }

    /// Where a label is, by this or any other year's name.
    pub fn get(&self, name: &str) -> Option<Location> {
        self.by_name.get(name).copied().or_else(|| {
            let mut others = OTHER_NAMES.iter().filter(|(usual, ..)| *usual == name);
            others.find_map(|&(_, other, offset)| Some(self.by_name.get(other)?.plus(offset)))
        })
    }

    /// Every label, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, Location)> {
        self.by_name.iter().map(|(name, &at)| (name, at))
    }

    /// The labels of one place.
    pub fn at(&self, place: Location) -> impl Iterator<Item = &Name> {
        let place = place.canonical();
        let first = self.by_place.partition_point(|(at, _)| *at < place);
        let here = self.by_place[first..].iter().take(MAX_ALIASES);
        here.take_while(move |(at, _)| *at == place)
            .map(|(_, name)| name)
    }

    /// The labels of one place that end in `suffix`, without it.
    pub fn stems(&self, place: Location, suffix: &str) -> Vec<Name> {
        let stems = self.at(place).filter_map(|name| name.strip_suffix(suffix));
        stems.map(Name::from).collect()
    }

    /// The bytes from here to the next label that is not a local one, if that tells where this ends.
    pub fn extent(&self, place: Location) -> Option<usize> {
        let place = place.canonical();
        let after = self.by_place.partition_point(|(at, _)| *at <= place);
        let (next, _) = (self.by_place[after..].iter()).find(|(_, name)| !name.contains('.'))?;
        let is_in_the_bank = next.bank == place.bank && next.address >> 14 == place.address >> 14;
        (self.are_complete && is_in_the_bank).then(|| usize::from(next.address - place.address))
    }
}

/// A line such as `1d:6421 Name`. Comments, and constants, which have no bank, are not labels.
fn label(line: &str) -> Option<(Name, Location)> {
    let mut words = line.split(';').next()?.split_whitespace();
    let (bank, address) = words.next()?.split_once(':')?;
    let at = Location {
        bank: u8::from_str_radix(bank, 16).ok()?,
        address: u16::from_str_radix(address, 16).ok()?,
    };
    let name = words.next().filter(|name| name.len() <= MAX_LABEL_BYTES)?;
    Some((name.into(), at))
}

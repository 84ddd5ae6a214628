//! What a project says beside its world, for the tools that check and edit it. No pak holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use vxcook_model::World;

/// What a project says beside its world.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// The world of the cartridge, whose oddities are not the user's doing.
    pub stock: Option<World>,
    /// The findings that are meant.
    pub allowances: Vec<Allowance>,
    /// By map id, the names of its warps.
    pub doors: BTreeMap<String, BTreeSet<String>>,
    /// A folder that was searched for the manifest, and the file that was picked.
    pub manifest_search: Option<[PathBuf; 2]>,
}

/// A kind of finding about playability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual describes each")]
pub enum Code {
    UnreachableMap,
    UnreachableWarp,
    UnreachableSign,
    UnreachableCharacter,
    UnreachableItem,
    BlockedCharacter,
    DeadWarp,
    OneWayWarp,
    ClosedConnection,
    Pit,
}

impl Code {
    /// In the order of the variants.
    pub(crate) const ALL: [(Self, &str); 10] = [
        (Self::UnreachableMap, "unreachable-map"),
        (Self::UnreachableWarp, "unreachable-warp"),
        (Self::UnreachableSign, "unreachable-sign"),
        (Self::UnreachableCharacter, "unreachable-character"),
        (Self::UnreachableItem, "unreachable-item"),
        (Self::BlockedCharacter, "blocked-character"),
        (Self::DeadWarp, "dead-warp"),
        (Self::OneWayWarp, "one-way-warp"),
        (Self::ClosedConnection, "closed-connection"),
        (Self::Pit, "pit"),
    ];

    /// As users read and type it.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The code that was typed, or else a hint.
    pub(crate) fn parse(typed: &str) -> Result<Self, String> {
        let mut all = Self::ALL.into_iter();
        let found = all.find(|(_, name)| crate::names::alike(name, typed));
        let hint = || crate::report::suggest(typed, Self::ALL.map(|(_, name)| name));
        found.map(|(code, _)| code).ok_or_else(hint)
    }
}

/// A finding that is meant: everywhere, on one map, or on one cell of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub(crate) code: Code,
    pub(crate) map: Option<String>,
    pub(crate) cell: Option<[i32; 2]>,
}

impl Allowance {
    /// Whether it allows a finding on a cell. Without one, whether it allows some on the map.
    pub fn covers(&self, code: Code, map: &str, cell: Option<[i32; 2]>) -> bool {
        self.code == code
            && self.map.as_ref().is_none_or(|own| own == map)
            && self.cell.zip(cell).is_none_or(|(own, cell)| own == cell)
    }
}

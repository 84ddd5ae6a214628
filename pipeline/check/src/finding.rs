//! One thing that is wrong for a player.

use std::collections::BTreeSet;
use std::path::PathBuf;

use vxcook_model::{Diagnostic, Map, Origins, Place};
use vxcook_world::notes::Code;

/// One thing that is wrong for a player.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Finding {
    /// The map's id.
    pub map: String,
    /// The cell.
    pub cell: [i32; 2],
    /// What it is allowed by.
    pub code: Code,
    message: String,
    remedy: String,
    file: Option<PathBuf>,
}

impl Finding {
    pub(crate) fn new(
        code: Code,
        map: &Map,
        cell: [i32; 2],
        message: String,
        remedy: impl Into<String>,
    ) -> Self {
        Self {
            map: map.id.clone(),
            cell,
            code,
            message,
            remedy: remedy.into(),
            file: None,
        }
    }

    /// Names the file. A source tree keeps a map's events apart from its blocks.
    pub(crate) fn locate(&mut self, origins: &Origins) {
        let files = origins.maps.get(&self.map).map_or(&[][..], Vec::as_slice);
        let is_event = !matches!(
            self.code,
            Code::Pit | Code::ClosedConnection | Code::UnreachableMap
        );
        let is_assembly = |file: &&PathBuf| file.extension().is_some_and(|end| end == "asm");
        let events = files.iter().find(is_assembly).filter(|_| is_event);
        self.file = events.or(files.first()).cloned();
    }

    /// As a warning, whose hint also says how to allow it.
    pub fn diagnostic(&self) -> Diagnostic {
        let ([x, y], code) = (self.cell, self.code.name());
        let entry = match self.code {
            Code::UnreachableMap => format!("{code} {}", self.map),
            _ => format!("{code} {} {x},{y}", self.map),
        };
        let hint = format!(
            "{}; if it is meant, add \"{entry}\" to `allow` under [check]",
            self.remedy
        );
        let mut warning = Diagnostic::warning(&self.message).on_map(&self.map);
        warning.file.clone_from(&self.file);
        warning.at(Place::Cell(x, y)).hint(hint)
    }
}

/// A cartridge's own findings. One stays silent while either its cell or its words are the same,
/// so a swimmer may move along the water, and warps may be numbered anew.
#[derive(Debug, Default)]
pub(crate) struct Oddities {
    cells: BTreeSet<(Code, String, [i32; 2])>,
    messages: BTreeSet<(String, String)>,
}

impl Oddities {
    pub fn of(findings: &[Finding]) -> Self {
        let cell = |it: &Finding| (it.code, it.map.clone(), it.cell);
        let message = |it: &Finding| (it.map.clone(), it.message.clone());
        Self {
            cells: findings.iter().map(cell).collect(),
            messages: findings.iter().map(message).collect(),
        }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        let map = || finding.map.clone();
        self.cells.contains(&(finding.code, map(), finding.cell))
            || self.messages.contains(&(map(), finding.message.clone()))
    }
}

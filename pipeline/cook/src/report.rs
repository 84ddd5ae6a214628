//! What a cook did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vxcook_model::{Diagnostic, Digest};
use vxcook_voxelize::measure::ChunkPos;

use crate::snapshot::Snapshot;

/// A finished cook.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The pak. A shard writes none, and its `bytes` and `digest` are zero.
    pub pak: PathBuf,
    /// Its length.
    pub bytes: u64,
    /// The BLAKE3 of its bytes.
    pub digest: Digest,
    /// How long the cook took.
    pub elapsed: Duration,
    /// The work of each stage.
    pub stages: BTreeMap<Stage, Work>,
    /// The chunks whose mesher ran, as map, column and row.
    pub meshed: Vec<(String, i16, i16)>,
    /// How many generated props were built.
    pub generated: usize,
    /// The files that differ from the last cook's, from the project's folder.
    pub changed: Vec<PathBuf>,
    /// Warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The world that was cooked, unless nothing had changed and so nothing was loaded.
    #[doc(hidden)]
    pub snapshot: Option<Arc<Snapshot>>,
}

/// A cook that wrote nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cook {}", if *cancelled { "was cancelled" } else { "failed" })]
#[non_exhaustive]
pub struct Failure {
    /// Errors, then warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the [`crate::Observer`] stopped it.
    pub cancelled: bool,
}

impl Failure {
    pub(crate) const CANCELLED: Self = Self {
        diagnostics: Vec::new(),
        cancelled: true,
    };
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            cancelled: false,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

/// One of the seven stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Runs for each map.
    Classify,
    /// Runs for each map.
    Measure,
    /// Runs for each chunk.
    Mesh,
    /// Runs for each tileset, for each baked chunk, and once for all flat art.
    Atlas,
    /// Runs for each terrain page, and once for all palettes.
    Color,
    /// Runs for each chunk.
    Cull,
    /// Runs once.
    Pak,
}

impl Stage {
    /// The stages in order.
    pub const ALL: [Self; 7] = [
        Self::Classify,
        Self::Measure,
        Self::Mesh,
        Self::Atlas,
        Self::Color,
        Self::Cull,
        Self::Pak,
    ];

    /// The lower-case name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classify => "classify",
            Self::Measure => "measure",
            Self::Mesh => "mesh",
            Self::Atlas => "atlas",
            Self::Color => "color",
            Self::Cull => "cull",
            Self::Pak => "pak",
        }
    }
}

/// How much of a stage's work was really done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// Real executions.
    pub ran: usize,
    /// Results that memory or the cache supplied.
    pub reused: usize,
}

/// How many results each stage has in a cook.
pub(crate) type Units = BTreeMap<Stage, usize>;

/// What one execution of a stage worked on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Map(String),
    Chunk(String, ChunkPos),
    Tileset(String),
    /// A tileset under one assignment of colour groups.
    TerrainPage(String, salsa::Id),
    FlatArt,
    Palettes,
    Pak,
}

/// What the queries have really done since the last finished cook.
#[derive(Debug, Default)]
pub(crate) struct Journal(Mutex<Entries>);

/// The contents of a [`Journal`].
#[derive(Debug, Default)]
pub(crate) struct Entries {
    /// How often salsa ran each stage's query, less the times that the cache had its result.
    runs: BTreeMap<(Stage, Subject), i32>,
    /// The maps that may have chunks to mesh, cull or bake.
    pub to_mesh: BTreeSet<String>,
    pub generated: usize,
    /// Cache hits that `--verify` found to be wrong.
    pub mismatches: Vec<Diagnostic>,
}

impl Journal {
    pub fn count(&self, stage: Stage, subject: Subject, runs: i32) {
        self.with(|entries| *entries.runs.entry((stage, subject)).or_default() += runs);
    }

    pub fn with<T>(&self, change: impl FnOnce(&mut Entries) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Entries {
    pub fn executions(&self) -> impl Iterator<Item = &(Stage, Subject)> {
        (self.runs.iter()).filter_map(|(work, &runs)| (runs > 0).then_some(work))
    }

    pub fn has_laid_out(&self) -> bool {
        self.runs.contains_key(&(Stage::Pak, Subject::Pak))
    }

    pub fn stages(&self, units: &Units) -> BTreeMap<Stage, Work> {
        let work = |stage: Stage| {
            let ran = self.executions().filter(|(of, _)| *of == stage).count();
            let reused = units.get(&stage).unwrap_or(&0).saturating_sub(ran);
            (stage, Work { ran, reused })
        };
        Stage::ALL.map(work).into()
    }

    pub fn meshed(&self) -> Vec<(String, i16, i16)> {
        self.executions()
            .filter_map(|execution| match execution {
                (Stage::Mesh, Subject::Chunk(map, pos)) => Some((map.clone(), pos.x, pos.y)),
                _ => None,
            })
            .collect()
    }
}

//! Why a cook redid what it did, and why a tile has its shape.

mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use vxcook_cache::Cache;
use vxcook_model::{Origins, World};

use crate::lock::portable;
use crate::options::Settings;
use crate::report::{Entries, Stage, Subject};
use crate::sources::{Change, Digests, changes};
use crate::{COOK_CODE, MESH_CODE};

pub use survey::Survey;

const BASIS_NOTE: &str = "basis";
const EXPLANATION_NOTE: &str = "explanation";

/// Why the last cook that did any work did it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Every difference from the cook before it.
    pub changes: Vec<String>,
    /// The work that those differences, or the cache, made necessary.
    pub redone: Vec<Redone>,
    /// How many other maps were only measured again, because the process was new.
    pub remeasured: usize,
}

/// Work on one thing, and its causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Redone {
    /// A map's id, or a few words for a tileset, the flat art, the palettes or the pak.
    pub subject: String,
    /// The stages that ran.
    pub stages: BTreeSet<Stage>,
    /// The chunks that were meshed, as column and row.
    pub meshed: Vec<(i16, i16)>,
    /// The changes to files, settings or code behind it.
    pub causes: Vec<String>,
}

/// The explanation that the last cook left in a cache.
pub fn last_explanation(cache: &Path) -> Option<Explanation> {
    let cache = Cache::open(cache, vxcook_cache::Options::default());
    postcard::from_bytes(&cache.note(EXPLANATION_NOTE)?).ok()
}

/// All that a cook's result depends on, kept so that the next can say what differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Basis {
    mesh_code: String,
    cook_code: String,
    settings: Settings,
    pub files: Digests,
}

impl Basis {
    pub fn new(settings: &Settings, files: Digests) -> Self {
        Self {
            mesh_code: MESH_CODE.to_owned(),
            cook_code: COOK_CODE.to_owned(),
            settings: settings.clone(),
            files,
        }
    }
}

/// A finished cook.
pub(crate) struct Cook<'a> {
    pub basis: &'a Basis,
    pub world: &'a World,
    pub origins: &'a Origins,
    pub entries: &'a Entries,
}

/// How a cook's basis differs from the one before.
#[derive(Default)]
struct Differences {
    /// Settings and code, which bear on everything.
    general: Vec<String>,
    files: BTreeMap<PathBuf, (Change, String)>,
}

impl Cook<'_> {
    /// Leaves the explanation in the cache. `before` is this process's last cook, if it has had one.
    pub fn record(&self, cache: &Cache, before: Option<&Basis>) {
        let stored: Option<Basis> = match before {
            Some(_) => None,
            None => cache
                .note(BASIS_NOTE)
                .and_then(|note| postcard::from_bytes(&note).ok()),
        };
        let differences = match before.or(stored.as_ref()) {
            Some(before) => Differences::between(before, self.basis),
            None => Differences {
                general: vec!["it was the first cook with this cache".to_owned()],
                ..Differences::default()
            },
        };
        if let Ok(note) = postcard::to_stdvec(self.basis) {
            cache.set_note(BASIS_NOTE, note);
        }
        if self.entries.executions().next().is_some()
            && let Ok(note) = postcard::to_stdvec(&self.explain(&differences, before.is_none()))
        {
            cache.set_note(EXPLANATION_NOTE, note);
        }
    }

    fn explain(&self, differences: &Differences, new_process: bool) -> Explanation {
        let mut work: BTreeMap<Subject, Vec<(Stage, &Subject)>> = BTreeMap::new();
        for (stage, subject) in self.entries.executions() {
            let whole = match subject {
                Subject::Chunk(map, _) => Subject::Map(map.clone()),
                Subject::TerrainPage(tileset, _) => Subject::Tileset(tileset.clone()),
                other => other.clone(),
            };
            work.entry(whole).or_default().push((*stage, subject));
        }
        let mut explanation = Explanation {
            changes: differences.all(),
            ..Explanation::default()
        };
        for (subject, work) in work {
            let redone = self.redone(&subject, &work, differences, new_process);
            match redone {
                Some(redone) => explanation.redone.push(redone),
                None => explanation.remeasured += usize::from(matches!(subject, Subject::Map(_))),
            }
        }
        explanation
    }

    /// `None` for cheap work that every new process does.
    fn redone(
        &self,
        subject: &Subject,
        work: &[(Stage, &Subject)],
        differences: &Differences,
        new_process: bool,
    ) -> Option<Redone> {
        let stages: BTreeSet<Stage> = work.iter().map(|&(stage, _)| stage).collect();
        let meshed = work.iter().filter_map(|execution| match execution {
            (Stage::Mesh, Subject::Chunk(_, pos)) => Some((pos.x, pos.y)),
            _ => None,
        });
        let stored_work = matches!(subject, Subject::Map(_))
            && (stages.contains(&Stage::Mesh) || stages.contains(&Stage::Atlas));
        let mut causes = differences.general.clone();
        causes.extend(differences.among(self.sources_of(subject, &stages)));
        if causes.is_empty() {
            if new_process && !stored_work && *subject != Subject::Pak {
                return None;
            }
            causes = self.indirect_causes(subject, differences);
        }
        if causes.is_empty() {
            let reason = if stored_work {
                "the cache did not have it"
            } else {
                "the output was missing or had changed"
            };
            causes.push(reason.to_owned());
        }
        Some(Redone {
            subject: name_of(subject),
            stages,
            meshed: meshed.collect(),
            causes,
        })
    }

    /// The files that a subject is read from.
    fn sources_of(&self, subject: &Subject, stages: &BTreeSet<Stage>) -> BTreeSet<&PathBuf> {
        let origins = self.origins;
        let lists: Vec<Option<&Vec<PathBuf>>> = match subject {
            Subject::Map(id) | Subject::Chunk(id, _) => {
                let tileset = self.world.maps.get(id).map_or("", |map| &map.tileset);
                let only_baked = stages.contains(&Stage::Atlas) && !stages.contains(&Stage::Mesh);
                vec![
                    origins.maps.get(id),
                    origins.tilesets.get(tileset),
                    origins.shapes.get(tileset),
                    only_baked.then_some(&origins.colors),
                ]
            }
            Subject::Tileset(id) | Subject::TerrainPage(id, _) => {
                vec![origins.tilesets.get(id), Some(&origins.colors)]
            }
            Subject::FlatArt => vec![Some(&origins.art)],
            Subject::Palettes => vec![Some(&origins.colors), Some(&origins.art)],
            Subject::Pak => return self.basis.files.keys().collect(),
        };
        lists.into_iter().flatten().flatten().collect()
    }

    /// When none of a subject's own files changed: a neighbour's, one that is gone, or else any.
    fn indirect_causes(&self, subject: &Subject, differences: &Differences) -> Vec<String> {
        let map = match subject {
            Subject::Map(id) => self.world.maps.get(id),
            _ => None,
        };
        let seams = map.into_iter().flat_map(|map| map.connections.values());
        let neighbours = seams
            .filter_map(|seam| self.origins.maps.get(&seam.map))
            .flatten();
        let removed = differences
            .files
            .iter()
            .filter(|(_, (change, _))| *change == Change::Removed);
        let causes = differences.among(neighbours.chain(removed.map(|(path, _)| path)).collect());
        if causes.is_empty() {
            differences.all()
        } else {
            causes
        }
    }
}

impl Differences {
    fn between(before: &Basis, after: &Basis) -> Self {
        let mut general = Vec::new();
        if before.mesh_code != after.mesh_code {
            general.push("the code of vxcook's stages changed".to_owned());
        } else if before.cook_code != after.cook_code {
            general.push("the code of vxcook's readers or driver changed".to_owned());
        }
        let settings = before.settings.differences(&after.settings);
        general.extend(
            settings
                .into_iter()
                .map(|(flag, then, now)| format!("{flag} went from {then} to {now}")),
        );
        let files = changes(&before.files, &after.files)
            .into_iter()
            .map(|(path, change)| {
                let verb = match change {
                    Change::Added => "was added",
                    Change::Edited => "changed",
                    Change::Removed => "was removed",
                };
                (path.clone(), (change, format!("{} {verb}", portable(path))))
            });
        Self {
            general,
            files: files.collect(),
        }
    }

    fn among(&self, paths: BTreeSet<&PathBuf>) -> Vec<String> {
        paths
            .into_iter()
            .filter_map(|path| Some(self.files.get(path)?.1.clone()))
            .collect()
    }

    fn all(&self) -> Vec<String> {
        self.general
            .iter()
            .chain(self.files.values().map(|(_, words)| words))
            .cloned()
            .collect()
    }
}

fn name_of(subject: &Subject) -> String {
    match subject {
        Subject::Map(id) | Subject::Chunk(id, _) => id.clone(),
        Subject::Tileset(id) | Subject::TerrainPage(id, _) => format!("tileset {id}"),
        Subject::FlatArt => "sprites, pictures and font".to_owned(),
        Subject::Palettes => "palettes".to_owned(),
        Subject::Pak => "the pak".to_owned(),
    }
}

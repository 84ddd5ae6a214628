//! One cook's world, and what has been found wrong with it.

use vxcook_model::{Diagnostic, Origins, Severity, World};
use vxcook_world::{Loaded, Project};

use crate::lock::Lock;
use crate::options::Settings;
use crate::output::Written;
use crate::{Failure, Options};

/// The most findings that a cook hands on, and keeps in its receipt.
const MAX_FINDINGS: usize = 5000;

/// One cook's world, as loaded.
pub(crate) struct Job {
    pub world: World,
    pub origins: Origins,
    pub project: Project,
    pub settings: Settings,
    /// The lock that `--locked` has to reproduce, and its file.
    pub locked: Option<(Lock, Written)>,
    deny_warnings: bool,
    diagnostics: Vec<Diagnostic>,
}

impl Job {
    /// Fails if the load gave no world.
    pub fn new(loaded: Loaded, options: &Options) -> Result<Self, Failure> {
        let Some(world) = loaded.world else {
            return Err(tidy(loaded.diagnostics, &loaded.origins).into());
        };
        Ok(Self {
            world,
            origins: loaded.origins,
            settings: options.settings_for(&loaded.project),
            locked: None,
            deny_warnings: options.deny_warnings || loaded.project.deny_warnings,
            project: loaded.project,
            diagnostics: loaded.diagnostics,
        })
    }

    /// Takes note of findings, and stops the cook if there is an error, or a warning that has been
    /// made one. [`Self::conclude`] gives the failure its diagnostics.
    pub fn check(&mut self, found: Vec<Diagnostic>) -> Result<(), Failure> {
        self.diagnostics.extend(found);
        if self.deny_warnings {
            for diagnostic in &mut self.diagnostics {
                diagnostic.severity = Severity::Error;
            }
        }
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            Err(Vec::new().into())
        } else {
            Ok(())
        }
    }

    /// All that has been found, together with `more`.
    pub fn conclude(&mut self, mut more: Vec<Diagnostic>) -> Vec<Diagnostic> {
        more.append(&mut self.diagnostics);
        tidy(more, &self.origins)
    }
}

/// Gives stage diagnostics their map's file, and puts all in one order with errors first.
fn tidy(mut diagnostics: Vec<Diagnostic>, origins: &Origins) -> Vec<Diagnostic> {
    for diagnostic in diagnostics.iter_mut().filter(|it| it.file.is_none()) {
        let files = diagnostic
            .map
            .as_ref()
            .and_then(|map| origins.maps.get(map));
        diagnostic.file = files.and_then(|files| files.first().cloned());
    }
    diagnostics.sort();
    diagnostics.dedup();
    if let Some(first) = diagnostics.get(MAX_FINDINGS) {
        let message = format!(
            "{} more findings are not shown",
            diagnostics.len() - MAX_FINDINGS
        );
        diagnostics[MAX_FINDINGS] = Diagnostic {
            severity: first.severity,
            ..Diagnostic::error(message).hint("mend those above first")
        };
        diagnostics.truncate(MAX_FINDINGS + 1);
    }
    diagnostics
}

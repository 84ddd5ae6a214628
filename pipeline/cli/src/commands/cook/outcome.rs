//! What a cook prints: one short line for people, and with `--json` one for programs.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use vxcook_check::Finding;
use vxcook_cook::{Failure, Options, Report, Shard, Stage, Work};
use vxcook_model::{Diagnostic, Place, Severity};
use vxcook_spec::pak::Format;

use crate::humanize;
use crate::report::{self, Reported, printable, say, shown};
use crate::review;
use crate::stdout::Stdout;

/// How many files or maps one line names.
const MOST_NAMED: usize = 3;
/// From this size on, writing a VXPK 9 pak is most of the time that a save takes.
const SLOW_PAK_BYTES: u64 = 32 << 20;

/// Prints outcomes.
#[derive(Debug)]
pub struct Printer {
    project: PathBuf,
    shard: Option<Shard>,
    json: bool,
    has_printed: Cell<bool>,
    has_suggested_compact: Cell<bool>,
    pub reviewer: review::Reviewer,
}

impl Printer {
    /// A printer for cooks with these options.
    pub fn new(options: &Options, json: bool) -> Self {
        Self {
            project: options.project.clone(),
            shard: options.shard,
            json,
            has_printed: Cell::new(false),
            has_suggested_compact: Cell::new(false),
            reviewer: review::Reviewer::default(),
        }
    }

    /// Prints the outcome of a single cook.
    pub fn once(&self, outcome: &Result<Report, Failure>) -> Result<(), Reported> {
        self.print(outcome, None, |report| self.summary(report))
    }

    /// Checks one of a watcher's cooks, whose frame is on the screen by now, and prints the outcome.
    /// Gives what the check found.
    pub fn while_watching(&self, outcome: &Result<Report, Failure>) -> Vec<Diagnostic> {
        let snapshot = outcome.as_ref().ok().and_then(|it| it.snapshot.as_ref());
        let findings = snapshot.map(|it| self.reviewer.findings(it));
        let first = !self.has_printed.replace(true);
        let _ = self.print(outcome, findings.as_deref(), |report| {
            if first {
                self.summary(report)
            } else {
                update(report)
            }
        });
        if first {
            say(format_args!(
                "watching {} for saves; Ctrl-C stops",
                self.project.display()
            ));
        }
        if let Ok(report) = outcome
            && report.bytes >= SLOW_PAK_BYTES
            && crate::pak_file::format_of(&report.pak).is_ok_and(|it| it == Some(Format::Vxpk9))
            && !self.has_suggested_compact.replace(true)
        {
            say(format_args!(
                "every save writes all {} of this VXPK 9 pak; --format compact, or `format = \"compact\"` under [cook], is several times quicker",
                humanize::size(report.bytes)
            ));
        }
        let warnings = review::as_warnings(&findings.unwrap_or_default());
        review::follow_cook(&self.project, outcome, &warnings);
        warnings
    }

    /// Prints the line of `check --json`.
    pub fn print_check(&self, warnings: &[Diagnostic], findings: &[Finding]) {
        let warnings = warnings.iter().map(|it| self.entry(it));
        self.print_line(&Line {
            event: "checked",
            pak: None,
            work: None,
            diagnostics: warnings
                .chain(findings.iter().map(|it| self.coded(it)))
                .collect(),
            findings: None,
        });
    }

    fn print(
        &self,
        outcome: &Result<Report, Failure>,
        findings: Option<&[Finding]>,
        line: impl FnOnce(&Report) -> String,
    ) -> Result<(), Reported> {
        self.print_json(outcome, findings);
        match outcome {
            Ok(report) => {
                report::report_in(&self.project, &report.diagnostics)?;
                let warnings = review::as_warnings(findings.unwrap_or_default());
                report::report_in(&self.project, &warnings)?;
                say(format_args!("{}", printable(&line(report))));
                Ok(())
            }
            Err(failure) => {
                let reported = report::failed(&self.project, failure);
                let errors = failure
                    .diagnostics
                    .iter()
                    .filter(|it| it.is_error())
                    .count();
                let cause = if failure.cancelled {
                    "interrupted".to_owned()
                } else {
                    humanize::count(errors, "error")
                };
                say(format_args!("{cause}; no pak was written or replaced"));
                Err(reported)
            }
        }
    }

    fn summary(&self, report: &Report) -> String {
        let total = |stage| report.stages[&stage].ran + report.stages[&stage].reused;
        let (maps, time) = (
            humanize::count(total(Stage::Measure), "map"),
            humanize::time(report.elapsed),
        );
        let meshed = format!(
            "meshed {} of {}",
            report.meshed.len(),
            humanize::count(total(Stage::Mesh), "chunk")
        );
        if let Some(shard) = self.shard {
            return format!("cooked shard {shard} into the cache: {meshed}, {time}");
        }
        let (pak, size) = (shown(&report.pak), humanize::size(report.bytes));
        if report.stages.values().all(|work| work.ran == 0) {
            return format!("{} is up to date: {maps}, {size}, {time}", pak.display());
        }
        format!("cooked {}: {maps}, {size}, {meshed}, {time}", pak.display())
    }

    /// Prints a cook's line, if JSON is wanted.
    pub fn print_json(&self, outcome: &Result<Report, Failure>, findings: Option<&[Finding]>) {
        let entries =
            |diagnostics: &'_ [Diagnostic]| diagnostics.iter().map(|it| self.entry(it)).collect();
        let line = match outcome {
            Ok(report) => Line {
                event: if self.shard.is_some() {
                    "sharded"
                } else {
                    "cooked"
                },
                pak: self.shard.is_none().then(|| PakFacts {
                    pak: report.pak.to_string_lossy().into_owned(),
                    bytes: report.bytes,
                    blake3: report.digest.to_string(),
                }),
                work: Some(WorkFacts {
                    ms: report.elapsed.as_micros() as f64 / 1e3,
                    stages: &report.stages,
                    meshed: &report.meshed,
                    generated: report.generated,
                }),
                diagnostics: entries(&report.diagnostics),
                findings: findings.map(|all| all.iter().map(|it| self.coded(it)).collect()),
            },
            Err(failure) => Line {
                event: "failed",
                pak: None,
                work: None,
                diagnostics: entries(&failure.diagnostics),
                findings: None,
            },
        };
        self.print_line(&line);
    }

    fn print_line(&self, line: &Line<'_>) {
        if !self.json {
            return;
        }
        let text = serde_json::to_string(line).expect("the line has only text for keys");
        // A reader that has gone away must not stop a watcher's cooks.
        let _ = writeln!(Stdout, "{text}").and_then(|()| Stdout.flush());
    }

    fn coded(&self, finding: &Finding) -> Entry {
        Entry {
            code: Some(finding.code.name()),
            ..self.entry(&finding.diagnostic())
        }
    }

    fn entry(&self, diagnostic: &Diagnostic) -> Entry {
        let Diagnostic {
            severity,
            file,
            map,
            place,
            message,
            hint,
        } = diagnostic.clone();
        let file = file.map(|file| self.project.join(file).to_string_lossy().into_owned());
        Entry {
            severity,
            code: None,
            file,
            message,
            map,
            place,
            hint,
        }
    }
}

/// What changed, what was meshed again, and how long it took.
fn update(report: &Report) -> String {
    let files: Vec<String> = report
        .changed
        .iter()
        .map(|file| file.display().to_string())
        .collect();
    let changed = if files.is_empty() {
        "back to the last good files".to_owned()
    } else {
        humanize::some_of(&files, MOST_NAMED)
    };
    let mut maps: Vec<String> = report.meshed.iter().map(|(map, ..)| map.clone()).collect();
    maps.dedup();
    let meshed = match report.meshed.len() {
        0 => "nothing to mesh".to_owned(),
        chunks => format!(
            "meshed {} of {}",
            humanize::count(chunks, "chunk"),
            humanize::some_of(&maps, MOST_NAMED)
        ),
    };
    let generated = match report.generated {
        0 => String::new(),
        props => format!("generated {}, ", humanize::count(props, "prop")),
    };
    format!(
        "{changed}: {generated}{meshed}, {}",
        humanize::time(report.elapsed)
    )
}

#[derive(Serialize)]
struct Line<'a> {
    event: &'static str,
    #[serde(flatten)]
    pak: Option<PakFacts>,
    #[serde(flatten)]
    work: Option<WorkFacts<'a>>,
    diagnostics: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Entry>>,
}

#[derive(Serialize)]
struct PakFacts {
    pak: String,
    bytes: u64,
    blake3: String,
}

#[derive(Serialize)]
struct WorkFacts<'a> {
    ms: f64,
    stages: &'a BTreeMap<Stage, Work>,
    meshed: &'a [(String, i16, i16)],
    generated: usize,
}

#[derive(Serialize)]
struct Entry {
    severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    file: Option<String>,
    message: String,
    map: Option<String>,
    place: Option<Place>,
    hint: Option<String>,
}

//! Checks that the parts of a world fit together.

mod blocks;
mod links;
mod subject;

use vxcook_model::{Diagnostic, Place, Severity, did_you_mean};

use self::links::{contains, extent};
use self::subject::Subject;
use super::base::imported;
use super::draft::{Draft, MapPart};
use super::inputs::Db;
use super::inventory::sound_project_file;
use super::layers::layered;
use super::parse::sound_files;
use super::tracked::{TrackedMap, cartridge_world, world};
use crate::project::ProjectFile;
use crate::report::{MAX_SUGGESTIONS, Report, hint_for};
use crate::sound::Mentions;
use crate::source::map::unusable_id;
use crate::{Project, names};

/// All that is wrong with the layered world.
#[salsa::tracked(no_eq)]
pub(super) fn findings(db: &dyn Db) -> Vec<Diagnostic> {
    let (mut findings, mut errors) = (Vec::new(), 0);
    for &map in world(db).maps(db).values() {
        let before = findings.len();
        match errors < MAX_SUGGESTIONS {
            true => findings.extend_from_slice(map_findings(db, map)),
            false => findings.extend(check_map(&Subject::new(db, world(db), map, false))),
        }
        errors += findings[before..].iter().filter(|it| it.is_error()).count();
    }
    let draft = layered(db);
    if let Some(project) = sound_project_file(db) {
        let mut report = Report::new(&draft.project_file);
        settings(draft, project, &mut report);
        findings.extend(report.finish());
    }
    if let Some((_, mentions)) = sound_files(db).as_ref().and_then(|it| it.value.as_ref()) {
        findings.extend(unheard(draft, mentions));
    }
    findings
}

#[salsa::tracked]
fn map_findings<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Vec<Diagnostic> {
    check_map(&Subject::new(db, world(db), map, true))
}

fn check_map(subject: &Subject) -> Vec<Diagnostic> {
    let Subject { db, world, map, .. } = *subject;
    let file_of = |part: MapPart| part.among(subject.tracked.files(db));
    let mut findings = links::check(subject);
    if !findings.is_empty() {
        let inherited = cartridge_findings(db, &map.id);
        let is_hack = imported(db).is_some_and(|it| it.cartridge.hack.is_some());
        findings.retain_mut(|finding| {
            if inherited.iter().all(|it| it.message != finding.message) {
                return true;
            }
            // A hack's author should hear of its slips, but not of the stock lift's unused warps.
            let is_news = is_hack && finding.is_error() && !finding.message.contains("`UNUSED_");
            finding.severity = Severity::Warning;
            is_news
        });
    }
    let is_assembly = subject.is_assembly();
    for finding in &mut findings {
        if is_assembly {
            // The tree builds, and the game puts up with all of this.
            finding.severity = Severity::Warning;
        }
        finding.file = file_of(match finding.place {
            Some(Place::Cell(..)) => MapPart::Events,
            _ => MapPart::Header,
        });
    }
    findings.extend(blocks::check(subject));
    if let Some(imported) = imported(db).filter(|_| !world.broken_maps(db).contains(&map.id)) {
        findings.extend(blocks::stranded_warps(subject, &imported.cartridge.world));
    }
    if findings.is_empty() {
        return findings;
    }
    let is_bare = file_of(MapPart::Events).is_some_and(|file| names::extension(&file) == "blk");
    let project_file = || db.inputs().root.join(Project::FILE_NAME);
    let mut report = Report::new(&file_of(MapPart::Blocks).unwrap_or_else(project_file));
    for mut finding in findings {
        if let (true, Some(hint), Some(Place::Cell(..))) =
            (is_bare, &mut finding.hint, finding.place)
        {
            *hint += &format!(
                "; a .blk has no events, so make it a Tiled map with `vxcook eject {}`",
                map.id
            );
        }
        report.add(finding.on_map(&map.id));
    }
    report.finish()
}

/// What is wrong with a map's links in the untouched cartridge. None of it is the user's doing.
fn cartridge_findings(db: &dyn Db, id: &str) -> Vec<Diagnostic> {
    let stock = cartridge_world(db).and_then(|world| Some((world, *world.maps(db).get(id)?)));
    (stock.map(|(world, map)| links::check(&Subject::new(db, world, map, false))))
        .unwrap_or_default()
}

/// Songs and cries for maps and species that do not exist.
fn unheard(draft: &Draft, mentions: &Mentions) -> Vec<Diagnostic> {
    let (maps, species) = (&draft.world.maps, &draft.world.art.species);
    let mut warnings = Vec::new();
    for (id, warning) in mentions.maps.iter().filter(|(id, _)| !draft.knows_map(id)) {
        warnings.push(
            warning
                .clone()
                .hint(hint_for(id, maps.keys(), warnings.len())),
        );
    }
    // A guest may have creatures that the pak has no picture of, so only a likely slip counts.
    let cries = (mentions.species.iter()).filter(|(id, _)| !species.contains_key(id));
    warnings.extend(cries.take(MAX_SUGGESTIONS).filter_map(|(id, warning)| {
        let slip = did_you_mean(id, species.keys().map(String::as_str))?;
        Some(warning.clone().hint(slip))
    }));
    warnings
}

fn settings(draft: &Draft, project: &ProjectFile, report: &mut Report) {
    let world = &draft.world;
    if world.maps.is_empty() && draft.broken_maps.is_empty() {
        return report.add(
            Diagnostic::error("the project has no maps")
                .hint("add one to maps/, or a [cartridge] to this file"),
        );
    }
    // Commands name files after these, and a manifest or a source tree can say anything.
    let ids = world.maps.keys().chain(world.tilesets.keys());
    for id in ids.filter(|id| !names::is_plain(id)) {
        report.add(unusable_id(id).hint("rename it in the manifest or the source tree"));
    }
    for named in project
        .maps_named
        .iter()
        .filter(|named| !draft.knows_map(&named.name))
    {
        report.unknown(named, "map", world.maps.keys());
    }
    let start = world
        .game
        .start
        .as_ref()
        .and_then(|start| world.maps.get(&start.map));
    if let (Some(map), Some([x, y])) = (start, project.start_cell)
        && !contains(map, x.into(), y.into())
    {
        report.add(
            Diagnostic::error(format!("the start cell {x},{y} is outside {}", map.id))
                .hint(extent(map)),
        );
    }
}

//! Faults that come by the thousand cost little, and do not bury their cause.

use serde_json::{Map, Value, json};

use crate::fixture::{Project, TOWN, set};

#[test]
fn a_files_findings_are_capped_as_they_are_made_and_its_errors_kept() {
    let project = Project::cartridge();
    let mut pins: Map<_, _> = (0..5000).map(|n| (format!("k{n}"), json!([1]))).collect();
    pins.insert("wall".into(), json!([999]));
    project.write("pins/SHED.json", Value::Object(pins).to_string());
    let findings = project.findings();
    assert_eq!(findings.len(), 102);
    assert_eq!(
        findings.iter().filter(|it| it.starts_with("error")).count(),
        1
    );
    assert!(
        findings[101].contains("4900 more findings"),
        "{}",
        findings[101]
    );
}

#[test]
fn only_the_first_unknown_names_are_compared_with_every_map() {
    let project = Project::ejected();
    project.edit(TOWN, |map| set(map, "connectNorth", "PIER_TOWM, 0"));
    let mut town: Value = serde_json::from_slice(&project.read(TOWN)).unwrap();
    let properties = town["properties"].as_array_mut().unwrap();
    properties.retain(|it| !["mapId", "label", "index"].contains(&it["name"].as_str().unwrap()));
    for n in 0..300 {
        project.write(&format!("maps/COPY_{n}.tmj"), town.to_string());
        project.write(&format!("pins/COPI_{n}.json"), "{}");
    }
    let findings = project.findings();
    for kind in ["unknown map `PIER_TOWM`", "for these pins"] {
        let of_kind = || findings.iter().filter(|it| it.contains(kind));
        let suggested = of_kind().filter(|it| it.contains("did you mean")).count();
        assert!(
            of_kind().count() >= 300 && (1..=100).contains(&suggested),
            "{kind}: {suggested}"
        );
    }
}

#[test]
fn only_the_first_unknown_palettes_are_compared_with_every_palette() {
    let project = Project::demo();
    let file = "maps/HARBOR_HOUSE.tmj";
    project.edit(file, |map| set(map, "palette", "DUSKK"));
    let mut house: Value = serde_json::from_slice(&project.read(file)).unwrap();
    let properties = house["properties"].as_array_mut().unwrap();
    properties.retain(|it| !["mapId", "label", "index"].contains(&it["name"].as_str().unwrap()));
    for n in 0..300 {
        project.write(&format!("maps/COPY_{n}.tmj"), house.to_string());
    }
    let findings = project.findings();
    let unknown = || findings.iter().filter(|it| it.contains("unknown palette"));
    let bare = unknown()
        .filter(|it| it.contains("correct the name"))
        .count();
    assert_eq!((unknown().count(), bare), (301, 201));
}

#[cfg(unix)]
#[test]
fn a_link_that_loops_is_the_only_finding() {
    for target in [".", ".."] {
        let project = Project::ejected();
        std::os::unix::fs::symlink(target, project.path("maps/loop")).unwrap();
        project.assert_finds(&["warning maps/loop: the link leads back…"]);
    }
}

#[test]
fn a_folder_that_is_too_deep_is_the_only_finding() {
    let project = Project::ejected();
    project.write("maps/a/0.tmj", "junk");
    project.write(&format!("maps/{}A.blk", "a/".repeat(9)), []);
    project.assert_finds(&["error maps/a: …may nest 8 deep"]);
}

#[test]
fn a_map_that_is_taken_for_litter_by_its_first_letter_is_named() {
    let project = Project::cartridge();
    for name in [
        "#1 Road.tmj",
        "#Road.tmj#",
        "#old/Road.tmj",
        "#notes/a.txt",
        "~$Road.tmj",
    ] {
        project.write(&format!("maps/{name}"), "junk");
    }
    project.assert_finds(&[
        "warning maps/#1 Road.tmj: the file is not cooked…rename it",
        "warning maps/#old: the folder is not cooked…rename it",
    ]);
}

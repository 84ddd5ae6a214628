//! The spellings and JSON fields that scripts rely on.

use serde_json::json;

use crate::edits::ROAD;
use crate::project::{Cooked, PAK, Project, vxcook};

const SPELLINGS: &[(&str, &str)] = &[
    ("init", "--rom --manifest --profile --colors"),
    ("import", "--rom --manifest --out"),
    ("parity", "GEN REFERENCE"),
    ("cook", "--project --maps --out --cache --no-cache --jobs"),
    ("cook", "--keep-hidden --tree-boxes --json --watch --play"),
    ("cook", "--locked --verify --deny-warnings --timings"),
    ("cook", "--remote-cache --remote-write --shard"),
    ("eject", "MAP --as tmj blk"),
    ("explain", "MAP"),
    ("inspect", "PAK"),
    ("shots", "MAP --out --classes"),
    ("replay", "PAK --trace --quality psp vita desktop --shots"),
    ("replay", "--hashes --assert --wav --rate"),
    ("play", "MAP"),
    ("psp", "--run --watch"),
    ("gen", "list describe build code check"),
    ("gen build", "--seed --out"),
    ("cache", "info verify gc clear"),
];

#[test]
fn every_spelling_stays() {
    for (command, spellings) in SPELLINGS {
        let output = vxcook().args(command.split(' ')).arg("-h").output();
        let help = String::from_utf8(output.unwrap().stdout).unwrap();
        let words = help.split(|next: char| !(next.is_alphanumeric() || next == '-'));
        for spelling in spellings.split(' ') {
            let is_there = words.clone().any(|word| word == spelling);
            assert!(is_there, "`{command}` has lost {spelling}");
        }
    }
}

#[test]
fn every_json_field_stays() {
    let project = Project::demo();
    let cooked = project.cook(&["--maps", "HARBOR_HOUSE"]);
    let line = &cooked.0;
    assert_eq!(line["event"], "cooked");
    assert_eq!(line["bytes"], project.read(PAK).len());
    assert!(line["pak"].is_string() && line["ms"].is_f64(), "{line}");
    assert_eq!(line["stages"]["classify"], json!({"ran": 1, "reused": 0}));
    assert_eq!(cooked.stages_that_ran().len(), 7);
    assert_eq!(cooked.meshed()[0].0, "HARBOR_HOUSE");

    project.write(ROAD, "{");
    let failure = failure_in(&project.dir);
    let file = failure.diagnostics()[0]["file"].as_str().unwrap();
    assert!(file.ends_with("COAST_ROAD.tmj"), "{file}");
}

#[test]
fn a_missing_project_is_a_line_of_json_too() {
    failure_in(tempfile::tempdir().unwrap().path());
}

#[track_caller]
fn failure_in(project: &std::path::Path) -> Cooked {
    let cook = ["cook", "--json", "--project"];
    let output = vxcook().args(cook).arg(project).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let failure = Cooked::parse(&String::from_utf8(output.stdout).unwrap());
    let first = &failure.diagnostics()[0];
    assert!(failure.failed() && first["severity"] == "error" && first["message"].is_string());
    failure
}

//! What the command line prints, word for word. `INSTA_UPDATE=always cargo test snapshots::`
//! accepts a change.

use std::fmt::Write;

use crate::edits::{ROAD, with_block};
use crate::project::{PAK, Project, stderr};

/// Runs command lines one after another, and gives them with their output and exit status.
fn transcript(project: &Project, lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let mut command = project.command(&line.split(' ').collect::<Vec<_>>());
        let output = command.env("COLUMNS", "100").output().unwrap();
        let said = stderr(&output) + &String::from_utf8_lossy(&output.stdout);
        let status = output.status.code().unwrap();
        writeln!(text, "$ vxcook {line}\n{said}[exit {status}]\n").unwrap();
    }
    let folder = project.dir.canonicalize().unwrap();
    let text = text.replace(folder.to_str().unwrap(), "PROJECT");
    let text = text.replace('\\', "/").replace("vxcook.exe", "vxcook");
    text.lines().map(without_time).collect()
}

/// A line whose last clause is how long something took loses that clause.
fn without_time(line: &str) -> String {
    let is_time = |clause: &str| {
        let number = clause.strip_suffix(" ms").or(clause.strip_suffix(" s"));
        number.is_some_and(|it| it.parse::<f64>().is_ok())
    };
    match line.rsplit_once(", ") {
        Some((rest, clause)) if is_time(clause) => format!("{rest}, TIME\n"),
        _ => format!("{line}\n"),
    }
}

#[test]
fn help() {
    let project = Project::demo();
    let help = project.stdout(&["--help"]);
    let list = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let commands = (list.take_while(|it| !it.is_empty()))
        .filter_map(|it| it.strip_prefix("  ")?.split(' ').next())
        .filter(|it| !["", "help"].contains(it));
    let lines: Vec<_> = commands.map(|it| format!("{it} --help")).collect();
    assert!(lines.len() > 10, "{help}");
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    insta::assert_snapshot!(transcript(&project, &[&["--help"], &lines[..]].concat()));
}

#[test]
fn a_cook_an_edit_and_a_look_at_both() {
    let project = Project::demo();
    let mut text = transcript(&project, &["cook --out before.vxpak", "cook", "cook"]);
    project.write(ROAD, with_block(&project, ROAD, [5, 2], 3));
    let diff = format!("diff before.vxpak {PAK}");
    let lines = [
        "cook",
        "explain",
        "explain COAST_ROAD 5,4",
        &diff,
        "inspect",
    ];
    text += &transcript(&project, &lines);
    insta::assert_snapshot!(text);
}

#[test]
fn mistakes() {
    let project = Project::demo();
    let lines = ["bake", "cook --maps MOSWOOD", "inspect font.png"];
    let mut text = transcript(&project, &lines);
    for (file, from, to) in [
        ("vxcook.toml", "[start]", "[strat]"),
        (ROAD, "\"layers\":", "\"layers\""),
        ("profile.lua", "return", "retrun"),
    ] {
        let good = project.text(file);
        assert!(good.contains(from), "{file}");
        project.write(file, good.replacen(from, to, 1));
        text += &transcript(&project, &["cook"]);
        project.write(file, good);
    }
    insta::assert_snapshot!(text);
}

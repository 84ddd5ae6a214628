//! The window, as `play` and `cook --play` open it.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::project::{Project, assert_says};

pub const SHOWN: &str = "the new pak is on the screen";

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_nothing_is_cooked_and_the_alternatives_are_named() {
    let project = Project::demo();
    for args in [&["play"][..], &["cook", "--play"]] {
        let output = project.command(args).env_remove("DISPLAY").output();
        let output = output.unwrap();
        assert!(!output.status.success());
        assert_says(
            &crate::project::stderr(&output),
            &["DISPLAY is not set", "vxcook shots"],
        );
    }
    assert!(!project.path("dist").exists());
}

#[test]
fn window_options_need_a_window() {
    let output = Project::demo().run(&["cook", "--mute"]);
    assert!(!output.status.success());
    assert_says(&crate::project::stderr(&output), &["--play"]);
}

/// The tape has no `goto`, and fails at any step that is blocked.
#[test]
fn the_demo_can_be_toured_on_foot_to_each_maps_song() {
    let tour = "walk l 2; walk u 1; walk l 1; walk u 1; wait 30; \
        walk u 1; walk l 4; wait 30; \
        walk l 1; walk d 1; walk l 3; walk d 1; wait 30; \
        walk r 10; walk l 3; walk u 4; walk l 11; walk u 8";
    let project = Project::demo();
    project.write("tour.tape", tour.replace(';', "\n"));
    project.cook(&[]);
    let [pak, tape, trace] = ["dist/voxelmon/voxelmon.vxpak", "tour.tape", "tour.vtrace"]
        .map(|file| project.path(file).to_str().unwrap().to_owned());
    project.stdout(&["replay", &pak, "--tape", &tape, "--save-trace", &trace]);
    let trace = project.text("tour.vtrace");
    let distinct = |op: &str| {
        let lines = trace.lines().filter(|line| line.starts_with(op));
        lines.collect::<BTreeSet<_>>().len()
    };
    let (current_map, music) = ("o 10 0 ", "o 18 ");
    assert_eq!((distinct(current_map), distinct(music)), (5, 3));
}

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs a display, such as xvfb-run's"]
fn each_good_cook_reaches_the_screen_and_a_bad_one_does_not() {
    let project = Project::demo();
    let mut command = project.command(&["cook", "--play", "coast road", "--mute", "--verbose"]);
    let mut child = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let stderr = BufReader::new(child.0.stderr.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        stderr
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    // The lines up to when each of the words has come.
    let read_until = |words: &[&str]| {
        let mut text = String::new();
        while !words.iter().all(|word| text.contains(word)) {
            let line = lines.recv_timeout(Duration::from_secs(120));
            text += &line.unwrap_or_else(|_| panic!("no {words:?} after: {text}"));
        }
        text
    };

    read_until(&[SHOWN, "watching"]);
    project.write("sound/new.sound", "effect beep channel pulse1 H4");
    assert!(!read_until(&["no pak was written"]).contains(SHOWN));
    project.write("sound/new.sound", "effect beep channel pulse1 A4:4");
    read_until(&[SHOWN, "sound/new.sound: "]);
    assert_eq!(project.pak_digest(), project.clean_digest(&[]));
}

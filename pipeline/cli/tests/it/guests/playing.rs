//! Scripts that are edited while they run.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use vxcook_core::Bundle;

use super::commands::{EBOOT, project};

const PATIENCE: Duration = Duration::from_secs(120);

struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|it| sender.send(it))
        });
        Self(child, receiver)
    }

    fn hear(&self, words: &str) {
        while !self.1.recv_timeout(PATIENCE).expect(words).contains(words) {}
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a display, such as xvfb-run's"]
fn the_window_reloads_a_module_through_an_error_and_its_save_outlasts_it() {
    let project = project("import './lib/a.js';");
    let module = |body| {
        project.write(
            "lib/a.js",
            format!("import {{ game }} from 'vxcook';\n{body}"),
        )
    };
    let start = |args: &[&str]| {
        Running::start(
            project
                .command(args)
                .env("XDG_DATA_HOME", project.path("../data")),
        )
    };
    module("game.state.n = 7; game.onStart(() => console.log('started'));");
    let window = start(&["cook", "--play", "--mute"]);
    window.hear("started");
    module("oops();");
    window.hear("lib/a.js:2:");
    module("console.log('kept', game.state.n, game.save());");
    window.hear("kept 7 true");
    drop(window);

    assert_eq!(
        crate::project::files_under(&project.path("../data/vxcook/saves")).len(),
        1
    );
    module("console.log('resumed', game.resume(), game.state.n);");
    start(&["play", "--mute"]).hear("resumed true 7");
}

#[test]
fn a_watched_psp_gets_each_edit() {
    let project = project("first");
    project.write(
        "../EBOOT.PBP",
        [EBOOT, Bundle::FILE_NAME.as_bytes()].concat(),
    );
    let watcher =
        Running::start(&mut project.command(&["psp", "--watch", "--eboot", "../EBOOT.PBP"]));
    watcher.hear("follows each cook");
    project.write("game.js", "second");
    let deadline = Instant::now() + PATIENCE;
    while !project
        .text("dist/PSP/GAME/VOXELMON/voxelmon.guest")
        .ends_with("second")
    {
        assert!(Instant::now() < deadline, "the watcher missed it");
        std::thread::sleep(Duration::from_millis(10));
    }
}

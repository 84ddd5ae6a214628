//! `vxcook replay` and `vxcook shots`.

use std::fs;

use tempfile::TempDir;

use crate::goldens::DEMO;
use crate::project::{Project, assert_says, vxcook};

const TAPE: &str = "goto HARBOR_TOWN\nwait 16\nmark day\ntime night\nmark night\n";

/// A folder with the demo's pak and a tape.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("demo.vxpak", fs::read(&DEMO.pak).unwrap());
        folder.write("walk.tape", TAPE);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Stdout and stderr of a command that ends with this status.
    fn run(&self, line: &str, status: i32) -> [String; 2] {
        let mut vxcook = vxcook();
        vxcook.current_dir(self.0.path()).args(line.split(' '));
        let output = vxcook.output().unwrap();
        let text = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {}", text[1]);
        text
    }

    fn prints(&self, line: &str) -> String {
        let [stdout, _] = self.run(line, 0);
        stdout
    }

    fn refuses(&self, line: &str, words: &[&str]) {
        let [_, stderr] = self.run(line, 1);
        assert_says(&stderr, words);
    }

    fn picture_size(&self, name: &str) -> (u32, u32) {
        let decoder = png::Decoder::new(std::io::Cursor::new(self.read(name)));
        decoder.read_info().unwrap().info().size()
    }
}

#[test]
fn a_tape_and_the_trace_saved_from_it_give_the_same_frames_and_sound() {
    let folder = Folder::new();
    let hashes =
        folder.prints("replay demo.vxpak --tape walk.tape --save-trace new/a.vtrace --wav a.wav");
    assert_eq!(hashes.lines().count(), 2);
    assert_eq!(
        folder.prints("replay demo.vxpak --trace new/a.vtrace --wav b.wav --shots shots"),
        hashes
    );
    assert!(folder.read("a.wav") == folder.read("b.wav"));
    assert_eq!(folder.picture_size("shots/night.png"), (480, 272));

    let utf16 = format!("\u{feff}{}", TAPE.replace('\n', "\r\n"));
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("notepad.tape", utf16);
    assert_eq!(
        folder.prints("replay demo.vxpak --tape notepad.tape"),
        hashes
    );
}

#[test]
fn assert_names_the_mark_that_changed_and_leaves_the_file_alone() {
    let folder = Folder::new();
    let hashes = folder.prints("replay demo.vxpak --tape walk.tape --hashes walk.hashes");
    let check = "replay demo.vxpak --tape walk.tape --hashes walk.hashes --assert";
    folder.prints(check);
    folder.write("walk.tape", TAPE.replace("time night", "time evening"));
    let [_, stderr] = folder.run(check, 1);
    assert!(stderr.contains("night is ") && !stderr.contains("day is "));
    assert_eq!(folder.read("walk.hashes"), hashes.as_bytes());
}

#[test]
fn a_replay_says_which_file_is_wrong() {
    let folder = Folder::new();
    folder.write("cut.vxpak", &folder.read("demo.vxpak")[..5000]);
    folder.write("lost.tape", "wait 1\ngoto ATLANTIS\n");
    folder.refuses(
        "replay cut.vxpak --tape walk.tape",
        &["cut.vxpak", "5000 bytes"],
    );
    folder.refuses("replay walk.tape --tape walk.tape", &["not a pak"]);
    folder.refuses("replay demo.vxpak --trace walk.tape", &["use --tape"]);
    folder.refuses(
        "replay demo.vxpak --tape lost.tape",
        &["lost.tape", "line 2", "ATLANTIS"],
    );
    folder.refuses(
        "replay demo.vxpak --tape walk.tape --wav ./walk.tape",
        &["another file"],
    );
    assert_eq!(folder.read("walk.tape"), TAPE.as_bytes());
    folder.run("replay demo.vxpak", 2);
}

#[test]
fn shots_draws_each_spot_at_each_pitch() {
    let folder = Folder::new();
    let shots = "shots --pak demo.vxpak --out out";
    let hashes = folder.prints(&format!(
        "{shots} harbor_town --at 3,4 --at 10,12 --pitch 0,62 --scale 1 --sheet --print-hashes"
    ));
    let (names, mut hashes): (Vec<_>, Vec<_>) =
        hashes.lines().filter_map(|it| it.split_once(' ')).unzip();
    let spots = ["10-12-pitch0", "10-12-pitch62", "3-4-pitch0", "3-4-pitch62"];
    assert_eq!(names, spots.map(|spot| format!("HARBOR_TOWN-{spot}")));
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), spots.len());
    assert_eq!(
        folder.picture_size("out/HARBOR_TOWN-3-4-pitch0.png"),
        (240, 136)
    );
    assert!(folder.picture_size("out/contact-sheet.png").0 > 480);

    folder.refuses(
        &format!("{shots} HARBOUR_TOWN"),
        &["did you mean `HARBOR_TOWN`?"],
    );
    folder.refuses(
        &format!("{shots} HARBOR_TOWN --at 500,0"),
        &["500,0 is outside"],
    );
}

#[test]
fn shots_cooks_the_project_and_paints_its_classes() {
    let project = Project::demo();
    let out = project.path("shots");
    let shots = ["shots", "HARBOR_HOUSE", "--out", out.to_str().unwrap()];
    project.stdout(&shots);
    project.stdout(&[&shots[..], &["--classes"]].concat());
    for name in ["shots/HARBOR_HOUSE.png", "shots/HARBOR_HOUSE-classes.png"] {
        let decoder = png::Decoder::new(std::io::Cursor::new(project.read(name)));
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        let colors = std::collections::BTreeSet::from_iter(bytes.as_chunks::<4>().0);
        assert!(colors.len() > 20, "{name} has {} colours", colors.len());
    }
    assert_eq!(fs::read_dir(out).unwrap().count(), 2);
}

#[test]
fn maps_whose_names_differ_by_a_combining_mark_get_a_picture_each() {
    let project = Project::demo();
    let names = ["KX\u{301}", "KX\u{302}"];
    for name in names {
        project.write(&format!("maps/{name}.2x2.COAST.blk"), [1; 4]);
    }
    project.stdout(&[&["shots", "--out", "shots", "--scale", "1"], &names[..]].concat());
    assert_eq!(fs::read_dir(project.path("shots")).unwrap().count(), 2);
}

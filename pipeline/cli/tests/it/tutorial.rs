//! Does what docs/tutorial.md tells its reader to do.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::playing::{Running, SHOWN};
use crate::project::{assert_says, files_under, stderr, vxcook};

const PLAYER: &str = "VXCOOK_PLAYER";

struct Reader {
    folder: PathBuf,
    /// All that the commands have printed.
    said: String,
}

impl Reader {
    /// `prose` is the text before the block. Its last words in backticks name the file to change.
    fn follow(&mut self, prose: &str, block: &str) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "sh" {
            return text.lines().for_each(|line| self.run(line));
        }
        let file = self.folder.join(prose.rsplit('`').nth(1).unwrap());
        let old = || fs::read_to_string(&file).unwrap();
        let new = match language {
            "toml" => old() + "\n" + text,
            "diff" => {
                let (from, to) = text[1..].trim_end().split_once("\n+").unwrap();
                assert_says(&old(), &[from]);
                old().replace(from, to)
            }
            _ => text.to_owned(),
        };
        fs::write(&file, new).unwrap();
    }

    fn run(&mut self, line: &str) {
        let words = Vec::from_iter(line.split(' '));
        if words[0] == "cd" {
            return self.folder.push(words[1]);
        }
        assert_eq!(words[0], "vxcook");
        let mut command = vxcook();
        command.current_dir(&self.folder).args(&words[1..]);
        command.env("XDG_DATA_HOME", self.folder.join(".saves"));
        command.env(PLAYER, std::env::var_os(PLAYER).expect(PLAYER));
        if words.contains(&"--play") {
            drop(until(
                &[SHOWN, "watching"],
                command.args(["--verbose", "--mute"]),
            ));
        } else if words.contains(&"--serve") {
            let (_server, line) = until(&["http://"], command.args(["--port", "0"]));
            let address = line
                .split("http://")
                .nth(1)
                .unwrap()
                .split('/')
                .next()
                .unwrap();
            let (mut stream, mut page) = (TcpStream::connect(address).unwrap(), String::new());
            write!(
                stream,
                "GET / HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n"
            )
            .unwrap();
            stream.read_to_string(&mut page).unwrap();
            assert_says(&page, &["<title>Meadow</title>"]);
        } else {
            let output = command.output().unwrap();
            self.said += &stderr(&output);
            assert!(output.status.success(), "{line}: {}", self.said);
        }
    }
}

/// Starts a command that keeps running, and gives what it says until all these words have come.
fn until(words: &[&str], command: &mut Command) -> (Running, String) {
    let mut child = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let (mut stderr, mut said) = (
        BufReader::new(child.0.stderr.as_mut().unwrap()),
        String::new(),
    );
    while !words.iter().all(|word| said.contains(word)) {
        let has_ended = stderr.read_line(&mut said).unwrap() == 0;
        assert!(!has_ended && !said.contains("error"), "{said}");
    }
    (child, said)
}

#[test]
#[ignore = "needs a display, and VXCOOK_PLAYER from `cargo xtask player --script`"]
fn its_commands_work_and_draw_its_pictures() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let page = fs::read_to_string(docs.join("tutorial.md")).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    let mut reader = Reader {
        folder: scratch.path().to_owned(),
        said: String::new(),
    };
    for pair in Vec::from_iter(page.split("```")).chunks_exact(2) {
        reader.follow(pair[0], pair[1]);
    }
    assert_says(&reader.said, &["the bell is back"]);
    assert!(!reader.said.contains("warning"), "{}", reader.said);
    assert_says(
        &fs::read_to_string(reader.folder.join("site/game.json")).unwrap(),
        &["guest"],
    );

    let drawn = files_under(&reader.folder.join("shots"));
    assert_eq!(drawn.len(), page.matches("images/tutorial/").count());
    for picture in drawn {
        let shown = docs
            .join("images/tutorial")
            .join(picture.file_name().unwrap());
        if fs::read(&shown).ok() != fs::read(&picture).ok() {
            let _ = scratch.keep();
            panic!(
                "look at {}, and copy it to {}",
                picture.display(),
                shown.display()
            );
        }
    }
}

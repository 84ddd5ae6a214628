//! A script, a host that keeps what it is told, and the demo's pak.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use vxcook_core::{Bundle, Cue, Guest, Runtime, Source, Surface, Tape};
use vxcook_script::{Host, Script};
use vxcook_spec::Op;
use vxcook_spec::pak::Directory;

use crate::project::{PAK, Project};

pub static DEMO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let project = Project::demo();
    project.cook(&[]);
    project.read(PAK)
});

#[derive(Default)]
pub struct Outside {
    pub printed: Vec<String>,
    pub save: Option<String>,
    pub disk_is_full: bool,
    pub newer: Option<Bundle>,
    /// How far the clock moves at each look.
    pub pace: u32,
    seconds: u32,
}

struct TestHost(Rc<RefCell<Outside>>);

impl Host for TestHost {
    fn load(&mut self) -> Result<Option<String>, String> {
        Ok(self.0.borrow().save.clone())
    }

    fn save(&mut self, text: &str) -> Result<(), String> {
        if self.0.borrow().disk_is_full {
            return Err("the disk is full".into());
        }
        self.0.borrow_mut().save = Some(text.into());
        Ok(())
    }

    fn print(&mut self, line: &str) {
        self.0.borrow_mut().printed.push(line.into());
    }

    fn stopped(&mut self, _: &str) {}

    fn newer_bundle(&mut self) -> Option<Bundle> {
        self.0.borrow_mut().newer.take()
    }

    fn seconds(&self) -> u32 {
        let mut outside = self.0.borrow_mut();
        outside.seconds += outside.pace;
        outside.seconds
    }
}

/// A real scene, and the ops that it was sent, as text.
pub struct Log {
    pub runtime: Runtime<&'static [u8]>,
    pub ops: Vec<String>,
}

impl Log {
    pub fn new() -> Self {
        Self {
            runtime: Runtime::open(&DEMO[..], 64 << 20).unwrap(),
            ops: Vec::new(),
        }
    }

    /// Plays a tape whose lines are separated by semicolons.
    pub fn play(&mut self, guest: &mut dyn Guest, tape: &str) {
        let mut tape = Tape::parse(&tape.replace(';', "\n")).unwrap();
        while tape.advance(guest, self).unwrap() != Cue::End {}
    }
}

impl Surface for Log {
    fn op(&mut self, op: Op<'_>) {
        self.ops.push(format!("{op:?}"));
        self.runtime.op(op);
    }

    fn pak(&mut self) -> Option<(&Directory<'static>, &mut dyn Source)> {
        self.runtime.pak()
    }
}

pub struct Run {
    pub script: Script,
    pub log: Log,
    pub outside: Rc<RefCell<Outside>>,
}

impl Run {
    pub fn new(source: &str) -> Self {
        let outside = Rc::new(RefCell::default());
        Self {
            script: Script::new(
                bundle(source),
                None,
                Box::new(TestHost(Rc::clone(&outside))),
            ),
            log: Log::new(),
            outside,
        }
    }

    pub fn play(&mut self, tape: &str) -> &mut Self {
        self.log.play(&mut self.script, tape);
        self
    }

    pub fn edit(&mut self, source: &str) -> &mut Self {
        self.outside.borrow_mut().newer = Some(bundle(source));
        self
    }

    /// Takes the console's lines, of a script that is still running.
    pub fn printed(&mut self) -> Vec<String> {
        assert_eq!(self.script.failure(), None);
        std::mem::take(&mut self.outside.borrow_mut().printed)
    }

    pub fn failure(&self) -> &str {
        self.script.failure().expect("the script is still running")
    }

    pub fn place(&self) -> String {
        let (map, [x, y]) = self.script.place().unwrap();
        format!("{map} {x} {y}")
    }

    pub fn has_sent(&self, part: &str) -> bool {
        self.log.ops.iter().any(|op| op.contains(part))
    }
}

fn bundle(source: &str) -> Bundle {
    Bundle::new("test", [("game.js", source)])
}

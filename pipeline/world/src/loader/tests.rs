//! What a save makes the loader do, as salsa's own events tell it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use salsa::plumbing::FromId;
use salsa::{Event, EventKind};
use serde_json::Value;
use vxcook_model::World;

use super::inputs::Input;
use super::{Database, Loaded, Loader, TrackedMap, inputs_in_use};
use crate::{Files, Staged};

/// The demo world, and a loader that has loaded it once.
struct Demo {
    files: Staged,
    loader: Loader,
    world: World,
    executed: Arc<Mutex<Vec<String>>>,
}

impl Demo {
    fn loaded() -> Self {
        let executed = Arc::<Mutex<Vec<String>>>::default();
        let log = Arc::clone(&executed);
        let listen = move |event: Event| {
            let EventKind::WillExecute { database_key: key } = event.kind else {
                return;
            };
            let line = salsa::with_attached_database(|db| {
                let name = db.ingredient_debug_name(key.ingredient_index());
                match &*name {
                    "map_file" => {
                        let path = Input::from_id(key.key_index()).path(db);
                        format!("parse {}", path.file_name().unwrap().display())
                    }
                    "map_findings" => {
                        format!("check {}", TrackedMap::from_id(key.key_index()).id(db))
                    }
                    _ => name.into_owned(),
                }
            });
            log.lock().unwrap().push(line.unwrap());
        };
        let db = Database::new(Path::new(""), salsa::Storage::new(Some(Box::new(listen))));
        let mut demo = Self {
            files: Staged::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../inputs")),
            loader: Loader(Mutex::new(Some(db))),
            world: World::default(),
            executed,
        };
        demo.world = demo.load().0.world.unwrap();
        demo
    }

    /// Also gives the queries that ran, sorted.
    fn load(&mut self) -> (Loaded, Vec<String>) {
        let loaded = self.loader.load(Path::new(""), &self.files);
        let mut executed = std::mem::take(&mut *self.executed.lock().unwrap());
        executed.sort();
        (loaded, executed)
    }

    fn save(&mut self, path: &str, edit: impl FnOnce(&mut Value)) {
        let file = self.files.read(Path::new(path)).unwrap();
        let mut root = serde_json::from_slice(&file.bytes).unwrap();
        edit(&mut root);
        self.files.add(path, root.to_string());
    }

    fn in_use(&self) -> BTreeSet<PathBuf> {
        let db = self.loader.0.lock().unwrap();
        let inputs = inputs_in_use(db.as_ref().unwrap());
        inputs.map(|(path, _)| path.to_owned()).collect()
    }
}

fn paint(map: &mut Value) {
    let first = &mut map["layers"][0]["data"][0];
    *first = if *first == 1 { 2 } else { 1 }.into();
}

#[test]
fn saving_a_map_parses_one_file_and_checks_only_that_map_and_those_that_name_it() {
    let mut demo = Demo::loaded();
    for (id, map) in demo.world.maps.clone() {
        demo.save(&format!("maps/{id}.tmj"), paint);
        let (loaded, executed) = demo.load();
        assert_ne!(loaded.world.unwrap().maps[&id], map);

        let checked = demo.world.maps.values().filter(|other| {
            other.id == id
                || other.warps.iter().any(|warp| warp.dest_map == id)
                || other.connections.values().any(|seam| seam.map == id)
        });
        let mut expected: Vec<_> = checked.map(|map| format!("check {}", map.id)).collect();
        expected
            .extend(["findings", "layered", &format!("parse {id}.tmj"), "world"].map(String::from));
        assert_eq!(executed, expected);
    }
}

#[test]
fn a_save_that_changes_no_byte_runs_nothing_and_one_that_changes_no_value_checks_nothing() {
    let mut demo = Demo::loaded();
    demo.save("maps/MOSSWOOD.tmj", |_| {});
    let expected = ["findings", "layered", "parse MOSSWOOD.tmj", "world"];
    assert_eq!(demo.load().1, expected);
    demo.save("maps/MOSSWOOD.tmj", |_| {});
    assert_eq!(demo.load().1, [""; 0]);
}

#[test]
fn a_slip_in_the_project_file_costs_no_map_its_results() {
    let mut demo = Demo::loaded();
    let settings = demo.files.read(Path::new("vxcook.toml")).unwrap().bytes;
    demo.files.add("vxcook.toml", "format = ");
    assert!(demo.load().0.world.is_none());
    demo.files.add("vxcook.toml", &*settings);
    let (loaded, executed) = demo.load();
    assert!(loaded.world == Some(demo.world));
    let is_of_a_map = |line: &String| line.starts_with("check ") || line.starts_with("parse ");
    assert!(!executed.iter().any(is_of_a_map), "{executed:?}");
}

#[test]
fn a_file_that_leaves_the_project_is_no_longer_in_use() {
    let mut demo = Demo::loaded();
    let mut expected = demo.in_use();
    assert!(expected.remove(Path::new("colors.toml")));
    demo.files.retire(Path::new("colors.toml"));
    demo.load();
    assert_eq!(demo.in_use(), expected);
}

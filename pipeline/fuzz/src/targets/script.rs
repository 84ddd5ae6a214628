//! What is read for a JavaScript guest: its imports, its bundle and a PSP's save. No script is run.

use vxcook_core::{Bundle, checksum};
use vxcook_script::slots;

use super::project;

pub fn run(input: &[u8]) -> bool {
    bundle(input);
    save(input);
    project::script(input)
}

pub fn seeds() -> Vec<Vec<u8>> {
    vec![b"import './lib/a.js'; export * from \"./lib/../b.mjs\"; import(`./c.json`)".into()]
}

/// The input is taken as it is, and as a body with the right checksum.
fn bundle(input: &[u8]) {
    let heading = format!("voxguest 1 {:08x}", checksum(input));
    for bytes in [input.to_vec(), [heading.as_bytes(), input].concat()] {
        if let Ok(bundle) = Bundle::parse(bytes) {
            let again = Bundle::new(bundle.save_name(), bundle.files());
            assert!(again.files().eq(bundle.files()));
        }
    }
}

/// Whatever a memory stick holds, the next save is the one that loads.
fn save(input: &[u8]) {
    let sealed = |body: &[u8]| [&checksum(body).to_le_bytes(), body].concat();
    let (first, second) = input.split_at(input.len() / 2);
    for mut files in [[first, second].map(sealed), [first, second].map(Vec::from)] {
        let (slot, bytes) = slots::save(&files, "new");
        files[slot] = bytes;
        assert_eq!(slots::load(&files).as_deref(), Some("new"));
    }
}

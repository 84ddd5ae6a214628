//! Finds the runtime as WebAssembly.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, ensure};

use crate::companion::Companion;
use crate::humanize::cannot;

const PLAIN: Companion = Companion {
    file: "player.wasm",
    chore: &["player"],
    flag: "--player",
};
const WITH_SCRIPTS: Companion = Companion {
    file: "player-js.wasm",
    chore: &["player", "--script"],
    ..PLAIN
};
/// Names of exports, after their lengths. By the first a player says which page it goes with.
const VERSION_MARK: &[u8] = b"\x0fvxcook_player_1";
const SCRIPT_MARK: &[u8] = b"\x0bswap_script";
const MAX_BYTES: u64 = 32 << 20;

/// The player that is given, or else the smallest that comes with vxcook and can run the game.
pub fn read(given: Option<&Path>, has_script: bool) -> anyhow::Result<Arc<[u8]>> {
    let own = if has_script { WITH_SCRIPTS } else { PLAIN };
    let path = given.map_or_else(|| own.find(), |path| Ok(path.to_owned()))?;
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let mut bytes = Vec::new();
        (File::open(&path)?.take(MAX_BYTES + 1)).read_to_end(&mut bytes)?;
        let has = |mark: &[u8]| bytes.windows(mark.len()).any(|it| it == mark);
        ensure!(
            bytes.starts_with(b"\0asm") && bytes.len() as u64 <= MAX_BYTES && has(VERSION_MARK),
            "it is not this vxcook's player; name the {} of the same release",
            own.file
        );
        ensure!(
            is_whole(&bytes),
            "it is cut short; unpack or build it again"
        );
        ensure!(
            !has_script || has(SCRIPT_MARK),
            "it runs no scripts, and the game has one; name {}",
            own.file
        );
        Ok(bytes.into())
    };
    read().with_context(|| cannot("use", &path))
}

/// Whether a module's last section ends with the file. Each is an id, a LEB128 length and its bytes.
fn is_whole(wasm: &[u8]) -> bool {
    let after_section = |rest: &[u8]| {
        let digits = rest.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1;
        let len = (rest[..digits].iter().rev()).fold(0, |len, it| len << 7 | u64::from(it & 0x7f));
        usize::try_from(len + digits as u64).ok()
    };
    let mut rest = wasm.get(8..);
    while let Some([_id, section @ ..]) = rest {
        rest = after_section(section).and_then(|end| section.get(end..));
    }
    rest.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_whole_only_where_a_section_ends() {
        let module = [b"\0asm\x01\0\0\0\x01\x01.\x0a\x82\x01", &[0xff; 130][..]].concat();
        let whole = (0..=module.len()).filter(|&len| is_whole(&module[..len]));
        assert_eq!(whole.collect::<Vec<_>>(), [8, 11, module.len()]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut changed = module.clone();
            (0..8).for_each(|_| changed[random.usize(8..20)] = random.u8(..));
            let with_a_stray_id = [&changed[..], &[1]].concat();
            assert!(!(is_whole(&changed) && is_whole(&with_a_stray_id)));
        }
    }
}

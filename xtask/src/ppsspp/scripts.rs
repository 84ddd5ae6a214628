//! Checks on the program that runs JavaScript.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::ensure;
use vxcook_core::Bundle;
use vxcook_core::launch::Launch;

use super::Rig;
use super::frame::Frame;
use super::tapes::{self, Scripted};
use crate::checkout;

/// Each script, and the words that it must stop with.
const BAD_SCRIPTS: [(&str, &str); 4] = [
    (
        "globalThis.frame = () => null.x;",
        "TypeError: cannot read property 'x' of null   at <anonymous> (bad.js:1:",
    ),
    ("function frame() { frame(); }", "KiB of stack"),
    (
        "const all = []; function frame() { all.push(new Uint8Array(200000)); }",
        "out of memory at 12 MiB",
    ),
    (
        "let n = 0; function frame() { if (n++) for (;;) voxel.sky(1); }",
        "endless loop",
    ),
];

/// Has a script play a tape on both hosts.
pub fn tape(rig: &mut Rig, pak: &Path, tape: &Path, script: &Path) -> anyhow::Result<String> {
    let scratch = tempfile::tempdir()?;
    let (scripted, _) = stage(rig, pak, script, scratch.path())?;
    tapes::check(rig, pak, tape, Some(&scripted))
}

/// The starter quest is played to its end, and resumed on a PSP that has only its save.
pub fn quest(rig: &mut Rig, pak: &Path) -> anyhow::Result<String> {
    let scratch = tempfile::tempdir()?;
    let script = checkout::root().join("pipeline/cli/quest/game.js");
    let tapes = checkout::root().join("goldens/quest");
    let (mut scripted, bundle) = stage(rig, pak, &script, scratch.path())?;
    let played = tapes::check(rig, pak, &tapes.join("play.tape"), Some(&scripted))?;
    let said = rig.emulator.latest("log");
    ensure!(said == Some("quest finished"), "the quest did not end");

    let slot = format!("../../SAVEDATA/VX{}/SLOT0.BIN", bundle.save_name());
    let save = rig.emulator.take(&slot)?;
    // As a kill in the middle of the next save would leave it.
    let torn = (
        slot.replace("SLOT0", "SLOT1"),
        save[..save.len() / 2].to_vec(),
    );
    scripted.files.extend([torn, (slot, save)]);
    let resumed = tapes::check(rig, pak, &tapes.join("resume.tape"), Some(&scripted))?;
    Ok(format!("{played}. Resumed: {resumed}"))
}

/// A script that fails in each way gets its message, and the next one that is staged plays on.
pub fn limits(rig: &mut Rig, pak: &Path) -> anyhow::Result<String> {
    let eboot = crate::psp::eboot(true)?;
    let emulator = &mut rig.emulator;
    let bundle = |source| Bundle::new("limits", [("bad.js", source)]);
    emulator.reset(&eboot)?;
    emulator.put(Launch::DEFAULT_PAK, pak)?;
    for (number, (source, words)) in BAD_SCRIPTS.into_iter().enumerate() {
        emulator.write(Bundle::FILE_NAME, bundle(source).as_bytes())?;
        if number == 0 {
            emulator.boot_with("report = on\nwatch = on")?;
        }
        let error = emulator.next("error")?;
        ensure!(error.contains(words), "`{source}` gets: {error}");
        if number == 0 {
            emulator.next("loaded")?;
            let screen = Frame::from_psp(&emulator.take("loaded.rgba")?)?;
            screen.save(&rig.out.join("script-error.png"))?;
        }
    }
    let good = "import { game } from 'vxcook';\n\
        game.onStart(() => console.log(game.player.map, new Date(0), Math.exp(1), 1.5e300 / 7));";
    emulator.write(Bundle::FILE_NAME, bundle(good).as_bytes())?;
    let said = emulator.next("log")?;
    let due = format!(
        "HARBOR_TOWN \"1970-01-01T00:00:00.000Z\" 2.7182818284590455 {:e}",
        1.5e300 / 7.0
    );
    ensure!(
        said == due.replace("e2", "e+2"),
        "a good script then says: {said}"
    );
    Ok(
        "an error, recursion, memory and a loop each get a message, and a good script then plays"
            .into(),
    )
}

/// Has `vxcook psp` bundle a script in `scratch`.
fn stage(
    rig: &Rig,
    pak: &Path,
    script: &Path,
    scratch: &Path,
) -> anyhow::Result<(Scripted, Bundle)> {
    let eboot = crate::psp::eboot(true)?;
    let mut command = Command::new(&rig.vxcook);
    command.arg("psp");
    for (flag, path) in [
        ("--pak", pak),
        ("--guest", script),
        ("--eboot", &eboot),
        ("--out", scratch),
    ] {
        command.arg(flag).arg(path);
    }
    checkout::run(&mut command)?;
    let bytes = fs::read(scratch.join("PSP/GAME/VOXELMON").join(Bundle::FILE_NAME))?;
    let bundle = Bundle::parse(&bytes[..]).map_err(anyhow::Error::msg)?;
    let scripted = Scripted {
        script: script.to_owned(),
        eboot,
        save: scratch.join("desktop.save"),
        files: vec![(Bundle::FILE_NAME.into(), bytes)],
    };
    Ok((scripted, bundle))
}

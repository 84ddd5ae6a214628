//! `vxcook psp`, with stand-ins for the EBOOT and the emulator. `cargo xtask ppsspp` runs real ones.

use std::fs;
use std::path::Path;

use vxcook_core::launch::Launch;

use crate::project::{PAK, Project, assert_says, digest_of, files_under, stderr};

const STICK: &str = "dist/PSP/GAME/VOXELMON";
/// A header whose eight parts are all empty.
const EBOOT: &[u8] = b"\0PBP\0\0\x01\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0";
/// Two small maps keep the cooks short.
const PSP: [&str; 5] = [
    "psp",
    "--eboot",
    "../EBOOT.PBP",
    "--maps",
    "HARBOR_HOUSE,HARBOR_WORKSHOP",
];

fn project() -> Project {
    let project = Project::demo();
    project.write("../EBOOT.PBP", EBOOT);
    project
}

fn launch_in(folder: &Path) -> Launch {
    Launch::parse(&fs::read(folder.join(Launch::FILE_NAME)).unwrap_or_default()).unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let name = |file: &Path| file.file_name().unwrap().display().to_string();
    files_under(folder).iter().map(|file| name(file)).collect()
}

#[test]
fn stages_a_folder_for_a_memory_stick() {
    let project = project();
    let folder = project.path(STICK);
    project.stdout(&[&PSP[..], &["--start", "harbor workshop"]].concat());
    let names = ["EBOOT.PBP", "voxelmon.ini", "voxelmon.vxpak"];
    assert_eq!(names_in(&folder), names);
    assert_eq!(fs::read(folder.join(names[0])).unwrap(), EBOOT);
    assert_eq!(digest_of(&folder.join(names[2])), project.pak_digest());
    assert_eq!(launch_in(&folder).start.unwrap(), "HARBOR_WORKSHOP");

    // A damaged copy of the same length is replaced, and what the user has put there is kept.
    let mut damaged = project.read(PAK);
    *damaged.last_mut().unwrap() ^= 1;
    fs::write(folder.join(names[2]), damaged).unwrap();
    fs::write(folder.join("mine.vxpak"), "mine").unwrap();
    project.stdout(&PSP);
    assert_eq!(digest_of(&folder.join(names[2])), project.pak_digest());
    assert_eq!(launch_in(&folder), Launch::default());
    assert!(folder.join("mine.vxpak").exists());
}

#[test]
fn two_commands_at_once_leave_the_whole_folder_of_one() {
    let project = project();
    let maps = ["HARBOR_HOUSE", "HARBOR_WORKSHOP"];
    let digests = maps.map(|map| project.cook(&["--maps", map, "--out", map]).digest());
    let folder = project.path(STICK);
    for round in 0..25 {
        let _ = fs::remove_dir_all(&folder);
        let commands = maps.map(|map| {
            let mut command =
                project.command(&[&PSP[..3], &["--pak", map, "--start", map]].concat());
            command.stderr(std::process::Stdio::null()).spawn().unwrap()
        });
        for mut command in commands {
            assert!(command.wait().unwrap().success(), "round {round}");
        }
        let launch = launch_in(&folder);
        let winner = usize::from(launch.start.unwrap() == maps[1]);
        assert_eq!(fs::read(folder.join("EBOOT.PBP")).unwrap(), EBOOT);
        let staged = digest_of(&folder.join(launch.pak));
        assert!(digests.contains(&staged), "round {round}");
        assert!(cfg!(windows) || staged == digests[winner], "round {round}");
    }
}

#[test]
fn a_cut_program_is_refused() {
    let project = project();
    let mut promises_more = EBOOT.to_vec();
    promises_more[36] += 1;
    for cut in [&EBOOT[..20], &promises_more] {
        project.write("../EBOOT.PBP", cut);
        assert_says(&project.refusal(&PSP), &["EBOOT.PBP", "cut short"]);
    }
}

#[test]
fn the_project_may_name_a_start_map() {
    let project = project();
    project.append("vxcook.toml", "\n[psp]\nstart_map = \"HARBOR_WORKSHOP\"\n");
    let start = |args: &[&str]| {
        project.stdout(args);
        launch_in(&project.path(STICK)).start
    };
    assert_eq!(start(&PSP).unwrap(), "HARBOR_WORKSHOP");
    let chosen = start(&[&PSP[..], &["--start", "HARBOR_HOUSE"]].concat());
    assert_eq!(chosen.unwrap(), "HARBOR_HOUSE");
    assert_eq!(start(&[&PSP[..4], &["HARBOR_HOUSE"]].concat()), None);
}

#[test]
fn a_pak_that_cannot_be_replaced_gets_another_name() {
    let project = project();
    let folder = project.path(STICK);
    // No system renames a file over a folder, or removes one as a file. Windows treats an open pak so.
    fs::create_dir_all(folder.join(Launch::DEFAULT_PAK)).unwrap();
    project.stdout(&PSP);
    assert_eq!(launch_in(&folder).pak, "live-1.vxpak");
    let staged = digest_of(&folder.join("live-1.vxpak"));
    assert_eq!(staged, project.pak_digest());
}

#[test]
fn a_release_finds_its_eboot_and_needs_no_project() {
    let project = project();
    project.stdout(&PSP);
    let release = project.scratch.path().join("release");
    let vxcook = release.join(format!("vxcook{}", std::env::consts::EXE_SUFFIX));
    let built = env!("CARGO_BIN_EXE_vxcook");
    fs::create_dir(&release).unwrap();
    (fs::hard_link(built, &vxcook).or_else(|_| fs::copy(built, &vxcook).map(drop))).unwrap();
    let run = || {
        let mut command = std::process::Command::new(&vxcook);
        command.env_remove("VXCOOK_EBOOT").env("PATH", "");
        command.current_dir(project.scratch.path());
        command.args(["psp", "--out", "stick", "--pak"]);
        command.arg(project.path(PAK)).output().unwrap()
    };
    assert_says(&stderr(&run()), &["EBOOT.PBP", "--eboot"]);
    fs::write(release.join("EBOOT.PBP"), EBOOT).unwrap();
    assert_says(&stderr(&run()), &["staged"]);
    assert_eq!(project.read("../stick/PSP/GAME/VOXELMON/EBOOT.PBP"), EBOOT);
}

#[test]
fn refuses_what_a_psp_could_not_start() {
    let project = project();
    for (flags, words) in [
        (&["--start", "HARBOR_HOSE"][..], "HARBOR_HOUSE"),
        (&["--start", "HARBOR_HOSE", "--watch"], "HARBOR_HOUSE"),
        (&["--run", "--ppsspp", "no-such-emulator"], "no program"),
    ] {
        assert_says(&project.refusal(&[&PSP[..], flags].concat()), &[words]);
    }
    let wrong_eboot = project.refusal(&["psp", "--eboot", "font.png"]);
    assert_says(&wrong_eboot, &["font.png", "not a PSP program"]);
    let wrong_pak = project.refusal(&[&PSP[..3], &["--pak", "font.png"]].concat());
    assert_says(&wrong_pak, &["font.png", "not a pak"]);
    assert!(!project.path(STICK).exists());
}

#[cfg(unix)]
mod with_an_emulator {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;
    use std::time::{Duration, Instant};

    use super::*;

    /// It notes its argument, and runs while that note is there.
    const EMULATOR: &str = "#!/bin/sh
        printf %s \"$1\" > ../opened
        while [ -e ../opened ]; do sleep 0.05; done";

    fn with_emulator(script: &str) -> (Project, Vec<&'static str>) {
        let project = project();
        project.write("../emulator", script);
        let runnable = fs::Permissions::from_mode(0o755);
        fs::set_permissions(project.path("../emulator"), runnable).unwrap();
        let flags = [&PSP[..], &["--run", "--ppsspp", "../emulator"]].concat();
        (project, flags)
    }

    #[track_caller]
    fn until<T>(found: impl Fn() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            if let Some(found) = found() {
                return found;
            }
            assert!(Instant::now() < deadline, "the watcher missed it");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn its_failure_is_passed_on() {
        let (project, flags) = with_emulator("#!/bin/sh\nexit 3");
        assert_says(&project.refusal(&flags), &["emulator failed", "3"]);
    }

    #[test]
    fn it_plays_a_pak_that_a_watcher_left_on_the_stick() {
        let (project, _) = with_emulator("#!/bin/sh");
        let digest = project.cook(&PSP[3..]).digest();
        let left = format!("{STICK}/live-3.vxpak");
        project.write(&left, project.read(PAK));
        project.stdout(
            &[
                &PSP[..3],
                &["--pak", &left, "--run", "--ppsspp", "../emulator"],
            ]
            .concat(),
        );
        assert_eq!(
            digest_of(&project.path("dist/ppsspp/voxelmon.vxpak")),
            digest
        );
    }

    #[test]
    fn a_new_title_and_start_map_reach_it() {
        let (project, flags) = with_emulator(EMULATOR);
        // The first part is a PARAM.SFO with room for a title of seven letters.
        let header = [
            40,
            92,
            92,
            92,
            92,
            92,
            92,
            92,
            0,
            0,
            36,
            44,
            1,
            0x0204_0000,
            1,
            8,
            0,
        ];
        let header = header.map(u32::to_le_bytes).concat();
        project.write(
            "../EBOOT.PBP",
            [&EBOOT[..8], &header, b"TITLE\0\0\0", &[0; 8]].concat(),
        );
        let mut command = project.command(&flags);
        let mut watcher = (command.arg("--watch").stderr(Stdio::null()).spawn()).unwrap();
        let note = project.path("../opened");
        until(|| note.exists().then_some(()));

        project.append(
            "vxcook.toml",
            "\n[psp]\ntitle = 'Anew'\nstart_map = 'HARBOR_WORKSHOP'\n",
        );
        until(|| launch_in(&project.path("dist/ppsspp")).start);
        fs::remove_file(note).unwrap();
        assert!(watcher.wait().unwrap().success());
        for folder in ["dist/ppsspp", STICK].map(|folder| project.path(folder)) {
            assert_eq!(launch_in(&folder).start.unwrap(), "HARBOR_WORKSHOP");
            assert!(
                fs::read(folder.join("EBOOT.PBP"))
                    .unwrap()
                    .ends_with(b"Anew\0\0\0\0")
            );
        }
    }

    #[test]
    fn each_cook_reaches_it_under_a_new_name_until_it_is_closed() {
        let (project, flags) = with_emulator(EMULATOR);
        let mut command = project.command(&flags);
        let mut watcher = (command.arg("--watch").stderr(Stdio::null()).spawn()).unwrap();
        let note = project.path("../opened");
        let opened = until(|| fs::read_to_string(&note).ok().filter(|it| !it.is_empty()));
        assert!(!opened.contains("PSP/GAME/"), "PPSSPP cannot open {opened}");
        assert_eq!(fs::read(&opened).unwrap(), EBOOT);
        let folder = Path::new(&opened).parent().unwrap();
        let first = launch_in(folder);
        assert!(first.watch);
        assert_eq!(digest_of(&folder.join(&first.pak)), project.pak_digest());

        let map = "maps/HARBOR_HOUSE.tmj";
        let edited = crate::edits::with_block(&project, map, [2, 2], 1);
        project.write(map, "{");
        let failed = until(|| Some(launch_in(folder)).filter(|it| it.message.is_some()));
        assert_says(&failed.message.unwrap(), &["HARBOR_HOUSE.tmj"]);
        assert_eq!(failed.pak, first.pak);

        project.write(map, edited);
        let second = until(|| Some(launch_in(folder)).filter(|it| it.pak != first.pak));
        assert_eq!(second.message, None);
        assert_eq!(digest_of(&folder.join(&second.pak)), project.pak_digest());

        fs::remove_file(note).unwrap();
        assert!(watcher.wait().unwrap().success());
        assert_eq!(names_in(folder), ["EBOOT.PBP", &second.pak, "voxelmon.ini"]);
        let stick = project.path(STICK);
        assert_eq!(launch_in(&stick), Launch::default());
        let staged = digest_of(&stick.join(Launch::DEFAULT_PAK));
        assert_eq!(staged, project.pak_digest());
    }
}

#[test]
fn an_eboot_that_reads_the_compact_pak_gets_one_and_the_projects_own_stays() {
    use vxcook_spec::pak::{Format, compact};

    let project = project();
    let staged = || Format::of(&project.read(&format!("{STICK}/voxelmon.vxpak")));
    let refusal = project.refusal(&[&PSP[..], &["--format", "compact"]].concat());
    assert_says(&refusal, &["EBOOT is too old"]);

    project.write(
        "../EBOOT.PBP",
        [EBOOT, compact::READER_MARK.as_bytes()].concat(),
    );
    let own = project.cook(&["--maps", "HARBOR_HOUSE"]).digest();
    project.stdout(&PSP);
    assert_eq!(
        (staged(), project.pak_digest()),
        (Some(Format::Compact), own)
    );
    project.stdout(&[&PSP[..], &["--format", "vxpk9"]].concat());
    assert_eq!(staged(), Some(Format::Vxpk9));
}

//! `vxcook init`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use vxcook_model::Diagnostic;
use vxcook_world::eject::{self, Request};
use vxcook_world::{LOCAL_FILE_NAME, Loader, Project, Staged, cartridge_paths};

use crate::{Context, humanize, report};

/// Each file of a world, by its path.
type Embedded = &'static [(&'static str, &'static [u8])];

const DEMO: Embedded = include!(concat!(env!("OUT_DIR"), "/demo.rs"));
const STARTER: Embedded = include!(concat!(env!("OUT_DIR"), "/starter.rs"));
/// What the starter world takes from the demo.
const BORROWED: [&str; 2] = ["font.png", "sprites/player.png"];

/// What `--game` adds to the demo.
const QUEST: [(&str, &str); 3] = [
    ("game.js", include_str!("../../quest/game.js")),
    ("jsconfig.json", include_str!("../../quest/jsconfig.json")),
    (
        "voxel.d.ts",
        include_str!("../../../../runtime-psp/script/js/voxel.d.ts"),
    ),
];

const GITIGNORE: &str =
    "/dist/\n/.vxcook/\n/vxcook.local.toml\n*.tiled-session\n*.gb\n*.gbc\n*.sgb\n";
const GITATTRIBUTES: &str =
    "# vxcook.lock holds digests of exact bytes.\n* -text\nvxcook.lock merge=union\n";

/// The arguments of `vxcook init`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The new project's folder, which may hold other files already
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Start with one small map in place of the demo world
    #[arg(long, conflicts_with = "CartridgeArgs")]
    empty: bool,
    /// Build on a folder of Tiled maps, or on one map. They are read in place and never changed
    #[arg(long, value_name = "PATH", conflicts_with_all = ["CartridgeArgs", "empty", "game"])]
    tiled: Option<PathBuf>,
    /// Add a short quest in JavaScript to the demo world
    #[arg(long, conflicts_with_all = ["CartridgeArgs", "empty"])]
    game: bool,
    #[command(flatten)]
    cartridge: Option<CartridgeArgs>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Over a cartridge")]
struct CartridgeArgs {
    /// Build on a cartridge. Each of the options below implies this
    #[arg(long)]
    cartridge: bool,
    /// The ROM, bare or zipped [default: VOXELMON_ROM]
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    /// The manifest, or a folder or gen1recomp checkout in which the ROM's SHA-1 picks one [default: VOXELMON_G1R]
    #[arg(long, value_name = "PATH")]
    manifest: Option<PathBuf>,
    /// The voxel profile, or a DramaticShapeVoxelMod checkout at commit 8ef4d29 [default: VOXELMON_VOXELMOD]
    #[arg(long, value_name = "PATH")]
    profile: Option<PathBuf>,
    /// Do without a voxel profile, so that everything solid is a box
    #[arg(long, conflicts_with = "profile")]
    no_profile: bool,
    /// The colour pack, or a gen1recomp checkout [default: VOXELMON_G1R, else Super Game Boy palettes]
    #[arg(long, value_name = "PATH")]
    colors: Option<PathBuf>,
    /// An IPS, BPS or UPS patch to apply to the ROM; may be repeated
    #[arg(long = "patch", value_name = "FILE")]
    patches: Vec<PathBuf>,
    /// The .sym file of a rebuilt ROM
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// A pokered source tree whose maps and tilesets replace the cartridge's
    #[arg(long, value_name = "DIR")]
    pokered: Option<PathBuf>,
}

/// Runs the command.
pub fn run(_context: &Context, args: Args) -> anyhow::Result<()> {
    let dir = std::path::absolute(&args.dir).context("DIR names no folder")?;
    let mut staged = Staged::new(&dir);
    // A clone of a project over a cartridge lacks only this machine's paths.
    let is_clone = staged.is_taken(Project::FILE_NAME);
    ensure!(
        !is_clone || args.cartridge.is_some() && !staged.is_taken(LOCAL_FILE_NAME),
        "{} is a project already; choose another folder",
        args.dir.display()
    );
    let fail = |errors: Vec<Diagnostic>| {
        let _ = report::report_in(&dir, &errors);
        report::Reported
    };
    let summary = match args.cartridge {
        Some(cartridge) => {
            let mut settings = Settings::new(cartridge)?;
            settings.stage(&dir, is_clone, &mut staged)?;
            // Written down, so that a cook need not look through every manifest again.
            let paths = cartridge_paths(Path::new(""), &staged).map_err(fail)?;
            if let Some(paths) = paths {
                let picked = paths.pick_manifest(&staged);
                settings.manifest = dir.join(picked.map_err(|error| fail(vec![error]))?);
                settings.stage(&dir, is_clone, &mut staged)?;
            }
            // A broken map of a tree stops only the cooks that have it.
            let loaded = Loader::default().load_for(Path::new(""), &staged, &[]);
            let world = loaded.world.ok_or_else(|| fail(loaded.diagnostics))?;
            let maps = humanize::count(world.maps.len(), "map");
            format!("a project over a cartridge of {maps}")
        }
        None if let Some(maps) = &args.tiled => {
            let quoted_path =
                serde_json::to_string(&super::init_tiled::nearby(from_project(maps, &dir)?, &dir))?;
            let (toml, summary) =
                super::init_tiled::project_file(maps, &quoted_path).map_err(fail)?;
            staged.add(Project::FILE_NAME, toml);
            summary
        }
        None if args.empty => {
            let borrowed = DEMO.iter().filter(|(path, _)| BORROWED.contains(path));
            for &(path, bytes) in borrowed.chain(STARTER) {
                staged.add(path, bytes);
            }
            "a world of one map".to_owned()
        }
        None if args.game => {
            let name = dir.file_name().unwrap_or_default().to_string_lossy();
            let guest = format!(
                "\n[guest]\nscript = \"game.js\"\n# Saved games are filed under this name.\nsave = {}\n",
                serde_json::to_string(&name.replace(char::is_control, " "))?
            );
            for &(path, bytes) in DEMO {
                let more = if path == Project::FILE_NAME {
                    &guest
                } else {
                    ""
                };
                staged.add(path, [bytes, more.as_bytes()].concat());
            }
            for (path, text) in QUEST {
                staged.add(path, text);
            }
            "the demo world with a quest in game.js".to_owned()
        }
        None => {
            DEMO.iter()
                .for_each(|&(path, bytes)| staged.add(path, bytes));
            "a copy of the demo world".to_owned()
        }
    };
    if is_clone {
        staged.write().map_err(fail)?;
        report::say(format_args!(
            "Wrote this machine's paths to {LOCAL_FILE_NAME}"
        ));
        return Ok(());
    }
    if staged.is_taken(".gitignore") && staged.added().any(|it| it == Path::new(LOCAL_FILE_NAME)) {
        report::say(format_args!(
            "Add {LOCAL_FILE_NAME}, which holds this machine's paths, to .gitignore"
        ));
    }
    for (name, text) in [(".gitignore", GITIGNORE), (".gitattributes", GITATTRIBUTES)] {
        if !staged.is_taken(name) {
            staged.add(name, text);
        }
    }
    staged.write().map_err(fail)?;
    let for_tiled = Request {
        previews: true,
        ..Request::default()
    };
    // Maps that are read in place have their own game's Tiled project.
    if args.tiled.is_none() && eject::eject(&dir, &for_tiled).is_err() {
        report::say(format_args!(
            "warning: the files for Tiled are missing; `vxcook eject --previews` says why"
        ));
    }
    report::say(format_args!(
        "Started {summary} in {}\nIn that folder, `vxcook cook` cooks it and `vxcook play` walks it",
        report::printable(&args.dir.to_string_lossy())
    ));
    Ok(())
}

/// The project file of a cartridge, with the environment's defaults filled in.
struct Settings {
    rom: PathBuf,
    manifest: PathBuf,
    profile: Option<PathBuf>,
    colors: Option<PathBuf>,
    args: CartridgeArgs,
}

impl Settings {
    fn new(args: CartridgeArgs) -> anyhow::Result<Self> {
        let given = |flag: &Option<PathBuf>, name| {
            let variable = || std::env::var_os(name).filter(|value| !value.is_empty());
            flag.clone().or_else(|| variable().map(PathBuf::from))
        };
        let within = |path: PathBuf, file| if path.is_dir() { path.join(file) } else { path };
        let rom = given(&args.rom, "VOXELMON_ROM")
            .context("there is no ROM; name one with --rom, or set VOXELMON_ROM")?;
        let manifest = given(&args.manifest, "VOXELMON_G1R").context(
            "there is no manifest; name one or a gen1recomp checkout with --manifest, or set VOXELMON_G1R",
        )?;
        let profile = given(&args.profile, "VOXELMON_VOXELMOD").filter(|_| !args.no_profile);
        ensure!(
            profile.is_some() || args.no_profile,
            "there is no voxel profile; name one or a DramaticShapeVoxelMod checkout (commit 8ef4d29) with --profile, set VOXELMON_VOXELMOD, or do without with --no-profile"
        );
        let pack = |path| within(path, "data/palettes_gbc.lua");
        let checkouts = [given(&None, "VOXELMON_G1R"), Some(manifest.clone())];
        let mut found = checkouts
            .into_iter()
            .flatten()
            .filter(|path| path.is_dir())
            .map(pack);
        Ok(Self {
            rom,
            manifest,
            profile: profile.map(|path| within(path, "data/voxel_heights.lua")),
            colors: (args.colors.clone().map(pack)).or_else(|| found.find(|path| path.is_file())),
            args,
        })
    }

    /// Adds the project file, unless this is a clone, and a local file with what lies outside.
    fn stage(&self, dir: &Path, is_clone: bool, staged: &mut Staged) -> anyhow::Result<()> {
        let cartridge = [
            ("rom", std::slice::from_ref(&self.rom)),
            ("manifest", std::slice::from_ref(&self.manifest)),
            ("patches", &self.args.patches),
            ("symbols", self.args.symbols.as_slice()),
            ("pokered", self.args.pokered.as_slice()),
        ];
        let world = [
            ("profile", self.profile.as_slice()),
            ("colors", self.colors.as_slice()),
        ];
        let (mut shared, mut local) = (String::new(), String::new());
        for (table, keys) in [("cartridge", &cartridge[..]), ("world", &world)] {
            let mut own = String::new();
            writeln!(shared, "\n[{table}]")?;
            for &(key, paths) in keys {
                let texts = paths.iter().map(|path| from_project(path, dir));
                let texts = texts.collect::<anyhow::Result<Vec<_>>>()?;
                // JSON's escapes are all TOML's too.
                let value = match &texts[..] {
                    [] if table == "cartridge" => continue,
                    [] => "false".to_owned(),
                    [text] if key != "patches" => serde_json::to_string(text)?,
                    _ => serde_json::to_string(&texts)?,
                };
                match texts
                    .iter()
                    .any(|text| is_clone || Path::new(text).has_root())
                {
                    true => {
                        writeln!(own, "{key} = {value}").and(writeln!(shared, "{key} = true"))?
                    }
                    false => writeln!(shared, "{key} = {value}")?,
                }
            }
            if !own.is_empty() {
                write!(local, "\n[{table}]\n{own}")?;
            }
        }
        let mut heading = "format = 1\n".to_owned();
        if !local.is_empty() {
            staged.add(
                LOCAL_FILE_NAME,
                format!("# This machine's paths. Do not commit this file.\n{local}"),
            );
            writeln!(
                heading,
                "\n# `true` leaves a path to each machine: to its {LOCAL_FILE_NAME}, or its VOXELMON_ variables."
            )?;
        }
        shared += "\n[cook]\n# Every map is cooked unless some are listed.\n";
        shared += "# maps = [\"PALLET_TOWN\", \"ROUTE_1\", \"REDS_HOUSE_1F\", \"REDS_HOUSE_2F\"]\n";
        if !is_clone {
            staged.add(Project::FILE_NAME, heading + &shared);
        }
        Ok(())
    }
}

/// A path as a project file has it. One within the project is relative, so that the folder can move.
fn from_project(path: &Path, dir: &Path) -> anyhow::Result<String> {
    let mut full = std::path::absolute(path).context("an option names no file")?;
    // The project file resolves `..` by name, which differs from the shell's way beyond a link.
    if full
        .components()
        .any(|part| part == std::path::Component::ParentDir)
    {
        full = dunce::canonicalize(&full).unwrap_or(full);
    }
    let text = (full.strip_prefix(dir).unwrap_or(&full).to_str())
        .with_context(|| format!("{} is not Unicode; rename it", path.display()))?;
    Ok(match text {
        "" => ".".to_owned(),
        _ => text.replace(std::path::MAIN_SEPARATOR, "/"),
    })
}

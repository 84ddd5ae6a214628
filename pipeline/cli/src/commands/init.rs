//! `vxcook init`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use vxcook_model::Diagnostic;
use vxcook_world::{Loader, Project, Staged, cartridge_paths};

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

const GITIGNORE: &str = "/dist/\n/.vxcook/\n*.tiled-session\n*.gb\n*.gbc\n*.sgb\n";
const GITATTRIBUTES: &str = "# vxcook.lock holds digests of exact bytes.\n* -text\n";

/// The arguments of `vxcook init`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The new project's folder, which may hold other files already
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Start with one small map in place of the demo world
    #[arg(long, conflicts_with = "CartridgeArgs")]
    empty: bool,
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
    ensure!(
        !staged.is_taken(Project::FILE_NAME),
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
            staged.add(Project::FILE_NAME, settings.toml(&dir)?);
            // Written down, so that a cook need not look through every manifest again.
            let paths = cartridge_paths(Path::new(""), &staged).map_err(fail)?;
            if let Some(paths) = paths {
                let picked = paths.pick_manifest(&staged);
                settings.manifest = dir.join(picked.map_err(|error| fail(vec![error]))?);
                staged.add(Project::FILE_NAME, settings.toml(&dir)?);
            }
            let loaded = Loader::default().load(Path::new(""), &staged);
            let world = loaded.world.ok_or_else(|| fail(loaded.diagnostics))?;
            let maps = humanize::count(world.maps.len(), "map");
            format!("a project over a cartridge of {maps}")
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
    for (name, text) in [(".gitignore", GITIGNORE), (".gitattributes", GITATTRIBUTES)] {
        if !staged.is_taken(name) {
            staged.add(name, text);
        }
    }
    staged.write().map_err(fail)?;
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

    fn toml(&self, dir: &Path) -> anyhow::Result<String> {
        let quote = |path: &PathBuf| quoted(path, dir);
        let mut text = format!(
            "format = 1\n\n[cartridge]\nrom = {}\nmanifest = {}\n",
            quote(&self.rom)?,
            quote(&self.manifest)?
        );
        if !self.args.patches.is_empty() {
            let patches: anyhow::Result<Vec<_>> = self.args.patches.iter().map(quote).collect();
            writeln!(text, "patches = [{}]", patches?.join(", "))?;
        }
        for (key, path) in [
            ("symbols", &self.args.symbols),
            ("pokered", &self.args.pokered),
        ] {
            if let Some(path) = path {
                writeln!(text, "{key} = {}", quote(path)?)?;
            }
        }
        text += "\n[world]\n";
        for (key, path) in [("profile", &self.profile), ("colors", &self.colors)] {
            let value = path.as_ref().map(quote).transpose()?;
            writeln!(text, "{key} = {}", value.as_deref().unwrap_or("false"))?;
        }
        text += "\n[cook]\n# Every map is cooked unless some are listed.\n";
        text += "# maps = [\"PALLET_TOWN\", \"ROUTE_1\", \"REDS_HOUSE_1F\", \"REDS_HOUSE_2F\"]\n";
        Ok(text)
    }
}

/// A path as a TOML string. One within the project is relative, so that the folder can move.
fn quoted(path: &Path, dir: &Path) -> anyhow::Result<String> {
    let mut full = std::path::absolute(path).context("an option names no file")?;
    // The project file resolves `..` by name, which differs from the shell's way beyond a link.
    if full
        .components()
        .any(|part| part == std::path::Component::ParentDir)
    {
        full = full.canonicalize().unwrap_or(full);
    }
    let text = (full.strip_prefix(dir).unwrap_or(&full).to_str())
        .with_context(|| format!("{} is not Unicode; rename it", path.display()))?;
    let text = match text {
        "" => ".".to_owned(),
        _ => text.replace(std::path::MAIN_SEPARATOR, "/"),
    };
    // JSON's escapes are all TOML's too.
    Ok(serde_json::to_string(&text)?)
}

//! `vxcook import`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use vxcook_import::Import;
use vxcook_model::Diagnostic;
use vxcook_world::cartridge::{self, Input, Inputs};
use vxcook_world::{CartridgePaths, Disk, File, Files as _, cartridge_paths};

use crate::{Context, report};

/// The arguments of `vxcook import`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The ROM, bare or zipped [default: the project's, else VOXELMON_ROM]
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    /// The manifest, or a folder or gen1recomp checkout to pick it from [default: the project's, else VOXELMON_G1R; with --rom, the other way round]
    #[arg(long, value_name = "PATH")]
    manifest: Option<PathBuf>,
    /// An IPS, BPS or UPS patch to apply first; may be repeated
    #[arg(long = "patch", value_name = "FILE")]
    patches: Vec<PathBuf>,
    /// The .sym file of a rebuilt ROM, to fit the stock manifest to it
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Where to write the datasets [default: dist/voxelmon/gen]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let (import, warnings) = decode(&paths(context, &args)?).map_err(|error| shown(&[error]))?;
    report::report(&warnings)?;
    let out = match args.out {
        Some(out) => out,
        None => context.output_or_here("dist/voxelmon/gen")?,
    };
    import
        .write(&out)
        .with_context(|| format!("cannot write to {}", out.display()))?;
    report::say(format_args!(
        "imported {} maps, {} tilesets and {} pictures into {}",
        import.maps.0.len(),
        import.tilesets.0.len(),
        import.images.len(),
        report::shown(&out).display()
    ));
    Ok(())
}

fn shown(errors: &[Diagnostic]) -> report::Reported {
    report::report(errors).err().unwrap_or(report::Reported)
}

/// The flags, completed from the project unless they name another ROM, then from the environment.
fn paths(context: &Context, args: &Args) -> anyhow::Result<CartridgePaths> {
    let project = match context.project_dir() {
        Ok(dir) if args.rom.is_none() => {
            cartridge_paths(&dir, &Disk).map_err(|errors| shown(&errors))?
        }
        Err(error) if context.project.is_some() => return Err(error),
        _ => None,
    };
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let projects_manifest = || {
        Some(
            cartridge_paths(&context.project_dir().ok()?, &Disk)
                .ok()??
                .manifest,
        )
    };
    let mut paths = match project {
        Some(paths) => paths,
        None => CartridgePaths {
            rom: (args.rom.clone().or_else(|| variable("VOXELMON_ROM")))
                .context("there is no ROM to import; name one with --rom, or set VOXELMON_ROM")?,
            manifest: (args.manifest.clone().or_else(|| variable("VOXELMON_G1R")).or_else(projects_manifest)).context(
                "there is no manifest; name one or a gen1recomp checkout with --manifest, or set VOXELMON_G1R",
            )?,
            patches: Vec::new(),
            symbols: None,
        },
    };
    paths.manifest = args.manifest.clone().unwrap_or(paths.manifest);
    paths.patches.extend_from_slice(&args.patches);
    paths.symbols = args.symbols.clone().or(paths.symbols);
    Ok(paths)
}

fn decode(paths: &CartridgePaths) -> Result<(Import, Vec<Diagnostic>), Diagnostic> {
    let rom = Loaded::read(&paths.rom, "ROM")?;
    let patches = paths
        .patches
        .iter()
        .map(|path| Loaded::read(path, "patch"))
        .collect::<Result<Vec<_>, _>>()?;
    let patches: Vec<Input> = patches.iter().map(Loaded::input).collect();
    let manifest = cartridge::find_manifest(&Disk, rom.input(), &patches, &paths.manifest)?;
    let manifest = Loaded::read(&manifest, "manifest")?;
    let symbols = paths
        .symbols
        .as_deref()
        .map(|path| Loaded::read(path, ".sym file"))
        .transpose()?;
    cartridge::import_with_warnings(&Inputs {
        rom: rom.input(),
        patches: &patches,
        manifest: manifest.input(),
        symbols: symbols.as_ref().map(Loaded::input),
    })
}

struct Loaded<'a>(&'a Path, File);

impl<'a> Loaded<'a> {
    fn read(path: &'a Path, what: &str) -> Result<Self, Diagnostic> {
        let file = Disk.read(path).map_err(|error| {
            Diagnostic::error(format!("cannot read the {what}: {error}")).in_file(path)
        })?;
        Ok(Self(path, file))
    }

    fn input(&self) -> Input<'_> {
        Input {
            path: self.0,
            bytes: &self.1.bytes,
        }
    }
}

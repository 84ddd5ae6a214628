//! `vxcook gen`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rayon::prelude::*;
use serde_json::json;
use vxcook_desktop::Picture;
use vxcook_generators::check::{self, Records};
use vxcook_generators::export::{Sheet, write_vox};
use vxcook_generators::{
    Error, Generator, Kind, NATIVE_SCALE, Registry, Request, code_fingerprint,
};
use vxcook_model::Diagnostic;

use crate::arguments::wrong_usage;
use crate::humanize::cannot;
use crate::humanize::count;
use crate::report::{self, printable, say};
use crate::stdout::Stdout;

/// The arguments of `vxcook gen`.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List the generators
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a generator's parameters, scales and roles
    Describe {
        /// Such as vxcook/rock
        id: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Build a MagicaVoxel model, or draw a sheet of seeds
    Build(Build),
    /// Make a share code from an id, or show what a code holds
    Code {
        #[command(flatten)]
        wanted: Wanted,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Hold generators to the contract
    Check(Check),
}

#[derive(Debug, clap::Args)]
struct Wanted {
    /// A generator's id, or a share code
    #[arg(value_name = "ID|CODE")]
    source: String,
    /// The seed [default: the code's, or 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(i64::from(i32::MIN)..=i64::from(u32::MAX)))]
    seed: Option<i64>,
    /// Set a parameter; may be repeated
    #[arg(long, value_name = "PATH=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Voxels per metre
    #[arg(long, value_name = "N", default_value_t = NATIVE_SCALE)]
    scale: u32,
}

#[derive(Debug, clap::Args)]
struct Build {
    #[command(flatten)]
    wanted: Wanted,
    /// A .vox model, or a .png sheet
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many seeds a sheet shows, counting up from --seed [default: 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=64))]
    seeds: Option<u16>,
    /// The side of each picture on a sheet [default: 320]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(32..=1024))]
    tile: Option<u16>,
}

#[derive(Debug, clap::Args)]
struct Check {
    /// The generators to check [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// The recorded digests to compare with [default: those built in]
    #[arg(long, value_name = "FILE")]
    digests: Option<PathBuf>,
    /// Add the versions that the file lacks; a recorded one is never replaced
    #[arg(long, requires = "digests")]
    record: bool,
}

/// Runs the command.
pub fn run(_context: &crate::Context, args: Args) -> anyhow::Result<()> {
    let registry = Registry::builtin();
    let done = match args.action {
        Action::List { json } => list(&registry, json),
        Action::Describe { id, json } => describe(&registry, &id, json),
        Action::Build(args) => build(&registry, &args),
        Action::Code { wanted, json } => code(&registry, &wanted, json),
        Action::Check(args) => check(&registry, &args),
    };
    done.or_else(|error| Ok(report::report(&[error.downcast::<Error>()?.into()])?))
}

impl Wanted {
    fn is_code(&self) -> bool {
        // The format byte makes every code start so, and ids have no capitals.
        self.source.trim_start().starts_with('A')
    }

    fn request(&self, registry: &Registry) -> anyhow::Result<Request> {
        let mut request = if self.is_code() {
            let decoded = registry.decode(&self.source)?;
            let warning = decoded
                .warning()
                .map(|said| Diagnostic::warning(said.message).hint(said.hint));
            report::report(warning.as_slice())?;
            decoded.request
        } else {
            registry.request(self.source.trim())?
        };
        // Tiled shows the upper half of the seeds as negative.
        request.seed = self.seed.map_or(request.seed, |seed| seed as u32);
        for (path, value) in &self.set {
            request.set(path, value.as_str())?;
        }
        request.set_scale(self.scale)?;
        Ok(request)
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text
        .split_once('=')
        .ok_or("write it as PATH=VALUE, such as shape.height=40")?;
    Ok((path.trim().to_owned(), value.to_owned()))
}

fn print(text: impl std::fmt::Display) -> anyhow::Result<()> {
    Ok(writeln!(Stdout, "{text:#}")?)
}

/// Prints rows with their columns lined up.
fn table<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> anyhow::Result<()> {
    let rows: Vec<_> = rows.collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        print(cells.join("  ").trim_end())
    })
}

fn scales(generator: &dyn Generator) -> Vec<u32> {
    [&[NATIVE_SCALE], generator.scales()].concat()
}

fn facts(generator: &dyn Generator) -> serde_json::Value {
    json!({
        "id": generator.id(),
        "version": generator.version(),
        "description": generator.description(),
        "scales": scales(generator),
        "params": generator.params(),
        "roles": generator.roles(),
        "looseRoles": generator.loose_roles(),
    })
}

fn list(registry: &Registry, json: bool) -> anyhow::Result<()> {
    if json {
        return print(serde_json::Value::from_iter(registry.iter().map(facts)));
    }
    table(
        registry
            .iter()
            .map(|it| [it.id(), it.version(), it.description()].map(str::to_owned)),
    )
}

fn describe(registry: &Registry, id: &str, json: bool) -> anyhow::Result<()> {
    let request = registry.request(id)?;
    let generator = request.generator();
    if json {
        return print(facts(generator));
    }
    print(format!(
        "{id} {}\n{}. Lengths are in native voxels, 16 to a cell.\n",
        generator.version(),
        generator.description()
    ))?;
    let rows = generator.params().iter().map(|spec| {
        let accepts = match spec.kind {
            Kind::Int { min, max, .. } => format!("{min} to {max}"),
            Kind::Number { min, max, step, .. } => format!("{min} to {max} by {step}"),
            Kind::Bool { .. } => "true, false".to_owned(),
            Kind::Enum { options, .. } => options.join(", "),
        };
        [
            spec.path.to_owned(),
            spec.default().to_string(),
            accepts,
            spec.help.to_owned(),
        ]
    });
    table(
        [["parameter", "default", "values", "meaning"].map(str::to_owned)]
            .into_iter()
            .chain(rows),
    )?;
    let scales: Vec<_> = scales(generator).iter().map(u32::to_string).collect();
    let roles: Vec<_> = generator.roles().iter().map(|role| role.id).collect();
    print(format!(
        "\nscales: {} voxels per metre\nroles: {}",
        scales.join(", "),
        roles.join(", ")
    ))
}

fn code(registry: &Registry, wanted: &Wanted, json: bool) -> anyhow::Result<()> {
    let request = wanted.request(registry)?;
    let (code, generator) = (request.encode()?, request.generator());
    if json {
        return print(json!({
            "code": code,
            "fingerprint": code_fingerprint(&code),
            "id": generator.id(),
            "version": generator.version(),
            "seed": request.seed,
            "params": request.params(),
        }));
    }
    if !wanted.is_code() {
        return print(code);
    }
    let head = [
        ("code", code.clone()),
        ("fingerprint", code_fingerprint(&code)),
        (
            "generator",
            format!("{} {}", generator.id(), generator.version()),
        ),
        ("seed", request.seed.to_string()),
    ];
    let params = request
        .params()
        .iter()
        .map(|(path, value)| (path, value.to_string()));
    table(
        head.into_iter()
            .chain(params)
            .map(|(name, value)| [name.to_owned(), value]),
    )
}

fn build(registry: &Registry, args: &Build) -> anyhow::Result<()> {
    let (request, out) = (args.wanted.request(registry)?, &args.out);
    let make_folder = || std::fs::create_dir_all(out.parent().unwrap_or(Path::new("")));
    let made = match out.extension().map(|end| end.to_ascii_lowercase()) {
        Some(end) if end == "vox" => {
            if args.seeds.or(args.tile).is_some() {
                wrong_usage("--seeds and --tile are for a .png sheet; a .vox holds one model");
            }
            let (entity, mut bytes) = (request.build()?, Vec::new());
            let written = write_vox(&entity, &mut bytes);
            written
                .and_then(|()| vxcook_output::replace(out, &bytes).map(drop))
                .with_context(|| cannot("write", out))?;
            let [width, height, depth] = entity.size;
            format!(
                "{}, {width} wide, {height} high and {depth} deep",
                count(entity.voxels(), "voxel")
            )
        }
        Some(end) if end == "png" => {
            let seeds = args.seeds.unwrap_or(8).into();
            let Sheet {
                width,
                height,
                pixels,
                ..
            } = Sheet::draw(&request, seeds, args.tile.unwrap_or(320).into())?;
            let opaque =
                |[red, green, blue]: [u8; 3]| u32::from_le_bytes([red, green, blue, u8::MAX]);
            let picture = Picture {
                width,
                height,
                pixels: pixels.into_iter().map(opaque).collect(),
            };
            make_folder()
                .and_then(|()| picture.save(out))
                .with_context(|| cannot("write", out))?;
            format!("{} from {}", count(seeds, "seed"), request.seed)
        }
        _ => wrong_usage(format_args!(
            "cannot tell what to write to {}; end its name with .vox or .png",
            out.display()
        )),
    };
    say(format_args!(
        "wrote {}: {made}",
        printable(&out.to_string_lossy())
    ));
    Ok(())
}

fn check(registry: &Registry, args: &Check) -> anyhow::Result<()> {
    let mut records = match &args.digests {
        None => Records::builtin(),
        Some(file) if args.record && !file.exists() => Records::default(),
        Some(file) => {
            let bytes = std::fs::read(file).with_context(|| cannot("read", file))?;
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            text.parse().map_err(|error: Error| {
                Error::new(format!("{}: {}", file.display(), error.message), error.hint)
            })?
        }
    };
    let ids: Vec<&str> = match &args.ids[..] {
        [] => registry.iter().map(Generator::id).collect(),
        named => named.iter().map(String::as_str).collect(),
    };
    ids.iter()
        .try_for_each(|id| registry.request(id).map(drop))?;
    let reports = ids
        .par_iter()
        .map(|id| check::check(registry, id, &records));
    let mut reports = reports.collect::<Result<Vec<_>, _>>()?;
    if let Some(file) = args.digests.as_ref().filter(|_| args.record) {
        reports.iter_mut().for_each(|report| records.record(report));
        vxcook_output::replace(file, records.to_string().as_bytes())
            .with_context(|| cannot("write", file))?;
    }
    let mut errors = Vec::new();
    table(reports.iter().map(|report| {
        errors.extend(
            report
                .breaches
                .iter()
                .map(|breach| Diagnostic::error(format!("{}: {breach}", report.id))),
        );
        let verdict = if report.breaches.is_empty() {
            "ok"
        } else {
            "FAILED"
        };
        [
            report.id.clone(),
            report.version.clone(),
            verdict.to_owned(),
            count(report.built, "build"),
        ]
    }))?;
    Ok(report::report(&errors)?)
}

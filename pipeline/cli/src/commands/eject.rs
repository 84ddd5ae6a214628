//! `vxcook eject`.

use vxcook_world::eject::{self, Request};

use crate::{Context, humanize, report};

/// More files than this are counted, and not listed.
const MOST_LISTED: usize = 12;

/// The arguments of `vxcook eject`.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("parts").required(true).multiple(true))]
pub struct Args {
    /// Maps to write into maps/, such as PALLET_TOWN
    #[arg(value_name = "MAP", group = "parts", value_delimiter = ',')]
    maps: Vec<String>,
    /// Write every map that is not yet a file of the project
    #[arg(long, group = "parts")]
    all: bool,
    /// Write a tileset's picture and tile properties into tilesets/. A map's name means its tileset
    #[arg(long, value_name = "TILESET", group = "parts", value_delimiter = ',')]
    art: Vec<String>,
    /// Write a tileset's blocks into blocksets/. A map's name means its tileset
    #[arg(long, value_name = "TILESET", group = "parts", value_delimiter = ',')]
    blocks: Vec<String>,
    /// Write a tileset's pins, or an empty list for a map, into pins/
    #[arg(long, value_name = "ID", group = "parts", value_delimiter = ',')]
    pins: Vec<String>,
    /// Draw the pictures of blocks that Tiled paints with again, after art or blocks have changed
    #[arg(long, group = "parts")]
    previews: bool,
    /// The format of maps and blocksets
    #[arg(
        long = "as",
        value_name = "FORMAT",
        default_value = "tmj",
        ignore_case = true
    )]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// For Tiled
    Tmj,
    /// For Polished Map: .blk and .bst
    #[value(alias = "bst")]
    Blk,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let project = context.project_dir()?;
    let request = Request {
        maps: args.maps,
        all_maps: args.all,
        art: args.art,
        blocksets: args.blocks,
        pins: args.pins,
        previews: args.previews,
        format: match args.format {
            Format::Tmj => eject::Format::Tiled,
            Format::Blk => eject::Format::PolishedMap,
        },
    };
    let ejected = eject::eject(&project, &request).map_err(|errors| {
        let _ = report::report_in(&project, &errors);
        report::Reported
    })?;
    let say = |line: &str| report::say(format_args!("{}", report::printable(line)));
    match ejected.written.len() {
        0 => say("Nothing to write"),
        1..=MOST_LISTED => {
            for path in &ejected.written {
                say(&format!(
                    "Wrote {}",
                    report::shown(&project.join(path)).display()
                ));
            }
        }
        count => say(&format!("Wrote {}", humanize::count(count, "file"))),
    }
    ejected.notes.iter().for_each(|note| say(note));
    Ok(())
}

//! `vxcook web`.

mod player;
#[cfg(feature = "serve")]
mod serve;
#[cfg(feature = "serve")]
mod server;
mod site;

use std::path::PathBuf;

use vxcook_cook::Cooker;
use vxcook_spec::pak::Format;

use super::cook::outcome::Printer;
use crate::Context;
use crate::guest::GuestArgs;
use crate::humanize::size;
use crate::progress::Progress;
use crate::report::{say, shown};
use site::{Site, Sources};

/// The arguments of `vxcook web`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder to write [default: dist/web]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Cook only these maps [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    maps: Option<Vec<String>>,
    #[command(flatten)]
    guest: GuestArgs,
    /// The runtime as WebAssembly [default: the one that comes with vxcook]
    #[arg(long, value_name = "FILE", env = "VXCOOK_PLAYER")]
    player: Option<PathBuf>,

    /// Serve the folder to this machine, until Ctrl-C
    #[arg(long, help_heading = "Serving")]
    serve: bool,
    /// The port to serve on; 0 takes any [default: the first free one from 8080]
    #[arg(long, help_heading = "Serving", value_name = "N", requires = "serve")]
    port: Option<u16>,
    /// Cook again at every save; the page reloads around the player
    #[arg(long, help_heading = "Serving", requires = "serve")]
    watch: bool,
    /// Watch by looking every MS milliseconds, for file systems that send no events [default: 200]
    #[arg(long, help_heading = "Serving", value_name = "MS", num_args = 0..=1, default_missing_value = "200", value_parser = clap::value_parser!(u64).range(1..=3_600_000), requires = "serve")]
    poll: Option<u64>,
}

/// A cook, and where its site goes.
struct Plan<'a> {
    context: &'a Context,
    cooker: Cooker,
    printer: Printer,
    sources: Sources,
    out: PathBuf,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    anyhow::ensure!(
        !args.serve || cfg!(feature = "serve"),
        "this vxcook was built without its server; build it with the `serve` feature"
    );
    let mut plan = Plan::new(context, &args)?;
    #[cfg(feature = "serve")]
    if args.serve {
        return serve::run(plan, &args);
    }
    plan.cook_once().map(drop)
}

impl<'a> Plan<'a> {
    /// Finds what is missing before a cook is spent on it.
    fn new(context: &'a Context, args: &Args) -> anyhow::Result<Self> {
        let mut options = context.host_options("web", Some(Format::Compact))?;
        options.maps = args.maps.as_ref().map(|maps| {
            let names = maps.iter().map(|name| name.trim().to_owned());
            names.filter(|name| !name.is_empty()).collect()
        });
        let out = (args.out.clone()).map_or_else(|| context.output("dist/web"), Ok)?;
        let script = args.guest.find(context)?.map(|it| it.read()).transpose()?;
        Ok(Self {
            context,
            sources: Sources {
                project: options.project.clone(),
                player: player::read(args.player.as_deref(), script.is_some())?,
                script,
            },
            printer: Printer::new(&options, false),
            cooker: Cooker::new(options),
            out,
        })
    }

    fn cook_once(&mut self) -> anyhow::Result<Site> {
        let progress = Progress::new();
        let outcome = self.cooker.cook_observed(&progress);
        progress.clear();
        self.printer.once(&outcome)?;
        let site = self.sources.site(Some(&outcome?))?;
        site.write(&self.out)?;
        say(format_args!(
            "wrote {} ({})",
            shown(&self.out).display(),
            size(site.bytes())
        ));
        self.context.warn_of_publishers_content(&self.out);
        Ok(site)
    }
}

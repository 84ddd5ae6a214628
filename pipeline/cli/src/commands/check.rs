//! `vxcook check`.

use vxcook_check::Checker;
use vxcook_cook::Survey;

use super::cook::outcome::Printer;
use crate::report::{self, Reported, say};
use crate::{Context, humanize, review};

/// The arguments of `vxcook check`.
#[derive(Debug, clap::Args)]
#[command(after_help = "The exit status is 0 if nothing is found, and 1 if something is.")]
pub struct Args {
    /// Print one line of JSON to stdout
    #[arg(long)]
    pub json: bool,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let options = context.cook_options()?;
    let (project, printer) = (&options.project, Printer::new(&options, args.json));
    let survey = Survey::new(&options).map_err(|failure| {
        review::show_in_tiled(project, &failure.diagnostics);
        let reported = report::failed(project, &failure);
        printer.print_json(&Err(failure), None);
        reported
    })?;
    let snapshot = survey.snapshot();
    let findings = review::check(&mut Checker::default(), &snapshot).findings;
    printer.print_check(survey.warnings(), &findings);
    let warnings = [survey.warnings(), &review::as_warnings(&findings)].concat();
    report::report_in(project, &warnings)?;
    review::show_in_tiled(project, &warnings);
    let maps = humanize::count(snapshot.world.maps.len(), "map");
    if findings.is_empty() {
        say(format_args!("checked {maps}: no finding"));
        return Ok(());
    }
    say(format_args!(
        "checked {maps}: {}",
        humanize::count(findings.len(), "finding")
    ));
    Err(Reported.into())
}

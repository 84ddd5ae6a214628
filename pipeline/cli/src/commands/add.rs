//! `vxcook add`.

use vxcook_check::Checker;
use vxcook_world::{Project, eject};

use crate::arguments::pair;
use crate::report::{self, printable, say, shown};
use crate::{Context, review, survey};

/// The arguments of `vxcook add`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The new map's name, such as BOAT_HOUSE
    map: String,
    /// The map and cell of the door that leads to it, such as PALLET_TOWN:5,11
    #[arg(long, value_name = "MAP:X,Y", value_parser = door)]
    door: (String, [i32; 2]),
    /// The map whose blocks it starts with [default: the plainest room]
    #[arg(long, value_name = "MAP")]
    like: Option<String>,
}

/// Runs the command.
pub fn run(context: &Context, args: Args) -> anyhow::Result<()> {
    let (project, (outside, cell)) = (context.project_dir()?, args.door);
    let added = eject::add_map(&project, &args.map, (&outside, cell), args.like.as_deref())
        .map_err(|errors| report::failed(&project, &errors.into()))?;
    for path in &added.written {
        let path = shown(&project.join(path));
        say(format_args!("Wrote {}", printable(&path.to_string_lossy())));
    }
    let [new, outside] = &added.maps;
    if Project::read(&project).is_some_and(|it| it.maps.is_some()) {
        say(format_args!(
            "To cook it, add {new} to `maps` in vxcook.toml"
        ));
    }
    // The cell may have no door painted on it yet.
    let snapshot = survey::open(context)?.snapshot();
    let mut findings = review::check(&mut Checker::default(), &snapshot).findings;
    findings.retain(|it| it.map == *new || it.map == *outside && it.cell == cell);
    Ok(report::report_in(
        &project,
        &review::as_warnings(&findings),
    )?)
}

fn door(text: &str) -> Result<(String, [i32; 2]), &'static str> {
    let parsed =
        (text.rsplit_once(':')).and_then(|(map, cell)| Some((map.to_owned(), pair(cell)?)));
    parsed.ok_or("a door is a map and a cell, such as PALLET_TOWN:5,11")
}

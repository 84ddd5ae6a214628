//! Loading a project to ask what shaped its maps.

use vxcook_cook::Survey;
use vxcook_model::Map;
use vxcook_voxelize::measure::Measured;

use crate::Context;
use crate::report::{self, Reported};

/// Loads the project, showing its errors if it has any.
pub fn open(context: &Context) -> anyhow::Result<Survey> {
    let options = context.cook_options()?;
    Ok(Survey::new(&options).map_err(|failure| report::failed(&options.project, &failure))?)
}

/// The map that a user means by `name`, measured.
pub fn measure<'a>(survey: &'a Survey, name: &str) -> Result<(&'a Map, &'a Measured), Reported> {
    match survey.measure(name) {
        Ok((id, measured)) => Ok((&survey.world().maps[id], measured)),
        Err(unknown) => Err(report::failed("".as_ref(), &unknown.into())),
    }
}

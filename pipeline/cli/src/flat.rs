//! `shots --flat`: each map's cooked art from straight above.

use std::path::Path;

use anyhow::Context as _;

use crate::humanize::{cannot, count};
use crate::{Context, report, survey};

/// Writes `MAP.png` for each of these maps, or for all.
pub fn draw(context: &Context, maps: &[String], out: &Path) -> anyhow::Result<()> {
    let survey = survey::open(context)?;
    let all: Vec<String> = survey.world().maps.keys().cloned().collect();
    let names = if maps.is_empty() { &all } else { maps };
    std::fs::create_dir_all(out).with_context(|| cannot("create", out))?;
    for name in names {
        let (map, _) = survey::measure(&survey, name)?;
        let (width, pixels) = survey.flat_picture(&map.id);
        let path = out.join(format!("{}.png", map.id));
        crate::outputs::guard_picture(&path)?;
        vxcook_output::replace(&path, &vxcook_output::encode_png(width, &pixels, None))
            .with_context(|| cannot("write", &path))?;
    }
    report::say(format_args!(
        "wrote {} to {}",
        count(names.len(), "picture"),
        out.display()
    ));
    Ok(())
}

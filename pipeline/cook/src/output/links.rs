//! A project can come from anyone, and a link in it would choose where we write.

use std::path::Path;

use vxcook_model::Diagnostic;
use vxcook_world::Disk;

use crate::system::System;

/// Where in a project commands write unless told otherwise.
const OUTPUT_FOLDERS: [&str; 2] = ["dist", ".vxcook"];
/// How far below those folders anything is written.
const DEPTH: usize = 4;

/// Checks that writing to `target` follows no link of the project's making. Every cook does this.
///
/// # Errors
/// If `target` is in the project's `dist` or `.vxcook`, and that folder is or holds a link.
pub fn refuse_links(project: &Path, target: &Path) -> Result<(), Diagnostic> {
    refuse_links_in(&Disk, project, target)
}

pub(crate) fn refuse_links_in(
    system: &dyn System,
    project: &Path,
    target: &Path,
) -> Result<(), Diagnostic> {
    let link = (OUTPUT_FOLDERS.iter().map(|folder| project.join(folder)))
        .find(|folder| target.starts_with(folder))
        .and_then(|folder| system.first_link(&folder, DEPTH));
    link.map_or(Ok(()), |link| {
        Err(
            Diagnostic::error("this is a link, and vxcook does not write through one")
                .in_file(link)
                .hint("remove it, or name another place with --out or --cache"),
        )
    })
}

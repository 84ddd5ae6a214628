//! The incremental cook: salsa queries over the cache, their driver and the watcher.
//!
//! ```no_run
//! use vxcook_cook::{Cooker, Options};
//!
//! let mut cooker = Cooker::new(Options::new("my-world"));
//! match cooker.cook() {
//!     Ok(report) => println!("{} chunks meshed", report.meshed.len()),
//!     Err(failure) => eprintln!("{:?}", failure.diagnostics),
//! }
//! ```

mod budget;
mod cooker;
mod counts;
mod database;
mod deliver;
mod executions;
mod explain;
mod job;
mod lock;
mod observer;
mod options;
mod output;
mod queries;
mod receipt;
mod report;
mod schedule;
mod snapshot;
mod sources;
mod system;
#[cfg(test)]
mod tests;
mod watch;

pub use cooker::Cooker;
pub use explain::{Explanation, Redone, Survey, last_explanation};
pub use observer::{Observer, Phase};
pub use options::{Options, Shard};
pub use output::{PakView, refuse_links};
pub use report::{Failure, Report, Stage, Work};
#[doc(hidden)]
pub use snapshot::Snapshot;
pub use watch::{Changes, watch};

/// The fingerprint of the code behind a chunk's quads and bake.
const MESH_CODE: &str = env!("VXCOOK_MESH_CODE");

/// The fingerprint of all the code behind a pak and its diagnostics.
const COOK_CODE: &str = env!("VXCOOK_COOK_CODE");

//! `cargo xtask goldens`.

use vxcook_goldens::{Records, Run};

use crate::checkout;

const OUT: &str = "dist/goldens";

/// The arguments of `cargo xtask goldens`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Replace the recorded hashes instead of checking them
    #[arg(long)]
    record: bool,
}

/// Runs the chore.
pub fn run(args: Args) -> anyhow::Result<()> {
    let (vxcook, out) = (checkout::whole_vxcook()?, checkout::root().join(OUT));
    let run = Run::new(&vxcook, &out)?;
    let made = run.replay(&run.cook(&[])?)?;
    eprintln!("the pak, pictures and sound are in {OUT}");

    let (folder, frames) = (vxcook_goldens::folder(), made.frames());
    if args.record {
        for difference in made.differences(&Records::read(folder)?) {
            eprintln!("changed {difference}");
        }
        made.write(folder)?;
        eprintln!("recorded the pak, the sound and {frames} frames");
    } else {
        made.check(folder)?;
        eprintln!("the pak, the sound and {frames} frames match");
    }
    Ok(())
}

//! The standard output, which may be closed early.

use std::io::{self, Write};
use std::sync::OnceLock;

/// Why the first line was lost, if one was.
static TROUBLE: OnceLock<String> = OnceLock::new();

/// Fails if anything could not be written, even by a command that had to carry on.
pub fn finish() -> anyhow::Result<()> {
    let _ = Stdout.flush();
    match TROUBLE.get() {
        Some(trouble) => anyhow::bail!("cannot write to the standard output: {trouble}"),
        None => Ok(()),
    }
}

/// Drops what nobody reads any more, so that `vxcook diff A B | head` still ends with the status
/// of the comparison.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, dropped: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(dropped),
        Err(error) if error.kind() != io::ErrorKind::Interrupted => {
            TROUBLE.get_or_init(|| error.to_string());
            Err(error)
        }
        result => result,
    }
}

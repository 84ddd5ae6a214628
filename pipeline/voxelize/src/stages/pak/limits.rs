//! The sizes and counts that a pak cannot exceed.

use vxcook_model::Diagnostic;
use vxcook_spec::pak as format;

/// Fails if a pak cannot number this many of something.
///
/// # Errors
/// If `count` needs more than 16 bits, whose highest value means "none".
pub fn check_count(what: &str, count: usize) -> Result<(), Diagnostic> {
    let most = usize::from(format::NONE) - 1;
    if count <= most {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "the pak would need {count} {what} or more, and its format allows {most}"
    ))
    .hint(SPLIT_HINT))
}

/// Fails if a pak cannot be this long.
///
/// # Errors
/// If `bytes` needs more than 32 bits.
pub fn check_size(bytes: u64) -> Result<u32, Diagnostic> {
    u32::try_from(bytes).map_err(|_| {
        let gib = bytes as f64 / f64::from(1 << 30);
        Diagnostic::error(format!(
            "the pak would take {gib:.1} GiB or more, and its format ends at 4 GiB"
        ))
        .hint(SPLIT_HINT)
    })
}

/// Fails if a compact pak's index, or one of its plain sections, cannot be this long.
pub(super) fn check_section(bytes: u64) -> Result<(), Diagnostic> {
    let most = format::compact::MAX_SECTION_BYTES;
    if bytes <= most.into() {
        return Ok(());
    }
    let message = format!(
        "a table of the compact pak would take {bytes} bytes, and its format allows {most}"
    );
    Err(Diagnostic::error(message)
        .hint("split the world over several paks with --maps, or cook with --format vxpk9"))
}

const SPLIT_HINT: &str = "split the world over several paks with --maps, or try --tree-boxes";

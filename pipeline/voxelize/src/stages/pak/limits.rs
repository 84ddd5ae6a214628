//! The sizes and counts that a pak cannot exceed.

use vxcook_model::Diagnostic;
use vxcook_spec::pak as format;

/// Fails if a pak cannot number this many of something.
///
/// # Errors
/// If `count` needs more than 16 bits, whose highest value means "none".
pub(crate) fn check_count(what: &str, count: usize) -> Result<(), Diagnostic> {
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

const SPLIT_HINT: &str = "split the world over several paks with --maps, or try --tree-boxes";

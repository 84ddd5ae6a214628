//! Sets clang up to compile QuickJS for the PSP, with no PSP SDK.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

/// `-msingle-float` is how Rust's target passes numbers. `__DJGPP` has QuickJS do without threads,
/// atomics and /dev/urandom.
const FLAGS: &str = "--target=mipsel-sony-psp -march=mips2 -mabi=32 -msingle-float -mno-abicalls \
    -fno-pic -G0 -mno-check-zero-division -fno-stack-protector -ffreestanding -fbuiltin -nostdlibinc \
    -std=gnu11 -D__DJGPP -O2 -ffunction-sections -fdata-sections -Werror=implicit-function-declaration";
/// rquickjs counts in an `AtomicU64`, which the target lacks. The program supplies its one call.
const RUST_FLAGS: [&str; 3] = [
    "--allow=explicit_builtin_cfgs_in_flags",
    "--cfg=target_has_atomic=\"64\"",
    "--cfg=target_has_atomic_load_store=\"64\"",
];
const HEADERS: [&str; 12] = [
    "alloca", "assert", "ctype", "fcntl", "inttypes", "math", "stdio", "stdlib", "string", "time",
    "unistd", "sys/time",
];

/// Adds the JavaScript guest to a build of the program in the folder `home`.
pub fn enable(cargo: &mut Command, home: &Path) -> anyhow::Result<()> {
    for tool in ["clang", "llvm-ar"] {
        ensure!(
            Command::new(tool).arg("--version").output().is_ok(),
            "a PSP program that runs scripts needs {tool}; install clang and llvm, and put them on PATH"
        );
    }
    let headers = home.join("target/include");
    for name in HEADERS {
        let path = headers.join(format!("{name}.h"));
        vxcook_output::replace_if_different(&path, b"#include <libc.h>\n")?;
    }
    cargo
        .args(["--features", "script"])
        .env("CPATH", std::env::join_paths([headers, home.join("libc")])?)
        .env("CARGO_ENCODED_RUSTFLAGS", RUST_FLAGS.join("\x1f"))
        .env("CRATE_CC_NO_DEFAULTS", "1")
        .env("CC_mipsel_sony_psp", "clang")
        .env("AR_mipsel_sony_psp", "llvm-ar")
        .env("CFLAGS_mipsel_sony_psp", FLAGS)
        .env("BINDGEN_EXTRA_CLANG_ARGS", FLAGS)
        .env_remove("CFLAGS");
    Ok(())
}

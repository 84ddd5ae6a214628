//! Lets the panic handler in src/screen.rs take the place of the `psp` crate's.

fn main() {
    println!("cargo::rustc-link-arg-bins=--allow-multiple-definition");
    println!("cargo::rerun-if-changed=build.rs");
}

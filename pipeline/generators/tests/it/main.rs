//! The contract, seen from another crate. `vxcook gen check` has its test beside the binary.

mod broken;
mod export;
mod requests;
mod stub;
mod vectors;

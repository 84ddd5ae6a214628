//! The constants, op codes and pak format that the cook and the runtime share.
#![no_std]
pub mod pak;

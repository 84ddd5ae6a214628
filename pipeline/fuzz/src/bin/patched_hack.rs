#![no_main]

vxcook_fuzz::target!("patched_hack");

#![no_main]

vxcook_fuzz::target!("built_hack");

#![no_main]

vxcook_fuzz::target!("tiled");

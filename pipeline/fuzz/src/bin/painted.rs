#![no_main]

vxcook_fuzz::target!("painted");

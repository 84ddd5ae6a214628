#![no_main]

vxcook_fuzz::target!("script");

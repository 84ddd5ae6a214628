#![no_main]

vxcook_fuzz::target!("share_code");

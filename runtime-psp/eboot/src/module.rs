//! What the PSP's loader looks for: the module's description, its exports and its entry point.

use core::ffi::c_void;

use psp::sys::{self, ThreadAttributes};

use crate::system;

const MAIN_PRIORITY: i32 = 32;
#[cfg(not(feature = "script"))]
const MAIN_STACK_BYTES: i32 = 128 << 10;
#[cfg(feature = "script")]
const MAIN_STACK_BYTES: i32 = (128 << 10) + vxcook_script::STACK_BYTES as i32;

// The target's linker script puts the `top` and `btm` sections around the tables of exports and of
// imports. The two hexadecimal exports are the loader's names for `module_start` and `module_info`.
core::arch::global_asm!(
    r#"
    .section .lib.stub.top, "a"
    .balign 4
    .word 0
imports_start:
    .section .lib.stub.btm, "a"
    .balign 4
imports_end:
    .word 0

    .section .lib.ent.top, "a"
    .balign 4
    .word 0
exports_start:
    .section .lib.ent, "a"
    .balign 4
    .word 0
    .2byte 0, 0x8000
    .byte 4, 1
    .2byte 1
    .word exports
    .section .lib.ent.btm, "a"
    .balign 4
exports_end:
    .word 0

    .section .rodata.sceResident, "a"
    .balign 4
exports:
    .word 0xd632acdb, 0xf01d73a7
    .word module_start, module_info

    .section .rodata.sceModuleInfo, "a"
    .balign 16
module_info:
    .2byte 0
    .byte 0, 1
    .ascii "voxelmon"
    .zero 20
    .word _gp, exports_start, exports_end, imports_start, imports_end
    .text
    "#
);

#[unsafe(no_mangle)]
extern "C" fn module_start(len: usize, arguments: *mut c_void) -> i32 {
    // The `psp` crate's `fminf` and `fmaxf` use the vector unit.
    let attributes = ThreadAttributes::USER | ThreadAttributes::VFPU;
    let thread = system::thread(
        c"main",
        main_thread,
        MAIN_PRIORITY,
        MAIN_STACK_BYTES,
        attributes,
    );
    // SAFETY: the arguments are the loader's, and the kernel copies them to the new stack.
    unsafe { sys::sceKernelStartThread(thread, len, arguments) }
}

extern "C" fn main_thread(len: usize, arguments: *mut c_void) -> i32 {
    system::mask_float_traps();
    if len > 0 {
        // SAFETY: the kernel has put `len` bytes there, on this thread's stack.
        enter_folder(unsafe { core::slice::from_raw_parts_mut(arguments.cast(), len) });
    }
    crate::main()
}

/// Makes paths start at the EBOOT, whose own path is the first argument.
fn enter_folder(arguments: &mut [u8]) {
    let path = arguments.split(|&byte| byte == 0).next();
    let slash = path.and_then(|path| path.iter().rposition(|&byte| byte == b'/'));
    if let Some(name) = slash.and_then(|slash| arguments.get_mut(slash + 1)) {
        *name = 0;
        // SAFETY: the path now ends in a zero.
        unsafe { sys::sceIoChdir(arguments.as_ptr()) };
    }
}

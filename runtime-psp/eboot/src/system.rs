//! Threads, clocks, the HOME button and sleep.

use core::ffi::{CStr, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, Ordering};

use psp::sys::{self, PowerInfo, SceKernelThreadEntry, SceUid, ThreadAttributes};

const CALLBACK_PRIORITY: i32 = 17;
const HELPER_STACK_BYTES: i32 = 8 << 10;

static SLEPT: AtomicBool = AtomicBool::new(false);

/// Sets the full clock speed, and listens for HOME and the power switch.
pub fn start() {
    // SAFETY: these are the highest speeds that the system offers.
    unsafe { sys::scePowerSetClockFrequency(333, 333, 166) };
    spawn(c"callbacks", listen, CALLBACK_PRIORITY);
}

/// Whether the console has slept since the last call. Its open files are then dead.
pub fn has_slept() -> bool {
    SLEPT.swap(false, Ordering::Relaxed)
}

/// Has this thread's floating-point errors give infinities and NaNs, as Rust expects. A PSP starts
/// each thread with their traps on.
pub fn mask_float_traps() {
    // SAFETY: zero is the mode that compiled code assumes: round to nearest, and trap on nothing.
    unsafe { core::arch::asm!("ctc1 $0, $31", options(nomem, nostack)) };
}

/// Puts off the screen's dimming and sleep, as a button does by itself.
pub fn stay_awake() {
    // SAFETY: it only resets a timer.
    unsafe { sys::scePowerTick(sys::PowerTick::All) };
}

/// Starts a small thread. A lower `priority` runs first.
pub fn spawn(name: &CStr, entry: SceKernelThreadEntry, priority: i32) {
    let attributes = ThreadAttributes::USER;
    let thread = thread(name, entry, priority, HELPER_STACK_BYTES, attributes);
    // SAFETY: it gets no arguments.
    let status = unsafe { sys::sceKernelStartThread(thread, 0, null_mut()) };
    assert!(status >= 0, "cannot start {name:?}: {status:#x}");
}

/// A thread that is yet to be started.
pub fn thread(
    name: &CStr,
    entry: SceKernelThreadEntry,
    priority: i32,
    stack: i32,
    attributes: ThreadAttributes,
) -> SceUid {
    let name = name.as_ptr().cast();
    // SAFETY: the name ends in a zero, and the options may be null.
    unsafe { sys::sceKernelCreateThread(name, entry, priority, stack, attributes, null_mut()) }
}

/// Lets other threads run for a while.
pub fn pause(milliseconds: u32) {
    // SAFETY: it only waits.
    unsafe { sys::sceKernelDelayThread(milliseconds * 1000) };
}

/// How often the screen has been refreshed, 60 times a second. It wraps.
pub fn refreshes() -> u32 {
    // SAFETY: it only reads a counter.
    unsafe { sys::sceDisplayGetVcount() }
}

/// Does some work, and says how many microseconds it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, u32) {
    // SAFETY: it only reads a clock.
    let now = || unsafe { sys::sceKernelGetSystemTimeLow() };
    let start = now();
    (work(), now().wrapping_sub(start))
}

extern "C" fn listen(_: usize, _: *mut c_void) -> i32 {
    mask_float_traps();
    // SAFETY: the names end in zeros, and the callbacks read no argument of ours.
    unsafe {
        let exit = sys::sceKernelCreateCallback(c"exit".as_ptr().cast(), on_exit, null_mut());
        sys::sceKernelRegisterExitCallback(exit);
        let power = sys::sceKernelCreateCallback(c"power".as_ptr().cast(), on_power, null_mut());
        sys::scePowerRegisterCallback(0, power);
        sys::sceKernelSleepThreadCB()
    }
}

extern "C" fn on_exit(_: i32, _: i32, _: *mut c_void) -> i32 {
    // SAFETY: the system frees all that the program holds, and it has nothing to save.
    unsafe { sys::sceKernelExitGame() };
    0
}

extern "C" fn on_power(_: i32, state: i32, _: *mut c_void) -> i32 {
    let sleep = PowerInfo::SUSPENDING | PowerInfo::RESUMING | PowerInfo::RESUME_COMPLETE;
    if state as u32 & sleep.bits() != 0 {
        SLEPT.store(true, Ordering::Relaxed);
    }
    0
}

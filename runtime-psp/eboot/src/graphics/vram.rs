//! Video memory: two frames, a screen of text and the depth buffer.

use core::ffi::c_void;

use psp::sys::{self, DisplayMode, DisplayPixelFormat, DisplaySetBufSync};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH};

/// Pixels from one row to the next.
pub const STRIDE: i32 = 512;
pub const FORMAT: DisplayPixelFormat = DisplayPixelFormat::Psm8888;
const PIXELS: usize = (STRIDE * SCREEN_HEIGHT) as usize;
/// Video memory, as seen past the data cache.
const UNCACHED_START: usize = 0x4400_0000;
const START: usize = 0x0400_0000;

/// In the order they lie in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    Even,
    Odd,
    /// Apart from the frames, because emulators miss what the processor writes over one.
    Text,
    /// Half as large as the others.
    Depth,
}

impl Buffer {
    /// Its place, as the graphics engine takes it.
    pub fn offset(self) -> *mut c_void {
        (self as usize * PIXELS * size_of::<u32>()) as _
    }
}

/// Lends out the pixels of a buffer that the graphics engine is not drawing on.
pub fn with_pixels<T>(buffer: Buffer, work: impl FnOnce(&mut [u32]) -> T) -> T {
    assert_ne!(buffer, Buffer::Depth);
    let start = (UNCACHED_START + buffer.offset().addr()) as *mut u32;
    // SAFETY: that much video memory is always mapped, and only the main thread touches it.
    work(unsafe { core::slice::from_raw_parts_mut(start, PIXELS) })
}

/// Shows a buffer from the next refresh on.
pub fn show(buffer: Buffer) {
    let start = (START + buffer.offset().addr()) as *const u8;
    // SAFETY: the buffer has this size and format.
    unsafe { sys::sceDisplaySetFrameBuf(start, STRIDE as _, FORMAT, DisplaySetBufSync::NextFrame) };
}

/// Sets the screen's size. It comes before anything is shown.
pub fn start() {
    // SAFETY: it is the screen's own size.
    unsafe { sys::sceDisplaySetMode(DisplayMode::Lcd, SCREEN_WIDTH as _, SCREEN_HEIGHT as _) };
}

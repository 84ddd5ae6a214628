//! The sceGu back end. Meshes and texels are drawn where the core has read them to.

mod painter;
pub mod vram;

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use psp::sys::{self, GuContextType, GuSyncBehavior, GuSyncMode};
use vxcook_core::draw::{DrawList, Palette};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH};

use vram::Buffer;

/// Commands are written past the data cache, so they must share no line of it with anything else.
#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "the hardware reads it")] [u8; 64]);

/// The graphics engine, which draws one frame while the processor does other things.
pub struct Graphics {
    commands: Vec<MaybeUninit<CacheLine>>,
    /// Those of the frame being drawn.
    palettes: Vec<Palette>,
    /// The frame that is not on the screen.
    hidden: Buffer,
}

impl Graphics {
    /// Starts the engine. There is only one.
    pub fn new() -> Self {
        let mut this = Self {
            commands: Vec::new(),
            palettes: Vec::new(),
            hidden: Buffer::Even,
        };
        let (shown, stride) = (Buffer::Odd.offset(), vram::STRIDE);
        // SAFETY: nothing else uses the engine, and these are a few dozen commands.
        unsafe {
            sys::sceGuInit();
            this.send(1024, || {
                sys::sceGuDispBuffer(SCREEN_WIDTH, SCREEN_HEIGHT, shown, stride);
            });
        }
        this
    }

    /// Starts drawing a frame. Its meshes and texels should stay in place until [`Self::wait`].
    pub fn draw(&mut self, list: DrawList<'_>) {
        let target = self.hidden;
        // SAFETY: that is the room that `paint` asks for.
        unsafe { self.send(painter::most_bytes(&list), || painter::paint(&list, target)) };
        self.palettes = list.palettes;
    }

    /// Starts the engine on the commands that `write` sends.
    ///
    /// # Safety
    /// They take no more than `room` bytes.
    unsafe fn send(&mut self, room: usize, write: impl FnOnce()) {
        self.wait();
        let lines = room.div_ceil(size_of::<CacheLine>());
        if self.commands.len() < lines {
            self.commands = Vec::new();
            self.commands.resize_with(lines, MaybeUninit::uninit);
        }
        // SAFETY: the commands have room, and the engine is idle until here. It reads memory and
        // not the cache, where new pieces and palettes may still be.
        let used = unsafe {
            sys::sceKernelDcacheWritebackInvalidateAll();
            sys::sceGuStart(GuContextType::Direct, self.commands.as_mut_ptr().cast());
            write();
            sys::sceGuFinish()
        };
        assert!(used as usize <= room, "{used} bytes of commands in {room}");
    }

    /// Waits until the frame is drawn.
    pub fn wait(&self) {
        // SAFETY: it only waits.
        unsafe { sys::sceGuSync(GuSyncMode::Finish, GuSyncBehavior::Wait) };
    }

    /// Lends out the pixels of the frame that was last drawn, before it is presented.
    pub fn with_frame<T>(&self, work: impl FnOnce(&[u32]) -> T) -> T {
        self.wait();
        vram::with_pixels(self.hidden, |pixels| work(pixels))
    }

    /// Shows the frame at the next refresh, and waits for that.
    pub fn present(&mut self) {
        self.wait();
        vram::show(self.hidden);
        self.wait_for_refresh();
        self.hidden = match self.hidden {
            Buffer::Even => Buffer::Odd,
            _ => Buffer::Even,
        };
    }

    pub fn wait_for_refresh(&self) {
        // SAFETY: it only waits.
        unsafe { sys::sceDisplayWaitVblankStart() };
    }
}

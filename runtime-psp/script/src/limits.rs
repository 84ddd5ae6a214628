//! What a script may use. Work is counted and not timed, so it stops at the same place everywhere.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::cell::Cell;
use core::ptr::null_mut;

use rquickjs::allocator::{Allocator, RustAllocator};

/// The longest text that `voxel.save` takes, in UTF-8.
pub const MAX_SAVE_BYTES: usize = 128 << 10;
/// The stack that a script may use. Its thread needs this and some more.
///
/// WebAssembly keeps most of each frame on the browser's own stack, which QuickJS cannot see and
/// which has about 1 MB. Half the bytes allow as many calls there, and end before that stack does.
pub const STACK_BYTES: usize = match cfg!(target_family = "wasm") {
    true => 256 << 10,
    false => 512 << 10,
};
/// Values and objects are twice as large where pointers are.
const MEMORY_BYTES: usize = (3 << 20) * size_of::<usize>();
/// Granted beyond the limit once it is hit, so that the error and its stack can be built.
const RESERVE_BYTES: usize = 256 << 10;
/// A step is a call or a branch.
const TICK_STEPS: u32 = 5_000_000;
const BOOT_STEPS: u32 = 50_000_000;
const TICK_SECONDS: u32 = 30;

/// What QuickJS takes between two questions whether to go on.
pub(crate) const POLL_STEPS: u32 = 10_000;
pub(crate) const OP_STEPS: u32 = 100;
pub(crate) const PRINT_STEPS: u32 = 1000;
/// For a call that reads or writes a file, or parses a map.
pub(crate) const FILE_STEPS: u32 = 100_000;

#[derive(Clone, Copy)]
enum Breach {
    Steps,
    Time,
    Memory,
}

/// Counts a script's work and memory.
#[derive(Default)]
pub(crate) struct Meter {
    steps: Cell<u32>,
    allowed_steps: Cell<u32>,
    deadline: Cell<u32>,
    bytes: Cell<usize>,
    allowed_bytes: Cell<usize>,
    breach: Cell<Option<Breach>>,
}

impl Meter {
    /// Starts a tick at the host's second `now`, with room for `spare` more bytes.
    pub fn begin(&self, boots: bool, now: u32, spare: usize) {
        self.steps.set(0);
        (self.allowed_steps).set(if boots { BOOT_STEPS } else { TICK_STEPS });
        self.deadline.set(now.saturating_add(TICK_SECONDS));
        (self.allowed_bytes).set(MEMORY_BYTES.min(self.bytes().saturating_add(spare)));
        self.breach.set(None);
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// Counts some work, and says whether the script may go on.
    pub fn spend(&self, steps: u32) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.require(self.steps.get() <= self.allowed_steps.get(), Breach::Steps);
        !self.is_breached()
    }

    pub fn check_time(&self, now: u32) {
        self.require(now <= self.deadline.get(), Breach::Time);
    }

    pub fn is_breached(&self) -> bool {
        self.breach.get().is_some()
    }

    /// The first limit that this tick has broken, in words.
    pub fn breach(&self) -> Option<String> {
        Some(match self.breach.get()? {
            Breach::Steps => format!(
                "the script took over {} million steps in one tick; look for an endless loop",
                self.allowed_steps.get() / 1_000_000
            ),
            Breach::Time => format!(
                "the script took over {TICK_SECONDS} seconds in one tick; look for an endless loop"
            ),
            Breach::Memory => format!(
                "the script ran out of memory at {} MiB; look for something that only grows",
                self.allowed_bytes.get() >> 20
            ),
        })
    }

    fn require(&self, is_within: bool, breach: Breach) {
        if !is_within && !self.is_breached() {
            self.breach.set(Some(breach));
        }
    }

    /// Runs `allocate` if `more` bytes are within the limit.
    fn grant(&self, more: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let reserve = RESERVE_BYTES * usize::from(self.is_breached());
        let fits = self.bytes().saturating_add(more) <= self.allowed_bytes.get() + reserve;
        let block = if fits { allocate() } else { null_mut() };
        self.require(!block.is_null(), Breach::Memory);
        block
    }
}

/// Rust's heap, behind a [`Meter`].
pub(crate) struct MeteredHeap(pub Rc<Meter>);

#[expect(unsafe_code, reason = "QuickJS takes its memory through C's interface")]
impl MeteredHeap {
    /// Counts a block that has taken the place of `freed` bytes.
    ///
    /// # Safety
    /// It is null or from [`RustAllocator`].
    unsafe fn counted(&self, block: *mut u8, freed: usize) -> *mut u8 {
        if !block.is_null() {
            // SAFETY: the caller says so.
            let size = unsafe { RustAllocator::usable_size(block) };
            self.0.bytes.set(self.0.bytes() - freed + size);
        }
        block
    }
}

#[expect(unsafe_code, reason = "QuickJS takes its memory through C's interface")]
// SAFETY: every block comes from `RustAllocator` and goes back to it.
unsafe impl Allocator for MeteredHeap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        // SAFETY: the block is `RustAllocator`'s.
        unsafe { self.counted(self.0.grant(size, || RustAllocator.alloc(size)), 0) }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        let size = count.saturating_mul(size).max(1);
        // SAFETY: the block is `RustAllocator`'s.
        unsafe { self.counted(self.0.grant(size, || RustAllocator.calloc(1, size)), 0) }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller got the block here.
        unsafe {
            self.0.bytes.set(self.0.bytes() - Self::usable_size(block));
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(size);
        }
        // SAFETY: the caller got the block here.
        unsafe {
            let old = Self::usable_size(block);
            let moved = || RustAllocator.realloc(block, size);
            self.counted(self.0.grant(size.saturating_sub(old), moved), old)
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller got the block here.
        unsafe { RustAllocator::usable_size(block) }
    }
}

//! One heap over nearly all free memory. The core's arena is its largest allocation.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::{Cell, RefCell};
use core::ptr::{NonNull, null_mut};

use psp::sys::{self, SceSysMemBlockTypes, SceSysMemPartitionId};
use talc::{ErrOnOom, Span, Talc};

/// Left to the system, for the speaker's stack and the HOME menu.
const SPARED_BYTES: usize = 256 << 10;

#[global_allocator]
static HEAP: Heap = Heap {
    talc: RefCell::new(Talc::new(ErrOnOom)),
    peak: Cell::new(0),
};

struct Heap {
    talc: RefCell<Talc<ErrOnOom>>,
    peak: Cell<usize>,
}

// SAFETY: only the main thread allocates.
unsafe impl Sync for Heap {}

/// Takes the memory. It comes before any allocation.
pub fn claim_memory() {
    // SAFETY: the block is the heap's alone, and is never freed.
    let claimed = unsafe {
        let size = sys::sceKernelMaxFreeMemSize().saturating_sub(SPARED_BYTES);
        let block = sys::sceKernelAllocPartitionMemory(
            SceSysMemPartitionId::SceKernelPrimaryUserPartition,
            c"heap".as_ptr().cast(),
            SceSysMemBlockTypes::Low,
            size as u32,
            null_mut(),
        );
        assert!(block.0 >= 0, "the system gave no memory");
        let span = Span::from_base_size(sys::sceKernelGetBlockHeadAddr(block).cast(), size);
        HEAP.talc.borrow_mut().claim(span)
    };
    assert!(claimed.is_ok(), "the system gave too little memory");
}

/// The heap's size in bytes.
pub fn size() -> usize {
    HEAP.talc.borrow().get_counters().claimed_bytes
}

/// The bytes that are not in use.
#[cfg(feature = "script")]
pub fn free() -> usize {
    HEAP.talc.borrow().get_counters().available_bytes
}

/// The most bytes that were ever allocated at once.
pub fn peak() -> usize {
    HEAP.peak.get()
}

// SAFETY: `talc` keeps the contract, given the sizes above zero that callers promise.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mut talc = self.talc.borrow_mut();
        // SAFETY: the caller's layout is not empty.
        let block = unsafe { talc.malloc(layout) };
        let allocated = talc.get_counters().allocated_bytes;
        self.peak.set(self.peak.get().max(allocated));
        block.map_or(null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let mut talc = self.talc.borrow_mut();
        // SAFETY: the caller got the block from `alloc`, with this layout.
        unsafe { talc.free(NonNull::new_unchecked(block), layout) };
    }
}

//! What the standard library would provide.

use alloc::format;

use crate::page::{self, Topic};

#[global_allocator]
static HEAP: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    page::tell(Topic::Failure, &format!("{info}"));
    core::arch::wasm32::unreachable()
}

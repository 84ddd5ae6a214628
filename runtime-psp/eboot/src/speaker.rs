//! A ring of sound that the main thread fills and a small thread plays.

use core::cell::UnsafeCell;
use core::ffi::c_void;
use core::sync::atomic::{AtomicUsize, Ordering};

use psp::sys::{self, AudioFormat};

use crate::system;

/// The hardware's one rate, which is also the synth's own.
pub const RATE: u32 = 44_100;
const PRIORITY: i32 = 18;
const FULL_VOLUME: i32 = 0x8000;
const BLOCK_FRAMES: usize = 512;
/// Blocks waiting to be played: 93 ms, which outlasts a frame at 12 a second.
const AHEAD: usize = 8;
/// The hardware still reads a block while the next one is handed over.
const BLOCKS: usize = 2 * AHEAD;

#[repr(align(64))]
struct Block(UnsafeCell<[i16; 2 * BLOCK_FRAMES]>);

// SAFETY: the two counters give each block to one thread at a time.
unsafe impl Sync for Block {}

static RING: [Block; BLOCKS] = [const { Block(UnsafeCell::new([0; _])) }; BLOCKS];
static FILLED: AtomicUsize = AtomicUsize::new(0);
static PLAYED: AtomicUsize = AtomicUsize::new(0);

/// The main thread's end of the ring.
pub struct Speaker(());

impl Speaker {
    /// Starts playing. There is only one.
    pub fn start() -> Self {
        system::spawn(c"speaker", play, PRIORITY);
        Self(())
    }

    /// Fills what has been played since, left and right in turn.
    pub fn top_up(&mut self, mut render: impl FnMut(&mut [i16])) {
        let mut filled = FILLED.load(Ordering::Relaxed);
        let full = PLAYED.load(Ordering::Acquire).wrapping_add(AHEAD);
        while filled != full {
            // SAFETY: the other thread stays behind `FILLED`, and by less than the ring's length.
            render(unsafe { &mut *RING[filled % BLOCKS].0.get() });
            filled = filled.wrapping_add(1);
            FILLED.store(filled, Ordering::Release);
        }
    }

    /// How many frames of sound the hardware has taken.
    pub fn frames_played(&self) -> usize {
        PLAYED.load(Ordering::Relaxed).wrapping_mul(BLOCK_FRAMES)
    }
}

extern "C" fn play(_: usize, _: *mut c_void) -> i32 {
    system::mask_float_traps();
    // SAFETY: it only takes the first free channel.
    let channel = unsafe { sys::sceAudioChReserve(-1, BLOCK_FRAMES as i32, AudioFormat::Stereo) };
    if channel < 0 {
        return channel;
    }
    loop {
        let played = PLAYED.load(Ordering::Relaxed);
        let block = RING[played % BLOCKS].0.get().cast();
        let taken = played != FILLED.load(Ordering::Acquire)
            // SAFETY: the block is whole, and is left alone until several more have been played.
            && unsafe { sys::sceAudioOutputBlocking(channel, FULL_VOLUME, block) } >= 0;
        if taken {
            PLAYED.store(played.wrapping_add(1), Ordering::Release);
        } else {
            system::pause(2);
        }
    }
}

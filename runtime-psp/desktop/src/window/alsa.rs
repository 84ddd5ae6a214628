//! Sound on Linux. ALSA is loaded when it is first needed, so building needs no system package.
#![allow(unsafe_code, reason = "calls into libasound")]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use libloading::Library;

use super::speaker::Queue;

const RATE: u32 = vxcook_spec::audio::DEFAULT_RATE;
const LATENCY_MICROSECONDS: c_uint = 50_000;
/// The most samples written at once, which is 6 ms.
const CHUNK: usize = 512;
const IDLE: Duration = Duration::from_millis(2);

const PLAYBACK: c_int = 0;
const BLOCKING: c_int = 0;
const NON_BLOCKING: c_int = 1;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;

/// The thread that feeds the default device. Dropping it closes the device.
pub(super) struct Device {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Device {
    pub fn open(queue: Queue) -> Result<Self, String> {
        let (stop, stopped) = mpsc::channel();
        let (opened, outcome) = mpsc::channel();
        let thread = std::thread::spawn(move || match Pcm::open() {
            Ok(pcm) => {
                _ = opened.send(Ok(()));
                pcm.feed(&queue, &stopped);
            }
            Err(cause) => _ = opened.send(Err(cause)),
        });
        outcome.recv().map_err(|error| error.to_string())??;
        Ok(Self {
            stop,
            thread: Some(thread),
        })
    }

    pub fn rate(&self) -> u32 {
        RATE
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        _ = self.stop.send(());
        _ = self.thread.take().map(JoinHandle::join);
    }
}

type Handle = *mut c_void;

/// The functions that are used, as `alsa/pcm.h` and `alsa/error.h` declare them.
struct Alsa {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    set_mode: unsafe extern "C" fn(Handle, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Handle, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
    set_error_handler: unsafe extern "C" fn(extern "C" fn()) -> c_int,
}

impl Alsa {
    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: each symbol is given the type of its C declaration, and the library is never
        // unloaded, so the pointers stay valid.
        unsafe {
            let library = std::mem::ManuallyDrop::new(Library::new("libasound.so.2")?);
            Ok(Self {
                open: *library.get(b"snd_pcm_open")?,
                set_mode: *library.get(b"snd_pcm_nonblock")?,
                set_params: *library.get(b"snd_pcm_set_params")?,
                write: *library.get(b"snd_pcm_writei")?,
                recover: *library.get(b"snd_pcm_recover")?,
                close: *library.get(b"snd_pcm_close")?,
                describe: *library.get(b"snd_strerror")?,
                set_error_handler: *library.get(b"snd_lib_error_set_handler")?,
            })
        }
    }

    fn check(&self, status: c_int) -> Result<(), String> {
        if status >= 0 {
            return Ok(());
        }
        // SAFETY: `snd_strerror` returns a terminated string for any number.
        let cause = unsafe { CStr::from_ptr((self.describe)(status)) };
        Err(format!("ALSA: {}", cause.to_string_lossy()))
    }
}

struct Pcm {
    alsa: Alsa,
    handle: Handle,
}

impl Pcm {
    fn open() -> Result<Self, String> {
        /// ALSA would print a screenful about its configuration where there is no card.
        extern "C" fn say_nothing() {}

        let alsa = Alsa::load().map_err(|_| "libasound.so.2 is not installed")?;
        let mut handle = std::ptr::null_mut();
        // SAFETY: a C function may ignore its arguments, and both pointers outlive the call.
        // Opening without blocking fails on a busy device instead of hanging.
        alsa.check(unsafe {
            (alsa.set_error_handler)(say_nothing);
            (alsa.open)(&raw mut handle, c"default".as_ptr(), PLAYBACK, NON_BLOCKING)
        })?;
        let pcm = Self { alsa, handle };
        // SAFETY: the handle is open.
        pcm.alsa.check(unsafe {
            (pcm.alsa.set_mode)(handle, BLOCKING);
            (pcm.alsa.set_params)(
                handle,
                FORMAT_S16,
                INTERLEAVED,
                2,
                RATE,
                1,
                LATENCY_MICROSECONDS,
            )
        })?;
        Ok(pcm)
    }

    /// Plays the queue until told to stop, or until the device is gone.
    fn feed(&self, queue: &Queue, stopped: &Receiver<()>) {
        let mut chunk = Vec::with_capacity(CHUNK);
        let mut pause = Duration::ZERO;
        while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let mut waiting = queue.lock();
            let count = waiting.len().min(CHUNK);
            chunk.clear();
            chunk.extend(waiting.drain(..count));
            drop(waiting);
            pause = if chunk.is_empty() {
                IDLE
            } else {
                Duration::ZERO
            };
            if !chunk.is_empty() && !self.write(&chunk) {
                return;
            }
        }
    }

    fn write(&self, samples: &[i16]) -> bool {
        // SAFETY: the handle is open, and `samples` holds that many stereo frames.
        unsafe {
            let written =
                (self.alsa.write)(self.handle, samples.as_ptr(), samples.len() as c_ulong / 2);
            written >= 0 || (self.alsa.recover)(self.handle, written as c_int, 1) >= 0
        }
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.close)(self.handle) };
    }
}

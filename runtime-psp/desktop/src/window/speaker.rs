//! A short queue between the game and the audio device.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use vxcook_spec::TICK_HZ;

#[cfg(target_os = "linux")]
use super::alsa::Device;
#[cfg(not(target_os = "linux"))]
use super::system_audio::Device;

/// How far the queue is kept ahead: enough for a slow frame, too little to hear as lag.
const LEAD_TICKS: usize = 4;

pub(super) struct Speaker {
    device: Device,
    queue: Queue,
}

/// Left and right samples in turn.
#[derive(Clone, Default)]
pub(super) struct Queue(Arc<Mutex<VecDeque<i16>>>);

impl Queue {
    pub fn lock(&self) -> MutexGuard<'_, VecDeque<i16>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Speaker {
    /// Opens the default device, or says why it cannot.
    pub fn open() -> Result<Self, String> {
        let queue = Queue::default();
        Ok(Self {
            device: Device::open(queue.clone())?,
            queue,
        })
    }

    pub fn rate(&self) -> u32 {
        self.device.rate()
    }

    /// Renders as much as the device has taken, so that its clock and ours never drift apart.
    pub fn top_up(&self, render: impl FnOnce(&mut [i16])) {
        let lead = (self.rate() / TICK_HZ) as usize * LEAD_TICKS * 2;
        let mut samples = vec![0; lead.saturating_sub(self.queue.lock().len())];
        render(&mut samples);
        self.queue.lock().extend(samples);
    }
}

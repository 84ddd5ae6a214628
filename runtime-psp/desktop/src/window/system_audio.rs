//! Sound on macOS and Windows.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::speaker::Queue;

/// A stream to the default device. Dropping it stops the sound.
pub(super) struct Device {
    _stream: cpal::Stream,
    rate: u32,
}

impl Device {
    /// Takes the device's own rate and channels. Both systems mix in floats.
    pub fn open(queue: Queue) -> Result<Self, String> {
        let device = cpal::default_host()
            .default_output_device()
            .ok_or("none is the default")?;
        let config: cpal::StreamConfig = device.default_output_config().map_err(describe)?.into();
        let (rate, channels) = (config.sample_rate, usize::from(config.channels).max(1));
        let fill = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| {
            let mut queue = queue.lock();
            out.fill(0.0);
            for frame in out.chunks_mut(channels) {
                let pair = [(); 2].map(|()| f32::from(queue.pop_front().unwrap_or(0)) / 32768.0);
                frame
                    .iter_mut()
                    .zip(pair)
                    .for_each(|(out, sample)| *out = sample);
            }
        };
        let log = |error| tracing::debug!("audio: {error}");
        let stream = device
            .build_output_stream(config, fill, log, None)
            .map_err(describe)?;
        stream.play().map_err(describe)?;
        Ok(Self {
            _stream: stream,
            rate,
        })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }
}

fn describe(error: impl ToString) -> String {
    error.to_string()
}

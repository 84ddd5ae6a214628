//! Plays a tape into a trace, and a trace into frames and sound.

use std::mem::take;

use vxcook_core::{Cue, Error, Guest, Runtime, Source, Surface, Tape, TapeError};
use vxcook_spec::pak::Directory;
use vxcook_spec::{Op, TICK_HZ};

use crate::{Picture, Renderer, Step, Trace};

/// Takes what a replay makes.
pub trait Audience {
    /// What ends a replay early.
    type Error: From<Error>;

    /// Takes a mark's frame.
    fn see(&mut self, mark: &str, picture: &Picture) -> Result<(), Self::Error>;

    /// Whether to make any sound. Frames are the same either way.
    fn is_listening(&self) -> bool;

    /// Takes a tick's sound at the synth's rate, left and right samples in turn.
    fn hear(&mut self, samples: &[i16]) -> Result<(), Self::Error>;
}

/// Plays a trace to its end.
pub fn replay<A: Audience>(
    trace: &Trace,
    runtime: &mut Runtime<impl Source>,
    audience: &mut A,
) -> Result<(), A::Error> {
    let rate = u64::from(runtime.scene().synth().rate());
    let frames_before = |tick: u64| tick * rate / u64::from(TICK_HZ);
    let mut renderer = Renderer::default();
    let mut samples = Vec::new();
    let mut ticks = 0;
    let mut unfinished = false;
    // A tick ends at its first mark, at the next tick or with the trace.
    for step in trace.steps().iter().chain([&Step::Tick { buttons: 0 }]) {
        if unfinished && !matches!(step, Step::Op { .. }) {
            if audience.is_listening() {
                let frames = frames_before(ticks + 1) - frames_before(ticks);
                samples.resize(2 * frames as usize, 0);
                runtime.render_audio(&mut samples);
                audience.hear(&samples)?;
            }
            runtime.tick();
            ticks += 1;
            unfinished = false;
        }
        match step {
            Step::Tick { .. } => unfinished = true,
            Step::Op { .. } => step.op().into_iter().for_each(|op| runtime.op(op)),
            Step::Mark(name) => audience.see(name, renderer.draw(&runtime.frame()?))?,
        }
    }
    Ok(())
}

/// Why a tape did not become a trace.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// The guest could not do what a line says.
    #[error(transparent)]
    Tape(#[from] TapeError),
    /// The tape asks for more than a trace can hold.
    #[error("{0}")]
    Limit(String),
}

/// Has a guest play a tape, and writes down its buttons, ops and marks.
pub fn record(tape: Tape, mut guest: impl Guest) -> Result<Trace, RecordError> {
    Recorder::default().tape(tape, &mut guest)
}

/// Writes down what a guest does.
#[doc(hidden)]
#[derive(Default)]
pub struct Recorder<'a> {
    ops: Vec<Step>,
    /// It is given no op, and only lends its pak.
    runtime: Option<&'a mut dyn Surface>,
}

impl<'a> Recorder<'a> {
    /// For a guest that reads the runtime's pak.
    pub fn over(runtime: &'a mut dyn Surface) -> Self {
        Self {
            ops: Vec::new(),
            runtime: Some(runtime),
        }
    }

    /// Has the guest play a tape.
    pub fn tape(mut self, mut tape: Tape, guest: &mut dyn Guest) -> Result<Trace, RecordError> {
        let mut trace = Trace::default();
        loop {
            // A tick's buttons come before its ops in a trace, but are known only after them.
            match tape.advance(guest, &mut self)? {
                Cue::Tick(buttons) => trace.tick(buttons.into(), take(&mut self.ops)),
                Cue::Mark(name) => trace.mark(name),
                Cue::End => return Ok(trace),
            }
            .map_err(RecordError::Limit)?;
        }
    }

    /// Has the guest play the buttons of a trace, whose marks are kept and whose ops are not.
    pub fn buttons(mut self, given: &Trace, guest: &mut dyn Guest) -> Result<Trace, RecordError> {
        let mut trace = Trace::default();
        for step in given.steps() {
            match step {
                &Step::Tick { buttons } => {
                    guest.tick(buttons as u8, &mut self);
                    trace.tick(buttons, take(&mut self.ops))
                }
                Step::Mark(name) => trace.mark(name),
                Step::Op { .. } => Ok(()),
            }
            .map_err(RecordError::Limit)?;
        }
        Ok(trace)
    }
}

impl Surface for Recorder<'_> {
    fn op(&mut self, op: Op<'_>) {
        self.ops.push(op.encode(|code, numbers, text| Step::Op {
            code,
            numbers: numbers.into(),
            text: text.map(String::from),
        }));
    }

    fn pak(&mut self) -> Option<(&Directory<'static>, &mut dyn Source)> {
        self.runtime.as_mut()?.pak()
    }
}

//! The chip synth.

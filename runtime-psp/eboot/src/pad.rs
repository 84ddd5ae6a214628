//! The buttons and the stick.

use psp::sys::{self, CtrlButtons, CtrlMode, SceCtrlData};
use vxcook_spec::button;

/// The most ticks that one frame catches up on. A longer stall is lost time, not a leap.
pub const MAX_TICKS: usize = 6;
/// How far from its middle, of 128, the stick counts as pushed. Worn ones rest far off.
const STICK_THRESHOLD: i32 = 72;

const BUTTONS: [(CtrlButtons, u8); 8] = [
    (CtrlButtons::UP, button::UP),
    (CtrlButtons::DOWN, button::DOWN),
    (CtrlButtons::LEFT, button::LEFT),
    (CtrlButtons::RIGHT, button::RIGHT),
    (CtrlButtons::CROSS, button::A),
    (CtrlButtons::CIRCLE, button::B),
    (CtrlButtons::START, button::START),
    (CtrlButtons::SELECT, button::SELECT),
];

/// Has the system sample the pad at every refresh of the screen.
pub fn start() {
    // SAFETY: they only change settings.
    unsafe {
        sys::sceCtrlSetSamplingCycle(0);
        sys::sceCtrlSetSamplingMode(CtrlMode::Analog);
    }
}

/// What was held at each of the last `ticks` refreshes, oldest first.
pub fn last(ticks: usize) -> impl Iterator<Item = u8> {
    let ticks = ticks.min(MAX_TICKS);
    let mut samples = [SceCtrlData::default(); MAX_TICKS];
    // SAFETY: there is room for that many.
    let read = unsafe { sys::sceCtrlPeekBufferPositive(samples.as_mut_ptr(), ticks as i32) };
    let newest = usize::try_from(read - 1).ok();
    (0..ticks).map(move |tick| newest.map_or(0, |newest| held(&samples[tick.min(newest)])))
}

fn held(sample: &SceCtrlData) -> u8 {
    let pressed = BUTTONS.iter().filter(|it| sample.buttons.contains(it.0));
    let [x, y] = [sample.lx, sample.ly].map(|axis| i32::from(axis) - 128);
    let stick = match (x.abs() > y.abs(), x < 0, y < 0) {
        _ if x.abs().max(y.abs()) < STICK_THRESHOLD => 0,
        (true, true, _) => button::LEFT,
        (true, false, _) => button::RIGHT,
        (false, _, true) => button::UP,
        (false, _, false) => button::DOWN,
    };
    pressed.fold(stick, |held, it| held | it.1)
}

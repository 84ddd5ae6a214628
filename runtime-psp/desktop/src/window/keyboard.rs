//! The keyboard as a pad, and the window's own shortcuts.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{InputCallback, Key, Window};
use vxcook_core::Order;
use vxcook_spec::button;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shortcut {
    Order(Order),
    Mute,
    Help,
    Quit,
}

/// Listens to each key event, since polling misses a tap that falls between two frames.
#[derive(Clone, Default)]
pub(super) struct Keyboard(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    held: Vec<Key>,
    tapped: u8,
    shortcuts: Vec<Shortcut>,
}

impl Keyboard {
    pub fn of(window: &mut Window) -> Self {
        let keyboard = Self::default();
        window.set_input_callback(Box::new(keyboard.clone()));
        keyboard
    }

    /// The buttons that are held, or were since the last call.
    pub fn take_buttons(&self) -> u8 {
        let mut state = self.0.borrow_mut();
        let tapped = std::mem::take(&mut state.tapped);
        state
            .held
            .iter()
            .fold(tapped, |buttons, &key| buttons | button(key))
    }

    pub fn take_shortcuts(&self) -> Vec<Shortcut> {
        std::mem::take(&mut self.0.borrow_mut().shortcuts)
    }

    /// For when the window loses focus, and so never hears of the keys coming up.
    pub fn release_all(&self) {
        self.0.borrow_mut().held.clear();
    }
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        let mut state = self.0.borrow_mut();
        if !down {
            state.held.retain(|&held| held != key);
        } else if !state.held.contains(&key) {
            let is_control = |key: &Key| {
                matches!(
                    key,
                    Key::LeftCtrl | Key::RightCtrl | Key::LeftSuper | Key::RightSuper
                )
            };
            let shortcut = shortcut(key, state.held.iter().any(is_control));
            state.shortcuts.extend(shortcut);
            state.tapped |= button(key);
            state.held.push(key);
        }
    }
}

fn button(key: Key) -> u8 {
    match key {
        Key::Up | Key::W => button::UP,
        Key::Down | Key::S => button::DOWN,
        Key::Left | Key::A => button::LEFT,
        Key::Right | Key::D => button::RIGHT,
        Key::Z | Key::Space => button::A,
        Key::X | Key::LeftShift | Key::RightShift | Key::Escape => button::B,
        Key::Enter | Key::NumPadEnter => button::START,
        Key::Tab => button::SELECT,
        _ => 0,
    }
}

fn shortcut(key: Key, with_control: bool) -> Option<Shortcut> {
    const DIGITS: [Key; 5] = [Key::Key1, Key::Key2, Key::Key3, Key::Key4, Key::Key5];
    match key {
        Key::Q if with_control => Some(Shortcut::Quit),
        Key::T => Some(Shortcut::Order(Order::Time(None))),
        Key::F => Some(Shortcut::Order(Order::Battle(None))),
        Key::M => Some(Shortcut::Mute),
        Key::H | Key::F1 => Some(Shortcut::Help),
        _ => DIGITS
            .iter()
            .position(|&digit| digit == key)
            .map(|level| Shortcut::Order(Order::Pitch(level))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_frames_counts_once_and_a_repeat_not_at_all() {
        let mut keyboard = Keyboard::default();
        for (key, down) in [
            (Key::Z, true),
            (Key::Z, false),
            (Key::W, true),
            (Key::T, true),
            (Key::T, true),
        ] {
            keyboard.set_key_state(key, down);
        }
        assert_eq!(keyboard.take_buttons(), button::A | button::UP);
        assert_eq!(keyboard.take_buttons(), button::UP);
        assert_eq!(
            keyboard.take_shortcuts(),
            [Shortcut::Order(Order::Time(None))]
        );
    }
}

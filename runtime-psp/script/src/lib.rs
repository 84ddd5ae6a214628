//! The JavaScript guest, the same on every host.
//!
//! A [`Script`] is a [`Guest`] that runs a [`Bundle`] in QuickJS. All that it needs from outside,
//! besides the surface, is a [`Host`].
#![no_std]
#![doc(hidden)]

extern crate alloc;

mod bindings;
mod bridge;
mod engine;
mod host;
mod library;
mod limits;
mod modules;
pub mod slots;

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;

use vxcook_core::playtest::Banner;
use vxcook_core::{Bundle, Guest, Order, Surface};
use vxcook_spec::pak::{Directory, Source};

use self::bridge::Bridge;
use self::engine::Engine;
pub use self::host::Host;
pub use self::limits::{MAX_SAVE_BYTES, STACK_BYTES};

/// A game in JavaScript. It boots in its first tick, and after an error waits for a newer bundle.
pub struct Script {
    bundle: Rc<Bundle>,
    bridge: Rc<Bridge>,
    state: State,
    /// Given before the script could take it.
    early_order: Option<Order>,
    message: Option<String>,
    banner: Banner,
}

enum State {
    ToBoot,
    Running(Engine),
    /// It runs until the next tick, which takes down what it wants kept.
    ToRestart(Engine),
    Stopped(String),
}

impl Script {
    /// A game that starts on `start`, if it leaves walking to the library.
    pub fn new(bundle: Bundle, start: Option<String>, host: Box<dyn Host>) -> Self {
        Self {
            bundle: Rc::new(bundle),
            bridge: Rc::new(Bridge::new(host, start)),
            state: State::ToBoot,
            early_order: None,
            message: None,
            banner: Banner::default(),
        }
    }

    /// Why the script has stopped, if it has.
    pub fn failure(&self) -> Option<&str> {
        match &self.state {
            State::Stopped(why) => Some(why),
            _ => None,
        }
    }

    fn restart(&mut self) {
        self.state = match core::mem::replace(&mut self.state, State::ToBoot) {
            State::Running(engine) | State::ToRestart(engine) => State::ToRestart(engine),
            State::ToBoot | State::Stopped(_) => State::ToBoot,
        };
        self.refresh_banner();
    }

    fn play(&mut self, buttons: u8) {
        let (mut engine, boots) = match core::mem::replace(&mut self.state, State::ToBoot) {
            State::Running(engine) => (engine, false),
            stopped @ State::Stopped(_) => return self.state = stopped,
            old => {
                // The old one goes first, since a PSP has no room for both.
                if let State::ToRestart(engine) = old {
                    engine.retire();
                }
                match Engine::new(&self.bridge, &self.bundle) {
                    Ok(engine) => (engine, true),
                    Err(why) => return self.stop(&why),
                }
            }
        };
        let mut play = || {
            self.bridge.begin_tick(boots);
            if boots {
                engine.boot(&self.bundle)?;
                self.bridge.booted();
            }
            if let Some(order) = self.early_order.take() {
                self.bridge.obey(&order)?;
            }
            engine.frame(buttons)
        };
        match play() {
            Ok(()) => self.state = State::Running(engine),
            Err(why) => {
                engine.retire();
                self.stop(&why);
            }
        }
    }

    fn stop(&mut self, why: &str) {
        self.bridge.host.borrow_mut().stopped(why);
        self.state = State::Stopped(format!("error: {why}"));
        self.refresh_banner();
    }

    fn refresh_banner(&mut self) {
        let failure = self.failure().map(String::from);
        (self.banner).set_message(self.message.as_deref().or(failure.as_deref()));
    }
}

impl Guest for Script {
    fn tick(&mut self, buttons: u8, surface: &mut dyn Surface) {
        let bridge = self.bridge.clone();
        let newer = bridge.host.borrow_mut().newer_bundle();
        if let Some(bundle) = newer {
            self.bundle = Rc::new(bundle);
            self.restart();
            self.banner.notify("script reloaded");
        }
        bridge.lend(surface, || {
            self.play(buttons);
            bridge.end_tick();
        });
        if let Some(line) = bridge.notice.take() {
            self.banner.notify(&line);
        }
        bridge.show_banner(&mut self.banner, surface);
    }

    fn swap_pak(&mut self, pak: &Directory<'_>, source: &mut dyn Source) -> Result<(), String> {
        // A script that has stopped may have lacked something that this pak has.
        if self.bridge.swap_pak(pak, source)? || self.failure().is_some() {
            self.restart();
        }
        Ok(())
    }

    fn show_message(&mut self, message: Option<&str>) {
        self.message = message.map(String::from);
        self.refresh_banner();
    }

    fn notify(&mut self, line: &str) {
        self.banner.notify(line);
    }

    fn place(&self) -> Option<(String, [i32; 2])> {
        self.bridge.director.borrow_mut().as_mut()?.guest().place()
    }

    fn steps(&self) -> u32 {
        self.bridge.steps()
    }

    fn obey(&mut self, order: &Order) -> Result<(), String> {
        match self.state {
            State::ToBoot => self.early_order = Some(order.clone()),
            _ => self.bridge.obey(order)?,
        }
        Ok(())
    }
}

//! What a script needs from the machine that it runs on.

use alloc::string::String;

use vxcook_core::Bundle;

/// A script's only way out, besides its ops. Errors are sentences for the user.
pub trait Host {
    /// The last text that was saved, if any was.
    fn load(&mut self) -> Result<Option<String>, String>;

    /// Keeps a text. Whatever happens, a later load finds this one or the one before, whole.
    fn save(&mut self, text: &str) -> Result<(), String>;

    /// Takes a line from the script's console.
    fn print(&mut self, line: &str);

    /// Hears why the script has stopped, with its stack. The screen shows it too.
    fn stopped(&mut self, why: &str);

    /// The script, if it has been edited. This is asked at every tick.
    fn newer_bundle(&mut self) -> Option<Bundle> {
        None
    }

    /// A clock that only ends a tick which is stuck in slow built-in functions.
    fn seconds(&self) -> u32 {
        0
    }

    /// How many more bytes the script may take in this tick, on a machine that has few.
    fn spare_memory(&self) -> usize {
        usize::MAX
    }
}

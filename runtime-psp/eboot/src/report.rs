//! `report.txt`: one line for each thing that happens, for a program to follow.

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Write};
use core::sync::atomic::{AtomicBool, Ordering};

use crate::files::{self, File};

static WANTED: AtomicBool = AtomicBool::new(false);

/// Starts an empty report, unless one has been started.
pub fn start() {
    if !WANTED.swap(true, Ordering::Relaxed) {
        _ = File::create(c"report.txt", false);
    }
}

/// Whether there is a report.
pub fn is_wanted() -> bool {
    WANTED.load(Ordering::Relaxed)
}

/// Adds a line, if there is a report. It does not allocate.
pub fn line(text: fmt::Arguments<'_>) {
    if is_wanted()
        && let Ok(mut file) = File::create(c"report.txt", true)
    {
        let mut line = Text::of(text);
        line.len = line.len.min(line.bytes.len() - 1);
        line.bytes[line.len] = b'\n';
        _ = file.write(&line.bytes[..=line.len]);
    }
}

/// Writes `NAME.rgba`: rows of 512 pixels, of which the screen shows 480. The alpha means nothing.
pub fn frame(name: &str, pixels: &[u32]) -> Result<(), String> {
    files::write(&format!("{name}.rgba"), bytemuck::cast_slice(pixels))
}

/// The start of some text, formatted without the heap.
pub struct Text {
    bytes: [u8; 768],
    len: usize,
}

impl Text {
    pub fn of(text: fmt::Arguments<'_>) -> Self {
        let mut this = Self {
            bytes: [0; _],
            len: 0,
        };
        _ = this.write_fmt(text);
        this
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for char in text.chars() {
            let char = if char.is_control() { ' ' } else { char };
            let room = self.bytes.get_mut(self.len..self.len + char.len_utf8());
            self.len += char.encode_utf8(room.ok_or(fmt::Error)?).len();
        }
        Ok(())
    }
}

//! Screens of text. They need no pak, no heap and no graphics engine, so they work when those fail.

use alloc::string::String;
use core::alloc::Layout;
use core::fmt;
use core::panic::PanicInfo;

use vxcook_core::draw::label_rects;
use vxcook_spec::overlay::{ADVANCE, LINE_HEIGHT};
use vxcook_spec::{SCREEN_HEIGHT, SCREEN_WIDTH};

use crate::files::File;
use crate::graphics::vram::{self, Buffer, STRIDE};
use crate::report::{self, Text};
use crate::system;

const PAPER: u32 = 0xff28_1c18;
const TITLE_INK: u32 = 0xff80_e0ff;
const INK: u32 = 0xffff_ffff;
const MARGIN: i32 = 12;
const SCALE: i32 = 2;
const LINE: i32 = (LINE_HEIGHT + 2) * SCALE;
const COLUMNS: usize = ((SCREEN_WIDTH - 2 * MARGIN) / (ADVANCE * SCALE)) as usize;
const RETRY_MILLISECONDS: u32 = 1000;

/// Shows why `attempt` fails, until it does not. The cause may be mended while the program runs.
pub fn until_it_works<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let mut shown = String::new();
    loop {
        match attempt() {
            Ok(done) => return done,
            Err(error) if error == shown => {}
            Err(error) => {
                show_error("Cannot play", format_args!("{error}"));
                shown = error;
            }
        }
        system::pause(RETRY_MILLISECONDS);
    }
}

/// Shows why the program cannot go on.
pub fn fail(why: fmt::Arguments<'_>) -> ! {
    show_error("Stopped", why);
    wait_for_home()
}

/// Leaves the screen as it is.
pub fn wait_for_home() -> ! {
    loop {
        system::pause(RETRY_MILLISECONDS);
    }
}

fn show_error(title: &str, why: fmt::Arguments<'_>) {
    show(title, why);
    if report::is_wanted()
        && let Ok(mut file) = File::create(c"error.rgba", false)
    {
        vram::with_pixels(Buffer::Text, |all| {
            _ = file.write(bytemuck::cast_slice(all))
        });
    }
    report::line(format_args!("error {why}"));
}

/// Shows a title over a paragraph.
pub fn show(title: &str, body: fmt::Arguments<'_>) {
    vram::with_pixels(Buffer::Text, |pixels| {
        pixels.fill(PAPER);
        let last = SCREEN_HEIGHT - MARGIN - LINE_HEIGHT * SCALE;
        write(pixels, MARGIN, title, TITLE_INK);
        write(pixels, last, "HOME quits", TITLE_INK);
        let body = Text::of(body);
        let mut rest = body.as_str();
        for top in (MARGIN + LINE * 3 / 2..last - LINE).step_by(LINE as usize) {
            let line;
            (line, rest) = first_line(rest);
            write(pixels, top, line, INK);
        }
    });
    vram::show(Buffer::Text);
}

/// As many words as fit on a line, and the others.
fn first_line(text: &str) -> (&str, &str) {
    let Some((limit, next)) = text.char_indices().nth(COLUMNS) else {
        return (text, "");
    };
    let space = text[..limit + next.len_utf8()].rfind(' ');
    let (line, rest) = text.split_at(space.unwrap_or(limit));
    (line, rest.trim_start())
}

fn write(pixels: &mut [u32], top: i32, line: &str, ink: u32) {
    for (left, char) in (MARGIN..).step_by((ADVANCE * SCALE) as _).zip(line.chars()) {
        // The font has no backtick.
        let char = if char == '`' { '\'' } else { char };
        label_rects(char.encode_utf8(&mut [0; 4]), |area| {
            let [x, y, width, height] = area.map(|dots| dots * SCALE);
            for row in top + y..top + y + height {
                pixels[(row * STRIDE + left + x) as usize..][..width as usize].fill(ink);
            }
        });
    }
}

/// The `psp` crate has the one `#[panic_handler]`, which hangs without a word. This has the same
/// symbol and is linked first. `cargo xtask psp` looks for these words to be sure of that.
#[rustc_std_internal_symbol]
fn rust_begin_unwind(info: &PanicInfo<'_>) -> ! {
    fail(format_args!("this is a bug in vxcook: {info}"))
}

#[alloc_error_handler]
fn out_of_memory(layout: Layout) -> ! {
    fail(format_args!(
        "there is no memory for {} more bytes; the pak's tables are too large for a PSP, so cook fewer maps",
        layout.size()
    ))
}

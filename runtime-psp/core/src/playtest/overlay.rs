//! What is drawn over the scene in the host's own font: menus, messages and fades.
//!
//! None of it needs the pak to have a font.

use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::overlay::{ADVANCE, LINE_HEIGHT, MAX_ITEMS};
use vxcook_spec::{Op, SCREEN_HEIGHT, SCREEN_WIDTH};

use super::textbox::wrap;
use crate::Surface;

const NOTICE_TICKS: u32 = 150;
const MARGIN: i32 = 6;
const LINE: i32 = LINE_HEIGHT + 2;
const COLUMNS: usize = ((SCREEN_WIDTH - 2 * MARGIN) / ADVANCE) as usize;
const MESSAGE_LINES: usize = 12;
const LIST_SCALE: i32 = 2;
const LIST_COLUMNS: usize = 35;

const PANEL: u32 = 0xe028_1c18;
const HIGHLIGHT: u32 = 0xff90_5830;
const INK: u32 = 0xffff_ffff;
const ERROR_INK: u32 = 0xff80_80ff;
const TITLE_INK: u32 = 0xff80_e0ff;

#[derive(Clone, Debug, Default)]
pub(super) struct Overlay {
    message: Vec<String>,
    notice: Option<(String, u32)>,
}

/// All that decides what the overlay shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct View {
    darkness: u8,
    list: Option<List>,
    message: Vec<String>,
    notice: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct List {
    pub title: String,
    pub rows: Vec<String>,
    pub selected: usize,
}

impl Overlay {
    pub fn set_message(&mut self, message: Option<&str>) {
        let wrapped = message.unwrap_or_default().lines().flat_map(|line| {
            let chars: Vec<_> = line
                .chars()
                .take(COLUMNS * MESSAGE_LINES)
                .map(plain)
                .collect();
            wrap(&chars, COLUMNS)
        });
        let mut lines: Vec<_> = wrapped
            .take(MESSAGE_LINES + 1)
            .map(String::from_iter)
            .collect();
        if let Some(overflow) = lines.get_mut(MESSAGE_LINES) {
            *overflow = "...".into();
        }
        self.message = lines;
    }

    pub fn notify(&mut self, line: String) {
        self.notice = Some((line, NOTICE_TICKS));
    }

    pub fn tick(&mut self) {
        self.notice.take_if(|(_, ticks)| {
            *ticks -= 1;
            *ticks == 0
        });
    }

    /// `caption` takes the notice's place while there is none.
    pub fn view(&self, darkness: u8, list: Option<List>, caption: Option<String>) -> View {
        let notice = self.notice.as_ref().map(|(line, _)| line.clone());
        View {
            darkness,
            list,
            message: self.message.clone(),
            notice: notice.or(caption),
        }
    }
}

/// A host's messages, kept on top of an overlay that a guest draws by itself.
#[derive(Debug, Default)]
pub struct Banner {
    overlay: Overlay,
    shown: Option<View>,
}

impl Banner {
    /// Shows a message until it is replaced or `None`.
    pub fn set_message(&mut self, message: Option<&str>) {
        self.overlay.set_message(message);
    }

    /// Shows one line for a moment.
    pub fn notify(&mut self, line: &str) {
        self.overlay.notify(line.into());
    }

    /// Follows a guest's tick. `under` is its overlay, which that tick may have `changed`.
    pub fn tick<'a>(
        &mut self,
        changed: bool,
        under: impl Iterator<Item = Op<'a>>,
        surface: &mut dyn Surface,
    ) {
        /// The longest message, its panel and a notice.
        const OWN_ITEMS: usize = MESSAGE_LINES + 4;
        self.overlay.tick();
        let has_text = !self.overlay.message.is_empty() || self.overlay.notice.is_some();
        let view = has_text.then(|| self.overlay.view(0, None, None));
        if view != self.shown || changed && has_text {
            surface.op(Op::UiOverlayClear);
            let room = MAX_ITEMS - OWN_ITEMS * usize::from(has_text);
            under.take(room).for_each(|op| surface.op(op));
            view.iter()
                .for_each(|it| it.send_items(&mut |op| surface.op(op)));
            self.shown = view;
        }
    }
}

/// The nearest that the overlay's font has to a character that compilers' messages use.
fn plain(char: char) -> char {
    match char {
        '`' | '‘' | '’' => '\'',
        '\t' => ' ',
        other => other,
    }
}

impl View {
    pub fn send(&self, send: &mut dyn FnMut(Op<'_>)) {
        send(Op::UiOverlayClear);
        self.send_items(send);
    }

    fn send_items(&self, send: &mut dyn FnMut(Op<'_>)) {
        if self.darkness > 0 {
            send(rect(
                [0, 0, SCREEN_WIDTH, SCREEN_HEIGHT],
                u32::from(self.darkness) << 24,
            ));
        }
        if let Some(list) = &self.list {
            list.send(send);
        }
        if !self.message.is_empty() {
            let height = self.message.len() as i32 * LINE + 2 * MARGIN - 3;
            send(rect([0, 0, SCREEN_WIDTH, height], PANEL));
            for (row, line) in (0..).zip(&self.message) {
                let ink = if line.starts_with("error") {
                    ERROR_INK
                } else {
                    INK
                };
                send(label([MARGIN, MARGIN + row * LINE], 1, ink, line));
            }
        }
        if let Some(line) = &self.notice {
            let width = line.chars().count().min(COLUMNS) as i32 * ADVANCE + 2 * MARGIN;
            let top = SCREEN_HEIGHT - LINE - MARGIN + 1;
            send(rect([0, top, width, SCREEN_HEIGHT - top], PANEL));
            send(label([MARGIN, top + 4], 1, INK, line));
        }
    }
}

impl List {
    fn send(&self, send: &mut dyn FnMut(Op<'_>)) {
        let lines = || [&self.title].into_iter().chain(&self.rows);
        let columns = lines()
            .map(|line| line.chars().count())
            .max()
            .unwrap_or(0)
            .clamp(16, LIST_COLUMNS);
        let row_height = LINE * LIST_SCALE;
        let width = columns as i32 * ADVANCE * LIST_SCALE + 2 * MARGIN;
        send(rect(
            [
                MARGIN,
                MARGIN,
                width,
                lines().count() as i32 * row_height + MARGIN,
            ],
            PANEL,
        ));
        for (row, line) in lines().enumerate() {
            let top = MARGIN + 3 + row as i32 * row_height;
            if row == self.selected + 1 {
                send(rect([MARGIN, top, width, row_height], HIGHLIGHT));
            }
            let text: String = line.replace('_', " ").chars().take(columns).collect();
            send(label(
                [2 * MARGIN, top + 3],
                LIST_SCALE,
                if row == 0 { TITLE_INK } else { INK },
                &text,
            ));
        }
    }
}

fn rect([x, y, width, height]: [i32; 4], color: u32) -> Op<'static> {
    Op::UiRect {
        x,
        y,
        width,
        height,
        color: color as i32,
    }
}

fn label([x, y]: [i32; 2], scale: i32, color: u32, text: &str) -> Op<'_> {
    Op::UiLabel {
        x,
        y,
        scale,
        color: color as i32,
        text,
    }
}

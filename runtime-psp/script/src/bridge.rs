//! What a script's functions reach, and what outlasts a reload.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ptr::NonNull;

use vxcook_core::game::Game;
use vxcook_core::playtest::{Banner, Director};
use vxcook_core::{Order, Surface, checksum};
use vxcook_spec::pak::{Directory, Section, Source};
use vxcook_spec::{CELL_PX, Op, POSITION_ONE, overlay};

use crate::host::Host;
use crate::limits::Meter;

/// The sections that a script can read.
const READABLE: [Section; 2] = [Section::Game, Section::Audio];

/// An op as it is on the wire.
type OwnedOp = (u32, Vec<i32>, Option<String>);

pub(crate) struct Bridge {
    pub host: RefCell<Box<dyn Host>>,
    pub meter: Rc<Meter>,
    /// The playtest's walking, once the library has been imported.
    pub director: RefCell<Option<Director>>,
    /// What the script before this one asked to have kept.
    pub carried: RefCell<Option<String>>,
    /// A line to show for a moment.
    pub notice: Cell<Option<String>>,
    pub ticks: Cell<u32>,
    pub ops: Cell<u32>,
    start: Option<String>,
    /// Set only while a tick runs.
    surface: Cell<Option<NonNull<dyn Surface>>>,
    uses_library: Cell<bool>,
    /// Whether the scene holds an earlier script's work. That stays on show until the next op.
    scene_is_stale: Cell<bool>,
    /// Of each section that this script has read, by its place in [`READABLE`].
    checksums: RefCell<BTreeMap<usize, u32>>,
    /// The script's rectangles and labels, which must be sent again around a host's message.
    overlay: RefCell<Vec<OwnedOp>>,
    overlay_changed: Cell<bool>,
    strides: Cell<Strides>,
}

/// Counts the steps of a script that walks by itself, from where it draws entity 0.
#[derive(Clone, Copy, Default)]
struct Strides {
    /// Where in a cell it first stood.
    rest: Option<[i32; 2]>,
    is_moving: bool,
    count: u32,
}

impl Strides {
    fn after(self, position: [i32; 2]) -> Self {
        let within = position.map(|at| at.rem_euclid(CELL_PX * POSITION_ONE));
        let rest = self.rest.unwrap_or(within);
        Self {
            rest: Some(rest),
            is_moving: within != rest,
            count: self
                .count
                .wrapping_add((self.is_moving && within == rest).into()),
        }
    }
}

impl Bridge {
    pub fn new(host: Box<dyn Host>, start: Option<String>) -> Self {
        Self {
            host: RefCell::new(host),
            start,
            meter: Rc::default(),
            director: RefCell::default(),
            carried: RefCell::default(),
            notice: Cell::default(),
            ticks: Cell::default(),
            ops: Cell::default(),
            surface: Cell::default(),
            uses_library: Cell::default(),
            scene_is_stale: Cell::default(),
            checksums: RefCell::default(),
            overlay: RefCell::default(),
            overlay_changed: Cell::default(),
            strides: Cell::default(),
        }
    }

    /// Lets the script's functions, which QuickJS keeps for good, reach a surface during `work`.
    #[expect(unsafe_code, reason = "the borrow checker cannot see through QuickJS")]
    pub fn lend(&self, surface: &mut dyn Surface, work: impl FnOnce()) {
        struct Loan<'a>(&'a Bridge);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                self.0.surface.set(None);
            }
        }
        let _loan = Loan(self);
        // SAFETY: only the lifetime changes, and the loan ends before the borrow does.
        self.surface.set(Some(unsafe {
            core::mem::transmute::<NonNull<dyn Surface + '_>, NonNull<dyn Surface>>(surface.into())
        }));
        work();
    }

    #[expect(unsafe_code, reason = "the borrow checker cannot see through QuickJS")]
    fn with_surface<T>(&self, work: impl FnOnce(&mut dyn Surface) -> T) -> Option<T> {
        let mut surface = self.surface.take()?;
        // SAFETY: `lend` holds the borrow, and taking the pointer has made this its only user.
        let done = work(unsafe { surface.as_mut() });
        self.surface.set(Some(surface));
        Some(done)
    }

    pub fn begin_tick(&self, boots: bool) {
        self.refill(boots);
        if boots {
            self.uses_library.set(false);
            // The playtest knows what it has sent, and so carries on without a blink.
            let is_stale = self.ops.get() > 0 && self.director.borrow().is_none();
            self.scene_is_stale.set(is_stale);
            self.checksums.borrow_mut().clear();
        }
    }

    /// Gives the script a tick's allowance.
    pub fn refill(&self, boots: bool) {
        let host = self.host.borrow();
        self.meter.begin(boots, host.seconds(), host.spare_memory());
    }

    pub fn booted(&self) {
        if !self.uses_library.get() && self.director.take().is_some() {
            self.op(Op::Reset);
        }
    }

    pub fn end_tick(&self) {
        if let Some(director) = self.director.borrow_mut().as_mut() {
            director.present(&mut Ops(self));
        }
        self.ticks.set(self.ticks.get().wrapping_add(1));
    }

    /// Passes an op on to the scene.
    pub fn op(&self, op: Op<'_>) {
        if self.scene_is_stale.take() {
            self.op(Op::Reset);
        }
        self.ops.set(self.ops.get().wrapping_add(1));
        self.with_surface(|surface| surface.op(op));
        let mut kept = self.overlay.borrow_mut();
        match op {
            Op::Ent { slot: 0, x, y, .. } => return self.strides.update(|it| it.after([x, y])),
            Op::Reset | Op::UiOverlayClear => kept.clear(),
            Op::UiRect { .. } | Op::UiLabel { .. } if kept.len() < overlay::MAX_ITEMS => {
                kept.push(op.encode(|code, all, text| (code, all.into(), text.map(String::from))));
            }
            _ => return,
        }
        self.overlay_changed.set(true);
    }

    /// Keeps the host's messages on top of the script's own overlay.
    pub fn show_banner(&self, banner: &mut Banner, surface: &mut dyn Surface) {
        let kept = self.overlay.borrow();
        let under = (kept.iter()).filter_map(|it| Op::decode(it.0, &it.1, it.2.as_deref()));
        banner.tick(self.overlay_changed.take(), under, surface);
    }

    /// One of the pak's sections, for the script to keep.
    pub fn read_section(&self, section: Section) -> Result<Vec<u8>, String> {
        let bytes = self.read_pak(|pak, source| read(pak, section, source))?;
        let place = READABLE.iter().position(|&it| it == section);
        (self.checksums.borrow_mut()).extend(place.map(|place| (place, checksum(&bytes))));
        Ok(bytes)
    }

    fn read_pak<T>(
        &self,
        read: impl Fn(&Directory<'_>, &mut dyn Source) -> Result<T, String>,
    ) -> Result<T, String> {
        let done = self.with_surface(|surface| {
            let (pak, source) = surface.pak()?;
            // A console that has slept has lost its open files.
            Some(read(pak, source).or_else(|error| {
                source.reopen().map_err(|_| error)?;
                read(pak, source)
            }))
        });
        done.flatten().ok_or("there is no pak to read")?
    }

    /// Takes up a new pak, and says whether what the script has read of the old one has changed.
    pub fn swap_pak(&self, pak: &Directory<'_>, source: &mut dyn Source) -> Result<bool, String> {
        let mut changed = false;
        for (&place, &known) in self.checksums.borrow().iter() {
            changed |= checksum(&read(pak, READABLE[place], source)?) != known;
        }
        if let Some(director) = self.director.borrow_mut().as_mut() {
            director.swap_pak(pak, source)?;
        }
        Ok(changed)
    }

    /// Starts the playtest's walking, or takes it over from the script before, player and all.
    pub fn start_library(&self) -> Result<(), String> {
        let mut director = self.director.borrow_mut();
        match director.as_mut() {
            Some(director) => director.restart(),
            None => {
                *director = Some(self.read_pak(|pak, source| {
                    let game = Game::read(pak, source);
                    (game.and_then(|game| Director::new(game, self.start.as_deref())))
                        .map_err(|error| error.to_string())
                })?);
            }
        }
        self.uses_library.set(true);
        Ok(())
    }

    pub fn steps(&self) -> u32 {
        let mut director = self.director.borrow_mut();
        (director.as_mut()).map_or(self.strides.get().count, |it| it.guest().steps())
    }

    pub fn obey(&self, order: &Order) -> Result<(), String> {
        let mut director = self.director.borrow_mut();
        let only_buttons = "a script that does not import \"vxcook\" takes only buttons";
        director.as_mut().ok_or(only_buttons)?.guest().obey(order)
    }
}

fn read(pak: &Directory<'_>, section: Section, source: &mut dyn Source) -> Result<Vec<u8>, String> {
    (pak.read_span(pak.section(section), source)).map_err(|error| error.to_string())
}

/// The way from the playtest to the scene.
struct Ops<'a>(&'a Bridge);

impl Surface for Ops<'_> {
    fn op(&mut self, op: Op<'_>) {
        self.0.op(op);
    }

    fn expect_maps(&mut self, maps: &[u32]) {
        self.0.with_surface(|surface| surface.expect_maps(maps));
    }
}

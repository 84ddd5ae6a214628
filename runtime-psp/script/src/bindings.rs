//! `globalThis.voxel`, and what the prelude builds `console`, `Date` and `Math` from.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use core::cell::Cell;

use rquickjs::function::{Opt, Rest};
use rquickjs::{
    ArrayBuffer, Coerced, Ctx, Exception, FromJs, Function, IntoJs, Module, Object, Result, Value,
};
use vxcook_spec::pak::Section;
use vxcook_spec::{Op, SIGNATURES, Signature, TICK_HZ, ui};

use crate::bridge::Bridge;
use crate::limits::{FILE_STEPS, MAX_SAVE_BYTES, OP_STEPS, PRINT_STEPS};

const PRELUDE: &str = include_str!("../js/prelude.js");
const MAX_NUMBERS: usize = 8;
const MAX_LINE_BYTES: usize = 8 << 10;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// Each platform's own versions differ in their last bits.
const UNARY_MATH: [(&str, Unary); 19] = [
    ("acos", libm::acos),
    ("acosh", libm::acosh),
    ("asin", libm::asin),
    ("asinh", libm::asinh),
    ("atan", libm::atan),
    ("atanh", libm::atanh),
    ("cbrt", libm::cbrt),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("expm1", libm::expm1),
    ("log", libm::log),
    ("log10", libm::log10),
    ("log1p", libm::log1p),
    ("log2", libm::log2),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];
const BINARY_MATH: [(&str, Binary); 2] = [("atan2", libm::atan2), ("pow", pow)];

/// Sets up the globals.
pub(crate) fn install<'js>(ctx: &Ctx<'js>, bridge: &Rc<Bridge>) -> Result<()> {
    let voxel = Natives::new(ctx, bridge)?;
    for signature in SIGNATURES {
        voxel.add(signature.name, OP_STEPS, move |call| op(call, &signature))?;
    }
    voxel.add("save", FILE_STEPS, save)?;
    voxel.add("load", FILE_STEPS, |call| {
        let loaded = call.bridge.host.borrow_mut().load();
        call.text_or_null(call.check(loaded)?)
    })?;
    voxel.add("reloaded", PRINT_STEPS, |call| {
        call.text_or_null(call.bridge.carried.borrow().clone())
    })?;
    ctx.globals().set("voxel", voxel.object)?;
    install_math(ctx)?;

    let host = Natives::new(ctx, bridge)?;
    host.add("print", PRINT_STEPS, |call| {
        let line = text(call.argument(0), MAX_LINE_BYTES)?;
        call.bridge.host.borrow_mut().print(&line);
        Ok(())
    })?;
    host.add("now", 0, |call| {
        Ok((u64::from(call.bridge.ticks.get()) * 1000 / u64::from(TICK_HZ)) as f64)
    })?;
    let prelude = Module::declare(ctx.clone(), "vxcook:prelude", PRELUDE)?;
    prelude.meta()?.set("host", host.object)?;
    prelude.eval().map(drop)
}

fn install_math(ctx: &Ctx<'_>) -> Result<()> {
    let math: Object<'_> = ctx.globals().get("Math")?;
    let number = |given: Opt<Coerced<f64>>| given.0.map_or(f64::NAN, |it| it.0);
    for (name, function) in UNARY_MATH {
        let function = move |x: Opt<Coerced<f64>>| function(number(x));
        math.set(name, Function::new(ctx.clone(), function)?)?;
    }
    for (name, function) in BINARY_MATH {
        let function =
            move |x: Opt<Coerced<f64>>, y: Opt<Coerced<f64>>| function(number(x), number(y));
        math.set(name, Function::new(ctx.clone(), function)?)?;
    }
    // Knuth's 64-bit congruential generator, of which only the good upper bits are used.
    let state = Cell::new(0x5eed_u64);
    let random = move || {
        state.update(|it| (it.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1));
        (state.get() >> 11) as f64 / (1_u64 << 53) as f64
    };
    random();
    math.set("random", Function::new(ctx.clone(), random)?)
}

/// JavaScript's differs from C's for a base of one.
fn pow(base: f64, power: f64) -> f64 {
    match base.abs() == 1.0 && !power.is_finite() {
        true => f64::NAN,
        false => libm::pow(base, power),
    }
}

/// Numbers are read as `x | 0` reads them, so a missing one is zero.
fn op<'js>(call: &Call<'_, 'js>, signature: &Signature) -> Result<Value<'js>> {
    let Call { ctx, bridge, .. } = *call;
    let count = signature.numbers.len();
    let mut numbers = [0; MAX_NUMBERS];
    for (place, number) in numbers[..count].iter_mut().enumerate() {
        *number = call.number(place)?;
    }
    let words = (signature.text).then(|| text(call.argument(count), 4 * ui::MAX_TEXT_CHARS));
    let words = words.transpose()?;
    // The scene keeps no more, and a trace's line has room for no more.
    let words = words.as_deref().map(|words| {
        let end = words.char_indices().nth(ui::MAX_TEXT_CHARS);
        &words[..end.map_or(words.len(), |end| end.0)]
    });
    let op = Op::decode(signature.code, &numbers, words);
    op.into_iter().for_each(|op| bridge.op(op));
    let read = |section| {
        call.spend(FILE_STEPS)?;
        call.check(bridge.read_section(section))
    };
    match op {
        Some(Op::Gamedata) => (String::from_utf8_lossy(&read(Section::Game)?))
            .trim_end_matches('\0')
            .into_js(ctx),
        Some(Op::Audiodata) => call.buffer(&read(Section::Audio)?),
        Some(Op::Stats) => {
            let counts = [bridge.ticks.get(), bridge.ops.get()];
            call.buffer(counts.map(u32::to_le_bytes).as_flattened())
        }
        _ => Ok(Value::new_undefined(ctx.clone())),
    }
}

/// A disk that is full is no fault of the script's, so that is an answer and not an error.
fn save(call: &Call<'_, '_>) -> Result<bool> {
    let given = call.argument(0);
    if !given.is_string() {
        let message = "voxel.save takes a string; use JSON.stringify";
        return Err(Exception::throw_type(call.ctx, message));
    }
    let given = text(given, MAX_SAVE_BYTES + 4)?;
    if given.len() > MAX_SAVE_BYTES {
        let message = format!("a save may be at most {} KiB", MAX_SAVE_BYTES >> 10);
        return Err(Exception::throw_range(call.ctx, &message));
    }
    let mut host = call.bridge.host.borrow_mut();
    let saved = host.save(&given).inspect_err(|why| {
        let line = format!("the game was not saved: {why}");
        host.print(&line);
        call.bridge.notice.set(Some(line));
    });
    Ok(saved.is_ok())
}

/// Any value as text, cut to at most `limit` bytes.
pub(crate) fn text(value: Value<'_>, limit: usize) -> Result<String> {
    let Coerced(string) = Coerced::<rquickjs::String<'_>>::from_js(&value.ctx().clone(), value)?;
    let string = string.to_cstring()?;
    let mut text =
        String::from_utf8_lossy(&string.as_bytes()[..string.len().min(limit + 4)]).into_owned();
    text.truncate(text.floor_char_boundary(limit));
    Ok(text)
}

/// An object of functions that are written in Rust.
pub(crate) struct Natives<'js> {
    pub object: Object<'js>,
    bridge: Rc<Bridge>,
}

/// One call of such a function.
pub(crate) struct Call<'a, 'js> {
    pub ctx: &'a Ctx<'js>,
    pub bridge: &'a Bridge,
    arguments: &'a [Value<'js>],
}

impl<'js> Natives<'js> {
    pub fn new(ctx: &Ctx<'js>, bridge: &Rc<Bridge>) -> Result<Self> {
        Ok(Self {
            object: Object::new(ctx.clone())?,
            bridge: bridge.clone(),
        })
    }

    /// Adds a function, each call of which counts as `steps`.
    pub fn add<T: IntoJs<'js>>(
        &self,
        name: &str,
        steps: u32,
        function: impl Fn(&Call<'_, 'js>) -> Result<T> + 'js,
    ) -> Result<()> {
        let bridge = self.bridge.clone();
        let counted = move |ctx: Ctx<'js>, arguments: Rest<Value<'js>>| {
            let call = Call {
                ctx: &ctx,
                bridge: &bridge,
                arguments: &arguments.0,
            };
            call.spend(steps)?;
            function(&call)?.into_js(&ctx)
        };
        let function = Function::new(self.object.ctx().clone(), counted)?;
        self.object.set(name, function.with_name(name)?)
    }
}

impl<'js> Call<'_, 'js> {
    pub fn argument(&self, place: usize) -> Value<'js> {
        let given = self.arguments.get(place).cloned();
        given.unwrap_or_else(|| Value::new_undefined(self.ctx.clone()))
    }

    pub fn number(&self, place: usize) -> Result<i32> {
        match self.arguments.get(place).and_then(Value::as_int) {
            Some(number) => Ok(number),
            None => Ok(Coerced::<i32>::from_js(self.ctx, self.argument(place))?.0),
        }
    }

    /// Throws an error's sentence.
    pub fn check<T>(&self, outcome: core::result::Result<T, String>) -> Result<T> {
        outcome.map_err(|why| Exception::throw_message(self.ctx, &why))
    }

    fn spend(&self, steps: u32) -> Result<()> {
        match self.bridge.meter.spend(steps) {
            true => Ok(()),
            false => Err(Exception::throw_range(self.ctx, "over the limit")),
        }
    }

    fn buffer(&self, bytes: &[u8]) -> Result<Value<'js>> {
        ArrayBuffer::new_copy(self.ctx.clone(), bytes).map(ArrayBuffer::into_value)
    }

    fn text_or_null(&self, text: Option<String>) -> Result<Value<'js>> {
        text.map_or(Ok(Value::new_null(self.ctx.clone())), |it| {
            it.into_js(self.ctx)
        })
    }
}

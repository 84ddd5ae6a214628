//! One run of a script in QuickJS, from its boot to its first error or its reload.

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::RefCell;

use rquickjs::{Context, Ctx, Error, Exception, Function, Module, Persistent, Runtime, Value, qjs};
use vxcook_core::Bundle;

use crate::bindings::{self, text};
use crate::bridge::Bridge;
use crate::limits::{MAX_SAVE_BYTES, MeteredHeap, POLL_STEPS, STACK_BYTES};
use crate::modules::Modules;

/// Cycles are collected whenever the heap has grown by this much. QuickJS by itself waits for it
/// to grow by half, which may be beyond the limit.
const COLLECT_BYTES: usize = 1 << 20;
const MAX_ERROR_BYTES: usize = 2000;

/// Each rejected promise that nothing has handled yet, and its reason.
type Rejections = Rc<RefCell<Vec<[Persistent<Value<'static>>; 2]>>>;

pub(crate) struct Engine {
    context: Context,
    bridge: Rc<Bridge>,
    rejections: Rejections,
    collect_at: usize,
}

impl Engine {
    pub fn new(bridge: &Rc<Bridge>, bundle: &Rc<Bundle>) -> Result<Self, String> {
        let failed = |_| String::from("there is no memory to start the script in");
        bridge.refill(true);
        let runtime = Runtime::new_with_alloc(MeteredHeap(bridge.meter.clone())).map_err(failed)?;
        runtime.set_max_stack_size(STACK_BYTES);
        let modules = Modules::new(bundle.clone(), bridge.clone());
        runtime.set_loader(modules.clone(), modules);
        let watched = bridge.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || {
            watched.meter.check_time(watched.host.borrow().seconds());
            !watched.meter.spend(POLL_STEPS)
        })));
        let rejections = Rejections::default();
        let list = rejections.clone();
        runtime.set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, reason, is_handled| {
                let pair = [promise, reason].map(|value| Persistent::save(&ctx, value));
                match is_handled {
                    true => list.borrow_mut().retain(|known| known[0] != pair[0]),
                    false => list.borrow_mut().push(pair),
                }
            },
        )));
        Ok(Self {
            context: Context::full(&runtime).map_err(failed)?,
            bridge: bridge.clone(),
            rejections,
            collect_at: 0,
        })
    }

    /// Runs the entry file.
    pub fn boot(&mut self, bundle: &Bundle) -> Result<(), String> {
        let (path, source) = bundle.files().next().unwrap_or_default();
        self.run(|ctx| {
            bindings::install(ctx, &self.bridge)?;
            // As in Node.js, a file is a module if it cannot be read as a plain script.
            if !run_as_script(ctx, path, source)? {
                Module::evaluate(ctx.clone(), path, source)?;
            }
            Ok(())
        })?;
        self.collect_at = self.bridge.meter.bytes() + COLLECT_BYTES;
        Ok(())
    }

    /// Plays a tick.
    pub fn frame(&mut self, buttons: u8) -> Result<(), String> {
        self.run(|ctx| match global_function(ctx, "frame")? {
            Some(frame) => frame.call((buttons,)),
            None => Err(Exception::throw_type(
                ctx,
                "globalThis.frame is not a function; set it, or import \"vxcook\"",
            )),
        })?;
        if self.bridge.meter.bytes() > self.collect_at {
            self.context.runtime().run_gc();
            self.collect_at = self.bridge.meter.bytes() + COLLECT_BYTES;
        }
        Ok(())
    }

    /// Ends the run, and takes down what the script wants its successor to have.
    pub fn retire(self) {
        self.bridge.refill(false);
        self.context.with(|ctx| {
            let ask = || match global_function(&ctx, "beforeReload")? {
                Some(function) => function.call::<_, Value<'_>>(()).map(Some),
                None => Ok(None),
            };
            let answer = ask().ok().flatten().filter(Value::is_string);
            let kept = answer.and_then(|it| text(it, MAX_SAVE_BYTES + 4).ok());
            if let Some(kept) = kept.filter(|kept| kept.len() <= MAX_SAVE_BYTES) {
                self.bridge.carried.replace(Some(kept));
            }
        });
    }

    /// Does some work and all the promises that it settles, or says what went wrong.
    fn run(&self, work: impl FnOnce(&Ctx<'_>) -> rquickjs::Result<()>) -> Result<(), String> {
        self.context.with(|ctx| {
            let drain = || match ctx.drain_jobs() {
                Ok(()) => Ok(()),
                Err(error) => Err(ctx.throw(error.into_value(&ctx)?)),
            };
            let thrown = match work(&ctx).and_then(|()| drain()) {
                Err(Error::Exception) => Some(ctx.catch()),
                Err(other) => return Err(other.to_string()),
                Ok(()) => (self.rejections.take().into_iter().next())
                    .and_then(|[_, reason]| reason.restore(&ctx).ok()),
            };
            // A script that catches the error of a broken limit stops all the same.
            match (self.bridge.meter.breach(), thrown) {
                (None, None) => Ok(()),
                (Some(breach), thrown) => Err(breach + &thrown.map(stack).unwrap_or_default()),
                (None, Some(thrown)) => Err(headline(thrown.clone()) + &stack(thrown)),
            }
        })
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // The values must be freed before QuickJS is.
        self.context
            .runtime()
            .set_host_promise_rejection_tracker(None);
        self.rejections.take();
    }
}

fn global_function<'js>(ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Option<Function<'js>>> {
    Ok(ctx.globals().get::<_, Value<'js>>(name)?.into_function())
}

/// Runs a file as a plain script that may `await`. It is false if the file does not parse as one.
#[expect(
    unsafe_code,
    reason = "rquickjs cannot compile a script without running it"
)]
fn run_as_script(ctx: &Ctx<'_>, path: &str, source: &str) -> rquickjs::Result<bool> {
    const FLAGS: u32 = qjs::JS_EVAL_FLAG_COMPILE_ONLY | qjs::JS_EVAL_FLAG_ASYNC;
    let (path, len, source) = (CString::new(path)?, source.len(), CString::new(source)?);
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: both strings end in a zero. The second call takes over the compiled script, and the
    // `Value` takes over that call's result.
    unsafe {
        let compiled = qjs::JS_Eval(raw, source.as_ptr(), len as _, path.as_ptr(), FLAGS as _);
        drop(source);
        if qjs::JS_IsException(compiled) {
            ctx.catch();
            return Ok(false);
        }
        let result = qjs::JS_EvalFunction(raw, compiled);
        if qjs::JS_IsException(result) {
            return Err(Error::Exception);
        }
        drop(Value::from_raw(ctx.clone(), result));
    }
    Ok(true)
}

fn headline(thrown: Value<'_>) -> String {
    let is_error = thrown.is_error();
    match text(thrown, MAX_ERROR_BYTES) {
        Ok(words) if words == "RangeError: Maximum call stack size exceeded" => format!(
            "the script's calls took over {} KiB of stack; look for endless recursion",
            STACK_BYTES >> 10
        ),
        Ok(words) if is_error => words,
        Ok(words) => format!("the script threw {words}; throw an Error to see where"),
        Err(_) => "the script threw something that has no text".into(),
    }
}

/// The lines of an error's stack that are the script's own, each after a line break.
fn stack(thrown: Value<'_>) -> String {
    let stack = thrown.into_object().and_then(|it| it.get("stack").ok());
    let stack = stack.filter(Value::is_string);
    let stack = stack.and_then(|it| text(it, MAX_ERROR_BYTES).ok());
    let lines = stack.iter().flat_map(|stack| stack.lines()).map(str::trim);
    let own = lines.filter(|line| !line.ends_with("(native)") && !line.contains("(vxcook:"));
    own.flat_map(|line| ["\n  ", line]).collect()
}

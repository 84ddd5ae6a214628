//! The module "vxcook", and the playtest's functions that it is written over.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use rquickjs::{Ctx, Exception, Module, Object, Result};
use vxcook_core::playtest::Director;

use crate::bindings::{Call, Natives, text};
use crate::bridge::Bridge;
use crate::limits::{FILE_STEPS, OP_STEPS, PRINT_STEPS};

/// What a script imports it as.
pub(crate) const NAME: &str = "vxcook";
const SOURCE: &str = include_str!("../js/library.js");
const MAX_TEXT_BYTES: usize = 32 << 10;
/// For a call that parses a map.
const MAP_STEPS: u32 = FILE_STEPS / 10;

/// Starts the playtest, and gives the module.
pub(crate) fn declare<'js>(ctx: &Ctx<'js>, bridge: &Rc<Bridge>) -> Result<Module<'js>> {
    (bridge.start_library()).map_err(|why| Exception::throw_message(ctx, &why))?;
    let module = Module::declare(ctx.clone(), NAME, SOURCE)?;
    module.meta()?.set("playtest", natives(ctx, bridge)?)?;
    Ok(module)
}

/// Each reads its arguments first, since that may run the script's own code.
fn natives<'js>(ctx: &Ctx<'js>, bridge: &Rc<Bridge>) -> Result<Object<'js>> {
    let all = Natives::new(ctx, bridge)?;
    all.add("advance", PRINT_STEPS, |call| {
        let (buttons, in_scene) = (call.number(0)? as u8, call.number(1)? != 0);
        let happenings = direct(call, |it| Ok(it.advance(buttons, in_scene)))?;
        let objects = happenings.into_iter().map(|happening| {
            let object = cell_object(call, happening.cell)?;
            object.set("kind", happening.kind)?;
            object.set("map", happening.map)?;
            object.set("name", happening.name)?;
            object.set("text", happening.text)?;
            Ok(object)
        });
        objects.collect::<Result<Vec<_>>>()
    })?;
    all.add("locate", OP_STEPS, |call| {
        let [who] = words(call)?;
        let place = direct(call, |it| it.locate(&who))?;
        let object = cell_object(call, place.cell)?;
        object.set("map", place.map)?;
        object.set("facing", place.facing)?;
        object.set("moving", place.is_moving)?;
        Ok(object)
    })?;
    all.add("check", MAP_STEPS, |call| {
        let [map, who] = words(call)?;
        direct(call, |it| it.check(&map, &who))
    })?;
    all.add("busy", 0, |call| direct(call, |it| Ok(it.is_busy())))?;
    all.add("say", PRINT_STEPS, |call| {
        let [speech, choices] = words(call)?;
        direct(call, |it| {
            it.say(&speech, choices.lines());
            Ok(())
        })
    })?;
    all.add("answer", 0, |call| direct(call, |it| Ok(it.answer())))?;
    all.add("step", OP_STEPS, |call| {
        let ([who, way], cells) = (words(call)?, call.number(2)?);
        direct(call, |it| it.step(&who, &way, cells != 0))
    })?;
    all.add("show", MAP_STEPS, |call| {
        let ([who], shown) = (words(call)?, call.number(1)? != 0);
        direct(call, |it| {
            it.show(&who, shown);
            Ok(())
        })
    })?;
    all.add("warp", MAP_STEPS, |call| {
        let ([map, facing], cell) = (words(call)?, [call.number(2)?, call.number(3)?]);
        let fades = call.number(4)? != 0;
        direct(call, |it| it.warp(&map, cell, &facing, fades))
    })?;
    all.add("takeDoor", MAP_STEPS, |call| {
        direct(call, |it| {
            it.take_door();
            Ok(())
        })
    })?;
    all.add("openMenu", OP_STEPS, |call| {
        direct(call, |it| {
            it.open_menu();
            Ok(())
        })
    })?;
    all.add("sound", PRINT_STEPS, |call| {
        let [name] = words(call)?;
        direct(call, |it| Ok(it.play_sound(&name)))
    })?;
    Ok(all.object)
}

fn direct<T>(
    call: &Call<'_, '_>,
    work: impl FnOnce(&mut Director) -> core::result::Result<T, String>,
) -> Result<T> {
    let done = call.bridge.director.borrow_mut().as_mut().map(work);
    call.check(done.unwrap_or_else(|| Err("import \"vxcook\" at the top of the script".into())))
}

/// The first arguments, as text.
fn words<const N: usize>(call: &Call<'_, '_>) -> Result<[String; N]> {
    let mut words = [const { String::new() }; N];
    for (place, word) in words.iter_mut().enumerate() {
        *word = text(call.argument(place), MAX_TEXT_BYTES)?;
    }
    Ok(words)
}

fn cell_object<'js>(call: &Call<'_, 'js>, [x, y]: [i32; 2]) -> Result<Object<'js>> {
    let object = Object::new(call.ctx.clone())?;
    object.set("x", x)?;
    object.set("y", y)?;
    Ok(object)
}

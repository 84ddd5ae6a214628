//! Finds what a script imports: the library, or a file of its bundle.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Exception, Module, Result};
use vxcook_core::Bundle;

use crate::bridge::Bridge;
use crate::library;

#[derive(Clone)]
pub(crate) struct Modules {
    bundle: Rc<Bundle>,
    bridge: Rc<Bridge>,
}

impl Modules {
    pub fn new(bundle: Rc<Bundle>, bridge: Rc<Bridge>) -> Self {
        Self { bundle, bridge }
    }

    fn source(&self, path: &str) -> Option<&str> {
        Some(self.bundle.files().find(|file| file.0 == path)?.1)
    }
}

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        importer: &str,
        typed: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        if typed == library::NAME {
            return Ok(typed.into());
        }
        let why = match beside(importer, typed) {
            _ if !typed.starts_with('.') => "import \"vxcook\", or a path that starts with ./",
            Some(path) if self.source(&path).is_some() => return Ok(path),
            Some(_) => "there is no such .js, .mjs or .json file; write its whole name in quotes",
            None => "it is outside the project's folder",
        };
        let message = format!("{importer} cannot import \"{typed}\": {why}");
        Err(Exception::throw_message(ctx, &message))
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        path: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js>> {
        match self.source(path) {
            Some(json) if path.ends_with(".json") => {
                Module::declare(ctx.clone(), path, format!("export default {json}"))
            }
            Some(source) => Module::declare(ctx.clone(), path, source),
            None => library::declare(ctx, &self.bridge),
        }
    }
}

/// The path that `typed` means in the file `importer`, unless it climbs out of the bundle.
fn beside(importer: &str, typed: &str) -> Option<String> {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in typed.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

//! All that one entity depends on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use vxcook_model::{Digest, did_you_mean};

use crate::registry::Registered;
use crate::{Context, Entity, Error, Generator, NATIVE_SCALE, Params, Rng, Value, check};

/// A generator with a seed, parameters within their specs, and a scale that it supports.
/// [`crate::Registry::request`] makes one.
#[derive(Clone)]
pub struct Request {
    /// The seed.
    pub seed: u32,
    entry: Registered,
    params: Params,
    scale: u32,
}

impl Request {
    pub(crate) fn new(entry: Registered) -> Self {
        Self {
            seed: 0,
            params: entry.generator.defaults(),
            scale: NATIVE_SCALE,
            entry,
        }
    }

    /// The generator that is asked.
    pub fn generator(&self) -> &dyn Generator {
        &*self.entry.generator
    }

    /// The parameters.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The scale to build at.
    pub fn context(&self) -> Context {
        Context::new(self.scale)
    }

    /// The same with another seed.
    #[must_use]
    pub fn with_seed(&self, seed: u32) -> Self {
        Self {
            seed,
            ..self.clone()
        }
    }

    /// Sets a parameter, as [`crate::ParamSpec::read`] understands it.
    ///
    /// # Errors
    /// If the generator declares no such parameter, or the value is out of its range.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<(), Error> {
        let typed = value.into();
        let mut specs = self.generator().params().iter();
        let spec = specs
            .find(|spec| spec.path == path)
            .ok_or_else(|| self.unknown(path))?;
        let value = spec.read(&typed).ok_or_else(|| {
            Error::new(
                format!("`{path}` cannot be `{:.60}`", typed.to_string()),
                format!("make it {}", spec.expects()),
            )
        })?;
        self.params = self.params.with(path, value);
        Ok(())
    }

    fn unknown(&self, typed: &str) -> Error {
        let id = self.generator().id();
        let paths = || self.generator().params().iter().map(|spec| spec.path);
        let ungrouped = paths().find(|path| {
            let name = path.rsplit('.').next();
            did_you_mean(typed.rsplit('.').next().unwrap_or(typed), name).is_some()
        });
        let hint = (ungrouped.map(|path| format!("did you mean `{path}`?")))
            .or_else(|| did_you_mean(typed, paths()))
            .unwrap_or_else(|| format!("`vxcook gen describe {id}` shows its parameters"));
        Error::new(format!("`{id}` has no parameter `{typed:.80}`"), hint)
    }

    /// Sets the voxels per metre.
    ///
    /// # Errors
    /// If the generator does not support that many.
    pub fn set_scale(&mut self, scale: u32) -> Result<(), Error> {
        let generator = self.generator();
        if scale != NATIVE_SCALE && !generator.scales().contains(&scale) {
            let scales = [NATIVE_SCALE].iter().chain(generator.scales());
            let scales: Vec<_> = scales.map(u32::to_string).collect();
            return Err(Error::new(
                format!(
                    "`{}` has no scale of {scale} voxels per metre",
                    generator.id()
                ),
                format!("set `scale` to {}", scales.join(" or ")),
            ));
        }
        self.scale = scale;
        Ok(())
    }

    /// The same at the native scale.
    #[must_use]
    pub fn native(&self) -> Self {
        Self {
            scale: NATIVE_SCALE,
            ..self.clone()
        }
    }

    /// What identifies the entity: a hash of the request, and of the generator's version and code.
    pub fn key(&self) -> Digest {
        Digest::of(&(self.entry.fingerprint, self.seed, &self.params, self.scale))
    }

    /// Runs the generator.
    ///
    /// # Errors
    /// If it panics, or its entity is malformed.
    pub fn build(&self) -> Result<Entity, Error> {
        let broken = |what: &str| {
            Error::new(
                format!("`{}` is broken: {what}", self.generator().id()),
                "try another seed, and tell its author",
            )
        };
        let entity = self.generate().map_err(|what| broken(&what))?;
        match check::flaw(self.generator(), &entity) {
            Some((_, what)) => Err(broken(&what)),
            None => Ok(entity),
        }
    }

    /// Whatever the generator makes, or what it panicked with.
    pub(crate) fn generate(&self) -> Result<Entity, String> {
        let generate =
            || (self.generator()).generate(&self.params, &mut Rng::new(self.seed), self.context());
        catch_unwind(AssertUnwindSafe(generate)).map_err(|panic| {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let said = owned.or(panic.downcast_ref::<&str>().copied());
            format!("it panicked: {}", said.unwrap_or("no reason given"))
        })
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Request {}

impl std::hash::Hash for Request {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl std::fmt::Debug for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Request")
            .field("generator", &self.generator().id())
            .field("seed", &self.seed)
            .field("params", &self.params)
            .field("scale", &self.scale)
            .finish()
    }
}

//! The generators that a program knows.

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::{Digest, did_you_mean};

use crate::{Error, Generator, Request, families};

/// Generators by id. The default one is empty.
#[derive(Clone, Default)]
pub struct Registry(BTreeMap<String, Registered>);

/// A generator, with the hash of its identity and its code.
#[derive(Clone)]
pub(crate) struct Registered {
    pub generator: Arc<dyn Generator>,
    pub fingerprint: Digest,
}

impl Registered {
    pub fn new(generator: Arc<dyn Generator>) -> Self {
        let code = Digest::of_bytes(generator.code().as_bytes());
        Self {
            fingerprint: Digest::of(&(generator.id(), generator.version(), code)),
            generator,
        }
    }
}

impl Registry {
    /// The generators under `vxcook/`.
    pub fn builtin() -> Self {
        let entry =
            |generator: Arc<dyn Generator>| (generator.id().to_owned(), Registered::new(generator));
        Self(families::all().into_iter().map(entry).collect())
    }

    /// Adds a generator.
    ///
    /// # Errors
    /// If its id is taken.
    pub fn register(&mut self, generator: impl Generator + 'static) -> Result<(), Error> {
        let id = generator.id().to_owned();
        if self.0.contains_key(&id) {
            return Err(Error::new(
                format!("the id `{id}` is taken"),
                "give the generator an id in a namespace of your own",
            ));
        }
        self.0.insert(id, Registered::new(Arc::new(generator)));
        Ok(())
    }

    /// The generator with this id.
    pub fn get(&self, id: &str) -> Option<&dyn Generator> {
        self.0.get(id).map(|entry| &*entry.generator)
    }

    /// The generators, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Generator> {
        self.0.values().map(|entry| &*entry.generator)
    }

    /// A request for a generator's defaults, with seed 0 and at the native scale.
    ///
    /// # Errors
    /// If there is no such generator.
    pub fn request(&self, id: &str) -> Result<Request, Error> {
        let entry = self.0.get(id).ok_or_else(|| self.unknown(id))?;
        Ok(Request::new(entry.clone()))
    }

    /// A hash of every generator's id, version and code.
    pub fn fingerprint(&self) -> Digest {
        let fingerprints: Vec<_> = self.0.values().map(|entry| entry.fingerprint).collect();
        Digest::of(&fingerprints)
    }

    fn unknown(&self, typed: &str) -> Error {
        // A namespace is easily left out, and would make every id of its own seem alike.
        let name = |id: &'_ str| id.rsplit('/').next().unwrap_or(id).to_lowercase();
        let wanted = name(typed);
        let is_alike = |id: &&String| {
            let name = name(id);
            did_you_mean(&wanted, name.split('.').chain([&*name])).is_some()
        };
        let alike: Vec<_> = self
            .0
            .keys()
            .filter(is_alike)
            .map(|id| format!("`{id}`"))
            .collect();
        let hint = if alike.is_empty() {
            "`vxcook gen list` shows the generators".to_owned()
        } else {
            format!("did you mean {}?", alike.join(" or "))
        };
        Error::new(format!("there is no generator `{typed:.80}`"), hint)
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}

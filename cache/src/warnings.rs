//! Troubles that the cache worked around.

use std::sync::Mutex;

use crate::unpoisoned;

/// A kind of trouble. Each is told once in a process, however often it happens.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    Unwritable,
    Damaged,
    Busy,
    Remote,
    OverCap,
}

#[derive(Default)]
pub(crate) struct Warnings(Mutex<Vec<(Trouble, Option<String>)>>);

impl Warnings {
    pub fn add(&self, trouble: Trouble, message: impl Into<String>) {
        let mut all = unpoisoned(self.0.lock());
        if all.iter().all(|(known, _)| *known != trouble) {
            all.push((trouble, Some(message.into())));
        }
    }

    pub fn take(&self) -> Vec<String> {
        let mut all = unpoisoned(self.0.lock());
        all.iter_mut()
            .filter_map(|(_, message)| message.take())
            .collect()
    }
}

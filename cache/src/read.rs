//! Verified reads, and what follows a failed one.

use std::collections::BTreeSet;
use std::io;

use crate::cache::Store;
use crate::catalog::{Place, State};
use crate::handles::read_at;
use crate::record::{self, PackId, Slot};
use crate::{Blob, Damaged, unpoisoned};

impl Store {
    pub fn read(&self, blob: &Blob, into: &mut [u8]) -> Result<(), Damaged> {
        self.refresh();
        // Each failure removes a copy from the catalog, so this ends.
        loop {
            let (id, place, slot) = self.catalog().locate(blob).ok_or(Damaged)?;
            if self.is_intact(id, &place, &slot, into) {
                return Ok(());
            }
            self.drop_damage(id, &place, slot);
        }
    }

    pub fn read_slot(
        &self,
        id: PackId,
        place: &Place,
        slot: &Slot,
        into: &mut [u8],
    ) -> io::Result<()> {
        match (place, &self.folder) {
            (Place::Folder, Some(folder)) => {
                read_at(&*self.handles.open(folder, id)?, into, slot.offset)
            }
            (Place::Folder, None) => Err(io::ErrorKind::NotFound.into()),
            (Place::Temporary(file), _) => read_at(file, into, slot.offset),
            (Place::Memory(bytes), _) => {
                into.copy_from_slice(&bytes[slot.offset as usize..][..into.len()]);
                Ok(())
            }
        }
    }

    fn is_intact(&self, id: PackId, place: &Place, slot: &Slot, into: &mut [u8]) -> bool {
        self.read_slot(id, place, slot, into).is_ok() && record::checksum(into) == slot.checksum
    }

    /// Checks the whole pack, since damage seldom stops at one blob, and strikes what is bad from
    /// its record.
    fn drop_damage(&self, id: PackId, place: &Place, failed: Slot) {
        let _repairing = unpoisoned(self.repairing.lock());
        let slots = self
            .catalog()
            .packs
            .get(&id)
            .map(|pack| pack.record.slots.clone());
        let mut slots = slots.unwrap_or_default();
        let span = |slot: &Slot| (slot.offset, slot.blob.len);
        if !slots.iter().any(|slot| span(slot) == span(&failed)) {
            return; // Another thread got here first.
        }
        self.warn_damaged();
        let mut buffer = Vec::new();
        slots.retain(|slot| {
            buffer.resize(slot.blob.len as usize, 0);
            !self.is_intact(id, place, slot, &mut buffer)
        });
        let damaged: BTreeSet<_> = slots.iter().chain([&failed]).map(span).collect();
        self.catalog_mut().drop_slots(id, &damaged);

        let sealed = self
            .catalog()
            .packs
            .get(&id)
            .is_some_and(|pack| pack.state == State::Sealed);
        if let Some(folder) = self.folder.as_ref().filter(|_| sealed) {
            // If this fails, the next process finds the same damage and does the same.
            let _ = if folder.pack(id).exists() {
                self.write_record(folder, id)
            } else {
                folder.remove(id)
            };
        }
    }
}

//! The waveforms and drums that songs can name.

use vxcook_model::Diagnostic;
use vxcook_spec::audio;

use super::code::Code;
use super::words::{Word, Words};

const WAVE_STEPS: usize = 32;
/// A cartridge's wave table has six entries.
const WAVEFORMS: usize = 6;

pub(super) struct Instruments {
    waveforms: Vec<(String, [u8; WAVE_STEPS])>,
    drums: Vec<String>,
}

impl Default for Instruments {
    fn default() -> Self {
        let triangle = std::array::from_fn(|step| step.min(WAVE_STEPS - 1 - step) as u8);
        Self {
            waveforms: vec![("triangle".into(), triangle)],
            drums: Vec::new(),
        }
    }
}

impl Instruments {
    pub fn add_waveform(
        &mut self,
        name: Word<'_>,
        words: &mut Words<'_>,
    ) -> Result<(), Diagnostic> {
        let known = self.waveform(name).map(usize::from);
        let slot = known.unwrap_or(self.waveforms.len());
        if slot == WAVEFORMS {
            let error = name.error(format!(
                "there is room for {WAVEFORMS} waveforms, with `triangle`"
            ));
            return Err(error.hint("remove one, or give this one the name `triangle`"));
        }
        if slot == self.waveforms.len() {
            self.waveforms
                .push((name.text.to_lowercase(), [0; WAVE_STEPS]));
        }
        let levels = words.map(|word| word.byte("a level", 0..=15));
        let levels = levels.collect::<Result<Vec<_>, _>>()?;
        self.waveforms[slot].1 = levels.as_slice().try_into().map_err(|_| {
            name.error(format!("this waveform has {} levels", levels.len()))
                .hint(format!("give exactly {WAVE_STEPS}, each from 0 to 15"))
        })?;
        Ok(())
    }

    /// Gives the drum its number.
    pub fn add_drum(&mut self, name: Word<'_>) -> Result<u8, Diagnostic> {
        if self.drums.len() + 1 == audio::DRUMS {
            let error = name.error(format!("there is room for {} drums", self.drums.len()));
            return Err(error.hint("remove one"));
        }
        self.drums.push(name.text.to_lowercase());
        Ok(self.drums.len() as u8)
    }

    pub fn waveform(&self, name: Word<'_>) -> Result<u8, Diagnostic> {
        let names = self.waveforms.iter().map(|(name, _)| name.as_str());
        let found = names
            .clone()
            .position(|known| known == name.text.to_lowercase());
        found
            .map(|slot| slot as u8)
            .ok_or_else(|| name.unknown("waveform", names))
    }

    pub fn drum(&self, name: Word<'_>) -> Option<u8> {
        let found = self
            .drum_names()
            .position(|known| known == name.text.to_lowercase());
        found.map(|position| position as u8 + 1)
    }

    pub fn drum_names(&self) -> impl Iterator<Item = &str> {
        self.drums.iter().map(String::as_str)
    }

    /// Every waveform, two levels to a byte.
    pub fn wave_table(&self) -> Code {
        let mut code = Code::default();
        for slot in 0..WAVEFORMS {
            let (_, levels) = self.waveforms.get(slot).unwrap_or(&self.waveforms[0]);
            for [first, second] in levels.as_chunks().0 {
                code.push(&[first << 4 | second]);
            }
        }
        code
    }
}

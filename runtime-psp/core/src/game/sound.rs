//! The sound manifest: where each song, effect and cry starts.

use alloc::string::String;
use alloc::vec::Vec;

use vxcook_spec::Op;

use super::json::{Json, Table};
use crate::bundle::checksum;
use crate::synth::PITCH_NOISE;

/// A pak's sounds. A pak without a readable manifest is silent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sounds {
    manifest: Table,
    banks: Vec<i32>,
    /// Tells whether a new pak has the same programs.
    pub checksum: u32,
}

/// Where a header is, as the audio ops take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Program {
    pub bank: i32,
    pub address: i32,
    pub engine: i32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    Press,
    Bump,
    Ledge,
    Cut,
    DoorIn,
    DoorOut,
}

impl Effect {
    /// Its name in a project, then in a cartridge.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Press => ["press", "Press_AB"],
            Self::Bump => ["bump", "Collision"],
            Self::Ledge => ["ledge", "Ledge"],
            Self::Cut => ["cut", "Cut"],
            Self::DoorIn => ["door", "Go_Inside"],
            Self::DoorOut => ["door", "Go_Outside"],
        }
    }
}

impl Sounds {
    pub fn new(manifest: &[u8], programs: &[u8]) -> Self {
        let manifest = Table::new(Json::document(manifest, []).unwrap_or_default().0);
        Self {
            banks: manifest.get("bankOrder").numbers(),
            manifest,
            checksum: checksum(programs),
        }
    }

    /// The ops that tell the synth where every engine's waves and drums are.
    pub fn instruments(&self) -> impl Iterator<Item = Op<'static>> {
        let waves = self
            .manifest
            .get("waveBanks")
            .members()
            .filter_map(|(engine, table)| {
                let Program { bank, address, .. } = self.program(table)?;
                Some(Op::AudioWaves {
                    engine: engine.parse().ok()?,
                    bank,
                    address,
                })
            });
        let drums = self
            .manifest
            .get("noiseHeaders")
            .members()
            .flat_map(move |(engine, drums)| {
                drums.members().filter_map(move |(drum, header)| {
                    let Program { bank, address, .. } = self.program(header)?;
                    let (engine, drum) = (engine.parse().ok()?, drum.parse().ok()?);
                    Some(Op::AudioDrum {
                        engine,
                        drum,
                        bank,
                        address,
                    })
                })
            });
        waves.chain(drums)
    }

    pub fn map_song(&self, map: &str) -> Option<Program> {
        self.song(self.manifest.get("mapSongs").get(map).string())
    }

    pub fn battle_song(&self) -> Option<Program> {
        self.song(self.manifest.get("battle").get("wild").string())
    }

    fn song(&self, name: String) -> Option<Program> {
        self.program(self.manifest.get("songs").get(&name))
    }

    pub fn effect(&self, effect: Effect) -> Option<Op<'static>> {
        self.named_effect(effect.names())
    }

    /// The first of these that the pak has.
    pub fn named_effect<const N: usize>(&self, names: [&str; N]) -> Option<Op<'static>> {
        let headers = self.manifest.get("sfx").fields(names);
        let Program {
            bank,
            address,
            engine,
        } = headers.into_iter().find_map(|it| self.program(it))?;
        let tempo = vxcook_spec::audio::SFX_TEMPO;
        Some(Op::Sfx {
            bank,
            address,
            engine,
            pitch: 0,
            tempo,
            flags: 0,
        })
    }

    pub fn cry(&self, species: &str) -> Option<Op<'static>> {
        let entry = self.manifest.get("cries").get(&species.to_uppercase());
        let [header, pitch, length] = entry.fields(["header", "pitch", "length"]);
        let Program {
            bank,
            address,
            engine,
        } = self.program(header)?;
        let pitch = i32::from(pitch.number::<u8>()?) + PITCH_NOISE;
        Some(Op::Cry {
            bank,
            address,
            engine,
            pitch,
            length: length.number()?,
        })
    }

    fn program(&self, header: Json<'_>) -> Option<Program> {
        let [bank, address, engine] = header
            .fields(["bank", "address", "engine"])
            .map(Json::number);
        Some(Program {
            bank: self.banks.iter().position(|&known| Some(known) == bank)? as i32,
            address: address?,
            engine: engine.unwrap_or(0),
        })
    }
}

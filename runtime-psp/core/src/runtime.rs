//! A scene, the pak it is drawn from, and the memory between them.

use alloc::vec::Vec;

use vxcook_spec::pak::{Directory, Error, Section, Source, Span};
use vxcook_spec::{Op, Quality};

use crate::Surface;
use crate::camera::Camera;
use crate::detail::Detail;
use crate::draw::{DrawList, Item, PendingFrame};
use crate::scene::Scene;
use crate::stream::Stream;

/// More would rarely fit beside the shown maps, and each one costs a plan.
const MAX_EXPECTED_MAPS: usize = 8;

/// A scene, drawn from a pak that is read piece by piece into a fixed arena.
///
/// When a read fails, the source is reopened and the read tried once more. If it has become
/// another pak, the scene carries on with that one.
#[derive(Debug)]
pub struct Runtime<S> {
    scene: Scene,
    source: S,
    directory: Directory<'static>,
    stream: Stream,
    /// Set from a failed read until the source is known to match the directory again.
    unverified: bool,
    expected: Vec<u32>,
    generation: u32,
    triangles: u32,
}

/// What a runtime holds and has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Bytes of the arena in use.
    pub resident_bytes: usize,
    /// Bytes ever read into the arena. When it changes, a PSP must write back its data cache.
    pub bytes_read: u64,
    /// The reads that took.
    pub reads: u64,
    /// Triangles of the last frame's meshes.
    pub triangles: u32,
    /// How many times the pak has been replaced.
    pub generation: u32,
}

impl<S: Source> Runtime<S> {
    /// Reads a pak's directory and sound programs, and sets `arena_bytes` aside for the rest.
    pub fn open(mut source: S, arena_bytes: usize) -> Result<Self, Error> {
        let directory = Directory::read(&mut source)?;
        let mut scene = Scene::default();
        scene
            .synth()
            .set_programs(directory.read_span(directory.audio_programs(), &mut source)?);
        let stream = Stream::new(
            arena_bytes,
            Detail::new(scene.quality(), directory.meta().flags),
        );
        Ok(Self {
            scene,
            source,
            directory,
            stream,
            unverified: false,
            expected: Vec::new(),
            generation: 0,
            triangles: 0,
        })
    }

    /// Carries on with another pak, and the same scene. A bad one changes nothing.
    pub fn replace_source(&mut self, mut source: S) -> Result<(), Error> {
        self.replace_source_with(Directory::read(&mut source)?, source)
    }

    /// Like [`Self::replace_source`], for a pak whose directory has been read already.
    pub fn replace_source_with(
        &mut self,
        directory: Directory<'static>,
        mut source: S,
    ) -> Result<(), Error> {
        let programs = directory.read_span(directory.audio_programs(), &mut source)?;
        self.source = source;
        self.adopt(directory, programs);
        Ok(())
    }

    /// Empties the arena and gives it a new size. The old memory is freed before the new is taken.
    #[doc(hidden)]
    pub fn resize_arena(&mut self, bytes: usize) {
        let detail = Detail::new(self.scene.quality(), self.directory.meta().flags);
        let counts = (self.stream.reads, self.stream.bytes_read);
        self.stream = Stream::new(0, detail);
        self.stream = Stream::new(bytes, detail);
        (self.stream.reads, self.stream.bytes_read) = counts;
    }

    /// Frees what it keeps of a compact pak outside the arena.
    #[doc(hidden)]
    pub fn drop_decoded_blocks(&mut self) {
        self.stream.expander = Default::default();
    }

    /// The pak's tables.
    pub fn directory(&self) -> &Directory<'static> {
        &self.directory
    }

    /// The pak's bytes.
    pub fn source(&mut self) -> &mut S {
        &mut self.source
    }

    /// The scene.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Picks the quality rung.
    pub fn set_quality(&mut self, quality: Quality) {
        self.op(Op::Quality {
            rung: quality as i32,
        });
    }

    /// What it holds and has done.
    pub fn counters(&self) -> Counters {
        Counters {
            resident_bytes: self.stream.resident_bytes(),
            bytes_read: self.stream.bytes_read,
            reads: self.stream.reads,
            triangles: self.triangles,
            generation: self.generation,
        }
    }

    /// Applies an op from an outside guest, and gives its answer if it has one.
    /// An unknown or incomplete op does nothing.
    pub fn call(
        &mut self,
        code: u32,
        numbers: &[i32],
        text: Option<&str>,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Some(op) = Op::decode(code, numbers, text) else {
            return Ok(None);
        };
        self.op(op);
        let state = &self.scene.state;
        Ok(match op {
            Op::Gamedata => Some(self.read(|pak| pak.section(Section::Game))?),
            Op::Audiodata => Some(self.read(|pak| pak.section(Section::Audio))?),
            Op::Stats => Some([state.tick, state.ops].map(u32::to_le_bytes).concat()),
            _ => None,
        })
    }

    /// Takes the batch of events for an outside guest, laid out as [`vxcook_spec::event`] says.
    /// No kind of event is defined, so it is a count of zero.
    pub fn take_events(&mut self) -> Vec<u8> {
        0u32.to_le_bytes().into()
    }

    /// Copies out the part of the pak that `locate` picks, such as its GAME section.
    pub fn read(&mut self, locate: impl Fn(&Directory<'_>) -> Span) -> Result<Vec<u8>, Error> {
        self.retrying(|this| {
            this.directory
                .read_span(locate(&this.directory), &mut this.source)
        })
    }

    /// Fills `out` with left and right samples in turn. How calls are split changes nothing.
    pub fn render_audio(&mut self, out: &mut [i16]) {
        self.scene.synth().render(out);
    }

    /// Moves the clock on. A host calls it once a tick, after that tick's ops and audio.
    pub fn tick(&mut self) {
        self.scene.tick();
    }

    /// The scene as its own camera sees it. Whatever is in view and not in memory is read first,
    /// and may take the place of what the last frame drew.
    pub fn frame(&mut self) -> Result<DrawList<'_>, Error> {
        self.frame_from(self.scene.camera())
    }

    /// The scene as another camera sees it.
    pub fn frame_from(&mut self, camera: Camera) -> Result<DrawList<'_>, Error> {
        let pending = self.retrying(|this| {
            this.follow();
            let pending =
                PendingFrame::new(&this.scene.state, &this.directory, &this.stream, camera);
            this.stream
                .load(&mut this.source, &this.directory, pending.needs())?;
            Ok(pending)
        })?;
        let list = pending.finish(&self.scene.state, &self.directory, &self.stream);
        let triangles = list.items.iter().map(|item| match item {
            Item::Mesh(mesh) => mesh.indices.len() as u32 / 3,
            _ => 0,
        });
        self.triangles = triangles.fold(0, u32::saturating_add);
        Ok(list)
    }

    /// Reads up to `budget` bytes of the shown and expected maps, nearest first, and says how
    /// many. Zero means that everything is in memory, or as much of it as fits.
    ///
    /// It leaves the last frame's bytes where they are, so it can run while that is being drawn.
    pub fn read_ahead(&mut self, budget: usize) -> Result<usize, Error> {
        self.retrying(|this| {
            this.follow();
            let state = &this.scene.state;
            let shown = state
                .maps
                .iter()
                .flatten()
                .map(|it| (it.id, Some(state.centre - it.offset)));
            let all = shown.chain(this.expected.iter().map(|&id| (id, None)));
            let maps: Vec<_> = all
                .filter_map(|(id, centre)| Some((this.directory.map(id)?, centre)))
                .collect();
            this.stream
                .read_ahead(&mut this.source, &this.directory, &maps, budget)
        })
    }

    fn follow(&mut self) {
        let shown = self.scene.state.maps.iter().flatten().map(|map| map.id);
        let maps: Vec<_> = shown.chain(self.expected.iter().copied()).collect();
        let detail = Detail::new(self.scene.quality(), self.directory.meta().flags);
        self.stream.follow(&self.directory, detail, &maps);
    }

    fn retrying<T>(&mut self, attempt: impl Fn(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if !self.unverified {
            match attempt(self) {
                Err(Error::Source(_)) => self.unverified = true,
                done => return done,
            }
        }
        // They may be another pak's by now, and a second directory needs the room.
        self.drop_decoded_blocks();
        self.source.reopen()?;
        let directory = Directory::read(&mut self.source)?;
        if directory != self.directory {
            let programs = directory.read_span(directory.audio_programs(), &mut self.source)?;
            self.adopt(directory, programs);
        }
        self.unverified = false;
        attempt(self)
    }

    fn adopt(&mut self, directory: Directory<'static>, programs: Vec<u8>) {
        self.directory = directory;
        self.unverified = false;
        self.scene.synth().set_programs(programs);
        self.stream.forget();
        self.generation = self.generation.wrapping_add(1);
    }
}

impl<S: Source> Surface for Runtime<S> {
    fn op(&mut self, op: Op<'_>) {
        self.scene.op(op);
    }

    fn expect_maps(&mut self, maps: &[u32]) {
        self.expected = maps.iter().copied().take(MAX_EXPECTED_MAPS).collect();
    }

    fn pak(&mut self) -> Option<(&Directory<'static>, &mut dyn Source)> {
        Some((&self.directory, &mut self.source))
    }
}

//! Generated props, resolved into models that the measure stage places.

mod entities;
mod layout;
mod weight;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use vxcook_cache::Key;
use vxcook_generators::{Error, Registry, Request, Value};
use vxcook_model::{Diagnostic, Place, Prop, PropValue, VoxModel};
use vxcook_spec::CELL_PX;
use vxcook_voxelize::shapes::ModelRef;
use vxcook_world::db::TrackedMap;

pub(crate) use entities::GROUP as ENTITY_GROUP;

use crate::database::Db;
use entities::Wanted;
use layout::{Ground, Spot};

/// The most props on a map.
const MAX_COPIES: usize = 4096;
/// The most cells, air included, in all of a map's props.
const MAX_CELLS: usize = 1 << 28;

/// A map's generated props.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Props {
    pub placed: Vec<(ModelRef, [i16; 3])>,
    /// The cells that they block.
    pub solid: Vec<[i32; 2]>,
    /// The cache entries of their entities.
    pub keys: BTreeSet<Key>,
    pub diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked]
pub(crate) fn props<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> Props {
    let source = map.map(db);
    if source.props.is_empty() {
        return Props::default();
    }
    let _span = tracing::info_span!("generate", map = map.id(db)).entered();
    if let Some(error) = weight::refusal(db, map.id(db), &copies(db, map)) {
        return Props {
            diagnostics: vec![error],
            ..Props::default()
        };
    }
    let mut placer = Placer {
        models: map.models(db),
        db,
        ground: Ground::new(source, map.tileset(db).tileset(db)),
        props: Props::default(),
        solid: BTreeSet::new(),
        cells: 0,
    };
    // Single props come first, so that scatters can keep clear of the solid ones.
    let (scatters, singles): (Vec<_>, Vec<_>) =
        source.props.iter().partition(|prop| prop.scatter.is_some());
    singles.into_iter().for_each(|prop| placer.place(prop));
    placer.ground.reserve(&placer.solid);
    scatters.into_iter().for_each(|prop| placer.place(prop));
    placer.props.solid = placer.solid.into_iter().collect();
    placer.props
}

/// The cache entries that [`props`] may ask for, found without generating anything. A few more
/// than it does, since only their voxels tell which cells solid props keep scatters from.
#[salsa::tracked]
pub(crate) fn entity_keys<'db>(db: &'db dyn Db, map: TrackedMap<'db>) -> BTreeSet<Key> {
    copies(db, map).iter().flat_map(entities::keys_of).collect()
}

/// What each of a map's props asks for, and a few that solid props will crowd out.
fn copies(db: &dyn Db, map: TrackedMap) -> Vec<Request> {
    let source = map.map(db);
    let ground = Ground::new(source, map.tileset(db).tileset(db));
    let generated = source.props.iter().filter(|prop| prop.model().is_none());
    let copies = generated.filter_map(|prop| {
        let request = request(prop, &db.shared().options.generators, &mut Vec::new())?;
        let spots = ground.spots(prop, (request.generator().id(), request.seed), MAX_COPIES)?;
        Some((spots.into_iter()).map(move |spot| request.with_seed(spot.seed)))
    });
    copies.flatten().take(MAX_COPIES).collect()
}

/// Where a prop's voxels come from.
enum Source {
    Generator(Request),
    File(Box<entities::Placeable>),
}

struct Placer<'a> {
    models: &'a BTreeMap<String, Arc<VoxModel>>,
    db: &'a dyn Db,
    ground: Ground<'a>,
    props: Props,
    solid: BTreeSet<[i32; 2]>,
    /// How many the entities so far have.
    cells: usize,
}

impl Placer<'_> {
    fn place(&mut self, prop: &Prop) {
        let mut findings = Vec::new();
        let source = match prop.model() {
            Some(path) => self
                .models
                .get(path)
                .map(|model| Source::File(Box::new(entities::from_file(model, prop.turns)))),
            None => request(prop, &self.db.shared().options.generators, &mut findings)
                .map(Source::Generator),
        };
        if let Some(source) = source
            && let Err(error) = self.place_copies(prop, &source, &mut findings)
        {
            findings.push(error.into());
        }
        let owner = match prop.name.as_str() {
            "" => format!("prop (id {})", prop.id),
            name => format!("prop `{name:.60}` (id {})", prop.id),
        };
        let place = Place::Cell(prop.x.div_euclid(CELL_PX), prop.y.div_euclid(CELL_PX));
        self.props
            .diagnostics
            .extend(findings.into_iter().map(|finding| Diagnostic {
                message: format!("{owner}: {}", finding.message),
                ..finding.at(place)
            }));
    }

    fn place_copies(
        &mut self,
        prop: &Prop,
        source: &Source,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<(), Error> {
        let room = MAX_COPIES - self.props.placed.len();
        let seeding = match source {
            Source::Generator(request) => (request.generator().id(), request.seed),
            Source::File(_) => (Prop::MODEL, prop.seed.unwrap_or(0)),
        };
        let spots = self.ground.spots(prop, seeding, room).ok_or_else(|| {
            Error::new(
                format!("the map would have over {MAX_COPIES} props"),
                "raise `spacing`, or split the map",
            )
        })?;
        if spots.is_empty() {
            let hint = "props are scattered only on cells that can be walked on; move or enlarge it, or lower `spacing`";
            findings.push(Diagnostic::warning("nothing is scattered in its rectangle").hint(hint));
        }
        for Spot { at: [x, y], seed } in spots {
            self.check_room()?;
            let model = match source {
                Source::File(model) => model,
                Source::Generator(request) => {
                    let request = request.with_seed(seed);
                    self.props.keys.extend(entities::keys_of(&request));
                    let model = entities::model(self.db, Wanted::new(self.db, request), prop.turns);
                    model.as_ref().map_err(Error::clone)?
                }
            };
            self.cells += model.cells;
            self.props
                .placed
                .push((model.model.clone(), [x as i16, 0, y as i16]));
            if prop.solid {
                let blocked = self.ground.blocked(&model.footprint, [x, y]);
                findings.extend(self.ground.blocked_warp(&blocked));
                self.solid.extend(blocked);
            }
        }
        Ok(())
    }

    fn check_room(&self) -> Result<(), Error> {
        if self.cells <= MAX_CELLS {
            return Ok(());
        }
        Err(Error::new(
            format!("the boxes of the map's props hold over {MAX_CELLS} voxels"),
            "use fewer or smaller props, or split the map",
        ))
    }
}

/// What an object asks for, unless it has errors. Its seed and parameters override its code's.
fn request(prop: &Prop, registry: &Registry, findings: &mut Vec<Diagnostic>) -> Option<Request> {
    let started = start(prop, registry, findings);
    let mut request = started.map_err(|error| findings.push(error.into())).ok()?;
    request.seed = prop.seed.unwrap_or(request.seed);
    let mut errors = Vec::from_iter(prop.scale.and_then(|scale| request.set_scale(scale).err()));
    for (path, value) in &prop.params {
        let value = match value {
            PropValue::Bool(flag) => Value::Bool(*flag),
            PropValue::Number(number) => Value::Number(*number),
            PropValue::Text(text) if text.trim().is_empty() => continue,
            PropValue::Text(text) => Value::Text(text.clone()),
        };
        errors.extend(request.set(path, value).err());
    }
    let is_sound = errors.is_empty();
    findings.extend(errors.into_iter().map(Diagnostic::from));
    is_sound.then_some(request)
}

fn start(
    prop: &Prop,
    registry: &Registry,
    findings: &mut Vec<Diagnostic>,
) -> Result<Request, Error> {
    let Some(code) = &prop.code else {
        return registry.request(prop.generator.as_deref().unwrap_or_default());
    };
    let decoded = registry.decode(code)?;
    findings.extend(
        decoded
            .warning()
            .map(|said| Diagnostic::warning(said.message).hint(said.hint)),
    );
    let coded = decoded.request.generator().id();
    match &prop.generator {
        Some(named) if named != coded => Err(Error::new(
            format!("its `code` is for `{coded}`, and its `generator` is `{named:.80}`"),
            "remove one of the two",
        )),
        _ => Ok(decoded.request),
    }
}

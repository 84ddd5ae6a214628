//! Holds a generator to its contract.

mod declared;
mod records;

use std::collections::BTreeSet;
use std::fmt;

use vxcook_model::Digest;

pub use records::Records;

use crate::{AIR, Entity, Error, Generator, NATIVE_SCALE, Registry, Request, Rng, floating};

/// Two seeds that must give different entities.
const SEEDS: [u32; 2] = [1234, 9876];
const EXTREMES_SEED: u32 = 77;
const SHARE_SEED: u32 = 4242;
/// How often all parameters are set at once, each to one of its extremes.
const MIXTURES: u32 = 12;

/// A part of the contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Check {
    /// The id and the version are well formed, and there is a code fingerprint.
    Identity,
    /// There are 1 to 255 distinct roles, and the loose ones are among them.
    Roles,
    /// Paths are distinct, and ranges and defaults lie on their grids.
    Defaults,
    /// The seed alone decides the entity, and does decide it.
    Determinism,
    /// The cells fill the box, are not all air, and name only declared roles.
    Values,
    /// The anchor lies in the box.
    Anchor,
    /// Faces join every voxel to the lowest layer.
    Grounded,
    /// A share code gives back the request that it was made from.
    ShareCodes,
    /// Every parameter matters, and its extremes give sound entities, alone and mixed.
    Extremes,
    /// Each finer scale gives the native design with more detail.
    Scales,
    /// The output is what was recorded for this version.
    Digests,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShareCodes => f.write_str("share codes"),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// One way in which a generator breaks the contract.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breach {
    /// The part that it breaks.
    pub check: Check,
    /// How.
    pub message: String,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.check, self.message)
    }
}

/// What checking one generator found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The generator's id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// What is wrong. It is empty if the generator keeps the contract.
    pub breaches: Vec<Breach>,
    /// How many entities were built.
    pub built: usize,
    /// For each scale, a hash of all that was built at it.
    pub digests: Vec<(u32, Digest)>,
}

impl Report {
    fn breach(&mut self, check: Check, message: impl Into<String>) {
        self.breaches.push(Breach {
            check,
            message: message.into(),
        });
    }
}

/// Checks the generator `id`, and compares its output with `records`.
///
/// # Errors
/// If there is no such generator.
pub fn check(registry: &Registry, id: &str, records: &Records) -> Result<Report, Error> {
    let defaults = registry.request(id)?.with_seed(SEEDS[0]);
    let generator = defaults.generator();
    let mut report = Report {
        id: id.to_owned(),
        version: generator.version().to_owned(),
        ..Report::default()
    };
    declared::check(generator, &mut report);
    if !report.breaches.is_empty() {
        return Ok(report);
    }
    let mut checker = Checker {
        registry,
        report,
        // A range or a step decides what old share codes mean, so it counts as output.
        outputs: (generator.params().iter())
            .map(|spec| Digest::of(&spec.kind))
            .collect(),
    };
    // What is wrong with the defaults would be reported again for every parameter.
    if let Some(native) = checker.defaults(&defaults) {
        checker.extremes(&defaults.with_seed(EXTREMES_SEED));
        checker.close_scale(NATIVE_SCALE);
        for &scale in generator.scales() {
            let mut fine = defaults.clone();
            fine.set_scale(scale)?;
            checker.scale(&fine, &native);
            checker.close_scale(scale);
        }
    }
    if checker.report.breaches.is_empty() {
        records.compare(&mut checker.report);
    }
    Ok(checker.report)
}

struct Checker<'a> {
    registry: &'a Registry,
    report: Report,
    /// What has been built at the current scale.
    outputs: Vec<Digest>,
}

impl Checker<'_> {
    fn close_scale(&mut self, scale: u32) {
        let outputs = std::mem::take(&mut self.outputs);
        self.report.digests.push((scale, Digest::of(&outputs)));
    }

    /// A sound entity and its digest. A flaw is blamed on `blame`, if there is one.
    fn build(
        &mut self,
        request: &Request,
        blame: Option<Check>,
        case: &str,
    ) -> Option<(Entity, Digest)> {
        self.report.built += 1;
        let sound = request
            .generate()
            .map_err(|said| (Check::Values, said))
            .and_then(|entity| {
                let flaw =
                    flaw(request.generator(), &entity).or_else(|| floating(request, &entity));
                flaw.map_or(Ok(entity), Err)
            });
        match sound {
            Ok(entity) => {
                let digest = entity.digest();
                self.outputs.push(digest);
                Some((entity, digest))
            }
            Err((check, flaw)) => {
                let message = format!("{case}, seed {}: {flaw}", request.seed);
                self.report.breach(blame.unwrap_or(check), message);
                None
            }
        }
    }

    fn defaults(&mut self, request: &Request) -> Option<Entity> {
        let mut build = |seed| self.build(&request.with_seed(seed), None, "the defaults");
        let [first, other, again] = [build(SEEDS[0])?, build(SEEDS[1])?, build(SEEDS[0])?];
        if first.1 != again.1 {
            self.report
                .breach(Check::Determinism, "one seed gave two different entities");
            return None;
        }
        if first.1 == other.1 {
            self.report
                .breach(Check::Determinism, "two seeds gave the same entity");
        }
        self.share_code(&request.with_seed(SHARE_SEED), "the defaults");
        Some(first.0)
    }

    fn share_code(&mut self, request: &Request, case: &str) {
        let decoded = request
            .encode()
            .and_then(|code| self.registry.decode(&code));
        let flaw = match decoded {
            Ok(decoded) if decoded.request == *request => return,
            Ok(decoded) => format!("it came back as {:?}", decoded.request),
            Err(error) => error.message,
        };
        self.report
            .breach(Check::ShareCodes, format!("{case}: {flaw}"));
    }

    fn extremes(&mut self, defaults: &Request) {
        let specs = defaults.generator().params();
        for spec in specs {
            let mut seen = BTreeSet::new();
            for value in spec.extremes() {
                let case = format!("`{}` = {value}", spec.path);
                let Some(digest) = self.extreme(defaults, [(spec.path, value)], &case) else {
                    continue;
                };
                if !seen.insert(digest) {
                    let message = format!("{case} gives the same entity as another value");
                    self.report.breach(Check::Extremes, message);
                }
            }
        }
        for seed in 0..MIXTURES {
            let mut rng = Rng::new(seed);
            let pick = |spec: &crate::ParamSpec| {
                let mut extremes = spec.extremes();
                (spec.path, extremes.swap_remove(rng.below(extremes.len())))
            };
            let values: Vec<_> = specs.iter().map(pick).collect();
            let case: Vec<_> = values
                .iter()
                .map(|(path, value)| format!("{path}={value}"))
                .collect();
            self.extreme(&defaults.with_seed(seed), values, &case.join(" "));
        }
    }

    fn extreme<'a>(
        &mut self,
        defaults: &Request,
        values: impl IntoIterator<Item = (&'a str, crate::Value)>,
        case: &str,
    ) -> Option<Digest> {
        let mut request = defaults.clone();
        for (path, value) in values {
            if let Err(error) = request.set(path, value) {
                self.report.breach(Check::Extremes, error.message);
            }
        }
        self.share_code(&request, case);
        Some(self.build(&request, Some(Check::Extremes), case)?.1)
    }

    fn scale(&mut self, request: &Request, native: &Entity) {
        let case = format!("{} voxels per metre", request.context().voxels_per_metre);
        let Some((fine, digest)) = self.build(request, Some(Check::Scales), &case) else {
            return;
        };
        let flaw = unfaithful(&fine, native, request.context().refinement());
        drop(fine);
        if let Some(flaw) = flaw {
            self.report.breach(Check::Scales, format!("{case}: {flaw}"));
        }
        self.report.built += 1;
        if request.generate().map(|again| again.digest()) != Ok(digest) {
            let message = format!("{case}: one seed gave two different entities");
            self.report.breach(Check::Determinism, message);
        }
    }
}

/// What makes an entity unsafe to use, if anything.
pub(crate) fn flaw(generator: &dyn Generator, entity: &Entity) -> Option<(Check, String)> {
    let Entity {
        size,
        anchor,
        roles,
        cells,
    } = entity;
    let volume = size
        .iter()
        .try_fold(1_usize, |all, &side| all.checked_mul(side));
    let highest = cells.iter().fold(AIR, |highest, &cell| highest.max(cell));
    let declared = generator.roles().iter().map(|role| role.id);
    let flaw = if volume != Some(cells.len()) {
        format!("{} cells do not fill a box of {size:?}", cells.len())
    } else if highest == AIR {
        "the entity is empty".to_owned()
    } else if !roles.iter().map(|role| role.id).eq(declared) {
        "the entity's roles are not the declared ones in their order".to_owned()
    } else if usize::from(highest) > roles.len() {
        format!(
            "a cell holds {highest}, and the last role is {}",
            roles.len()
        )
    } else {
        let inside = (0..3).all(|axis| (0.0..=size[axis] as f32).contains(&anchor[axis]));
        return (!inside).then(|| {
            (
                Check::Anchor,
                format!("the anchor {anchor:?} is outside a box of {size:?}"),
            )
        });
    };
    Some((Check::Values, flaw))
}

fn floating(request: &Request, entity: &Entity) -> Option<(Check, String)> {
    let loose = match request.context().refinement() {
        1 => &[],
        _ => request.generator().loose_roles(),
    };
    let count: usize = floating::stretches(entity, loose)
        .iter()
        .map(ExactSizeIterator::len)
        .sum();
    (count > 0).then(|| (Check::Grounded, format!("{count} of its voxels float")))
}

/// Why `fine` is not `native` with `k` times the detail, if it is not.
fn unfaithful(fine: &Entity, native: &Entity, k: usize) -> Option<String> {
    let size = native.size.map(|side| side * k);
    let anchor = native.anchor.map(|at| at * k as f32);
    let is_enlarged = |([y, z], row): ([usize; 2], &[u8])| {
        let native = &native.cells[native.index([0, y / k, z / k])..];
        row.chunks(k)
            .zip(native)
            .all(|(cells, coarse)| cells.iter().all(|cell| cell == coarse))
    };
    if fine.size != size {
        Some(format!("the size is {:?} and not {size:?}", fine.size))
    } else if (0..3).any(|axis| (fine.anchor[axis] - anchor[axis]).abs() > 1e-3) {
        Some(format!(
            "the anchor is {:?} and not {anchor:?}",
            fine.anchor
        ))
    } else if !fine.strays(native, k).is_empty() {
        Some("some voxels are more than a native voxel away from the native model".to_owned())
    } else if fine.rows().all(is_enlarged) {
        Some("it is the native model enlarged, with no more detail".to_owned())
    } else {
        None
    }
}

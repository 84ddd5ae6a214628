//! Share codes: a generator, a seed and parameters as one word.
//!
//! A code is unpadded base64url of: the format byte; the id and the version, each after its
//! length; a 16-bit hash of the specs; the seed; and each parameter's position in its range.
//! Lengths, the seed and positions are LEB128.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::{Error, Kind, NATIVE_SCALE, ParamSpec, Registry, Request, hash_seed};

const FORMAT: u8 = 1;

/// A code is about 50 characters long, so anything beyond this is something else.
const MAX_CODE_LEN: usize = 4096;

/// What a share code asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// The request, at the native scale.
    pub request: Request,
    /// The version of the generator that the code was made with.
    pub version: String,
}

impl Decoded {
    /// What to tell the user if the code was made with another version.
    pub fn warning(&self) -> Option<Error> {
        let generator = self.request.generator();
        (self.version != generator.version()).then(|| {
            let (id, now) = (generator.id(), generator.version());
            let fresh = self.request.encode().unwrap_or_default();
            Error::new(
                format!("the share code is for version {:.40} of `{id}`, and {now} may build something else", self.version),
                format!("if it looks right, replace the code with {fresh}"),
            )
        })
    }
}

impl Request {
    /// The share code.
    ///
    /// # Errors
    /// If a code would lose something: a value between two steps, or a finer scale.
    pub fn encode(&self) -> Result<String, Error> {
        if self.context().voxels_per_metre != NATIVE_SCALE {
            return Err(Error::new(
                "a share code cannot carry a scale",
                "leave the scale out, and give it beside the code when building",
            ));
        }
        let generator = self.generator();
        let mut bytes = vec![FORMAT];
        for text in [generator.id(), generator.version()] {
            push_varint(&mut bytes, text.len() as u32);
            bytes.extend(text.bytes());
        }
        bytes.extend(layout(generator.params()));
        push_varint(&mut bytes, self.seed);
        for spec in generator.params() {
            push_varint(&mut bytes, self.exact_position(spec)?);
        }
        Ok(URL_SAFE_NO_PAD.encode(bytes))
    }

    fn exact_position(&self, spec: &ParamSpec) -> Result<u32, Error> {
        let value = self
            .params()
            .get(spec.path)
            .cloned()
            .unwrap_or_else(|| spec.default());
        let position = spec.position(&value);
        position.filter(|_| spec.is_on_grid(&value)).ok_or_else(|| {
            let hint = match position.and_then(|at| spec.value_at(at)) {
                Some(nearest) => format!("the nearest value that it can carry is {nearest}"),
                None => format!("make it {}", spec.expects()),
            };
            Error::new(
                format!("a share code cannot carry `{}` = {value}", spec.path),
                hint,
            )
        })
    }
}

impl Registry {
    /// Reads a share code. White space is ignored, so a code may be wrapped over lines.
    ///
    /// # Errors
    /// If it is damaged, or is for an unknown generator or for other parameters.
    pub fn decode(&self, code: &str) -> Result<Decoded, Error> {
        let bytes = bytes_of(code)?;
        let mut reader = Reader(&bytes);
        if reader.take(1)? != [FORMAT] {
            return Err(damaged("it does not start like one of format 1"));
        }
        let (id, version) = (reader.text()?, reader.text()?);
        let mut request = self.request(id)?;
        let specs = request.generator().params().to_vec();
        if reader.take(2)? != layout(&specs) {
            return Err(Error::new(
                format!(
                    "the share code is damaged, or is for other parameters than those of `{id}` {}",
                    request.generator().version()
                ),
                "copy the code again, or make a new one with `vxcook gen code`",
            ));
        }
        request.seed = reader.varint()?;
        for spec in specs {
            let value = spec.value_at(reader.varint()?);
            let value =
                value.ok_or_else(|| damaged(&format!("its `{}` is out of range", spec.path)))?;
            request.set(spec.path, value)?;
        }
        if !reader.0.is_empty() {
            return Err(damaged("it goes on after its last parameter"));
        }
        Ok(Decoded {
            request,
            version: version.to_owned(),
        })
    }
}

/// Twelve hexadecimal digits to tell share codes apart by.
pub fn code_fingerprint(code: &str) -> String {
    let second = code.encode_utf16().fold(0x9e37_79b1_u32, |hash, unit| {
        hash.wrapping_add(unit.into()).wrapping_mul(0x85eb_ca6b)
    });
    format!("{:08x}{:04x}", hash_seed(code), second >> 16)
}

fn bytes_of(code: &str) -> Result<Vec<u8>, Error> {
    if code.len() > MAX_CODE_LEN {
        return Err(damaged(&format!(
            "it is over {MAX_CODE_LEN} characters long"
        )));
    }
    let code: String = code.split_whitespace().collect();
    let is_foreign = |letter: &char| !letter.is_ascii_alphanumeric() && !"-_".contains(*letter);
    if let Some(foreign) = code.chars().find(is_foreign) {
        return Err(damaged(&format!("it contains {foreign:?}")));
    }
    URL_SAFE_NO_PAD
        .decode(code)
        .map_err(|_| damaged("its end is missing or wrong"))
}

fn damaged(how: &str) -> Error {
    Error::new(
        format!("the share code is damaged: {how}"),
        "copy the whole code again, or make a new one with `vxcook gen code`",
    )
}

/// A hash of what the positions in a code refer to.
fn layout(specs: &[ParamSpec]) -> [u8; 2] {
    let describe = |spec: &ParamSpec| match spec.kind {
        Kind::Int { .. } => format!("{}:int:", spec.path),
        Kind::Number { .. } => format!("{}:number:", spec.path),
        Kind::Bool { .. } => format!("{}:bool:", spec.path),
        Kind::Enum { options, .. } => format!("{}:enum:{}", spec.path, options.join(",")),
    };
    (hash_seed(&specs.iter().map(describe).collect::<String>()) as u16).to_be_bytes()
}

fn push_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0
            .split_off(..count)
            .ok_or_else(|| damaged("it ends too soon"))
    }

    fn varint(&mut self) -> Result<u32, Error> {
        let too_large = || damaged("a number in it is too large");
        let mut number = 0_u64;
        for shift in (0..u32::BITS).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| too_large());
            }
        }
        Err(too_large())
    }

    fn text(&mut self) -> Result<&'a str, Error> {
        let len = self.varint()? as usize;
        str::from_utf8(self.take(len)?).map_err(|_| damaged("a name in it is not text"))
    }
}

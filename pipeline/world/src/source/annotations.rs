//! What a Tiled map says that only makes sense beside other maps: doors' names, and allowances.

use vxcook_model::{Diagnostic, Warp};

use crate::names;
use crate::notes::Code;
use crate::tiled::PropertyReader;

#[derive(Debug, Default)]
pub(crate) struct Annotations {
    /// One for each warp, in their order.
    pub doors: Vec<Door>,
    /// Each code that is allowed, on an object's cell or on the whole map.
    pub allowed: Vec<(Code, Option<[i32; 2]>)>,
}

/// The names at the two ends of a warp.
#[derive(Clone, Debug, Default)]
pub(crate) struct Door {
    /// Its own, which may be empty.
    pub name: String,
    /// That of the warp to arrive on, unless that is given by number.
    pub other_end: Option<String>,
}

impl Annotations {
    /// Reads the property `allow`, a list of codes.
    pub fn allow(&mut self, cell: Option<[i32; 2]>, properties: &mut PropertyReader<'_>) {
        let typed = properties.word("allow").unwrap_or_default();
        let words = typed.split(|it: char| it == ',' || it.is_whitespace());
        for word in words.filter(|word| !word.is_empty()) {
            match Code::parse(word) {
                Ok(code) => self.allowed.push((code, cell)),
                Err(hint) => properties.add_about(
                    "allow",
                    Diagnostic::warning(format!("`allow` has the unknown code `{word:.60}`"))
                        .hint(hint),
                ),
            }
        }
    }
}

/// Reads a warp. Its other end is `MAP.NAME` or `MAP.NUMBER` in `destMap`, or else `destWarp`.
pub(super) fn warp(
    name: &str,
    [x, y]: [i32; 2],
    properties: &mut PropertyReader<'_>,
) -> (Warp, Door) {
    let typed = properties.word("destMap").unwrap_or_else(|| {
        properties.missing(
            "destMap",
            "name the map and warp that it leads to, as BOAT_HOUSE.front, or LAST_MAP for back outside",
        );
        Warp::LAST_MAP.to_owned()
    });
    let (map, end) = typed.split_once('.').unwrap_or((&typed, ""));
    let (dest_warp, other_end) = match end.trim() {
        "" => (properties.number("destWarp", 1..=u16::MAX.into()), None),
        end => {
            properties.allow(&["destWarp"]);
            let number = end.parse::<u16>().ok().map(u32::from);
            (number, number.is_none().then(|| end.to_owned()))
        }
    };
    let warp = Warp {
        x,
        y,
        dest_map: names::constant(map),
        dest_warp: dest_warp.unwrap_or(1),
    };
    let name = crate::text::composed(name.trim()).into_owned();
    (warp, Door { name, other_end })
}

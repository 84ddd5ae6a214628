//! What a hack's tileset takes over from the tilesets that the profile and the colour pack know.
//!
//! Both describe tiles by number. A hack copies tiles into new tilesets and moves them about in old
//! ones, so here a tile is known by its art, or else by keeping its places in the blocks.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use vxcook_model::shapes::{ConditionalPin, Figure, Shapes, Template};
use vxcook_model::{BLOCK_SIDE, Diagnostic, Palette, Tile, Tileset, TilesetColors};

/// Where the tiles of one tileset come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lineage {
    /// The one that it has most in common with comes first.
    donors: Vec<Donor>,
    /// By tile id: which donor, and which of its tiles.
    sources: BTreeMap<u8, (usize, u8)>,
    /// Of the tiles that its blocks use: how many there are, and how many have known art.
    used: usize,
    known: usize,
    /// The tiles that its blocks use and that have no source.
    left: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Donor {
    tileset: Arc<Tileset>,
    /// By the donor's tile, the heir's tile that stands for it.
    heirs: BTreeMap<u8, u8>,
}

/// What an heir has in common with a known tileset.
struct Likeness<'a> {
    tileset: &'a Arc<Tileset>,
    /// By the heir's tile, a tile with equal art.
    by_art: BTreeMap<u8, u8>,
    /// Tiles that the blocks of both use in the same places.
    in_place: BTreeSet<u8>,
}

fn numbered(tileset: &Tileset) -> impl DoubleEndedIterator<Item = (u8, &Tile)> {
    (tileset.tiles.iter().enumerate()).map(|(tile, art)| (tile as u8, art))
}

/// One shade all over, which says nothing of what it draws.
fn is_plain(art: &Tile) -> bool {
    art.as_flattened().iter().all(|&shade| shade == art[0][0])
}

impl<'a> Likeness<'a> {
    fn of(heir: &Tileset, tileset: &'a Arc<Tileset>) -> Self {
        let by_look: BTreeMap<&Tile, u8> = numbered(tileset)
            .rev()
            .map(|(tile, art)| (art, tile))
            .collect();
        let by_art = numbered(heir).filter_map(|(tile, art)| {
            match tileset.tiles.get(usize::from(tile)) == Some(art) {
                true => Some((tile, tile)),
                false => Some((tile, *by_look.get(art)?)),
            }
        });
        // By tile: how often the known blocks use it, and how often the heir's do in the same place.
        let mut uses = BTreeMap::<u8, [usize; 2]>::new();
        for (at, &tile) in tileset.blocks.as_flattened().iter().enumerate() {
            let [all, kept] = uses.entry(tile).or_default();
            *all += 1;
            *kept += usize::from(heir.blocks.as_flattened().get(at) == Some(&tile));
        }
        let kept = uses.iter().filter(|(_, [all, kept])| kept * 2 >= *all);
        let mut in_place: BTreeSet<u8> = kept.map(|(&tile, _)| tile).collect();
        // Unrelated blocksets agree here and there by chance.
        if in_place.len() * 3 < uses.len() {
            in_place.clear();
        }
        Self {
            tileset,
            by_art: by_art.collect(),
            in_place,
        }
    }

    fn score(&self, heir: &Tileset) -> usize {
        let telling = self
            .by_art
            .keys()
            .filter(|&&tile| !is_plain(heir.tile(tile)));
        telling.count() + self.in_place.len()
    }
}

impl Lineage {
    /// `None` for a tileset that has a known one's id and art.
    pub fn trace(heir: &Tileset, known: &[&Arc<Tileset>]) -> Option<Self> {
        if known.is_empty()
            || known
                .iter()
                .any(|it| it.id == heir.id && it.tiles == heir.tiles)
        {
            return None;
        }
        let mut likenesses: Vec<Likeness> = known.iter().map(|it| Likeness::of(heir, it)).collect();
        likenesses.retain(|it| it.tileset.id == heir.id || it.score(heir) > 0);
        likenesses
            .sort_by_cached_key(|it| (it.tileset.id != heir.id, std::cmp::Reverse(it.score(heir))));

        let used: BTreeSet<u8> = heir.blocks.as_flattened().iter().copied().collect();
        let mut lineage = Self::default();
        for (tile, art) in numbered(heir) {
            let asked = if is_plain(art) { 1 } else { likenesses.len() };
            let mut matches = likenesses.iter().take(asked).enumerate();
            let by_art = matches.find_map(|(donor, it)| Some((donor, *it.by_art.get(&tile)?)));
            let is_in_place = likenesses
                .first()
                .is_some_and(|it| it.in_place.contains(&tile));
            let source = is_in_place.then_some((0, tile)).or(by_art);
            lineage.sources.extend(source.map(|source| (tile, source)));
            if used.contains(&tile) {
                lineage.used += 1;
                lineage.known += usize::from(by_art.is_some());
                lineage.left.extend(source.is_none().then_some(tile));
            }
        }
        for (donor, likeness) in likenesses.into_iter().enumerate() {
            // A donor may have the same art under several numbers.
            let by_look: BTreeMap<&Tile, u8> = numbered(heir)
                .rev()
                .map(|(tile, art)| (art, tile))
                .collect();
            let alike = numbered(likeness.tileset)
                .filter_map(|(tile, art)| Some((tile, *by_look.get(art)?)));
            let mut heirs: BTreeMap<u8, u8> = alike.collect();
            let given = || {
                lineage
                    .sources
                    .iter()
                    .filter(|(_, source)| source.0 == donor)
            };
            heirs.extend(given().rev().map(|(&tile, source)| (source.1, tile)));
            heirs.extend(
                given()
                    .filter(|(tile, source)| **tile == source.1)
                    .map(|(&tile, _)| (tile, tile)),
            );
            heirs.retain(|_, _| given().next().is_some());
            let tileset = Arc::clone(likeness.tileset);
            lineage.donors.push(Donor { tileset, heirs });
        }
        Some(lineage)
    }

    /// Whether the heir is a changed copy of the known tileset `id`, more than of any other.
    pub fn is_variant_of(&self, id: &str) -> bool {
        self.donors
            .first()
            .is_some_and(|donor| donor.tileset.id == id)
    }

    /// The heir's tiles whose source is one that `holds` of.
    fn tiles_where(&self, holds: impl Fn(&Tileset, u8) -> bool) -> impl Iterator<Item = u8> {
        let sources = self.sources.iter();
        (sources.filter(move |(_, (donor, tile))| holds(&self.donors[*donor].tileset, *tile)))
            .map(|(&tile, _)| tile)
    }

    /// Gives a new tileset the water and the shore that its art shows, and its donor's sky.
    pub fn mark(&self, heir: &mut Tileset) {
        let ripples = |tileset: &Tileset, tile: u8| {
            tileset.flower != Some(tile) && tileset.animations.iter().any(|it| it.tile == tile)
        };
        let mut water: BTreeSet<u8> = self
            .tiles_where(|donor, tile| donor.water.contains(&tile) && ripples(donor, tile))
            .collect();
        water.append(&mut heir.water);
        // Indoors, the numbers of the shore tiles are those of furniture.
        let shore = self.tiles_where(|donor, tile| donor.shore.contains(&tile) && donor.outdoor);
        heir.shore = shore.filter(|_| !water.is_empty()).collect();
        heir.water = water;
        let from_outdoors = self.tiles_where(|donor, _| donor.outdoor).count();
        heir.outdoor |= from_outdoors * 2 > self.used;
    }

    /// The shapes of the donors, with the heir's tile ids.
    pub fn shapes(&self, shapes_of: impl Fn(&str) -> Shapes) -> Shapes {
        let mut all = Shapes::default();
        for (index, donor) in self
            .donors
            .iter()
            .enumerate()
            .filter(|(index, it)| *index == 0 || !it.heirs.is_empty())
        {
            let mut given = shapes_of(&donor.tileset.id);
            for (&tile, (_, source)) in self.sources.iter().filter(|(_, source)| source.0 == index)
            {
                all.pins
                    .extend(given.pins.get(source).map(|&class| (tile, class)));
                let conditional = given
                    .conditional_pins
                    .get(source)
                    .map(|pins| pins.iter().map(|pin| donor.pin(pin)).collect());
                all.conditional_pins
                    .extend(conditional.map(|pins| (tile, pins)));
                let ground = given
                    .scenery
                    .prop_ground
                    .get(source)
                    .and_then(|ground| donor.heirs.get(ground));
                all.scenery
                    .prop_ground
                    .extend(ground.map(|&ground| (tile, ground)));
                all.scenery.prop_background.extend(
                    given
                        .scenery
                        .prop_background
                        .get(source)
                        .map(|&shades| (tile, shades)),
                );
            }
            add_new(
                &mut all.buildings,
                given.buildings.iter().filter_map(|it| donor.template(it)),
            );
            add_new(
                &mut all.scenery.figures,
                given
                    .scenery
                    .figures
                    .iter()
                    .filter_map(|it| donor.figure(it)),
            );
            add_new(
                &mut all.scenery.mounted,
                given
                    .scenery
                    .mounted
                    .iter()
                    .filter_map(|it| donor.figure(it)),
            );
            if index == 0 {
                all.heights = std::mem::take(&mut given.heights);
                all.scenery.stump_cap = given.scenery.stump_cap;
                all.scenery.can = given.scenery.can;
                all.scenery.bookcase_relief = given.scenery.bookcase_relief;
                all.scenery.bookcase_backfill = given.scenery.bookcase_backfill;
            }
        }
        all
    }

    /// The first donor's palettes, and for each tile the one that is nearest to what its source wears.
    pub fn colors(
        &self,
        heir: &Tileset,
        known: &BTreeMap<String, TilesetColors>,
    ) -> Option<TilesetColors> {
        let mut colors = known.get(&self.donors.first()?.tileset.id)?.clone();
        colors.groups.clear();
        for (&tile, &(donor, source)) in &self.sources {
            let Some(given) = known.get(&self.donors[donor].tileset.id) else {
                continue;
            };
            let group = given
                .groups
                .get(&source)
                .copied()
                .unwrap_or(TilesetColors::DEFAULT_GROUP);
            let nearest = (0..).zip(&colors.palettes).min_by_key(|&(own, palette)| {
                (
                    distance(palette, &given.palettes[usize::from(group)]),
                    own != group,
                )
            });
            let roof = colors
                .roof_group
                .filter(|_| given.roof_group == Some(group));
            colors.groups.extend(
                roof.or(nearest.map(|(own, _)| own))
                    .map(|group| (tile, group)),
            );
        }
        // A tile that is left wears what most of the tiles in its cells wear.
        let mut votes = BTreeMap::<u8, [usize; TilesetColors::GROUPS]>::new();
        for block in &heir.blocks {
            for corner in [0, 2, 2 * BLOCK_SIDE, 2 * BLOCK_SIDE + 2] {
                let cell = [0, 1, BLOCK_SIDE, BLOCK_SIDE + 1].map(|step| block[corner + step]);
                for tile in cell.iter().filter(|tile| !colors.groups.contains_key(tile)) {
                    let counts = votes.entry(*tile).or_default();
                    (cell.iter().filter_map(|other| colors.groups.get(other)))
                        .for_each(|&group| counts[usize::from(group)] += 1);
                }
            }
        }
        for (tile, counts) in votes {
            let commonest = (0..)
                .zip(counts)
                .max_by_key(|&(group, count)| (count, std::cmp::Reverse(group)));
            colors
                .groups
                .extend(commonest.map(|(group, _)| (tile, group)));
        }
        Some(colors)
    }

    /// Says how much of a tileset is known. Nothing is said of an old one that has no new art.
    pub fn warning(&self, id: &str, pinned: impl Fn(u8) -> bool) -> Option<Diagnostic> {
        const MAX_LISTED: usize = 12;
        let donor = self.donors.first().map(|it| &*it.tileset.id);
        let left: Vec<String> = self
            .left
            .iter()
            .filter(|&&tile| !pinned(tile))
            .map(u8::to_string)
            .collect();
        if left.is_empty()
            && (self.known == self.used && donor == Some(id)
                || self
                    .sources
                    .keys()
                    .chain(&self.left)
                    .any(|&tile| pinned(tile)))
        {
            return None;
        }
        let mut message = format!(
            "{} of the {} tiles of {id} have known art",
            self.known, self.used
        );
        if let Some(donor) = donor.filter(|&donor| donor != id) {
            message += &format!(", mostly that of {donor},");
        }
        message += " and take its shapes and colours";
        if let redrawn @ 1.. = self.used - self.known - self.left.len() {
            message += &format!("; {redrawn} are redrawn and keep theirs");
        }
        message += &format!("; {} are left", left.len());
        let more = if left.len() > MAX_LISTED { ", …" } else { "" };
        let listed = left[..left.len().min(MAX_LISTED)].join(", ");
        let eject = format!("`vxcook eject --pins {id}`");
        Some(Diagnostic::warning(message).hint(match left.is_empty() {
            true => format!("look at its maps, and confirm or change the shapes with {eject}"),
            false => format!("tiles {listed}{more} are floor or wall, as they are walked on or not; pin them after {eject}"),
        }))
    }
}

impl Donor {
    fn all(&self, tiles: &[u8]) -> Option<Vec<u8>> {
        tiles
            .iter()
            .map(|tile| self.heirs.get(tile).copied())
            .collect()
    }

    fn any(&self, tiles: &BTreeSet<u8>) -> BTreeSet<u8> {
        tiles
            .iter()
            .filter_map(|tile| self.heirs.get(tile).copied())
            .collect()
    }

    fn pin(&self, pin: &ConditionalPin) -> ConditionalPin {
        ConditionalPin {
            tiles: self.any(&pin.tiles),
            ..*pin
        }
    }

    /// `None` if the heir lacks one of its tiles.
    fn template(&self, template: &Template) -> Option<Template> {
        let rows = |rows: &[Vec<u8>]| {
            rows.iter()
                .map(|row| self.all(row))
                .collect::<Option<Vec<_>>>()
        };
        let mut own = template.clone();
        (own.tiles, own.keep) = (rows(&template.tiles)?, self.any(&template.keep));
        if let Some(blueprint) = &mut own.blueprint {
            blueprint.top_rows = rows(&blueprint.top_rows)?;
        }
        Some(own)
    }

    fn figure(&self, figure: &Figure) -> Option<Figure> {
        Some(Figure {
            tiles: self.all(&figure.tiles)?,
            under: self.all(&figure.under)?,
            ..figure.clone()
        })
    }
}

/// Several tilesets share a sheet, and so offer the same things.
fn add_new<T: PartialEq>(all: &mut Vec<T>, offered: impl Iterator<Item = T>) {
    let known = all.len();
    for thing in offered {
        if !all[..known].contains(&thing) {
            all.push(thing);
        }
    }
}

fn distance(a: &Palette, b: &Palette) -> u32 {
    let channels = a.as_flattened().iter().zip(b.as_flattened());
    channels
        .map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2))
        .sum()
}

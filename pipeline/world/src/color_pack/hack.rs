//! Fits the colour pack, which goes by the stock game's numbers, to a hack that has its own.

use std::collections::BTreeMap;

use vxcook_model::{ColorPack, Map, Rgb, World};

use super::file::{Pack, SpriteChoice};
use crate::cartridge::Cartridge;
use crate::lineage::Lineage;
use crate::pokered::Overlay;

/// How the world under a project's own files differs from the stock game.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hack<'a> {
    pub tree: Option<&'a Overlay>,
    /// By tileset id.
    pub lineages: Option<&'a BTreeMap<String, Lineage>>,
}

impl Hack<'_> {
    /// A pack that was made for the hack, and so names its new tilesets, keeps what it says of them.
    pub(super) fn color_tilesets(self, colors: &mut ColorPack, world: &World) {
        let lineages = self.lineages.into_iter().flatten();
        let heirs =
            lineages.filter(|(id, it)| it.is_variant_of(id) || !colors.tilesets.contains_key(*id));
        let inherited: Vec<_> = heirs
            .filter_map(|(id, it)| {
                Some((
                    id.clone(),
                    it.colors(world.tilesets.get(id)?, &colors.tilesets)?,
                ))
            })
            .collect();
        colors.tilesets.extend(inherited);
    }

    /// A sheet of a tree wears what the cartridge's sheet of the same art wears, or else that of the
    /// same name. Any other draws lots.
    pub(super) fn color_sprites(self, colors: &mut ColorPack, pack: &Pack, cartridge: &Cartridge) {
        let Some(tree) = self.tree else { return };
        let stock = &cartridge.world.art.sprites;
        let palettes = tree.world.art.sprites.iter().filter_map(|(sheet, art)| {
            let same_name = stock.get_key_value(sheet);
            let same_art = same_name
                .into_iter()
                .chain(stock)
                .find(|(_, known)| *known == art);
            let palette = match same_art.or(same_name) {
                Some((known, _)) => colors.sprites.get(known).copied(),
                None => pack.sprite_palette(sheet, SpriteChoice::Random),
            };
            Some((sheet.clone(), palette?))
        });
        colors.sprites = palettes.collect();
    }

    /// The tree's own colours, or else the pack's for the stock map of that name. A map that has
    /// taken the number of one that is gone is that one renamed.
    pub(super) fn roof(
        self,
        pack: &Pack,
        cartridge: Option<&Cartridge>,
        world: &World,
        map: &Map,
    ) -> Option<[Rgb; 2]> {
        let mut number = map.index;
        if let Some((tree, stock)) = self
            .tree
            .zip(cartridge.map(|cartridge| &cartridge.world.maps))
        {
            if let Some(roof) = tree.roofs.get(&map.id) {
                return Some(*roof);
            }
            match stock.get(&map.id) {
                Some(stock) => number = stock.index,
                None if stock
                    .values()
                    .any(|it| it.index == number && world.maps.contains_key(&it.id)) =>
                {
                    return None;
                }
                None => {}
            }
        }
        pack.roofs_by_index.get(&number).copied()
    }
}

//! Fits the colour pack, which goes by the stock game's numbers, to a hack that has its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use vxcook_model::{ColorPack, Map, Rgb, TilesetColors, World};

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
        for (id, own) in self.tree.iter().flat_map(|tree| &tree.tileset_colors) {
            let roof_group = colors.tilesets.get(id).and_then(|known| known.roof_group);
            colors.tilesets.insert(
                id.clone(),
                TilesetColors {
                    roof_group,
                    ..own.clone()
                },
            );
        }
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

    /// The hack's own colours, or else the pack's for the stock map that this one is.
    pub(super) fn roof(
        self,
        pack: &Pack,
        cartridge: Option<&Cartridge>,
        world: &World,
        map: &Map,
    ) -> Option<[Rgb; 2]> {
        let by_number = |number| pack.roofs_by_index.get(&number).copied();
        let (stock, image) = (
            cartridge.map(|it| &it.world.maps),
            cartridge.and_then(|it| it.hack.as_ref()),
        );
        let hacked = (self.tree.map(|tree| &tree.world.maps)).or(stock.filter(|_| image.is_some()));
        let Some(stock) = stock.filter(|_| hacked.is_some_and(|maps| maps.contains_key(&map.id)))
        else {
            return by_number(map.index);
        };
        let own = match (self.tree, image) {
            (Some(tree), _) => tree.roofs.get(&map.id),
            (None, image) => image.and_then(|image| image.roofs.get(&*map.id)),
        };
        let stock_number = |id: &String| match image {
            Some(image) => image.stock_maps.get(&**id).map(|&number| number.into()),
            None => stock.get(id).map(|map| map.index),
        };
        if let Some(number) = stock_number(&map.id) {
            return own.copied().or(by_number(number));
        }
        // A map that has taken the number of one that is gone is that one renamed.
        let is_gone = |it: &&Arc<Map>| it.index == map.index && !world.maps.contains_key(&it.id);
        let renamed = stock.values().filter(is_gone).map(|it| &it.id);
        // Without colours of its own, a roof would be as green as the grass.
        let neighbours = (map.connections.values().map(|it| &it.map))
            .chain(map.warps.iter().map(|it| &it.dest_map));
        let mut numbers = renamed
            .chain(neighbours)
            .filter_map(stock_number)
            .chain([0]);
        own.copied().or_else(|| numbers.find_map(by_number))
    }
}

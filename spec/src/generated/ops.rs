// Generated from spec/spec.toml by `cargo xtask codegen`. Do not edit.

use crate::Signature;

/// One call from a guest to the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each op's text explains its arguments")]
pub enum Op<'a> {
    /// Answers with the pak's GAME section.
    Gamedata,
    /// Answers with the tick and the number of ops so far.
    Stats,
    /// Empties the scene and stops all sound. The quality rung and the wave and drum tables stay.
    Reset,
    /// Picks a quality rung: 0 psp, 1 vita, 2 desktop.
    Quality { rung: i32 },
    /// Answers with the pak's AUDI section.
    Audiodata,
    /// Shows a map, moved by `x`, `y` pixels. Slot 0 is the current map and 1 to 4 its neighbours.
    MapShow { slot: i32, map: i32, x: i32, y: i32 },
    /// Empties a map slot.
    MapHide { slot: i32 },
    /// Moves the view's centre, in sixteenths of a pixel.
    Cam { x: i32, y: i32 },
    /// Eases to a level of the pitch ladder: 0, 15, 35, 50 or 75 degrees.
    Pitch { rung: i32 },
    /// Multiplies the sky and every palette but the UI's.
    Tint { color: i32 },
    /// Removes or restores the stamp at a cell.
    Stamp { map: i32, x: i32, y: i32, on: i32 },
    /// Picks an SGB palette for whatever the pak gives none; -1 is grey.
    Palette { index: i32 },
    /// Shows the sky, or black in its place.
    Sky { on: i32 },
    /// Places a billboard with its feet at `x`, `y` sixteenths of a pixel, `lift` pixels up. `sheet` is a page. Flags: 1 mirror, 2 ghost, 4 walker.
    Ent { slot: i32, sheet: i32, frame: i32, x: i32, y: i32, lift: i32, flags: i32 },
    /// Hides a billboard and its bubble.
    EntHide { slot: i32 },
    /// Shows a bubble over a billboard: 0 none, 1 shock, 2 question, 3 happy.
    Emote { slot: i32, kind: i32 },
    /// Sets one cell of the tile layer. Tile 0 is empty.
    UiTile { x: i32, y: i32, tile: i32 },
    /// Sets a rectangle of cells.
    UiFill { x: i32, y: i32, width: i32, height: i32, tile: i32 },
    /// Replaces the one live run of text, and shows all of it.
    UiText { x: i32, y: i32, text: &'a str },
    /// Shows only the first characters of the live run.
    UiReveal { count: i32 },
    /// Empties the tile layer and the live run.
    UiClear,
    /// Adds a blended rectangle, in screen pixels.
    UiRect { x: i32, y: i32, width: i32, height: i32, color: i32 },
    /// Adds text in a 5 by 7 font of capitals.
    UiLabel { x: i32, y: i32, scale: i32, color: i32, text: &'a str },
    /// Removes every rectangle and label.
    UiOverlayClear,
    /// Places a host's video plane. It is accepted and left empty.
    RemotePlane { x: i32, y: i32, width: i32, height: i32 },
    /// Stages an arena from a cell of the current map. Shape: 0 wide, 1 narrow. Rig: 0 tele, 1 wide.
    Arena { map: i32, x: i32, y: i32, shape: i32, rig: i32 },
    /// Stands a picture page on a cell. Side: 0 player, 1 enemy.
    Card { side: i32, picture: i32, x: i32, y: i32 },
    /// Hides a card.
    CardHide { side: i32 },
    /// Steers the rig, in 256ths of a turn, of its full raise and of its own zoom.
    BattleCam { orbit: i32, pitch: i32, zoom: i32 },
    /// Takes the arena down.
    ArenaEnd,
    /// Starts a song. `bank` is a position in the manifest's bank order. Flag 1 loops.
    Music { bank: i32, address: i32, engine: i32, flags: i32 },
    /// Stops the song.
    MusicStop,
    /// Fades the song out, one of seven levels every `ticks`.
    MusicFade { ticks: i32 },
    /// Plays an effect. Flag 1 pauses the song for it.
    Sfx { bank: i32, address: i32, engine: i32, pitch: i32, tempo: i32, flags: i32 },
    /// Plays a cry.
    Cry { bank: i32, address: i32, engine: i32, pitch: i32, length: i32 },
    /// Says where an engine's wave table is.
    AudioWaves { engine: i32, bank: i32, address: i32 },
    /// Says where one of an engine's drums is.
    AudioDrum { engine: i32, drum: i32, bank: i32, address: i32 },
}

impl<'a> Op<'a> {
    /// The op with this code, unless it is unknown or lacks an argument. Extra ones are ignored.
    pub fn decode(code: u32, numbers: &[i32], text: Option<&'a str>) -> Option<Self> {
        Some(match (code, numbers, text) {
            (1, _, _) => Self::Gamedata,
            (2, _, _) => Self::Stats,
            (3, _, _) => Self::Reset,
            (4, &[rung, ..], _) => Self::Quality { rung },
            (17, _, _) => Self::Audiodata,
            (10, &[slot, map, x, y, ..], _) => Self::MapShow { slot, map, x, y },
            (11, &[slot, ..], _) => Self::MapHide { slot },
            (12, &[x, y, ..], _) => Self::Cam { x, y },
            (13, &[rung, ..], _) => Self::Pitch { rung },
            (14, &[color, ..], _) => Self::Tint { color },
            (15, &[map, x, y, on, ..], _) => Self::Stamp { map, x, y, on },
            (16, &[index, ..], _) => Self::Palette { index },
            (75, &[on, ..], _) => Self::Sky { on },
            (30, &[slot, sheet, frame, x, y, lift, flags, ..], _) => Self::Ent { slot, sheet, frame, x, y, lift, flags },
            (31, &[slot, ..], _) => Self::EntHide { slot },
            (32, &[slot, kind, ..], _) => Self::Emote { slot, kind },
            (50, &[x, y, tile, ..], _) => Self::UiTile { x, y, tile },
            (51, &[x, y, width, height, tile, ..], _) => Self::UiFill { x, y, width, height, tile },
            (52, &[x, y, ..], Some(text)) => Self::UiText { x, y, text },
            (53, &[count, ..], _) => Self::UiReveal { count },
            (54, _, _) => Self::UiClear,
            (55, &[x, y, width, height, color, ..], _) => Self::UiRect { x, y, width, height, color },
            (56, &[x, y, scale, color, ..], Some(text)) => Self::UiLabel { x, y, scale, color, text },
            (57, _, _) => Self::UiOverlayClear,
            (58, &[x, y, width, height, ..], _) => Self::RemotePlane { x, y, width, height },
            (70, &[map, x, y, shape, rig, ..], _) => Self::Arena { map, x, y, shape, rig },
            (71, &[side, picture, x, y, ..], _) => Self::Card { side, picture, x, y },
            (72, &[side, ..], _) => Self::CardHide { side },
            (73, &[orbit, pitch, zoom, ..], _) => Self::BattleCam { orbit, pitch, zoom },
            (74, _, _) => Self::ArenaEnd,
            (18, &[bank, address, engine, flags, ..], _) => Self::Music { bank, address, engine, flags },
            (19, _, _) => Self::MusicStop,
            (20, &[ticks, ..], _) => Self::MusicFade { ticks },
            (21, &[bank, address, engine, pitch, tempo, flags, ..], _) => Self::Sfx { bank, address, engine, pitch, tempo, flags },
            (22, &[bank, address, engine, pitch, length, ..], _) => Self::Cry { bank, address, engine, pitch, length },
            (23, &[engine, bank, address, ..], _) => Self::AudioWaves { engine, bank, address },
            (24, &[engine, drum, bank, address, ..], _) => Self::AudioDrum { engine, drum, bank, address },
            _ => return None,
        })
    }

    /// Hands the op's code, numbers and text to `write`.
    pub fn encode<T>(self, write: impl FnOnce(u32, &[i32], Option<&'a str>) -> T) -> T {
        match self {
            Self::Gamedata => write(1, &[], None),
            Self::Stats => write(2, &[], None),
            Self::Reset => write(3, &[], None),
            Self::Quality { rung } => write(4, &[rung], None),
            Self::Audiodata => write(17, &[], None),
            Self::MapShow { slot, map, x, y } => write(10, &[slot, map, x, y], None),
            Self::MapHide { slot } => write(11, &[slot], None),
            Self::Cam { x, y } => write(12, &[x, y], None),
            Self::Pitch { rung } => write(13, &[rung], None),
            Self::Tint { color } => write(14, &[color], None),
            Self::Stamp { map, x, y, on } => write(15, &[map, x, y, on], None),
            Self::Palette { index } => write(16, &[index], None),
            Self::Sky { on } => write(75, &[on], None),
            Self::Ent { slot, sheet, frame, x, y, lift, flags } => write(30, &[slot, sheet, frame, x, y, lift, flags], None),
            Self::EntHide { slot } => write(31, &[slot], None),
            Self::Emote { slot, kind } => write(32, &[slot, kind], None),
            Self::UiTile { x, y, tile } => write(50, &[x, y, tile], None),
            Self::UiFill { x, y, width, height, tile } => write(51, &[x, y, width, height, tile], None),
            Self::UiText { x, y, text } => write(52, &[x, y], Some(text)),
            Self::UiReveal { count } => write(53, &[count], None),
            Self::UiClear => write(54, &[], None),
            Self::UiRect { x, y, width, height, color } => write(55, &[x, y, width, height, color], None),
            Self::UiLabel { x, y, scale, color, text } => write(56, &[x, y, scale, color], Some(text)),
            Self::UiOverlayClear => write(57, &[], None),
            Self::RemotePlane { x, y, width, height } => write(58, &[x, y, width, height], None),
            Self::Arena { map, x, y, shape, rig } => write(70, &[map, x, y, shape, rig], None),
            Self::Card { side, picture, x, y } => write(71, &[side, picture, x, y], None),
            Self::CardHide { side } => write(72, &[side], None),
            Self::BattleCam { orbit, pitch, zoom } => write(73, &[orbit, pitch, zoom], None),
            Self::ArenaEnd => write(74, &[], None),
            Self::Music { bank, address, engine, flags } => write(18, &[bank, address, engine, flags], None),
            Self::MusicStop => write(19, &[], None),
            Self::MusicFade { ticks } => write(20, &[ticks], None),
            Self::Sfx { bank, address, engine, pitch, tempo, flags } => write(21, &[bank, address, engine, pitch, tempo, flags], None),
            Self::Cry { bank, address, engine, pitch, length } => write(22, &[bank, address, engine, pitch, length], None),
            Self::AudioWaves { engine, bank, address } => write(23, &[engine, bank, address], None),
            Self::AudioDrum { engine, drum, bank, address } => write(24, &[engine, drum, bank, address], None),
        }
    }
}

/// How each op is called.
pub const SIGNATURES: [Signature; 37] = [
    Signature { code: 1, name: "gamedata", numbers: &[], text: false },
    Signature { code: 2, name: "stats", numbers: &[], text: false },
    Signature { code: 3, name: "reset", numbers: &[], text: false },
    Signature { code: 4, name: "quality", numbers: &["rung"], text: false },
    Signature { code: 17, name: "audiodata", numbers: &[], text: false },
    Signature { code: 10, name: "mapShow", numbers: &["slot", "map", "x", "y"], text: false },
    Signature { code: 11, name: "mapHide", numbers: &["slot"], text: false },
    Signature { code: 12, name: "cam", numbers: &["x", "y"], text: false },
    Signature { code: 13, name: "pitch", numbers: &["rung"], text: false },
    Signature { code: 14, name: "tint", numbers: &["color"], text: false },
    Signature { code: 15, name: "stamp", numbers: &["map", "x", "y", "on"], text: false },
    Signature { code: 16, name: "palette", numbers: &["index"], text: false },
    Signature { code: 75, name: "sky", numbers: &["on"], text: false },
    Signature { code: 30, name: "ent", numbers: &["slot", "sheet", "frame", "x", "y", "lift", "flags"], text: false },
    Signature { code: 31, name: "entHide", numbers: &["slot"], text: false },
    Signature { code: 32, name: "emote", numbers: &["slot", "kind"], text: false },
    Signature { code: 50, name: "uiTile", numbers: &["x", "y", "tile"], text: false },
    Signature { code: 51, name: "uiFill", numbers: &["x", "y", "width", "height", "tile"], text: false },
    Signature { code: 52, name: "uiText", numbers: &["x", "y"], text: true },
    Signature { code: 53, name: "uiReveal", numbers: &["count"], text: false },
    Signature { code: 54, name: "uiClear", numbers: &[], text: false },
    Signature { code: 55, name: "uiRect", numbers: &["x", "y", "width", "height", "color"], text: false },
    Signature { code: 56, name: "uiLabel", numbers: &["x", "y", "scale", "color"], text: true },
    Signature { code: 57, name: "uiOverlayClear", numbers: &[], text: false },
    Signature { code: 58, name: "remotePlane", numbers: &["x", "y", "width", "height"], text: false },
    Signature { code: 70, name: "arena", numbers: &["map", "x", "y", "shape", "rig"], text: false },
    Signature { code: 71, name: "card", numbers: &["side", "picture", "x", "y"], text: false },
    Signature { code: 72, name: "cardHide", numbers: &["side"], text: false },
    Signature { code: 73, name: "battleCam", numbers: &["orbit", "pitch", "zoom"], text: false },
    Signature { code: 74, name: "arenaEnd", numbers: &[], text: false },
    Signature { code: 18, name: "music", numbers: &["bank", "address", "engine", "flags"], text: false },
    Signature { code: 19, name: "musicStop", numbers: &[], text: false },
    Signature { code: 20, name: "musicFade", numbers: &["ticks"], text: false },
    Signature { code: 21, name: "sfx", numbers: &["bank", "address", "engine", "pitch", "tempo", "flags"], text: false },
    Signature { code: 22, name: "cry", numbers: &["bank", "address", "engine", "pitch", "length"], text: false },
    Signature { code: 23, name: "audioWaves", numbers: &["engine", "bank", "address"], text: false },
    Signature { code: 24, name: "audioDrum", numbers: &["engine", "drum", "bank", "address"], text: false },
];

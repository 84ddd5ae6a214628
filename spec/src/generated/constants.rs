// Generated from spec/spec.toml by `cargo xtask codegen`. Do not edit.

// Units, the screen and the clock.
/// The side of a tile, the unit of art.
pub const TILE_PX: i32 = 8;
/// The side of a cell, the unit of walking.
pub const CELL_PX: i32 = 16;
/// The side of a block, the unit of layout.
pub const BLOCK_PX: i32 = 32;
/// Tiles along a block.
pub const BLOCK_TILES: i32 = 4;
/// Tiles along a chunk.
pub const CHUNK_TILES: i32 = 16;
/// The side of a chunk, the unit of meshing and culling.
pub const CHUNK_PX: i32 = 128;
/// The screen's width.
pub const SCREEN_WIDTH: i32 = 480;
/// The screen's height.
pub const SCREEN_HEIGHT: i32 = 272;
/// World pixels across the screen, seen from above.
pub const VIEW_WIDTH: i32 = 240;
/// World pixels down the screen, seen from above.
pub const VIEW_HEIGHT: i32 = 136;
/// Ticks in a second. The tick is the only clock.
pub const TICK_HZ: u32 = 60;
/// One pixel in the positions of `cam` and `ent`.
pub const POSITION_ONE: i32 = 16;
/// One in the arguments of `battleCam`.
pub const FRACTION_ONE: i32 = 256;
/// Maps on show at once: the current one and four neighbours.
pub const MAP_SLOTS: usize = 5;
/// Stamps that can be off at once.
pub const MAX_REMOVED_STAMPS: usize = 4096;
/// Downward faces that top out at or below this are dropped, so every eye must stay above it.
pub const CULL_HEIGHT: i32 = 24;
/// The texel that is not drawn.
pub const TRANSPARENT_TEXEL: u8 = 255;
/// The texel that is white in every palette. Vertex-coloured meshes sample it.
pub const SWATCH_TEXEL: u8 = 254;

/// What a face's colour is multiplied by. The sun is in the south-east.
pub mod shade {
    /// Faces that look up.
    pub const UP: f32 = 1.0;
    /// Faces that look south.
    pub const SOUTH: f32 = 0.9;
    /// Faces that look east.
    pub const EAST: f32 = 0.84;
    /// Faces that look west.
    pub const WEST: f32 = 0.72;
    /// Faces that look north.
    pub const NORTH: f32 = 0.68;
    /// Faces that look down.
    pub const DOWN: f32 = 0.55;
    /// The flat top of a measured volume.
    pub const VOLUME_TOP: f32 = 0.85;
    /// A sloping roof.
    pub const GABLE: f32 = 0.95;
}

/// Ambient occlusion, baked into vertex colours.
pub mod ao {
    /// Taken from a top corner for each taller neighbour.
    pub const STEP: f32 = 0.216;
    /// The most neighbours that count.
    pub const MAX_STEPS: u32 = 3;
    /// Multiplies a side face along a crease.
    pub const CREASE: f32 = 0.664;
    /// Multiplies a side face in an inside corner.
    pub const CORNER: f32 = 0.441;
    /// Taken from a prop where it meets the ground.
    pub const CONTACT: f32 = 0.288;
    /// The height over which that fades.
    pub const CONTACT_RISE_PX: f32 = 6.0;
    /// Occlusion never darkens beyond this.
    pub const FLOOR: f32 = 0.25;
}

/// Figures of the cooked geometry.
pub mod mesh {
    /// How far water lies below the ground.
    pub const WATER_DROP_PX: i32 = 2;
    /// The depth of a grass tuft.
    pub const GRASS_THICKNESS_PX: i32 = 2;
    /// A stamp is culled as if it reached this far from its cell.
    pub const STAMP_REACH_PX: i32 = 64;
    /// The most tile rows that a measured volume stands up.
    pub const VOLUME_MAX_ROWS: i32 = 6;
}

/// Animated terrain.
pub mod animation {
    /// Frames of an animated page.
    pub const FRAMES: usize = 8;
    /// Ticks that each frame is shown for.
    pub const FRAME_TICKS: u32 = 30;
    /// How many pixels water's rows are rotated to the right in each frame.
    pub const WATER_SHIFTS: [u8; 8] = [1, 2, 3, 2, 1, 0, 7, 0];
    /// Which flower drawing, counted from 1, each frame shows.
    pub const FLOWER_FRAMES: [u8; 8] = [1, 2, 3, 1, 1, 2, 3, 1];
}

/// The field camera, which orbits the view's centre.
pub mod camera {
    /// The pitch ladder, from straight down.
    pub const PITCH_DEGREES: [f32; 5] = [0.0, 15.0, 35.0, 50.0, 75.0];
    /// The pitch level of ordinary play. Ground bakes are made for it and drawn only at it.
    pub const REST_PITCH: usize = 2;
    /// Ticks that a change of pitch eases over.
    pub const TWEEN_TICKS: u32 = 15;
    /// From the eye to the view's centre.
    pub const DISTANCE: f32 = 136.0;
    /// Chunks farther than this from the view's centre are skipped.
    pub const DRAW_DISTANCE: f32 = 340.0;
    /// The near plane, as a share of the eye's distance.
    pub const NEAR_FRACTION: f32 = 0.05;
    /// The far plane, as a multiple of the eye's distance, before the margin.
    pub const FAR_FACTOR: f32 = 4.0;
    /// Added to the far plane.
    pub const FAR_MARGIN: f32 = 4096.0;
}

/// Cards and grass move towards the eye by `BASE + max(0, LEAN cos a - SLACK) / max(sin a, MIN_SINE)` at pitch `a`.
pub mod pull {
    /// The pull at a level view.
    pub const BASE: f32 = 6.0;
    /// The height of the card that must clear what is behind it.
    pub const LEAN: f32 = 16.0;
    /// The room that a card has behind its feet.
    pub const SLACK: f32 = 8.0;
    /// Keeps the pull finite from straight above.
    pub const MIN_SINE: f32 = 0.2;
    /// Flowers are pulled less, by this times `sin a`.
    pub const FLOWER_SETBACK: f32 = 8.0;
    /// Baked ground is pushed away by this, so that what stands on it wins.
    pub const BAKE_SETBACK: f32 = 1.0;
}

/// The backdrop.
pub mod sky {
    /// From the top of the screen to the horizon. The last goes on below it.
    pub const BANDS: [u32; 4] = [0xffc08040, 0xffd0a060, 0xffe0c090, 0xfff0e0c0];
}

/// Billboards.
pub mod entity {
    /// Billboards on show at once.
    pub const SLOTS: usize = 16;
    /// Flag: flip the card left to right.
    pub const MIRROR: i32 = 1;
    /// Flag: show a silhouette where the card is hidden.
    pub const GHOST: i32 = 2;
    /// Flag: the card walks through grass. Every card is drawn so.
    pub const WALKER: i32 = 4;
    /// The silhouette's colour.
    pub const GHOST_COLOR: u32 = 0x80484242;
    /// The colour of an entity's shadow.
    pub const SHADOW_COLOR: u32 = 0x66000000;
    /// As a share of the card's width.
    pub const SHADOW_HALF_WIDTH: f32 = 0.375;
    /// As a share of the card's width.
    pub const SHADOW_HALF_DEPTH: f32 = 0.1875;
    /// Keeps a shadow off the ground it falls on.
    pub const SHADOW_LIFT: f32 = 0.5;
}

/// The bubbles of the `emote` op.
pub mod emote {
    /// No bubble.
    pub const NONE: i32 = 0;
    /// The first frame of the emote page.
    pub const SHOCK: i32 = 1;
    /// The second.
    pub const QUESTION: i32 = 2;
    /// The third.
    pub const HAPPY: i32 = 3;
    /// From an entity's feet to its bubble.
    pub const LIFT: f32 = 18.0;
}

/// The bits of a pad's state.
pub mod button {
    /// Up.
    pub const UP: u8 = 1;
    /// Down.
    pub const DOWN: u8 = 2;
    /// Left.
    pub const LEFT: u8 = 4;
    /// Right.
    pub const RIGHT: u8 = 8;
    /// A.
    pub const A: u8 = 16;
    /// B.
    pub const B: u8 = 32;
    /// Start.
    pub const START: u8 = 64;
    /// Select.
    pub const SELECT: u8 = 128;
}

/// The tile layer, scaled to the screen's height and centred.
pub mod ui {
    /// Tiles across.
    pub const COLUMNS: i32 = 20;
    /// Tiles down.
    pub const ROWS: i32 = 18;
    /// `uiText` keeps this many characters.
    pub const MAX_TEXT_CHARS: usize = 1024;
}

/// Rectangles and labels in screen pixels.
pub mod overlay {
    /// Rectangles and labels beyond this many are dropped.
    pub const MAX_ITEMS: usize = 256;
    /// `uiLabel` keeps this many characters.
    pub const MAX_LABEL_CHARS: usize = 96;
    /// The largest scale of a label.
    pub const MAX_SCALE: i32 = 8;
    /// Rectangles drawn, once labels have become runs of pixels.
    pub const MAX_RECTS: usize = 8192;
    /// From one character to the next, at scale 1.
    pub const ADVANCE: i32 = 6;
    /// From one line to the next, at scale 1.
    pub const LINE_HEIGHT: i32 = 8;
    /// Characters that a tab skips.
    pub const TAB_CHARS: i32 = 4;
}

/// The arena and its camera.
pub mod battle {
    /// 3 by 6 cells, with the enemy at 1,1.
    pub const SHAPE_WIDE: i32 = 0;
    /// 1 by 4 cells, with the enemy at 0,0.
    pub const SHAPE_NARROW: i32 = 1;
    /// How far south of the enemy the player's side stands.
    pub const GAP_CELLS: i32 = 3;
    /// The near card.
    pub const SIDE_PLAYER: i32 = 0;
    /// The far card.
    pub const SIDE_ENEMY: i32 = 1;
    /// The long lens.
    pub const RIG_TELE: i32 = 0;
    /// The short lens, for tight places.
    pub const RIG_WIDE: i32 = 1;
    /// The idle camera swings this far each way.
    pub const SWAY_DEGREES: f32 = 2.0;
    /// The period of that swing.
    pub const SWAY_TICKS: u32 = 1560;
    /// The idle camera moves in and out by this share of its distance.
    pub const DOLLY: f32 = 0.02;
    /// The period of that move.
    pub const DOLLY_TICKS: u32 = 2220;
    /// How far `battleCam` can raise the eye. It cannot lower it.
    pub const MAX_RAISE_DEGREES: f32 = 45.0;
    /// The widest zoom.
    pub const MIN_ZOOM: f32 = 0.45;
    /// The closest zoom.
    pub const MAX_ZOOM: f32 = 2.0;
    /// The colour of a card's shadow.
    pub const SHADOW_COLOR: u32 = 0xad000000;
}

/// The chip synth.
pub mod audio {
    /// Bytes in a bank of programs. Addresses in one start at this too.
    pub const BANK_SIZE: usize = 16384;
    /// Sound engines, each with its own waves and drums.
    pub const ENGINES: usize = 4;
    /// Drums of an engine.
    pub const DRUMS: usize = 32;
    /// Wave instruments of an engine.
    pub const WAVES: usize = 9;
    /// The clock that notes are timed in.
    pub const TICKS_PER_SECOND: u32 = 15360;
    /// Those ticks in one frame of the driver.
    pub const FRAME_TICKS: u32 = 256;
    /// The sound chip's clock, in hertz.
    pub const CHIP_CLOCK: u32 = 4194304;
    /// How far below 2048 the frequency register is for C to B in the lowest octave.
    pub const NOTE_PERIODS: [i32; 12] = [2004, 1891, 1785, 1685, 1590, 1501, 1417, 1337, 1262, 1192, 1125, 1062];
    /// Samples a second, unless a host asks for another rate.
    pub const DEFAULT_RATE: u32 = 44100;
    /// The tempo of a plain effect.
    pub const SFX_TEMPO: i32 = 128;
    /// Steps of a fade.
    pub const FADE_LEVELS: u32 = 7;
    /// Effects and cries are cut off after this.
    pub const MAX_EFFECT_SECONDS: u32 = 5;
    /// One channel at full volume, in the integer mix.
    pub const MIX_UNIT: i32 = 480;
    /// Flag of `music`: follow endless loops.
    pub const MUSIC_LOOP: i32 = 1;
    /// Flag of `sfx`: pause the music until the effect ends.
    pub const SFX_DUCK: i32 = 1;
}

/// What the core tells a guest: a u32 count, then records of u16 kind, u16 a, i32 b, c, d. No kind is defined.
pub mod event {
    /// Bytes in a record.
    pub const SIZE: usize = 16;
    /// The most records in a batch.
    pub const CAPACITY: usize = 64;
}

/// The layout of a pak.
pub mod pak {
    /// How a pak starts.
    pub const MAGIC: [u8; 4] = *b"VXPK";
    /// The version of the format.
    pub const VERSION: u16 = 9;
    /// Sections, pools, pages and index lists start on a multiple of this.
    pub const ALIGN: usize = 16;
    /// The sections, in the order of the table and the file.
    pub const SECTION_TAGS: [[u8; 4]; 9] = [*b"META", *b"GAME", *b"AUDI", *b"CHNK", *b"VPAL", *b"VCOL", *b"CMAP", *b"STMP", *b"ATLS"];
    /// Bytes in the file's header.
    pub const HEADER_SIZE: usize = 16;
    /// Bytes in an entry of the section table.
    pub const SECTION_ENTRY_SIZE: usize = 16;
    /// Bytes in META.
    pub const META_SIZE: usize = 40;
    /// Bytes in AUDI's header.
    pub const AUDIO_HEADER_SIZE: usize = 16;
    /// Bytes in CHNK's header.
    pub const CHUNK_HEADER_SIZE: usize = 32;
    /// Bytes in a chunk record.
    pub const CHUNK_RECORD_SIZE: usize = 128;
    /// Bytes in VCOL's header.
    pub const COLOR_HEADER_SIZE: usize = 16;
    /// Bytes in a page's entry.
    pub const PAGE_SIZE: usize = 16;
    /// Bytes in a stamp.
    pub const STAMP_SIZE: usize = 16;
    /// Bytes in a vertex.
    pub const VERTEX_SIZE: usize = 16;
    /// Mesh ranges in a chunk record.
    pub const MESH_KINDS: usize = 9;
    /// A page's whole width or height. A vertex stays below it.
    pub const UV_ONE: u32 = 32768;
    /// Colours in a palette.
    pub const PALETTE_COLORS: usize = 256;
    /// Where the `palette` op's set starts, after a grey ramp for each page kind.
    pub const FIRST_SGB_PALETTE: usize = 4;
    /// The version of VCOL.
    pub const COLOR_VERSION: u16 = 1;
    /// VCOL flag: terrain texels carry colour groups.
    pub const COLOR_FLAG_GROUPS: u16 = 1;
    /// META flag: chunks have tree boxes beside their hulls.
    pub const META_FLAG_TREE_BOXES: u32 = 1;
    /// META flag: chunks have coarse hulls.
    pub const META_FLAG_COARSE_TREES: u32 = 2;
    /// META flag: chunks may have baked ground.
    pub const META_FLAG_GROUND_BAKE: u32 = 4;
    /// Chunk flag: part of the border ring, drawn for slot 0 only.
    pub const CHUNK_FLAG_RING: u16 = 1;
    /// Chunk flag: its meshes show the page in `bake_page`. The flags' high byte is then each frame's ticks.
    pub const CHUNK_FLAG_OWN_PAGE: u16 = 2;
    /// No page, or no palette.
    pub const NONE: u16 = 65535;
    /// META's emote page when there is none.
    pub const NO_EMOTE_PAGE: u32 = 0xffffffff;
    /// A ligature's code point is this plus its tile.
    pub const LIGATURE_BASE: u16 = 57344;
    /// Texels across a swizzled block.
    pub const SWIZZLE_WIDTH: usize = 16;
    /// Texels down a swizzled block.
    pub const SWIZZLE_HEIGHT: usize = 8;
    /// The widest and tallest page that a PSP can sample.
    pub const MAX_PAGE_SIDE: usize = 512;
    /// A PSP misreads narrower sprite sheets.
    pub const MIN_SPRITE_PAGE_WIDTH: usize = 64;
}

/// The layout of a compact pak.
pub mod compact {
    /// How a compact pak starts.
    pub const MAGIC: [u8; 4] = *b"VXPC";
    /// The version of the format.
    pub const VERSION: u16 = 1;
    /// Bytes in the file's header.
    pub const HEADER_SIZE: usize = 20;
    /// The most that a block holds, stored or inflated.
    pub const MAX_BLOCK_BYTES: usize = 65536;
    /// The most quads in a piece.
    pub const MAX_PIECE_QUADS: usize = 512;
    /// The longest that the index, or a section without meshes or texels, may be.
    pub const MAX_SECTION_BYTES: u32 = 67108864;
}

/// What a 32 MB PSP can hold and draw.
pub mod budget {
    /// Memory for the meshes and pages of a map and its neighbours.
    pub const ARENA_BYTES: usize = 18874368;
    /// Triangles in a view that still hold 30 frames a second.
    pub const VIEW_TRIANGLES: u32 = 40000;
}

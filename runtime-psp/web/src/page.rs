//! What the page does for this module. It only reads the memory that it is pointed to, and is done
//! with it when the call returns.
#![expect(unsafe_code, reason = "imports can only be declared as unsafe")]

use alloc::string::String;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn hear(topic: Topic, text: *const u8, len: usize);

    /// Meshes and textures are each numbered from 0, in the order that they are added.
    pub safe fn add_mesh(vertices: *const u8, bytes: usize, indices: *const u16, count: usize);
    pub safe fn add_texture(rows: *const u8, width: usize, height: usize);
    pub safe fn drop_uploads();

    pub safe fn begin_frame(
        view: *const f32,
        palettes: *const u32,
        palette_count: usize,
        corners: *const u8,
        corner_bytes: usize,
    );
    /// A texture of -1 draws in the vertices' own colours.
    pub safe fn set_paint(pass: Pass, texture: i32, palette: usize);
    pub safe fn draw_mesh(mesh: usize, x: f32, y: f32, z: f32, pull: f32, depth_bias: f32);
    pub safe fn draw_corners(first: usize, count: usize);
}

/// What a text is, in the order of `TOPICS` in `core.js`.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Topic {
    /// Why the call that is under way fails.
    Failure,
    /// The player's column, row and map, with spaces between.
    Place,
    /// Why the game has not started on the map that was asked for.
    NoSuchMap,
    /// A line from the script's console.
    #[cfg(feature = "script")]
    Console,
    /// Why the script has stopped, with its stack.
    #[cfg(feature = "script")]
    ScriptError,
}

/// How triangles meet what is drawn already, in the order of `PASSES` in `painter.js`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// In the world, replacing what is behind.
    Opaque,
    /// In the world, blended over what is behind.
    Decal,
    /// In the world, blended over what is in front.
    Hidden,
    /// On the screen, replacing everything.
    Screen,
    /// On the screen, blended over everything.
    Overlay,
}

/// Hands the page a text.
pub fn tell(topic: Topic, text: &str) {
    hear(topic, text.as_ptr(), text.len());
}

/// Whether a call has worked. If not, the page is told why.
pub fn answer(outcome: Result<(), String>) -> bool {
    outcome.map_err(|why| tell(Topic::Failure, &why)).is_ok()
}

//! The settings that commands read.

/// The settings in `vxcook.toml` that are not part of the world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Project {
    /// What the project is called.
    pub name: String,
    /// The maps to cook when the command line names none. `None` means all.
    pub maps: Option<Vec<String>>,
    /// Keep faces that no camera can see.
    pub keep_hidden: bool,
    /// Draw round scenery as boxes.
    pub tree_boxes: bool,
    /// Treat warnings as errors. The loader only reports this; the cook acts on it.
    pub deny_warnings: bool,
    /// The cache's size cap in bytes.
    pub cache_max_bytes: Option<u64>,
    /// The `[psp]` table.
    pub psp: PspSettings,
}

impl Project {
    /// The name of a project's file.
    pub const FILE_NAME: &str = "vxcook.toml";
}

/// Settings for the PSP build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PspSettings {
    /// The map to start on, in place of the world's start.
    pub start_map: Option<String>,
    /// The title in the PSP's menu.
    pub title: Option<String>,
    /// The most bytes that a map and its neighbours may keep resident.
    pub memory_budget: Option<u64>,
    /// The most triangles that a frame may draw.
    pub triangle_budget: Option<u64>,
}

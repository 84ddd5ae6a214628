//! Finds the cartridge, profile and colour pack that a project builds on.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;

use super::file::{CartridgeTable, Choice, ProjectFile};
use super::options::Project;
use crate::cartridge::{self, Input};
use crate::{Files, files};

/// The files that make up a project's cartridge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CartridgePaths {
    /// The ROM.
    pub rom: PathBuf,
    /// IPS, BPS or UPS patches, in order.
    pub patches: Vec<PathBuf>,
    /// The manifest, or a folder in which to pick it by the ROM's hash.
    pub manifest: PathBuf,
    /// The `.sym` file of a rebuilt ROM.
    pub symbols: Option<PathBuf>,
}

impl CartridgePaths {
    /// The manifest's own file, which in a folder is picked by the patched ROM's SHA-1.
    pub fn pick_manifest(&self, files: &dyn Files) -> Result<PathBuf, Diagnostic> {
        let rom = files::require(files, &self.rom, "the ROM")?;
        let patches = (self.patches.iter()).map(|path| files::require(files, path, "the patch"));
        let patches = patches.collect::<Result<Vec<_>, _>>()?;
        let patches = self.patches.iter().zip(&patches).map(|(path, file)| Input {
            path,
            bytes: &file.bytes,
        });
        let rom = Input {
            path: &self.rom,
            bytes: &rom.bytes,
        };
        cartridge::find_manifest(files, rom, &patches.collect::<Vec<_>>(), &self.manifest)
    }
}

/// The files of the cartridge that the project in `project_dir` builds on, if it has one.
pub fn cartridge_paths(
    project_dir: &Path,
    files: &dyn Files,
) -> Result<Option<CartridgePaths>, Vec<Diagnostic>> {
    let outcome = ProjectFile::read(project_dir, files);
    let Some(file) = outcome.value.filter(|_| outcome.diagnostics.is_empty()) else {
        return Err(outcome.diagnostics);
    };
    let mut errors = Vec::new();
    let mut finder = Finder {
        project_dir,
        files,
        errors: &mut errors,
    };
    let paths = file.cartridge.and_then(|table| finder.cartridge(&table));
    if errors.is_empty() {
        Ok(paths)
    } else {
        Err(errors)
    }
}

/// What a project reads from outside its own folders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sources {
    pub cartridge: Option<CartridgePaths>,
    pub pokered: Option<PathBuf>,
    pub profile: Option<PathBuf>,
    pub color_pack: Option<PathBuf>,
    pub colors: Option<PathBuf>,
}

impl Sources {
    /// Fills in what the file leaves out, from the project's own profile and the environment.
    pub fn find(
        file: &ProjectFile,
        own_profile: Option<&Path>,
        project_dir: &Path,
        files: &dyn Files,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut finder = Finder {
            project_dir,
            files,
            errors,
        };
        let over_cartridge = file.cartridge.is_some();
        let mut sources = Self {
            cartridge: file
                .cartridge
                .as_ref()
                .and_then(|table| finder.cartridge(table)),
            pokered: file
                .cartridge
                .as_ref()
                .and_then(|table| table.pokered.clone()),
            ..Self::default()
        };
        sources.profile = match (&file.profile, own_profile) {
            (Choice::Off, _) => None,
            (Choice::Path(path), _) => Some(path.clone()),
            (Choice::Unset, Some(path)) => Some(path.to_owned()),
            (Choice::Unset, None) if file.tiled.is_some() && !over_cartridge => None,
            (Choice::Unset, None) => finder.profile(over_cartridge),
        };
        match &file.colors {
            Choice::Path(path) if crate::names::extension(path) == "toml" => {
                sources.colors = Some(path.clone())
            }
            Choice::Path(path) => sources.color_pack = Some(path.clone()),
            Choice::Unset if over_cartridge => {
                sources.color_pack = finder
                    .variable("VOXELMON_G1R")
                    .map(|checkout| checkout.join("data/palettes_gbc.lua"));
            }
            Choice::Unset | Choice::Off => {}
        }
        sources
    }
}

struct Finder<'a> {
    project_dir: &'a Path,
    files: &'a dyn Files,
    errors: &'a mut Vec<Diagnostic>,
}

impl Finder<'_> {
    fn cartridge(&mut self, table: &CartridgeTable) -> Option<CartridgePaths> {
        let rom = table.rom.clone().or_else(|| self.variable("VOXELMON_ROM"));
        if rom.is_none() {
            self.missing(
                "the project names no ROM",
                "set `rom` under [cartridge], or the variable VOXELMON_ROM",
            );
        }
        let manifest = table
            .manifest
            .clone()
            .or_else(|| self.variable("VOXELMON_G1R"));
        if manifest.is_none() {
            self.missing(
                "the project names no manifest",
                "set `manifest` under [cartridge], or point VOXELMON_G1R at a gen1recomp checkout",
            );
        }
        Some(CartridgePaths {
            rom: rom?,
            patches: table.patches.clone(),
            manifest: manifest?,
            symbols: table.symbols.clone(),
        })
    }

    fn profile(&mut self, over_cartridge: bool) -> Option<PathBuf> {
        let checkout = over_cartridge
            .then(|| self.variable("VOXELMON_VOXELMOD"))
            .flatten();
        if checkout.is_none() {
            let remedy = match over_cartridge {
                true => {
                    "set `profile` under [world], or point VOXELMON_VOXELMOD at a DramaticShapeVoxelMod checkout"
                }
                false => "add profile.lua or profile.json to the project",
            };
            self.missing(
                "the voxel profile is missing, so no building or prop would get its shape",
                &format!("{remedy}; `profile = false` under [world] cooks without one"),
            );
        }
        Some(checkout?.join("data/voxel_heights.lua"))
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        // Relative to the user's shell, and not to the project.
        std::path::absolute(self.files.var(name)?).ok()
    }

    fn missing(&mut self, message: &str, hint: &str) {
        self.errors.push(
            Diagnostic::error(message)
                .in_file(self.project_dir.join(Project::FILE_NAME))
                .hint(hint),
        );
    }
}

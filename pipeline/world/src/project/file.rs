//! Reads `vxcook.toml`.

use std::path::{Path, PathBuf};

use vxcook_model::Diagnostic;
use vxcook_spec::pak::Format;

use super::local::{self, LOCAL_FILE_NAME};
use super::options::Project;
use super::scripts;
use crate::data::Kind;
use crate::notes::{Allowance, Code};
use crate::painted::TiledTable;
use crate::report::{Mention, Outcome, Report};
use crate::settings::{self, Setting};
use crate::{Files, files, names, paths};

/// The newest `format` that this version reads.
const FORMAT: i64 = 1;

/// Everything that `vxcook.toml` says. Paths are resolved against the project's folder.
#[derive(Debug, Default)]
pub(crate) struct ProjectFile {
    pub project: Project,
    /// The pak's format, if the file names one.
    pub format: Option<Format>,
    /// `mend` under `[cook]`.
    pub mend: Option<bool>,
    pub cartridge: Option<CartridgeTable>,
    pub tiled: Option<TiledTable>,
    /// `script` and `save` under `[guest]`.
    pub script: Option<PathBuf>,
    pub save: Option<String>,
    pub profile: Choice,
    pub colors: Choice,
    pub start_map: Option<Mention>,
    pub start_cell: Option<[u16; 2]>,
    pub player: Option<Mention>,
    /// Every map that a setting names.
    pub maps_named: Vec<Mention>,
    pub allowances: Vec<Allowance>,
}

/// The `[cartridge]` table.
#[derive(Debug, Default)]
pub(crate) struct CartridgeTable {
    pub rom: Option<PathBuf>,
    pub manifest: Option<PathBuf>,
    pub symbols: Option<PathBuf>,
    pub patches: Vec<PathBuf>,
    pub pokered: Option<PathBuf>,
}

/// A setting that takes a path, or `false` to do without.
#[derive(Debug, Default)]
pub(crate) enum Choice {
    #[default]
    Unset,
    Off,
    Path(PathBuf),
}

impl ProjectFile {
    pub fn read(dir: &Path, files: &dyn Files) -> Outcome<Self> {
        let path = dir.join(Project::FILE_NAME);
        Report::run(&path, |report| {
            let file = files::require(files, &path, "the project file")
                .map_err(|error| error.hint("start a project with `vxcook init DIR`"))?;
            let settings = settings::parse(&file.bytes)?;
            if file.bytes.is_empty() {
                // Most likely a save that is under way, and not a wish for every default.
                return Err(Diagnostic::error("the file is empty").hint("write `format = 1` in it"));
            }
            check_format(&settings)?;
            let mut reader = Reader {
                dir,
                files,
                report,
                file: Self::default(),
                deferred: Vec::new(),
                settled: Vec::new(),
            };
            settings
                .iter()
                .for_each(|setting| reader.top_level(setting));
            Ok(reader.with_local_paths())
        })
    }
}

/// Comes first, since a newer format's keys would all look misspelt.
fn check_format(settings: &[Setting]) -> Result<(), Diagnostic> {
    let Some(format) = settings.iter().find(|setting| setting.key == "format") else {
        return Ok(());
    };
    match format.value.kind {
        Kind::Integer(1..=FORMAT) => Ok(()),
        Kind::Integer(newer) if newer > FORMAT => {
            let message =
                format!("the project is in format {newer}, and this vxcook reads format {FORMAT}");
            Err(Diagnostic::error(message)
                .at(format.place())
                .hint("update vxcook"))
        }
        _ => Err(format.expected(&format!("the number {FORMAT}, without quotes"))),
    }
}

struct Reader<'a> {
    dir: &'a Path,
    files: &'a dyn Files,
    report: &'a mut Report,
    file: ProjectFile,
    /// The settings that leave a path to each machine, each with its table.
    deferred: Vec<(String, Setting)>,
    /// The keys of the paths that are the same on every machine.
    settled: Vec<String>,
}

impl Reader<'_> {
    /// Lays this machine's paths over those of the project file.
    fn with_local_paths(self) -> ProjectFile {
        let path = self.dir.join(LOCAL_FILE_NAME);
        let mut own_report = Report::new(&path);
        let given = local::read(&path, self.files, &mut own_report);
        let mut reader = Reader {
            report: &mut own_report,
            deferred: Vec::new(),
            settled: Vec::new(),
            ..self
        };
        for (table, setting) in given
            .iter()
            .filter(|(_, it)| !self.settled.contains(&it.key))
        {
            match table.as_str() {
                "world" => reader.world(setting),
                _ if reader.file.cartridge.is_some() => reader.cartridge(setting),
                _ => reader.report.add(
                    Diagnostic::error("the project has no cartridge")
                        .at(setting.place())
                        .hint("add the heading [cartridge] to vxcook.toml, or remove this key"),
                ),
            }
        }
        let file = reader.file;
        own_report
            .finish()
            .into_iter()
            .for_each(|it| self.report.add(it));
        for (table, setting) in &self.deferred {
            if given.iter().all(|(_, it)| it.key != setting.key)
                && let Some(error) = local::missing(table, setting, self.files)
            {
                self.report.add(error);
            }
        }
        file
    }

    fn top_level(&mut self, setting: &Setting) {
        const KEYS: &[&str] = &[
            "format",
            "name",
            "cartridge",
            "tiled",
            "world",
            "start",
            "cook",
            "cache",
            "psp",
            "guest",
            "check",
        ];
        let read: fn(&mut Self, &Setting) = match setting.key.as_str() {
            "format" => return,
            "name" => {
                self.file.project.name = setting.text(self.report).unwrap_or_default();
                return;
            }
            "cartridge" => {
                self.file.cartridge = Some(CartridgeTable::default());
                Self::cartridge
            }
            "tiled" => return self.tiled(setting),
            "world" => Self::world,
            "start" => Self::start,
            "cook" => Self::cook,
            "cache" => Self::cache,
            "psp" => Self::psp,
            "guest" => Self::guest,
            "check" => Self::check,
            _ => return self.unknown(setting, KEYS),
        };
        for member in setting.table(self.report) {
            self.settled
                .extend(local::is_settled(member).then(|| member.key.clone()));
            match local::is_deferred(&setting.key, member) {
                true => self.deferred.push((setting.key.clone(), member.clone())),
                false => read(self, member),
            }
        }
    }

    fn cartridge(&mut self, setting: &Setting) {
        let mut table = self.file.cartridge.take().unwrap_or_default();
        match setting.key.as_str() {
            "rom" => table.rom = self.path(setting),
            "manifest" => table.manifest = self.path(setting),
            "symbols" => table.symbols = self.path(setting),
            "patches" => {
                table.patches = setting
                    .list()
                    .iter()
                    .filter_map(|item| self.path(item))
                    .collect()
            }
            "pokered" => table.pokered = self.path(setting),
            _ => self.unknown(setting, CARTRIDGE_KEYS),
        }
        self.file.cartridge = Some(table);
    }

    fn tiled(&mut self, heading: &Setting) {
        let mut table = TiledTable::default();
        for setting in heading.table(self.report) {
            match setting.key.as_str() {
                "maps" => {
                    table.maps = setting
                        .list()
                        .iter()
                        .filter_map(|item| self.path(item))
                        .collect()
                }
                _ => table.read(setting, self.report),
            }
        }
        if table.maps.is_empty() && !self.report.has_errors() {
            let error = Diagnostic::error("[tiled] names no maps").at(heading.place());
            self.report
                .add(error.hint("set `maps` to a folder of Tiled maps, or to one map"));
        }
        self.file.tiled = Some(table);
        // Full colour is too large for VXPK 9 to be the default, and no other runtime reads it.
        self.file.format.get_or_insert(Format::Compact);
    }

    fn world(&mut self, setting: &Setting) {
        match setting.key.as_str() {
            "profile" => self.file.profile = self.choice(setting),
            "colors" => self.file.colors = self.choice(setting),
            _ => self.unknown(setting, WORLD_KEYS),
        }
    }

    fn start(&mut self, setting: &Setting) {
        match setting.key.as_str() {
            "map" => self.file.start_map = self.map(setting),
            "player" => self.file.player = setting.mention(self.report),
            "cell" => match &setting.list()[..] {
                [x, y] => {
                    let [x, y] = [x, y].map(|item| item.number(0..=509, self.report));
                    self.file.start_cell = x.zip(y).map(Into::into);
                }
                _ => self
                    .report
                    .add(setting.expected("a column and a row, such as [4, 7]")),
            },
            _ => self.unknown(setting, START_KEYS),
        }
    }

    fn cook(&mut self, setting: &Setting) {
        let project = &mut self.file.project;
        let switch = match setting.key.as_str() {
            "keep_hidden" => &mut project.keep_hidden,
            "tree_boxes" => &mut project.tree_boxes,
            "deny_warnings" => &mut project.deny_warnings,
            "mend" => self.file.mend.insert(false),
            "format" => {
                self.file.format = setting.text(self.report).and_then(|name| {
                    let wrong = || setting.expected("`compact` or `vxpk9`");
                    name.parse().map_err(|_| self.report.add(wrong())).ok()
                });
                return;
            }
            "maps" => {
                if setting.list().is_empty() {
                    self.report.add(
                        setting
                            .expected("at least one map")
                            .hint("leave the key out to cook every map"),
                    );
                }
                let maps = setting
                    .list()
                    .into_iter()
                    .filter_map(|item| self.map(&item));
                self.file.project.maps = Some(maps.map(|map| map.name).collect());
                return;
            }
            _ => return self.unknown(setting, COOK_KEYS),
        };
        *switch = setting.flag(self.report).unwrap_or_default();
    }

    fn check(&mut self, setting: &Setting) {
        if setting.key != "allow" {
            return self.unknown(setting, CHECK_KEYS);
        }
        for item in setting.list() {
            let allowance = item.text(self.report).and_then(|text| {
                let allowance = allowance(&text).map_err(|error| error.at(item.place()));
                self.report.ok(allowance)
            });
            let map = allowance.iter().filter_map(|it| it.map.clone());
            let place = item.place();
            self.file
                .maps_named
                .extend(map.map(|name| Mention { name, place }));
            self.file.allowances.extend(allowance);
        }
    }

    fn cache(&mut self, setting: &Setting) {
        match setting.key.as_str() {
            "max_size" => self.file.project.cache_max_bytes = self.size(setting),
            _ => self.unknown(setting, CACHE_KEYS),
        }
    }

    fn psp(&mut self, setting: &Setting) {
        match setting.key.as_str() {
            "ppsspp" => self.report.add(
                Diagnostic::error("a project cannot name a program to run")
                    .at(setting.place())
                    .hint("remove the key, and use --ppsspp or the variable VXCOOK_PPSSPP"),
            ),
            "start_map" => self.file.project.psp.start_map = self.map(setting).map(|map| map.name),
            "title" => self.file.project.psp.title = setting.text(self.report),
            "memory_budget" => self.file.project.psp.memory_budget = self.size(setting),
            "triangle_budget" => {
                self.file.project.psp.triangle_budget =
                    setting.number(1..=u32::MAX.into(), self.report);
            }
            _ => self.unknown(setting, PSP_KEYS),
        }
    }

    fn guest(&mut self, setting: &Setting) {
        match setting.key.as_str() {
            "script" => {
                self.file.script = self.path(setting);
                // Reading its files makes them inputs of the lock.
                if let Some(script) = &self.file.script
                    && let Err(error) = scripts::read(self.files, self.dir, script)
                {
                    self.report.add(error);
                }
            }
            "save" => self.file.save = setting.text(self.report),
            _ => self.unknown(setting, GUEST_KEYS),
        }
    }

    /// Reports an unknown key, or a known one under the wrong heading.
    fn unknown(&mut self, setting: &Setting, known: &[&str]) {
        let key = setting.key.as_str();
        match TABLES.iter().find(|(_, keys)| keys.contains(&key)) {
            Some((table, _)) => self.report.add(
                Diagnostic::error(format!("the key `{key}` does not belong here"))
                    .at(setting.place())
                    .hint(format!("move it under the heading [{table}]")),
            ),
            None => setting.unknown(known, self.report),
        }
    }

    fn map(&mut self, setting: &Setting) -> Option<Mention> {
        let map = setting.mention(self.report)?.constant();
        self.file.maps_named.push(map.clone());
        Some(map)
    }

    fn choice(&mut self, setting: &Setting) -> Choice {
        match setting.value.kind {
            Kind::Bool(false) => Choice::Off,
            Kind::Text(_) => self.path(setting).map_or(Choice::Off, Choice::Path),
            _ => {
                self.report
                    .add(setting.expected("a path in quotes, or false"));
                Choice::Off
            }
        }
    }

    fn path(&mut self, setting: &Setting) -> Option<PathBuf> {
        let typed = setting.text(self.report)?;
        if typed.trim().is_empty() || typed.contains(char::is_control) {
            let hint = match typed.contains(char::is_control) {
                true => "put a path with backslashes in single quotes",
                false => "write the path between the quotes",
            };
            self.report.add(setting.expected("a path").hint(hint));
            return None;
        }
        Some(paths::respell(self.files, self.resolve(&typed)))
    }

    fn resolve(&self, typed: &str) -> PathBuf {
        let in_home = typed
            .strip_prefix("~/")
            .or(typed.strip_prefix("~\\"))
            .and_then(|rest| {
                let home = self
                    .files
                    .var("HOME")
                    .or_else(|| self.files.var("USERPROFILE"))?;
                Some(paths::join(Path::new(&home), rest))
            });
        in_home.unwrap_or_else(|| paths::join(self.dir, typed))
    }

    fn size(&mut self, setting: &Setting) -> Option<u64> {
        let bytes = match &setting.value.kind {
            Kind::Integer(bytes) => u64::try_from(*bytes).ok(),
            Kind::Text(text) => parse_size(text),
            _ => None,
        };
        self.report
            .ok(bytes.ok_or_else(|| setting.expected("a size, such as \"512 MiB\" or \"2 GB\"")))
    }
}

/// Reads `CODE`, `CODE MAP` or `CODE MAP X,Y`.
fn allowance(text: &str) -> Result<Allowance, Diagnostic> {
    let mut words = text.split_whitespace();
    let typed = words.next().unwrap_or_default();
    let code = Code::parse(typed)
        .map_err(|hint| Diagnostic::error(format!("unknown code `{typed:.60}`")).hint(hint))?;
    let (map, cell) = (words.next().map(names::constant), String::from_iter(words));
    let numbers =
        (cell.split_once(',')).and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    if numbers.is_none() && !cell.is_empty() {
        return Err(Diagnostic::error(format!("`{cell:.60}` is not a cell"))
            .hint("write a code, a map and a cell, as in \"pit COAST_ROAD 4,7\""));
    }
    Ok(Allowance {
        code,
        map,
        cell: numbers,
    })
}

const CHECK_KEYS: &[&str] = &["allow"];
const CARTRIDGE_KEYS: &[&str] = &["rom", "manifest", "symbols", "patches", "pokered"];
const WORLD_KEYS: &[&str] = &["profile", "colors"];
const START_KEYS: &[&str] = &["map", "cell", "player"];
const COOK_KEYS: &[&str] = &[
    "maps",
    "format",
    "keep_hidden",
    "tree_boxes",
    "mend",
    "deny_warnings",
];
const CACHE_KEYS: &[&str] = &["max_size"];
const PSP_KEYS: &[&str] = &["start_map", "title", "memory_budget", "triangle_budget"];
const GUEST_KEYS: &[&str] = &["script", "save"];
const TABLES: &[(&str, &[&str])] = &[
    ("check", CHECK_KEYS),
    ("cartridge", CARTRIDGE_KEYS),
    ("world", WORLD_KEYS),
    ("start", START_KEYS),
    ("cook", COOK_KEYS),
    ("cache", CACHE_KEYS),
    ("psp", PSP_KEYS),
    ("guest", GUEST_KEYS),
];

/// Reads a number of bytes with an optional unit: `MB` is decimal, and `M` and `MiB` are binary.
pub fn parse_size(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit: u64 = match unit.trim().to_lowercase().as_str() {
        "" | "b" => 1,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        _ => return None,
    };
    let bytes = number.trim().parse::<f64>().ok()? * unit as f64;
    (0.0..=u64::MAX as f64)
        .contains(&bytes)
        .then_some(bytes as u64)
}

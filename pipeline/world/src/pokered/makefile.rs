//! What a tree's Makefile gives the assembler. It is searched for that, and never run.

use std::path::Path;

use vxcook_model::{Diagnostic, World};

use crate::Files;
use crate::assembly::Build;

/// What a tree assembles if its Makefile does not say.
const USUAL_UNITS: [&str; 6] = [
    "home",
    "main",
    "maps",
    "text",
    "gfx/sprites",
    "gfx/tilesets",
];
const USUAL_PRELUDE: &str = "includes.asm";
/// Sound, memory layout and battle pictures, of which nothing is read.
const UNREAD_UNITS: [&str; 6] = ["audio", "ram", "wram", "sram", "hram", "gfx/pics"];

pub(super) fn read(files: &dyn Files, root: &Path, stock: &World) -> Result<Build, Diagnostic> {
    let exists = |path: &str| files.read(&root.join(path)).is_ok();
    let makefile = ["Makefile", "makefile", "GNUmakefile"]
        .iter()
        .find_map(|name| files.read(&root.join(name)).ok());
    let text = makefile.map(|file| crate::text::decode(&file.bytes).replace("\\\n", " "));
    let lines = unconditional_lines(text.as_deref().unwrap_or_default());

    let mut units: Vec<String> = Vec::new();
    let listed = objects(&lines).filter_map(|object| unit_of(object, &exists));
    for unit in listed.chain(USUAL_UNITS.map(String::from)) {
        let path = format!("{unit}.asm");
        if !UNREAD_UNITS.contains(&&*unit) && !units.contains(&path) && exists(&path) {
            units.push(path);
        }
    }
    // The Makefile of an old tree lists `main.asm`, which includes `home.asm` among much else.
    if let Ok(main) = files.read(&root.join("main.asm")) {
        let main = crate::text::decode(&main.bytes);
        let included: Vec<&str> = (main.lines())
            .filter(|line| {
                line.trim_start()
                    .get(..7)
                    .is_some_and(|word| word.eq_ignore_ascii_case("INCLUDE"))
            })
            .filter_map(|line| line.split('"').nth(1))
            .collect();
        units.retain(|unit| !included.contains(&&**unit));
    }
    if units.is_empty() {
        return Err(
            Diagnostic::error("this is not a source tree: it has no main.asm")
                .in_file(root)
                .hint("check that `pokered` names the folder that holds the Makefile"),
        );
    }

    let flags = |short, long| lines.iter().flat_map(move |line| values(line, short, long));
    let mut preludes: Vec<String> = flags("-P", "--preinclude")
        .filter(|path| path.ends_with(".asm") && exists(path))
        .map(String::from)
        .collect();
    if text.is_none() && exists(USUAL_PRELUDE) {
        preludes.push(USUAL_PRELUDE.into());
    }
    preludes.dedup();
    Ok(Build {
        defines: defines(&lines, version(stock)),
        precision: flags("-Q", "--q-precision")
            .find_map(|bits| bits.trim_start_matches('.').parse().ok()),
        files: preludes.into_iter().chain(units).collect(),
    })
}

/// The lines outside comments and conditions. A plain `make` sets none of the variables that those test.
fn unconditional_lines(text: &str) -> Vec<&str> {
    let mut depth = 0u32;
    let lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    let kept = lines.filter(|line| {
        match line.split_whitespace().next() {
            Some("ifeq" | "ifneq" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    });
    kept.collect()
}

/// The object files that variables such as `rom_obj` list, without `.o`.
fn objects<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    const MAX_OBJECTS: usize = 500;
    let lists = (lines.iter().filter_map(|line| line.split_once('='))).filter(|(variable, _)| {
        variable.to_ascii_lowercase().contains("obj") && !variable.contains('$')
    });
    let words = lists.flat_map(|(_, list)| list.split_whitespace());
    let is_plain = |word: &&str| {
        !word.contains(['$', '%', ':', '\\']) && !word.contains("..") && !word.starts_with('/')
    };
    words
        .filter_map(|word| word.strip_suffix(".o"))
        .filter(is_plain)
        .take(MAX_OBJECTS)
}

/// `main_red` is assembled from `main.asm`.
fn unit_of(mut object: &str, exists: &impl Fn(&str) -> bool) -> Option<String> {
    while !exists(&format!("{object}.asm")) {
        object = object.rsplit_once('_')?.0;
    }
    Some(object.to_owned())
}

/// What follows each use of an option on a line for the assembler.
fn values<'a>(line: &'a str, short: &'a str, long: &'a str) -> impl Iterator<Item = &'a str> {
    let lowered = line.to_ascii_lowercase();
    let is_for_assembler =
        lowered.contains("rgbasm") || lowered.contains("asflags") || lowered.contains("asmflags");
    let mut words = line.split_whitespace().filter(move |_| is_for_assembler);
    std::iter::from_fn(move || {
        let attached =
            words.find_map(|word| word.strip_prefix(long).or_else(|| word.strip_prefix(short)))?;
        match attached.trim_start_matches('=') {
            "" => words.next(),
            value => Some(value),
        }
    })
}

/// The symbol by which a tree is built as this cartridge's version.
fn version(stock: &World) -> &'static str {
    let field = stock.game.tables.get("field");
    // The first name that the game offers the player is the version's.
    let names = field.and_then(|text| serde_json::from_str::<serde_json::Value>(text).ok());
    match names.is_some_and(|field| field["presetNames"]["player"][0] == "BLUE") {
        true => "_BLUE",
        false => "_RED",
    }
}

/// The symbols of every target, and those of one: the cartridge's version if the tree has it, else
/// the first that is neither a debugging build nor one for the Virtual Console.
fn defines(lines: &[&str], version: &str) -> Vec<(String, String)> {
    let (mut common, mut targets) = (Vec::new(), Vec::new());
    for line in lines {
        let names: Vec<&str> = values(line, "-D", "--define").collect();
        let is_for_all = !line.starts_with('\t')
            && !line
                .split('=')
                .next()
                .unwrap_or_default()
                .trim_end_matches(':')
                .contains(':');
        match is_for_all {
            true => common.extend(names),
            false => targets.extend(Some(names).filter(|names| !names.is_empty())),
        }
    }
    // Yellow has one version. Any other Makefile that names none works its symbol out.
    let is_worked_out = !lines.iter().any(|line| line.contains("yellow"));
    targets.retain(|names| {
        !names
            .iter()
            .any(|name| name.contains("DEBUG") || name.ends_with("_VC") || name.contains('$'))
    });
    let chosen = targets
        .iter()
        .find(|names| names.contains(&version))
        .or(targets.first());
    common.extend(
        chosen
            .cloned()
            .unwrap_or_else(|| Vec::from_iter(is_worked_out.then_some(version))),
    );
    let split = |define: &str| {
        let (name, text) = define.split_once('=').unwrap_or((define, "1"));
        (name.to_owned(), text.to_owned())
    };
    common
        .into_iter()
        .filter(|define| !define.contains('$'))
        .map(split)
        .collect()
}

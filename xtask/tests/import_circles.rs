//! Arrows point one way between the modules of a crate: neither files nor folders import one
//! another in a circle. A re-export counts as an import of the file that defines the item.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path such as `mesh::Quad`, by its segments.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

#[derive(Default)]
struct Module {
    /// What each name brought in by `use` stands for.
    bindings: BTreeMap<String, Name>,
    /// Every path in its code and in its private `use`s.
    mentions: BTreeSet<Name>,
}

struct Crate(BTreeMap<Name, Module>);

#[test]
fn no_module_of_the_stages_or_the_loader_is_in_a_circle() {
    for folder in ["pipeline/voxelize/src", "pipeline/world/src"] {
        let mut modules = Crate(BTreeMap::new());
        modules.add_folder(&xtask_launcher::root().join(folder), &[]);
        assert!(modules.0.len() > 20, "{folder} was not read");
        let circles = modules.circles();
        assert!(circles.is_empty(), "in {folder}:\n{}", circles.join("\n"));
    }
}

#[test]
fn circles_are_found_through_re_exports_and_between_folders() {
    let circles = |files: &[(&str, &str)]| {
        let name = |path: &str| path.split_terminator('/').map(String::from).collect();
        let modules = files.iter().map(|(path, text)| (name(path), parse(text)));
        Crate(modules.collect()).circles()
    };
    let root = ("", "mod a; mod b; pub use a::A; pub use b::{B as Bee};");
    let a = ("a", "use crate::Bee;");
    assert!(circles(&[root, a, ("b", "#[cfg(test)] use crate::A;")]).is_empty());
    let b = ("b", "fn f() { super::A::new(); }");
    assert_eq!(circles(&[root, a, b]), ["a -> b -> a"]);
    let b = [("b", ""), ("b/c", "use crate::{a::{self}};")];
    assert_eq!(circles(&[root, a, b[0], b[1]]), ["a -> b -> a"]);
}

impl Crate {
    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let name = match stem {
                "tests" | "compat" => continue,
                "lib" | "mod" => parent.to_vec(),
                _ => [parent, &[stem.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &name);
            } else if path.extension().is_some_and(|it| it == "rs") {
                let module = parse(&fs::read_to_string(path).unwrap());
                self.0.insert(name, module);
            }
        }
    }

    /// The module in which a path ends. One that leaves the crate ends where it is written.
    fn resolve(&self, from: &[String], path: &[String], hops: usize) -> Name {
        let Some((first, rest)) = path.split_first().filter(|_| hops < 32) else {
            return from.to_vec();
        };
        let child = [from, std::slice::from_ref(first)].concat();
        let binding = self.0.get(from).and_then(|it| it.bindings.get(first));
        match (first.as_str(), binding) {
            ("crate", _) => self.resolve(&[], rest, hops),
            ("self", _) => self.resolve(from, rest, hops),
            ("super", _) => self.resolve(&from[..from.len().saturating_sub(1)], rest, hops),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, hops),
            (_, Some(bound)) => self.resolve(from, &[bound, rest].concat(), hops + 1),
            _ => from.to_vec(),
        }
    }

    fn circles(&self) -> Vec<String> {
        let (mut files, mut folders) = (Graph::new(), Graph::new());
        for (from, module) in &self.0 {
            // A lone lower-case word is a variable, even if a module has its name.
            let is_path = |it: &&Name| it.len() > 1 || it[0].starts_with(char::is_uppercase);
            for path in module.mentions.iter().filter(is_path) {
                let to = self.resolve(from, path, 0);
                if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                    let siblings = folders.entry(from[..=fork].to_vec()).or_default();
                    siblings.insert(to[..=fork].to_vec());
                }
                if to != *from {
                    files.entry(from.clone()).or_default().insert(to);
                }
            }
        }
        let mut found = BTreeSet::new();
        for graph in [files, folders] {
            let mut seen = BTreeSet::new();
            for start in graph.keys() {
                walk(&graph, &mut vec![start], &mut seen, &mut found);
            }
        }
        found.into_iter().collect()
    }
}

fn walk<'a>(
    graph: &'a Graph,
    trail: &mut Vec<&'a Name>,
    seen: &mut BTreeSet<&'a Name>,
    found: &mut BTreeSet<String>,
) {
    let (&here, before) = trail.split_last().unwrap();
    if let Some(start) = before.iter().position(|it| *it == here) {
        let names: Vec<_> = trail[start..].iter().map(|it| it.join("::")).collect();
        found.insert(names.join(" -> "));
    } else if seen.insert(here) {
        for next in graph.get(here).into_iter().flatten() {
            trail.push(next);
            walk(graph, trail, seen, found);
            trail.pop();
        }
    }
}

fn parse(text: &str) -> Module {
    let mut module = Module::default();
    module.read(text.parse().unwrap());
    module
}

impl Module {
    fn read(&mut self, tokens: TokenStream) {
        let mut tokens = tokens.into_iter();
        let (mut path, mut colons, mut is_public) = (Name::new(), 0, false);
        while let Some(token) = tokens.next() {
            if is(&token, ":") {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 && !path.is_empty() {
                self.mentions.insert(std::mem::take(&mut path));
            }
            let follows_pub = std::mem::replace(&mut is_public, is(&token, "pub"));
            match token {
                TokenTree::Ident(word) if word == "use" => {
                    let tree = tokens.by_ref().take_while(|it| !is(it, ";")).collect();
                    self.read_use(tree, &[], follows_pub);
                }
                TokenTree::Ident(word) => path.push(word.to_string()),
                // `pub(crate)` and its like.
                TokenTree::Group(_) if follows_pub => is_public = true,
                TokenTree::Group(it) if it.to_string().replace(' ', "") == "[cfg(test)]" => {
                    tokens.find(|it| match it {
                        TokenTree::Group(body) => body.delimiter() == Delimiter::Brace,
                        other => is(other, ";"),
                    });
                }
                TokenTree::Group(group) => self.read(group.stream()),
                _ => {}
            }
        }
        self.mentions.extend((!path.is_empty()).then_some(path));
    }

    fn read_use(&mut self, tree: Vec<TokenTree>, prefix: &[String], is_public: bool) {
        for branch in tree.split(|it| is(it, ",")).filter(|it| !it.is_empty()) {
            let words = branch.iter().filter(|it| matches!(it, TokenTree::Ident(_)));
            let words = words.map(|it| it.to_string()).filter(|it| it != "self");
            let mut path: Name = prefix.iter().cloned().chain(words).collect();
            if let Some(TokenTree::Group(group)) = branch.last() {
                self.read_use(group.stream().into_iter().collect(), &path, is_public);
                continue;
            }
            let name = path.last().unwrap().clone();
            path.truncate(path.iter().position(|it| it == "as").unwrap_or(path.len()));
            self.mentions.extend((!is_public).then(|| path.clone()));
            self.bindings.insert(name, path);
        }
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

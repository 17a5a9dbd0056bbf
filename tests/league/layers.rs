//! The shape of the source: who may import whom, and where a key may be spelt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest.
const LAYERS: [&str; 5] = ["store", "league", "web", "features", "app"];

/// A layer and one of its modules, such as `["features", "friends"]`.
type Module = [String; 2];

fn sources(folder: impl AsRef<Path>, extension: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            let source = fs::read_to_string(&path).unwrap();
            let code = source.split("#[cfg(test)]").next().unwrap().lines();
            found.push((path, code.filter(|line| !line.trim_start().starts_with("//")).collect()));
        }
    }
    found
}

/// The paths in a tree such as `a::{b, c::d}`, each after `prefix`.
fn expand(prefix: Vec<String>, tree: &mut std::str::Chars<'_>, paths: &mut Vec<Vec<String>>) -> Option<char> {
    let mut path = prefix;
    path.push(String::new());
    loop {
        match tree.next() {
            Some(c) if c.is_alphanumeric() || c == '_' => path.last_mut().unwrap().push(c),
            Some(' ') if path.last().unwrap().is_empty() => (),
            Some(':') if tree.next() == Some(':') => path.push(String::new()),
            Some('{') if path.last().unwrap().is_empty() => {
                path.pop();
                while expand(path.clone(), tree, paths) == Some(',') {}
                return tree.next();
            }
            end => {
                paths.push(path);
                return end;
            }
        }
    }
}

/// What each of the server's modules imports from the others.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut imports = BTreeMap::<Module, BTreeSet<Module>>::new();
    for (file, code) in sources("src/server", "rs") {
        let own = file.strip_prefix("src/server").unwrap().with_extension("");
        let own: Vec<String> =
            own.iter().map(|part| part.to_str().unwrap().into()).filter(|part| part != "mod").collect();
        let [layer, module, ..] = &own[..] else { continue };

        let mut paths = Vec::new();
        for (start, prefix) in [("crate::server::", vec![]), ("super::", own[..own.len() - 1].to_vec())] {
            for (at, _) in code.match_indices(start) {
                expand(prefix.clone(), &mut code[at + start.len()..].chars(), &mut paths);
            }
        }
        let used = paths.into_iter().map(|path| [path[0].clone(), path.get(1).cloned().unwrap_or_default()]);
        let own = [layer.clone(), module.clone()];
        imports.entry(own.clone()).or_default().extend(used.filter(|used| *used != own));
    }
    imports
}

#[test]
fn a_layer_imports_only_those_below_it() {
    let height =
        |layer: &str| LAYERS.iter().position(|known| *known == layer).unwrap_or_else(|| panic!("{layer}"));
    let imports = imports();
    assert!(
        imports[&["features", "boards"].map(String::from)]
            .contains(&["features", "friends"].map(String::from))
    );
    for (module, used) in imports {
        for used in used {
            assert!(height(&used[0]) <= height(&module[0]), "{module:?} imports {used:?}");
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    // Whatever imports nothing that is left can be taken away. Only a circle, and what leads to one, remains.
    let mut left = imports();
    while let Some(leaf) = left.iter().find(|(_, used)| !used.iter().any(|used| left.contains_key(used))) {
        left.remove(&leaf.0.clone());
    }
    assert!(left.is_empty(), "there is a circle among {:?}", left.keys());
}

#[test]
fn the_libraries_and_the_pages_know_nothing_of_what_is_above_them() {
    for (folder, forbidden) in [
        ("src/dedup", &["crate::api", "crate::client", "crate::puzzle", "crate::server", "crate::ui"][..]),
        ("src/client", &["crate::api", "crate::dedup", "crate::puzzle", "crate::server", "crate::ui"]),
        ("src/puzzle", &["crate::api", "crate::client", "crate::server", "crate::ui"]),
        ("src/api", &["crate::dedup", "crate::server", "crate::ui"]),
        ("src/ui", &["crate::dedup", "crate::server"]),
        ("src/server/features", &["crate::client", "crate::ui"]),
        ("src/server/web", &["crate::client", "crate::ui"]),
        ("src/server/league", &["crate::client", "crate::ui"]),
        ("src/server/store", &["crate::client", "crate::ui"]),
    ] {
        for (file, code) in sources(folder, "rs") {
            assert!(
                !forbidden.iter().any(|name| code.contains(name)),
                "{file:?} imports one of {forbidden:?}"
            );
        }
    }
}

#[test]
fn only_its_own_page_depends_on_flow() {
    for (file, code) in sources("src/ui", "rs") {
        let is_flows_own = file.starts_with("src/ui/flow") || file == Path::new("src/ui/pages/flow.rs");
        assert!(is_flows_own || !code.contains("ui::flow"), "{file:?} imports Flow");
    }
}

#[test]
fn a_key_is_spelt_only_in_its_declaration() {
    for (file, code) in sources("src/server", "rs").into_iter().chain(sources("src/server", "lua")) {
        let spells_a_key = ["\"solveonce:", "'solveonce:", "key('"]
            .iter()
            .any(|text| code.match_indices(text).any(|(at, _)| !code[at + text.len()..].starts_with(' ')));
        assert!(!spells_a_key || file.ends_with("store/key.rs"), "{file:?} spells a key");
    }
}

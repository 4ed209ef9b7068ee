//! The shape of the source: which way imports go.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::graph::DiGraph;
use syn::visit::Visit;

/// The layers of the crate, and of the folders that have them. A module may import only from itself and from earlier
/// layers.
const LAYERS: [(&[&str], &[&[&str]]); 4] = [
    (&[], &[&["base"], &["engine"], &["maze"], &["synth"], &["explain", "present"], &["protocol", "testing"]]),
    (
        &["engine"],
        &[&["unroll"], &["encode"], &["sat"], &["count"], &["inference", "explain"], &["study"], &["rules"], &["play"]],
    ),
    (
        &["maze"],
        &[
            &["geometry"],
            &["lang"],
            &["level"],
            &["rules"],
            &["analysis", "timeline"],
            &["game", "reduce"],
            &["check"],
            &["query"],
            &["study"],
            &["explain", "phases"],
        ],
    ),
    // What proves and what proposes know nothing of each other.
    (
        &["synth"],
        &[
            &["plan", "problem"],
            &["bounds"],
            &["exact", "planners"],
            &["portfolio", "walkthrough"],
            &["necessity"],
            &["mend", "solve"],
        ],
    ),
];

type ModulePath = Vec<String>;

/// What one file names, leaving out its tests.
#[derive(Default)]
struct File {
    imports: Vec<ModulePath>,
    /// Each name that it passes on with `pub use`, and where that is from.
    passes_on: BTreeMap<String, ModulePath>,
}

fn flatten(tree: &syn::UseTree, prefix: &[String], paths: &mut Vec<ModulePath>) {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        syn::UseTree::Path(path) => flatten(&path.tree, &with(&path.ident), paths),
        syn::UseTree::Name(name) => paths.push(with(&name.ident)),
        syn::UseTree::Rename(rename) => paths.push(with(&rename.ident)),
        syn::UseTree::Glob(_) => paths.push(prefix.to_vec()),
        syn::UseTree::Group(group) => group.items.iter().for_each(|tree| flatten(tree, prefix, paths)),
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Mod(module) if module.ident == "tests" => return,
            syn::Item::Use(import) => {
                let mut paths = Vec::new();
                flatten(&import.tree, &[], &mut paths);
                match import.vis {
                    syn::Visibility::Inherited => self.imports.extend(paths),
                    _ => self.passes_on.extend(
                        paths
                            .into_iter()
                            .filter(|path| path.len() > 1)
                            .map(|path| (path[path.len() - 1].clone(), path)),
                    ),
                }
            }
            _ => {}
        }
        syn::visit::visit_item(self, item);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.imports.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

/// Every file of the crate whose root is in `folder`, by its module's path.
fn read(folder: &Path, module: &[String], files: &mut BTreeMap<ModulePath, File>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = if ["lib", "main", "mod"].contains(&&*name) {
            module.to_vec()
        } else {
            [module, std::slice::from_ref(&name)].concat()
        };
        if path.is_dir() && name != "bin" {
            read(&path, &inner, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") && !name.ends_with("_tests") {
            let syntax = syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap();
            files.entry(inner).or_default().visit_file(&syntax);
        }
    }
}

fn files_of(root: &str) -> BTreeMap<ModulePath, File> {
    let mut files = BTreeMap::new();
    read(Path::new(root), &[], &mut files);
    files
}

/// The file that defines what `path` names in the file `from`, if it is in this crate.
fn home<'f>(files: &'f BTreeMap<ModulePath, File>, from: &[String], path: &[String]) -> Option<&'f ModulePath> {
    let mut module = from.to_vec();
    for (at, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if files.contains_key(&child) => module = child,
            _ => match files[&module].passes_on.get(name) {
                Some(source) => return home(files, &module, source),
                None if at == 0 => return None,
                None => break,
            },
        }
    }
    files.get_key_value(&module).map(|(module, _)| module)
}

/// Each file with another that it imports from.
fn imports(files: &BTreeMap<ModulePath, File>) -> BTreeSet<(&ModulePath, &ModulePath)> {
    let of_file = |(from, file): (_, &File)| {
        file.imports.iter().filter_map(|path| Some((from, home(files, from as &ModulePath, path)?))).collect::<Vec<_>>()
    };
    files.iter().flat_map(of_file).filter(|(from, to)| from != to).collect()
}

#[test]
fn imports_go_down_the_layers() {
    let files = files_of("src");
    let imports = imports(&files);
    assert!(imports.len() > 500, "only {} imports were found", imports.len());
    for (folder, layers) in LAYERS {
        let part =
            |module: &ModulePath| module.get(folder.len()).filter(|_| module[..folder.len()] == *folder).cloned();
        let layer = |part: &str| {
            layers.iter().position(|layer| layer.contains(&part)).unwrap_or_else(|| panic!("{part} is in no layer"))
        };
        let goes_up = |from, to| part(from).zip(part(to)).is_some_and(|(a, b)| a != b && layer(&b) >= layer(&a));
        let upward: Vec<_> = imports.iter().filter(|(from, to)| goes_up(from, to)).collect();
        assert!(upward.is_empty(), "{upward:#?}");
    }
}

#[test]
fn no_files_import_each_other() {
    for root in ["src", "src/bin/novikov"] {
        let files = files_of(root);
        let mut graph = DiGraph::new();
        let nodes: BTreeMap<_, _> = files.keys().map(|module| (module, graph.add_node(module.join("::")))).collect();
        graph.extend_with_edges(imports(&files).into_iter().map(|(from, to)| (nodes[from], nodes[to], ())));
        let components = petgraph::algo::kosaraju_scc(&graph).into_iter().filter(|files| files.len() > 1);
        let cycles: Vec<Vec<_>> =
            components.map(|files| files.into_iter().map(|file| &graph[file]).collect()).collect();
        assert!(cycles.is_empty(), "in {root}: {cycles:?}");
    }
}

//! The shape of the source: which way imports go, and that a type's name means one thing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::graph::DiGraph;
use syn::visit::Visit;

/// A module may import only from itself and from earlier layers.
const LAYERS: [&[&str]; 13] = [
    &["bounds", "diagnostic", "error", "geometry", "input", "limits", "schema", "text"],
    &["engine"],
    &["lang"],
    &["level"],
    &["rules"],
    &["analysis", "timeline"],
    &["game", "shortcuts"],
    &["verify"],
    &["query"],
    &["render"],
    &["study"],
    &["explain"],
    &["mend", "phases", "solve", "testing", "view"],
];

type ModulePath = Vec<String>;

/// What one file names and defines, leaving out its tests.
#[derive(Default)]
struct File {
    imports: Vec<ModulePath>,
    /// Each name that it passes on with `pub use`, and where that is from.
    passes_on: BTreeMap<String, ModulePath>,
    types: Vec<String>,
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
            syn::Item::Struct(syn::ItemStruct { ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, .. })
            | syn::Item::Trait(syn::ItemTrait { ident, .. })
            | syn::Item::Type(syn::ItemType { ident, .. }) => self.types.push(ident.to_string()),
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
    let layer = |module: &ModulePath| {
        LAYERS
            .iter()
            .position(|layer| layer.contains(&&*module[0]))
            .unwrap_or_else(|| panic!("{module:?} is in no layer"))
    };
    let imports = imports(&files);
    assert!(imports.len() > 500, "only {} imports were found", imports.len());
    let is_allowed = |from: &ModulePath, to: &ModulePath| from[0] == to[0] || layer(to) < layer(from) || layer(to) == 0;
    let upward: Vec<_> = imports.iter().filter(|(from, to)| !is_allowed(from, to)).collect();
    assert!(upward.is_empty(), "{upward:#?}");
    let places: Vec<_> = imports.iter().filter(|(from, to)| from[0] == "engine" && to[0] == "geometry").collect();
    assert!(places.is_empty(), "the engine knows no cell or tick: {places:#?}");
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

#[test]
fn no_type_name_is_used_twice() {
    for root in ["src", "src/bin/novikov"] {
        let (files, mut homes) = (files_of(root), BTreeMap::<_, Vec<_>>::new());
        files
            .iter()
            .for_each(|(module, file)| file.types.iter().for_each(|name| homes.entry(name).or_default().push(module)));
        assert!(homes.len() > 20);
        homes.retain(|_, homes| homes.len() > 1);
        assert!(homes.is_empty(), "in {root}: {homes:?}");
    }
}

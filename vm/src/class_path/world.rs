//! Follows every name from some classes, without loading any.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ClassPath, library};
use crate::bytecode::Name;
use crate::import::outline;

impl ClassPath {
    /// Every class that the roots can lead to, with its direct supertypes. One that cannot be read is left out.
    ///
    /// Any program reaches much of the library and runs little of it, so those classes are only skimmed.
    pub(crate) fn world(&self, roots: Vec<Name>) -> FxHashMap<Name, Vec<Name>> {
        let (mut world, mut pending) = (FxHashMap::default(), roots);
        let (mut seen, mut seen_paths) = (FxHashSet::default(), FxHashSet::default());
        while let Some(name) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            let follow = |path: &[u8]| {
                pending.extend(library::path(path).filter(|path| seen_paths.insert(path.as_ptr())).map(library::name));
            };
            if let Some(supertypes) = library::find(&name).and_then(|bytes| outline(bytes, follow)) {
                world.insert(name, supertypes);
            } else if let Ok(Some(class)) = self.find(&name) {
                pending.extend(class.referenced_classes());
                world.insert(name, class.superclass.iter().chain(&class.interfaces).cloned().collect());
            }
        }
        world
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skimming_a_library_class_misses_nothing_that_decoding_finds() {
        let (class_path, mut skimmed) = (ClassPath::new(), 0);
        for name in library::names() {
            let mut named = FxHashSet::default();
            let note = |path: &[u8]| named.extend(library::path(path).map(library::name));
            let Some(supertypes) = outline(library::find(&name).unwrap(), note) else { continue };
            let class = class_path.find(&name).unwrap().unwrap();
            assert!(supertypes.iter().eq(class.superclass.iter().chain(&class.interfaces)), "{name}");
            for other in class.referenced_classes() {
                assert!(named.contains(&other), "{name} names {other}");
            }
            skimmed += 1;
        }
        assert!(skimmed > library::names().count() / 2);
    }
}

//! The closed world: every class that the program can ever load, and what follows from knowing them all.
//!
//! With no reflection and no class loaders, a class loads only when a loaded class or the VM
//! names it. So once every name has been followed, no fact given here turns false.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::define::ARRAY_INTERFACES;
use super::{Class, Classes, LinkErrorKind, Method, VM_CLASS};
use crate::bytecode::{Name, STRING};

/// The subtypes of every class, by name, so that a class loads only when a question concerns it.
/// Array classes are left out.
pub(super) type Hierarchy = FxHashMap<Name, Subtypes>;

#[derive(Default)]
pub(super) struct Subtypes {
    direct: Vec<Name>,
    /// The direct and indirect ones that load, sorted by name.
    all: OnceLock<Vec<&'static Class>>,
}

impl Classes {
    /// Finds every class that those loaded so far can lead to. The main class must be among them.
    /// Only the first call does anything.
    pub fn close_world(&self) {
        self.hierarchy();
    }

    /// The distinct methods that a call of `method` may run on an instance of `receiver`. An instance
    /// that does not implement the method's interface is ignored. Where the call would throw
    /// for lack of a body, the target is `method` or an abstract override.
    pub fn targets(&self, receiver: &'static Class, method: &'static Method) -> Vec<&'static Method> {
        let mut instances: Vec<_> = self.subtypes(receiver).iter().copied().chain([receiver]).collect();
        if ARRAY_INTERFACES.contains(&receiver.name()) {
            // Arrays inherit every method from `Object`.
            instances.push(self.object());
        }
        let target = |class: &'static Class| match class.select(method) {
            Ok(target) => target,
            Err(_) if method.owner.is_interface() => method,
            Err(_) => class.vtable_entry(method.vtable_index()),
        };
        let mut seen = FxHashSet::default();
        instances.retain(|class| !class.is_abstract() && class.is_subtype_of(method.owner));
        instances.into_iter().map(target).filter(|target| seen.insert(target.address())).collect()
    }

    /// Whether no proper subtype of `class` can exist.
    pub fn is_leaf(&self, class: &Class) -> bool {
        match class.component {
            Some(component) => self.is_leaf(component),
            None => self.direct_subtypes(class).next().is_none() && !ARRAY_INTERFACES.contains(&class.name()),
        }
    }

    /// A class that fails to load has no instance and no subtype.
    fn direct_subtypes(&self, class: &Class) -> impl Iterator<Item = &'static Class> {
        let names = self.listed(class).into_iter().flat_map(|subtypes| &subtypes.direct);
        names.filter_map(|name| self.load(name).ok())
    }

    fn subtypes(&self, class: &'static Class) -> &[&'static Class] {
        let Some(subtypes) = self.listed(class) else { return &[] };
        subtypes.all.get_or_init(|| {
            let (mut all, mut pending, mut seen) = (Vec::new(), vec![class], FxHashSet::default());
            while let Some(above) = pending.pop() {
                for below in self.direct_subtypes(above).filter(|below| seen.insert(below.address())) {
                    pending.push(below);
                    all.push(below);
                }
            }
            all.sort_by_key(|class| class.name());
            all
        })
    }

    fn listed(&self, class: &Class) -> Option<&Subtypes> {
        self.hierarchy().get(class.name())
    }

    fn hierarchy(&self) -> &Hierarchy {
        self.hierarchy.get_or_init(|| {
            let errors = LinkErrorKind::ALL.iter().map(|kind| kind.class_name());
            let implied = errors.chain(ARRAY_INTERFACES).chain([VM_CLASS, STRING, "java.lang.Class"]);
            let loaded = self.loaded().into_iter().map(Class::name);
            let roots = implied.chain(self.created_by_vm.iter().copied()).chain(loaded).map(Name::from).collect();
            let mut hierarchy = Hierarchy::default();
            for (name, supertypes) in self.class_path().world(roots) {
                for supertype in supertypes {
                    hierarchy.entry(supertype).or_default().direct.push(name.clone());
                }
                hierarchy.entry(name).or_default();
            }
            hierarchy
        })
    }
}

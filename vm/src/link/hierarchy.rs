//! The closed world: every class that the program can ever load, and what follows from knowing them all.
//!
//! With no reflection and no class loaders, a class loads only when a loaded class or the VM
//! names it. So once every name has been followed, no fact given here turns false.

use rustc_hash::{FxHashMap, FxHashSet};

use super::define::ARRAY_INTERFACES;
use super::{Class, Classes, LinkErrorKind, Method, VM_CLASS};

pub(super) struct Hierarchy {
    /// The proper subtypes of each class that has any, by its address. Array classes are left out.
    subtypes: FxHashMap<usize, Vec<&'static Class>>,
}

impl Classes {
    /// Loads every class that those loaded so far can lead to. The main class must be among them.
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
            None => self.subtypes(class).is_empty() && !ARRAY_INTERFACES.contains(&class.name()),
        }
    }

    fn subtypes(&self, class: &Class) -> &[&'static Class] {
        self.hierarchy().subtypes.get(&class.address()).map_or(&[], Vec::as_slice)
    }

    fn hierarchy(&self) -> &Hierarchy {
        self.hierarchy.get_or_init(|| {
            self.load_everything_named();
            let mut subtypes = FxHashMap::<usize, Vec<_>>::default();
            for class in self.loaded() {
                for supertype in class.ancestry().skip(1).chain(class.all_interfaces.iter().copied()) {
                    subtypes.entry(supertype.address()).or_default().push(class);
                }
            }
            Hierarchy { subtypes }
        })
    }

    fn load_everything_named(&self) {
        let errors = LinkErrorKind::ALL.iter().map(|kind| kind.class_name());
        let implied = errors.chain(ARRAY_INTERFACES).chain([VM_CLASS]).chain(self.created_by_vm.iter().copied());
        let mut pending = self.loaded();
        pending.extend(implied.filter_map(|name| self.load(name).ok()));
        pending.extend([self.string(), self.class()]);
        let mut followed = FxHashSet::default();
        while let Some(class) = pending.pop() {
            if !followed.insert(class.address()) {
                continue;
            }
            for name in class.def.referenced_classes() {
                // A class that fails to load has no instance, and fails in the same way later.
                pending.extend(self.load(&name));
            }
        }
    }
}

//! The locks that no compilation decided about, in the methods that ran.

use mbvm_jit::{Options, Position, Subject};
use mbvm_vm::{Classes, Dispatch, Inst, LockStates, Method, Pc};
use rustc_hash::FxHashSet;

use super::places::{is_users, method_name};
use super::words::Explanation;
use super::{Records, Site};

/// What can keep a method from being compiled.
pub struct Causes<'a> {
    pub options: &'a Options,
    pub threshold: u32,
    pub compiler_is_off: bool,
    pub records: &'a Records,
}

impl Causes<'_> {
    pub fn sites(&self, classes: &Classes, compiled: &[Site]) -> Vec<Site> {
        let decided: FxHashSet<Position> = compiled.iter().flat_map(|site| site.place.iter().copied()).collect();
        let roots = self.records.units.iter().map(|unit| unit.method);
        let partly_compiled: FxHashSet<&Method> = decided.iter().map(|at| at.method).chain(roots).collect();
        let mut loaded = classes.loaded();
        loaded.sort_by_key(|class| class.name());

        let mut sites = Vec::new();
        for &method in loaded.iter().flat_map(|class| class.methods()) {
            let Some((profile, Ok(code))) = method.profile().map(|profile| (profile, method.code(classes))) else {
                continue;
            };
            for (pc, inst) in (0..).zip(&code.insts).filter(|&(pc, _)| !decided.contains(&Position { method, pc })) {
                let (locker, has_run) = match inst {
                    Inst::Enter { .. } => (Some(method), profile.lock_states(pc) != LockStates::default()),
                    _ => (synchronized_library_callee(method, pc, inst), true),
                };
                if let Some(locker) = locker.filter(|_| has_run || is_users(method)) {
                    let explanation = self.explanation(method, has_run, partly_compiled.contains(method));
                    let site = Site::new(classes, Subject::Lock, locker, vec![Position { method, pc }]);
                    sites.push(Site { explanation, ..site });
                }
            }
        }
        sites
    }

    fn explanation(&self, method: &'static Method, has_run: bool, is_partly_compiled: bool) -> Explanation {
        let (name, threshold) = (method_name(method), self.threshold);
        match self.records.failures.get(method) {
            _ if self.compiler_is_off => {
                Explanation::because("the compiler is off").with_help("remove -Xint or -XX:-UseCompiler")
            }
            _ if self.options.excludes(method) => Explanation::because(format!("{name} may not be compiled"))
                .with_help("remove the -XX:CompileCommand or -XX:CompileOnly that leaves it out"),
            Some(cause) => Explanation::because(format!("{name} could not be compiled: {cause}")),
            None if !has_run => Explanation::because("the program never reached it"),
            None if is_partly_compiled => {
                Explanation::because(format!("it is outside the part of {name} that was hot enough to compile"))
            }
            None => Explanation::because(format!("{name} did not run often enough to be compiled")).with_help(format!(
                "to see what the compiler makes of it, lower -XX:CompileThreshold from {threshold}"
            )),
        }
    }
}

/// The synchronized method of the library that the user's call at `pc` has led to.
fn synchronized_library_callee(caller: &Method, pc: Pc, inst: &Inst) -> Option<&'static Method> {
    let Inst::Call { dispatch, method, .. } = *inst else { return None };
    let (receivers, _) = caller.profile().filter(|_| is_users(caller))?.receivers(pc);
    let selected = receivers.into_iter().filter_map(|(class, _)| class.select(method).ok());
    let mut targets = selected.chain((dispatch == Dispatch::Direct).then_some(method));
    targets.find(|target| target.owner.is_library() && target.is_synchronized() && target.profile().is_some())
}

//! Jump threading: a path that already decides the test after a merge gets its own copy of that test.
//! ```text
//! b1: jump b3(null)                   b1: jump b4
//! b2: jump b3(v0)               =>    b2: branch v0 == null, b4, b5
//! b3(v1): branch v1 == null, b4, b5
//! ```
//! Inlining leaves this shape wherever a callee's result is tested. The next pass folds the copy.

use crate::ir::{Block, Cfg, Function, Op, Test, Value};

const MOST_COPIES: usize = 12;
const LARGEST_MERGE: usize = 6;
const LEAST_FREQUENCY: f32 = 0.1;

pub(super) fn run(func: &mut Function) -> bool {
    let mut copies_made = 0;
    while copies_made < MOST_COPIES {
        let cfg = Cfg::new(func);
        let candidates = cfg.order.iter().filter_map(|&merge| Some((merge, deciding_path(func, &cfg, merge)?)));
        let frequency = |block: Block| func.blocks[block].frequency;
        let Some((merge, from)) = candidates.max_by(|a, b| frequency(a.0).total_cmp(&frequency(b.0))) else { break };
        let share = (frequency(from) / frequency(merge)).min(1.0);
        let copies = func.duplicate(&cfg, &[merge], 1, share);
        func.blocks[merge].frequency *= 1.0 - share;
        func.redirect(from, copies[0].blocks[&merge]);
        func.repair(&[merge], &copies);
        func.cleanup();
        copies_made += 1;
    }
    copies_made > 0
}

fn deciding_path(func: &Function, cfg: &Cfg, merge: Block) -> Option<Block> {
    let (data, branch) = (&func.blocks[merge], &func[func.terminator(merge)]);
    let is_small_merge =
        cfg.predecessors[merge].len() > 1 && !cfg.is_header(merge) && func.size(&[merge]) <= LARGEST_MERGE;
    let compares = matches!(branch.op, Op::Branch(Test::Compare(..)));
    if !compares || !is_small_merge || data.frequency < LEAST_FREQUENCY {
        return None;
    }
    cfg.predecessors[merge].iter().copied().find(|&from| {
        let arriving = |arg: &Value| {
            data.params.iter().position(|param| param == arg).map_or(*arg, |index| func.passed(from, index))
        };
        let args: Vec<Value> = branch.args.iter().map(arriving).collect();
        let just_tested = match cfg.predecessors[from][..] {
            [above] => {
                matches!(func[func.terminator(above)].op, Op::Branch(_))
                    && func[func.terminator(above)].args[..] == args
            }
            _ => false,
        };
        just_tested || args.iter().all(|&arg| func.bits(arg).is_some())
    })
}

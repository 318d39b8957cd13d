//! The IR as text. Values and blocks are numbered in order of appearance and no address is shown, so that the same
//! graph always gives the same text.

use super::{Block, Callee, Cfg, Constant, FrameState, Function, LockPath, Op, Place, Site, Test, Type, Value};
use mbvm_vm::{Classes, Cond, Kind, LiteralValue, UnaryOp};
use rustc_hash::FxHashMap;
use std::fmt::{Debug, Write};

/// Source positions start in this column.
const MARGIN: usize = 60;

struct Printer<'a> {
    func: &'a Function,
    classes: &'a Classes,
    cfg: &'a Cfg,
    names: FxHashMap<Value, usize>,
}

fn lowercase(name: impl Debug) -> String {
    format!("{name:?}").to_lowercase()
}

impl Function {
    pub fn text(&self, classes: &Classes) -> String {
        let cfg = Cfg::new(self);
        let values =
            cfg.order.iter().flat_map(|&block| self.blocks[block].params.iter().chain(&self.blocks[block].body));
        let names = values.copied().filter(|&value| self[value].ty != Type::Void).zip(0..).collect();
        let printer = Printer { func: self, classes, cfg: &cfg, names };
        let mut text = String::new();
        cfg.order.iter().for_each(|&block| printer.block(block, &mut text));
        text
    }
}

impl Printer<'_> {
    fn block(&self, block: Block, text: &mut String) {
        let data = &self.func.blocks[block];
        let typed = |&param: &Value| match self.func[param].ty {
            Type::Of(kind) => format!("{}: {}", self.value(param), lowercase(kind)),
            _ => format!("{}: hold", self.value(param)),
        };
        let params: Vec<String> = data.params.iter().map(typed).collect();
        let note = if self.cfg.is_header(block) { " loop" } else { "" };
        _ = writeln!(text, "{}:{note}", self.target(block, &params.join(", ")));
        let mut last_site = None;
        for &node in &data.body {
            let result = if self.func[node].ty == Type::Void { String::new() } else { self.value(node) + " = " };
            let line = format!("  {result}{}", self.node(block, node));
            let (op, site) = (self.func[node].op, self.func[node].site);
            let is_new_place = last_site.replace(self.place(site)) != Some(self.place(site));
            let is_lock = matches!(op, Op::Lock(_) | Op::Removed(_));
            _ = match is_lock || is_new_place {
                true => writeln!(text, "{line:MARGIN$} @ {}", self.place(site)),
                false => writeln!(text, "{line}"),
            };
        }
    }

    /// The instruction's method and line, then the line in the compiled method that led there.
    fn place(&self, site: Site) -> String {
        let line = |at: crate::Position| at.method.code(self.classes).map_or(0, |code| code.line(at.pc));
        let mut positions = self.func.positions(site);
        let innermost = positions.next().expect("a position");
        match positions.last() {
            Some(outermost) => format!("line {}, in {}:{}", line(outermost), innermost.method, line(innermost)),
            None => format!("line {}", line(innermost)),
        }
    }

    fn target(&self, block: Block, args: &str) -> String {
        let name = format!("b{}", self.cfg.position(block));
        if args.is_empty() { name } else { format!("{name}({args})") }
    }

    fn value(&self, value: Value) -> String {
        match (self.func[value].op, self.func[value].ty) {
            (Op::Const(_), Type::Of(Kind::Ref)) => "null".into(),
            (Op::Const(bits), Type::Of(Kind::Float)) => format!("{:?}f", f32::from_bits(bits as u32)),
            (Op::Const(bits), Type::Of(Kind::Double)) => format!("{:?}", f64::from_bits(bits)),
            (Op::Const(bits), Type::Of(Kind::Long)) => format!("{}L", bits as i64),
            (Op::Const(bits), _) => (bits as i64).to_string(),
            (Op::Root(Constant::Static(field)), _) => field.to_string(),
            (Op::Root(Constant::Literal(literal)), _) => match &literal.value {
                // A semicolon is escaped, so that no text of the program's can pass for a removed lock.
                LiteralValue::String(units) => format!("{:?}", String::from_utf16_lossy(units)).replace(';', "\\u{3b}"),
                LiteralValue::Class(class) => format!("{class}.class"),
            },
            _ => self.names.get(&value).map_or_else(|| format!("?{value}"), |name| format!("v{name}")),
        }
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn node(&self, block: Block, node: Value) -> String {
        let (data, successors) = (&self.func[node], &self.func.blocks[block].successors);
        let (args, all) = (&data.args[..], self.list(&data.args));
        let edge = |index: usize| self.target(successors[index], "");
        let text = match data.op {
            Op::OsrValue(register) => format!("interpreter's r{register}"),
            Op::OsrHold(_) => format!("interpreter's hold on {all}"),
            Op::Unary(UnaryOp::Neg(_)) => format!("neg {all}"),
            Op::Unary(UnaryOp::Convert(_, kind)) => format!("{all} as {}", lowercase(kind)),
            Op::Unary(UnaryOp::Narrow(storage)) => format!("{all} as {}", lowercase(storage)),
            Op::Binary(op, _) => format!("{} {all}", lowercase(op)),
            Op::Pure(intrinsic) | Op::Atomic(intrinsic) => format!("{} {all}", lowercase(intrinsic)),
            Op::Select(test) => format!("select {}, {}", self.test(test, args), self.list(&args[args.len() - 2..])),
            Op::Length => format!("length {all}"),
            Op::Load(place) => format!("load {}", self.location(place, args)),
            Op::Store(place) => {
                format!("store {} = {}", self.location(place, args), self.list(&args[args.len() - 1..]))
            }
            Op::Init(place) => format!("init {} = {}", self.location(place, args), self.list(&args[args.len() - 1..])),
            Op::Copy(_) => format!("copy {all}"),
            Op::EqualBytes => format!("equal bytes {all}"),
            Op::VisibleHash => format!("hash in mark {all}"),
            Op::VisibleClass => format!("class of {all}"),
            Op::SpinWait => "spin wait".into(),
            Op::New { class, biased } => format!("new {class} {all}{}", if biased { "(biased)" } else { "" }),
            Op::NewLike => format!("new array like {all}"),
            Op::Lock(path) => format!("lock {all} {}", lock_path(path)),
            Op::Unlock => format!("unlock {all}"),
            Op::Removed(verdict) => format!("; {verdict}"),
            Op::Call(callee) => call(callee, &all),
            Op::CheckException => format!("exit if it threw {}", self.state(data.state.as_deref())),
            Op::TakeException => "take exception".into(),
            Op::Guard(test, true) => format!("guard {}", self.test(test, args)),
            Op::Guard(Test::Compare(cond, kind @ (Kind::Int | Kind::Long | Kind::Ref)), false) => {
                format!("guard {}", self.test(Test::Compare(cond.negated(), kind), args))
            }
            Op::Guard(test, false) => format!("guard not {}", self.test(test, args)),
            Op::StressExit => "exit now and then".into(),
            Op::Checkpoint => format!("checkpoint {}", self.state(data.state.as_deref())),
            Op::Poll(_) => "poll".into(),
            Op::StackCheck => "check stack".into(),
            Op::Jump => format!("jump {}", self.target(successors[0], &all)),
            Op::Branch(test) => format!("branch {}, {}, {}", self.test(test, args), edge(0), edge(1)),
            Op::Switch(cases) => {
                let arms: String =
                    cases.iter().enumerate().map(|(index, (key, _))| format!("{key}: {}, ", edge(index))).collect();
                format!("switch {all}, {arms}default: {}", edge(cases.len()))
            }
            Op::Return => format!("return {all}"),
            Op::Exit => "exit".into(),
            Op::Nothing | Op::Param | Op::Const(_) | Op::Root(_) | Op::Narrow => unreachable!("in no tidy block"),
        };
        text.trim_end().into()
    }

    fn location(&self, place: Place, args: &[Value]) -> String {
        let location = match place {
            Place::Field(field) => format!("{}.{}", self.value(args[0]), field.name),
            Place::Element(_) => format!("{}[{}]", self.value(args[0]), self.value(args[1])),
            Place::Static(field) => field.to_string(),
        };
        if place.is_volatile() { format!("volatile {location}") } else { location }
    }

    fn test(&self, test: Test, args: &[Value]) -> String {
        let arg = |index: usize| self.value(args[index]);
        match test {
            Test::Compare(cond, _) => {
                let signs = [(Cond::Eq, "=="), (Cond::Ne, "!="), (Cond::Lt, "<"), (Cond::Ge, ">="), (Cond::Gt, ">")];
                let sign = signs.iter().find(|(other, _)| *other == cond).map_or("<=", |(_, sign)| sign);
                format!("{} {sign} {}", arg(0), arg(1))
            }
            Test::Below => format!("0 <= {} < {}", arg(0), arg(1)),
            Test::Instance(class, or_null) => {
                format!("{} is {}a {class}", arg(0), if or_null { "null or " } else { "" })
            }
            Test::Exact(class) => format!("{} is exactly a {class}", arg(0)),
            Test::ClassesDiffer => format!("{} and {} differ in class", arg(0), arg(1)),
            Test::Storable => format!("{} may hold {}", arg(0), arg(1)),
            Test::HasWaiters => format!("{} has waiters", arg(0)),
            Test::Threw => "it threw".into(),
        }
    }

    /// `[frame | inner frame]`, then the locks and the virtual objects.
    fn state(&self, state: Option<&FrameState>) -> String {
        let Some(state) = state.filter(|state| state.site.is_some() || state.exception.is_some()) else {
            return String::new();
        };
        let name =
            |value: Value| state.virtual_index(value).map_or_else(|| self.value(value), |index| format!("o{index}"));
        let list = |values: &mut dyn Iterator<Item = Value>| values.map(name).collect::<Vec<_>>().join(" ");
        let depth = state.site.map_or(0, |site| self.func.positions(site).count()) as u16;
        let frame = |index| list(&mut state.registers.iter().filter(|entry| entry.0 == index).map(|entry| entry.2));
        let mut text = format!("[{}]", (0..depth).map(frame).collect::<Vec<_>>().join(" | "));
        state.exception.iter().for_each(|&exception| _ = write!(text, " throwing {}", name(exception)));
        for lock in &state.locks {
            _ = write!(text, " {} {}", if lock.hold.is_some() { "holding" } else { "retaking" }, name(lock.object));
        }
        for (index, object) in state.virtuals.iter().enumerate() {
            _ = write!(text, " o{index}={}{{{}}}", object.class, list(&mut object.contents.iter().copied()));
        }
        text
    }
}

fn lock_path(path: LockPath) -> String {
    let LockPath::Seen(mbvm_vm::LockStates { biased, biasable, thin, inflated }) = path else {
        return if path == LockPath::Unpublished { "(unpublished)" } else { "(recursive)" }.into();
    };
    let states = [(biased, "biased"), (biasable, "biasable"), (thin, "thin"), (inflated, "inflated")];
    format!("({})", states.iter().filter(|(seen, _)| *seen).map(|(_, name)| *name).collect::<Vec<_>>().join(", "))
}

fn call(callee: Callee, args: &str) -> String {
    match callee {
        Callee::Direct(method) => format!("call {method}({args})"),
        Callee::Unlocked(method, _) => format!("call {method}({args}) without its locks"),
        Callee::Virtual(method) => format!("call virtual {method}({args})"),
        Callee::Interface(method) => format!("call interface {method}({args})"),
        Callee::Initialize(class) => format!("initialize {class}"),
        Callee::Literal(_) => "make literal".into(),
        Callee::ThrowLinkError(_) => "throw linkage error".into(),
        Callee::ThrowFailedCheck => format!("throw for failed check {args}"),
    }
}

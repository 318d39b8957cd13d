//! Writes a class as `.mbc`. What a name means never depends on the rest of the file, so outputs can be joined.

use std::collections::{BTreeMap, BTreeSet};

use super::Result;
use super::class::{all_modifiers, gets_default_constructor};
use super::literal::{write_double, write_float, write_quoted};
use super::names::in_java_lang;
use crate::bytecode::{
    Argument, Body, ClassDef, Constant, FieldDef, Flags, Format, Instruction, Label, MethodDef, MethodRef, Name,
    OBJECT, Overload, Type,
};

/// The class as text. It fails only if a method's body cannot be decoded.
pub fn print_class(class: &ClassDef) -> Result<String> {
    let mut directives = vec![format!("source {}", string(class.source_file.as_deref().unwrap_or_default()))];
    directives.extend(class.nest_host.iter().map(|host| format!("nest {}", class_name(host))));
    directives.extend(class.inner_name.iter().map(|name| format!("inner {}", string(name))));
    directives.extend(gets_default_constructor(class).then(|| "noconstructor".into()));
    let mut paragraphs = vec![directives, class.fields.iter().map(field).collect()];
    for method_def in &class.methods {
        paragraphs.push(method(method_def)?);
    }
    paragraphs.retain(|lines| !lines.is_empty());
    let indented = |lines: &Vec<String>| lines.iter().flat_map(|line| ["  ", line, "\n"]).collect();
    Ok(format!("{} {{\n{}}}\n", header(class), joined(&paragraphs, indented, "\n")))
}

fn joined<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String, separator: &str) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(separator)
}

fn modifiers(flags: Flags, table: &[(&str, Flags)]) -> String {
    table.iter().filter(|(_, flag)| flags.has(*flag)).flat_map(|(keyword, _)| [keyword, " "]).collect()
}

fn header(class: &ClassDef) -> String {
    let (flags, keyword, before_interfaces) = if class.flags.has(Flags::INTERFACE) {
        (Flags(class.flags.0 & !Flags::ABSTRACT.0), "interface", "extends")
    } else {
        (class.flags, "class", "implements")
    };
    let clause = |keyword, names: &[Name]| match names {
        [] => String::new(),
        _ => format!(" {keyword} {}", joined(names, |name| class_name(name), ", ")),
    };
    format!(
        "{}{}{keyword} {}{}{}{}",
        if class.contended { "@Contended " } else { "" },
        modifiers(flags, Flags::OF_CLASS),
        exact_class_name(&class.name),
        clause("extends", class.superclass.clone().filter(|name| &**name != OBJECT).as_slice()),
        clause(before_interfaces, &class.interfaces),
        clause("permits", &class.permitted),
    )
}

fn field(field: &FieldDef) -> String {
    let contended = match field.contended.as_ref().map(|contended| &contended.group) {
        None => String::new(),
        Some(None) => "@Contended ".into(),
        Some(Some(group)) => format!("@Contended({}) ", string(group)),
    };
    let value = field.value.as_ref().map_or(String::new(), |value| format!(" = {}", constant(value)));
    format!(
        "{contended}{}field {} {}{value}",
        modifiers(field.flags, Flags::OF_FIELD),
        ty(&field.ty),
        member_name(&field.name)
    )
}

fn method(method: &MethodDef) -> Result<Vec<String>> {
    let mut locals = BTreeMap::from_iter((!method.flags.has(Flags::STATIC)).then(|| (0, "this".to_string())));
    let mut slot = locals.len() as u16;
    let parameter = |(position, parameter): (usize, &Type)| {
        locals.insert(slot, format!("arg{position}"));
        slot += parameter.kind().slots() as u16;
        format!("{} arg{position}", ty(parameter))
    };
    let declaration = format!(
        "{}method {} {}({})",
        modifiers(method.flags, Flags::OF_METHOD),
        result(&method.signature.result),
        member_name(&method.name),
        joined(method.signature.parameters.iter().enumerate(), parameter, ", "),
    );
    let Some(body) = method.body()? else { return Ok(vec![declaration]) };
    let mut lines = vec![declaration + " {"];
    Listing::new(&body, locals).write(&body, &mut lines);
    lines.push("}".into());
    Ok(lines)
}

/// The names of one method's locals and labels.
struct Listing {
    locals: BTreeMap<u16, String>,
    labels: BTreeMap<Label, String>,
}

impl Listing {
    fn new(body: &Body, locals: BTreeMap<u16, String>) -> Listing {
        let jumps = body.instructions.iter().flat_map(|instruction| instruction.argument.labels());
        let ranges = body.catches.iter().flat_map(|catch| [catch.start, catch.end, catch.target]);
        let used: BTreeSet<Label> = jumps.chain(ranges).collect();
        Listing { locals, labels: used.into_iter().zip(0..).map(|(label, rank)| (label, format!("L{rank}"))).collect() }
    }

    fn write(&self, body: &Body, lines: &mut Vec<String>) {
        let label_at = |index: usize| self.labels.get(&(index as Label)).map(|label| format!("{label}:"));
        let mut line = None;
        for (index, instruction) in body.instructions.iter().enumerate() {
            lines.extend(label_at(index));
            if line.replace(instruction.line) != line {
                lines.push(format!("  line {}", instruction.line));
            }
            self.instruction(instruction, lines);
        }
        lines.extend(label_at(body.instructions.len()));
        for catch in &body.catches {
            let class = catch.class.as_deref().map_or("any".into(), class_name);
            let [start, end, target] = [catch.start, catch.end, catch.target].map(|label| &self.labels[&label]);
            lines.push(format!("  catch {class} from {start} to {end} goto {target}"));
        }
    }

    fn instruction(&self, instruction: &Instruction, lines: &mut Vec<String>) {
        let local = |slot: &u16| self.locals.get(slot).cloned().unwrap_or_else(|| slot.to_string());
        let mnemonic = instruction.opcode.mnemonic();
        let is_implied = matches!(instruction.opcode.format(), Format::Null | Format::Implied(..));
        let argument = match &instruction.argument {
            Argument::Constant(value) if !is_implied => constant(value),
            Argument::None | Argument::Constant(_) => return lines.push(format!("  {mnemonic}")),
            Argument::Local(slot) => local(slot),
            Argument::Increment(slot, amount) => format!("{} {amount}", local(slot)),
            Argument::Label(label) => self.labels[label].clone(),
            Argument::Switch { cases, default } => {
                lines.push(format!("  {mnemonic} {{"));
                lines.extend(cases.iter().map(|(value, label)| format!("    {value}: {}", self.labels[label])));
                return lines.extend([format!("    default: {}", self.labels[default]), "  }".into()]);
            }
            Argument::Type(operand) => ty(operand),
            Argument::Dimensions(array, count) => format!("{} {count}", ty(array)),
            Argument::Field(field) => {
                let suffix = field.ty.as_ref().map_or(String::new(), |declared| format!(": {}", ty(declared)));
                format!("{}.{}{suffix}", class_name(&field.owner), member_name(&field.name))
            }
            Argument::Method(callee) => method_ref(callee),
        };
        lines.push(format!("  {mnemonic} {argument}"));
    }
}

fn method_ref(callee: &MethodRef) -> String {
    let suffix = match &callee.overload {
        Overload::Any => String::new(),
        Overload::Parameters(parameters) => format!("({})", joined(&**parameters, ty, ", ")),
        Overload::Exact(exact) => format!("({}): {}", joined(&*exact.parameters, ty, ", "), result(&exact.result)),
    };
    format!("{}.{}{suffix}", ty(&callee.owner), member_name(&callee.name))
}

fn constant(value: &Constant) -> String {
    match value {
        Constant::Null => "null".into(),
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => format!("{value}L"),
        Constant::Float(bits) => write_float(*bits),
        Constant::Double(bits) => write_double(*bits),
        Constant::String(units) => write_quoted(units.iter().copied(), '"'),
        Constant::Class(class) => format!("{}.class", ty(class)),
    }
}

fn string(text: &str) -> String {
    write_quoted(text.encode_utf16(), '"')
}

fn result(result: &Option<Type>) -> String {
    result.as_ref().map_or("void".into(), ty)
}

fn ty(ty: &Type) -> String {
    match ty.innermost() {
        (Type::Class(name), dimensions) => class_name(name) + &"[]".repeat(dimensions),
        _ => ty.to_string(),
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
}

fn member_name(name: &str) -> String {
    if is_word(name) || matches!(name, "<init>" | "<clinit>") {
        name.into()
    } else {
        write_quoted(name.encode_utf16(), '`')
    }
}

fn class_name(name: &str) -> String {
    match name.strip_prefix("java.lang.") {
        Some(word) if is_word(word) && in_java_lang(word).is_some() => word.into(),
        _ => exact_class_name(name),
    }
}

/// Adds backticks if the name would otherwise be taken for a keyword or a class in `java.lang`.
fn exact_class_name(name: &str) -> String {
    let first = name.split('.').next().unwrap_or_default();
    let is_keyword = Type::from_keyword(first).is_some()
        || all_modifiers()
            .chain(["void", "any", "class", "interface"])
            .any(|keyword| keyword.eq_ignore_ascii_case(first));
    let is_plain = name.split('.').all(is_word) && !is_keyword && in_java_lang(name).is_none();
    if is_plain { name.into() } else { write_quoted(name.encode_utf16(), '`') }
}

//! Replaces each `invokedynamic` that javac emits by instructions that do what its bootstrap method would link.
//!
//! The operands move to spare locals above the method's own, so that they can be read in any order:
//! ```text
//! invokedynamic makeConcatWithConstants "n=\1"    =>    istore 7; new StringBuilder; ..; iload 7; append; toString
//! ```

use super::ClassFile;
use super::reader::Result;
use crate::bytecode::{
    Argument, Assembler, Constant, FieldRef, Kind, Name, OBJECT, Opcode, STRING, Signature, Storage, Type, limits,
};

/// In a concatenation recipe, these stand for the next operand and the next constant.
const OPERAND: u16 = 1;
const CONSTANT: u16 = 2;

/// One `invokedynamic` constant.
pub struct CallSite<'a> {
    pub file: &'a ClassFile,
    pub index: u16,
    /// The bootstrap method, as `java.lang.runtime.ObjectMethods.bootstrap`.
    pub bootstrap: String,
    /// Its static arguments, as constant indices.
    pub arguments: &'a [u16],
    pub name: Name,
    pub signature: Signature,
}

impl<'a> CallSite<'a> {
    pub fn read(file: &'a ClassFile, index: u16) -> Result<CallSite<'a>> {
        let (number, name, signature) = file.pool.call_site(index)?;
        let (handle, arguments) = bootstrap(file, number)?;
        let method = file.pool.method(file.pool.handle(handle)?.1)?;
        Ok(CallSite { file, index, bootstrap: format!("{}.{}", method.owner, method.name), arguments, name, signature })
    }

    pub fn argument(&self, position: usize) -> Result<u16> {
        self.arguments.get(position).copied().ok_or_else(|| format!("`{}` has too few arguments", self.bootstrap))
    }

    /// Emits the replacement, using locals from `spare` up. Gives its cost in instructions, long strings included.
    pub fn expand(&self, out: &mut Assembler, spare: u16) -> Result<usize> {
        let first = out.instructions.len();
        match self.bootstrap.as_str() {
            _ if self.is_lambda() => self.create_lambda(out),
            "java.lang.invoke.StringConcatFactory.makeConcat" => {
                self.concatenate(out, spare, &vec![OPERAND; self.signature.parameters.len()])?;
            }
            "java.lang.invoke.StringConcatFactory.makeConcatWithConstants" => {
                self.concatenate(out, spare, &self.file.pool.string(self.argument(0)?)?)?;
            }
            "java.lang.runtime.ObjectMethods.bootstrap" => self.record_method(out, spare)?,
            "java.lang.runtime.SwitchBootstraps.typeSwitch" => self.switch(out, spare, false)?,
            "java.lang.runtime.SwitchBootstraps.enumSwitch" => self.switch(out, spare, true)?,
            other => return Err(format!("`invokedynamic` through `{other}` is not supported")),
        }
        let cost = |argument: &Argument| match argument {
            Argument::Constant(Constant::String(units)) => 1 + units.len() / 64,
            _ => 1,
        };
        Ok(out.instructions[first..].iter().map(|instruction| cost(&instruction.argument)).sum())
    }

    /// Pops the operands into locals, and gives the slot of each.
    fn spill(&self, out: &mut Assembler, spare: u16) -> Result<Vec<u16>> {
        if usize::from(spare) + self.signature.slots() > limits::LOCALS {
            return Err("the method has too many locals".into());
        }
        let slots = slots_from(spare, &self.signature.parameters);
        for (ty, slot) in self.signature.parameters.iter().zip(&slots).rev() {
            out.store(ty.kind(), *slot);
        }
        Ok(slots)
    }

    fn concatenate(&self, out: &mut Assembler, spare: u16, recipe: &[u16]) -> Result<()> {
        let mut operands = self.signature.parameters.iter().zip(self.spill(out, spare)?);
        let mut constants = 0;
        start_string(out, recipe.len(), operands.len());
        for piece in recipe.chunk_by(|a, b| ![a, b].iter().any(|unit| matches!(**unit, OPERAND | CONSTANT))) {
            match piece {
                [OPERAND] => {
                    let (ty, slot) = operands.next().ok_or("the concatenation has too few operands")?;
                    out.load(ty.kind(), slot);
                    append(out, ty);
                }
                [CONSTANT] => {
                    constants += 1;
                    append_text(out, Constant::String(self.file.pool.string(self.argument(constants)?)?));
                }
                text => append_text(out, Constant::String(text.into())),
            }
        }
        finish_string(out);
        Ok(())
    }

    fn record_method(&self, out: &mut Assembler, spare: u16) -> Result<()> {
        let pool = &self.file.pool;
        let record = pool.reference_type(self.argument(0)?)?;
        let component = |handle: &u16| {
            let field = pool.field(pool.handle(*handle)?.1)?;
            Ok((field.ty.clone().ok_or("a record component has no type")?, field))
        };
        // Argument 1 repeats the names of the fields.
        let components: Vec<_> = self.arguments.iter().skip(2).map(component).collect::<Result<_>>()?;
        match (&*self.name, &self.spill(out, spare)?[..]) {
            ("toString", &[this]) => record_to_string(out, &self.file.context().simple_name, &components, this),
            ("hashCode", &[this]) => record_hash_code(out, &components, this),
            ("equals", &[this, other]) => record_equals(out, &record, &components, this, other),
            (name, _) => return Err(format!("records have no generated method `{name}{}`", self.signature)),
        }
        Ok(())
    }

    /// Gives the number of the first label from `restart` on that matches: -1 for null, their count for none.
    fn switch(&self, out: &mut Assembler, spare: u16, on_enum: bool) -> Result<()> {
        let (&[value, restart], [selector @ Type::Class(_) | selector @ Type::Array(_), _]) =
            (&self.spill(out, spare)?[..], &*self.signature.parameters)
        else {
            return Err("a pattern switch on a primitive is not supported".into());
        };
        out.load(Kind::Ref, value);
        let mut misses = vec![out.jump(Opcode::Ifnonnull)];
        out.op(Opcode::IconstM1);
        let mut hits = vec![out.jump(Opcode::Goto)];
        for (number, label) in (0..).zip(self.arguments) {
            out.land(misses.drain(..));
            out.load(Kind::Int, restart);
            out.constant(Constant::Int(number));
            misses.push(out.jump(Opcode::IfIcmpgt));
            let (class, equal_to) = self.switch_label(*label, selector, on_enum)?;
            out.load(Kind::Ref, value);
            out.typed(Opcode::Instanceof, &class);
            misses.push(out.jump(Opcode::Ifeq));
            if let Some(constant) = equal_to {
                out.load(Kind::Ref, value);
                out.typed(Opcode::Checkcast, &class);
                let differs = compare_label(out, &class, constant);
                misses.push(out.jump(differs));
            }
            out.constant(Constant::Int(number));
            hits.push(out.jump(Opcode::Goto));
        }
        out.land(misses);
        out.constant(Constant::Int(self.arguments.len() as i32));
        out.land(hits);
        Ok(())
    }

    /// The class that a value must have to match a label, and the number, text or enum name that it must have too.
    fn switch_label(&self, label: u16, selector: &Type, on_enum: bool) -> Result<(Type, Option<Constant>)> {
        let pool = &self.file.pool;
        // A qualified enum constant is computed as `EnumDesc.of(ClassDesc.of(class), name)`.
        let computed =
            |index| pool.dynamic(index).and_then(|number| bootstrap(self.file, number).ok()).map(|found| found.1);
        if let Some(arguments) = computed(label) {
            let unsupported = "a primitive type pattern is not supported";
            let &[_, class, name] = arguments else { return Err(unsupported.into()) };
            let Some(&[_, class]) = computed(class) else { return Err(unsupported.into()) };
            let class = String::from_utf16_lossy(&pool.string(class)?);
            if !crate::bytecode::is_class_name(&class) {
                return Err("a switch label has an invalid class name".into());
            }
            return Ok((Type::class(&class), Some(Constant::String(pool.string(name)?))));
        }
        Ok(match pool.constant(label)? {
            Constant::Class(class) => (class, None),
            name @ Constant::String(_) if on_enum => (selector.clone(), Some(name)),
            text @ Constant::String(_) => (Type::class(STRING), Some(text)),
            number @ Constant::Int(_) => (Type::class(OBJECT), Some(number)),
            _ => return Err("a switch label that is a long, float or double is not supported".into()),
        })
    }
}

fn bootstrap(file: &ClassFile, number: u16) -> Result<(u16, &[u16])> {
    let found = file.context().bootstraps.get(usize::from(number));
    found
        .map(|(handle, arguments)| (*handle, &arguments[..]))
        .ok_or_else(|| format!("there is no bootstrap method {number}"))
}

/// The slots of consecutive locals with these types.
pub fn slots_from(first: u16, types: &[Type]) -> Vec<u16> {
    types.iter().scan(first, |next, ty| Some(std::mem::replace(next, *next + ty.kind().slots() as u16))).collect()
}

/// Compares the instance of `class` on the stack with a label. Gives the jump that is taken if they differ.
fn compare_label(out: &mut Assembler, class: &Type, label: Constant) -> Opcode {
    let string = Type::class(STRING);
    if let Constant::Int(_) = label {
        // javac allows a number only where the selector is a `Character` or a small `Number`.
        let (character, number) = (Type::class("java.lang.Character"), Type::class("java.lang.Number"));
        out.op(Opcode::Dup);
        out.typed(Opcode::Instanceof, &character);
        let is_number = out.jump(Opcode::Ifeq);
        out.typed(Opcode::Checkcast, &character);
        out.call(Opcode::Invokevirtual, &character, "charValue", &[], Some(&Type::Primitive(Storage::Char)));
        let unboxed = out.jump(Opcode::Goto);
        out.land([is_number]);
        out.typed(Opcode::Checkcast, &number);
        out.call(Opcode::Invokevirtual, &number, "intValue", &[], Some(&Type::INT));
        out.land([unboxed]);
        out.constant(label);
        Opcode::IfIcmpne
    } else if *class == string {
        out.constant(label);
        out.call(Opcode::Invokevirtual, &string, "equals", &[Type::class(OBJECT)], Some(&Type::BOOLEAN));
        Opcode::Ifeq
    } else {
        // An enum constant's name is a literal, so it is interned.
        out.call(Opcode::Invokevirtual, &Type::class("java.lang.Enum"), "name", &[], Some(&string));
        out.constant(label);
        Opcode::IfAcmpne
    }
}

fn record_to_string(out: &mut Assembler, name: &str, components: &[(Type, FieldRef)], this: u16) {
    start_string(out, name.len(), 2 * components.len());
    append_text(out, Constant::string(&format!("{name}[")));
    for (position, (ty, field)) in components.iter().enumerate() {
        append_text(out, Constant::string(&format!("{}{}=", if position == 0 { "" } else { ", " }, field.name)));
        out.load(Kind::Ref, this);
        out.field(Opcode::Getfield, field);
        append(out, ty);
    }
    append_text(out, Constant::string("]"));
    finish_string(out);
}

fn record_hash_code(out: &mut Assembler, components: &[(Type, FieldRef)], this: u16) {
    out.op(Opcode::Iconst0);
    for (ty, field) in components {
        out.constant(Constant::Int(31));
        out.op(Opcode::Imul);
        out.load(Kind::Ref, this);
        out.field(Opcode::Getfield, field);
        let (owner, parameter) = helper_for(ty);
        out.call(Opcode::Invokestatic, &owner, "hashCode", &[parameter], Some(&Type::INT));
        out.op(Opcode::Iadd);
    }
}

fn record_equals(out: &mut Assembler, record: &Type, components: &[(Type, FieldRef)], this: u16, other: u16) {
    out.load(Kind::Ref, other);
    out.typed(Opcode::Instanceof, record);
    let mut differences = vec![out.jump(Opcode::Ifeq)];
    for (ty, field) in components {
        out.load(Kind::Ref, this);
        out.field(Opcode::Getfield, field);
        out.load(Kind::Ref, other);
        out.typed(Opcode::Checkcast, record);
        out.field(Opcode::Getfield, field);
        let (owner, parameter) = helper_for(ty);
        let parameters = [parameter.clone(), parameter];
        let differs = match ty.kind() {
            Kind::Int => Opcode::IfIcmpne,
            Kind::Ref => {
                out.call(Opcode::Invokestatic, &owner, "equals", &parameters, Some(&Type::BOOLEAN));
                Opcode::Ifeq
            }
            _ => {
                out.call(Opcode::Invokestatic, &owner, "compare", &parameters, Some(&Type::INT));
                Opcode::Ifne
            }
        };
        differences.push(out.jump(differs));
    }
    out.op(Opcode::Iconst1);
    let done = out.jump(Opcode::Goto);
    out.land(differences);
    out.op(Opcode::Iconst0);
    out.land([done]);
}

/// The class whose static methods hash and compare values of a type, and the parameter type they take.
fn helper_for(ty: &Type) -> (Type, Type) {
    ty.boxed().map_or_else(|| (Type::class("java.util.Objects"), Type::class(OBJECT)), |boxed| (boxed, ty.clone()))
}

fn builder() -> Type {
    Type::class("java.lang.StringBuilder")
}

/// Leaves a builder with room for this many characters and for operands of a usual length.
fn start_string(out: &mut Assembler, characters: usize, operands: usize) {
    out.typed(Opcode::New, &builder());
    out.op(Opcode::Dup);
    out.constant(Constant::Int((characters + 12 * operands) as i32));
    out.call(Opcode::Invokespecial, &builder(), "<init>", &[Type::INT], None);
}

fn append(out: &mut Assembler, ty: &Type) {
    let parameter = match ty {
        Type::Primitive(Storage::Byte | Storage::Short) => Type::INT,
        Type::Primitive(_) => ty.clone(),
        Type::Class(name) if &**name == STRING => ty.clone(),
        _ => Type::class(OBJECT),
    };
    let builder = builder();
    out.call(Opcode::Invokevirtual, &builder, "append", &[parameter], Some(&builder));
}

fn append_text(out: &mut Assembler, text: Constant) {
    out.constant(text);
    append(out, &Type::class(STRING));
}

fn finish_string(out: &mut Assembler) {
    out.call(Opcode::Invokevirtual, &builder(), "toString", &[], Some(&Type::class(STRING)));
}

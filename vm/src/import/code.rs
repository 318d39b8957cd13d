//! Decodes a `Code` attribute. Stack sizes and stack maps are ignored, as the verifier infers them.

use std::fmt;
use std::sync::Arc;

use super::dynamic::CallSite;
use super::pool::Pool;
use super::reader::{Reader, Result};
use super::{ClassFile, attributes};
use crate::bytecode::{
    Argument, Assembler, Body, BodySource, Catch, Constant, Format, Label, MethodRef, Name, Opcode, Overload,
    Signature, Type, limits,
};
use crate::diagnostic::{Diagnostic, Place};

const LDC_W: u8 = 0x13;
const LDC2_W: u8 = 0x14;
const ILOAD: u8 = 0x15;
const ILOAD_0: u8 = 0x1a;
const ALOAD_3: u8 = 0x2d;
const ISTORE: u8 = 0x36;
const ISTORE_0: u8 = 0x3b;
const ASTORE_3: u8 = 0x4e;
const INVOKEDYNAMIC: u8 = 0xba;
const WIDE: u8 = 0xc4;
const GOTO_W: u8 = 0xc8;
/// The descriptor letters of `newarray`'s type codes, which start at 4.
const ARRAY_TYPES: &[u8] = b"ZCFDBSIJ";

/// A method body that is still in its class file.
pub struct EncodedBody {
    pub file: Arc<ClassFile>,
    pub name: Name,
    pub signature: Signature,
    /// The offset of the attribute's length.
    pub length_at: usize,
}

impl fmt::Debug for EncodedBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "code at byte {}", self.length_at)
    }
}

impl BodySource for EncodedBody {
    fn decode(self: Arc<Self>) -> std::result::Result<Arc<Body>, Diagnostic> {
        let locate = |(place, cause): (Place, String)| {
            self.file.error(cause).in_method(&self.name, &self.signature, place.start)
        };
        let mut out = Assembler::default();
        let catches = decode(&self.file, self.length_at, &mut out).map_err(|cause| locate((out.place, cause)))?;
        let body = Body { instructions: out.instructions, catches, local_names: Vec::new() };
        body.check().map_err(locate)?;
        Ok(Arc::new(body))
    }
}

/// On failure, `out.place` is the instruction at fault.
fn decode(file: &ClassFile, length_at: usize, out: &mut Assembler) -> Result<Vec<Catch>> {
    let pool = &file.pool;
    let mut data = pool.reader(length_at).section()?;
    let (_stack, locals, length) = (data.u16()?, data.u16()?, data.i32()?.cast_unsigned() as usize);
    if !(1..=limits::METHOD_LENGTH).contains(&length) {
        return Err(format!("the code has {length} bytes, but must have 1 to {}", limits::METHOD_LENGTH));
    }
    let mut code = Reader::new(data.take(length)?, 0);
    let handlers = data.list(|data| Ok([data.u16()?, data.u16()?, data.u16()?, data.u16()?]))?;
    let lines = read_lines(pool, &mut data, length)?;

    // Call sites can share a long bootstrap, so their expansion is limited to keep it linear in the file's size.
    let mut allowance = 16 * length + limits::EXPANSION / file.context().methods;
    let mut labels = vec![None; length + 1];
    let mut jumps = Vec::new();
    out.instructions.reserve(length / 2);
    while !code.is_done() {
        let (offset, index) = (code.at, out.instructions.len());
        labels[offset] = Some(index as Label);
        out.place = Place { start: offset as u32, end: offset as u32 };
        out.line = lines[offset].map_or(out.line, u32::from);
        let byte = code.u8()?;
        if byte == INVOKEDYNAMIC {
            let (site, _zero) = (CallSite::read(file, code.u16()?)?, code.u16()?);
            allowance =
                allowance.checked_sub(site.expand(out, locals)?).ok_or("the call sites expand to too much code")?;
        } else {
            let (opcode, argument) = read_instruction(pool, byte, &mut code)?;
            if matches!(opcode.format(), Format::Label | Format::Cases) {
                jumps.push(index);
            }
            out.emit(opcode, argument);
        }
    }
    labels[length] = Some(out.instructions.len() as Label);

    let label = |offset: Label| {
        let found = labels.get(offset as usize).copied().flatten();
        found.ok_or_else(|| format!("no instruction starts at offset {}", offset.cast_signed()))
    };
    for index in jumps {
        out.place = out.instructions[index].place;
        for target in out.instructions[index].argument.labels_mut() {
            *target = label(out.place.start.wrapping_add(*target))?;
        }
    }
    let catch = |[start, end, target, class]: [u16; 4]| {
        out.place = Place { start: target.into(), end: target.into() };
        let (start, end, target) = (label(start.into())?, label(end.into())?, label(target.into())?);
        Ok(Catch { start, end, target, class: pool.optional_class(class)?, place: out.place })
    };
    handlers.into_iter().map(catch).collect()
}

/// The line that starts at each offset, if one does.
fn read_lines(pool: &Pool, data: &mut Reader<'_>, length: usize) -> Result<Vec<Option<u16>>> {
    let mut lines = vec![None; length];
    attributes::for_each(pool, data, |name, mut table| {
        if name == b"LineNumberTable" {
            for _ in 0..table.u16()? {
                let start = lines.get_mut(usize::from(table.u16()?)).ok_or("a line starts past the end of the code")?;
                *start = Some(table.u16()?);
            }
        }
        Ok(())
    })?;
    Ok(lines)
}

/// Reads what follows `byte`. Labels are left as distances in bytes.
fn read_instruction(pool: &Pool, byte: u8, code: &mut Reader<'_>) -> Result<(Opcode, Argument)> {
    let known = |byte| Opcode::from_byte(byte).ok_or_else(|| format!("unknown or unsupported opcode {byte:#04x}"));
    let with_slot = |general, rank: u8| Ok((known(general + rank / 4)?, Argument::Local((rank % 4).into())));
    match byte {
        ILOAD_0..=ALOAD_3 => with_slot(ILOAD, byte - ILOAD_0),
        ISTORE_0..=ASTORE_3 => with_slot(ISTORE, byte - ISTORE_0),
        LDC_W | LDC2_W => Ok((Opcode::Ldc, Argument::Constant(pool.constant(code.u16()?)?))),
        GOTO_W => Ok((Opcode::Goto, Argument::Label(code.i32()?.cast_unsigned()))),
        WIDE => match known(code.u8()?)? {
            Opcode::Iinc => Ok((Opcode::Iinc, Argument::Increment(code.u16()?, code.u16()?.cast_signed()))),
            opcode if opcode.format() == Format::Local => Ok((opcode, Argument::Local(code.u16()?))),
            opcode => Err(format!("`{}` has no wide form", opcode.mnemonic())),
        },
        _ => known(byte).and_then(|opcode| Ok((opcode, read_argument(pool, opcode, code)?))),
    }
}

fn read_argument(pool: &Pool, opcode: Opcode, code: &mut Reader<'_>) -> Result<Argument> {
    Ok(match opcode.format() {
        Format::Bare | Format::Null | Format::Implied(..) => opcode.implied_argument(),
        Format::Byte => Argument::Constant(Constant::Int(code.u8()?.cast_signed().into())),
        Format::Short => Argument::Constant(Constant::Int(code.u16()?.cast_signed().into())),
        Format::Literal => Argument::Constant(pool.constant(code.u8()?.into())?),
        Format::Local => Argument::Local(code.u8()?.into()),
        Format::Increment => Argument::Increment(code.u8()?.into(), code.u8()?.cast_signed().into()),
        Format::Label => Argument::Label(i32::from(code.u16()?.cast_signed()).cast_unsigned()),
        Format::Cases => read_switch(opcode, code)?,
        Format::Field => Argument::Field(pool.field(code.u16()?)?),
        Format::Method => {
            let callee = pool.method(code.u16()?)?;
            code.take(if opcode == Opcode::Invokeinterface { 2 } else { 0 })?;
            Argument::Method(MethodRef {
                owner: callee.owner,
                name: callee.name,
                overload: Overload::Exact(callee.signature),
            })
        }
        Format::Class | Format::Reference => Argument::Type(pool.reference_type(code.u16()?)?),
        Format::Component => {
            let letter = ARRAY_TYPES.get(usize::from(code.u8()?.wrapping_sub(4)));
            Argument::Type(
                letter.and_then(|letter| Type::from_letter(*letter)).ok_or("unknown type code in `newarray`")?,
            )
        }
        Format::Dimensions => Argument::Dimensions(pool.reference_type(code.u16()?)?, code.u8()?),
    })
}

fn read_switch(opcode: Opcode, code: &mut Reader<'_>) -> Result<Argument> {
    code.at = code.at.next_multiple_of(4);
    let default = code.i32()?.cast_unsigned();
    // Collecting results reserves nothing, so a false count ends at the end of the code.
    let cases = if opcode == Opcode::Tableswitch {
        (code.i32()?..=code.i32()?).map(|value| Ok((value, code.i32()?.cast_unsigned()))).collect::<Result<_>>()?
    } else {
        (0..code.i32()?.cast_unsigned())
            .map(|_| Ok((code.i32()?, code.i32()?.cast_unsigned())))
            .collect::<Result<_>>()?
    };
    Ok(Argument::Switch { cases, default })
}

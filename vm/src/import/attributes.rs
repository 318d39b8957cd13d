//! The attributes of a class, and the one annotation that means something to the VM.

use super::pool::Pool;
use super::reader::{Reader, Result};
use crate::bytecode::{ClassDef, Contended, limits};

/// `@Contended` in Java 8, and since.
const CONTENDED: [&[u8]; 2] = [b"Lsun/misc/Contended;", b"Ljdk/internal/vm/annotation/Contended;"];

/// Visits the name and contents of each attribute in a list.
pub fn for_each<'a>(
    pool: &Pool,
    reader: &mut Reader<'a>,
    mut visit: impl FnMut(&[u8], Reader<'a>) -> Result<()>,
) -> Result<()> {
    (0..reader.u16()?).try_for_each(|_| visit(pool.raw(reader.u16()?)?, reader.section()?))
}

/// Fills in what the class's own attributes say, and gives its bootstrap methods.
pub fn read_class_attributes(
    pool: &Pool,
    reader: &mut Reader<'_>,
    class: &mut ClassDef,
) -> Result<Vec<(u16, Vec<u16>)>> {
    let mut bootstraps = Vec::new();
    for_each(pool, reader, |name, mut data| {
        match name {
            b"SourceFile" => class.source_file = Some(pool.name(data.u16()?)?).filter(|name| !name.is_empty()),
            b"NestHost" => class.nest_host = Some(pool.class(data.u16()?)?),
            b"PermittedSubclasses" => class.permitted = data.list(|data| pool.class(data.u16()?))?,
            b"RuntimeVisibleAnnotations" => class.contended = find_contended(pool, data)?.is_some(),
            b"BootstrapMethods" => bootstraps = data.list(|data| Ok((data.u16()?, data.list(Reader::u16)?)))?,
            b"InnerClasses" => {
                for _ in 0..data.u16()? {
                    let (inner, _outer, name, _flags) = (data.u16()?, data.u16()?, data.u16()?, data.u16()?);
                    if pool.class(inner)? == class.name {
                        class.inner_name = Some(if name == 0 { "".into() } else { pool.name(name)? });
                    }
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(bootstraps)
}

/// Looks through a `RuntimeVisibleAnnotations` attribute.
pub fn find_contended(pool: &Pool, mut data: Reader<'_>) -> Result<Option<Contended>> {
    for _ in 0..data.u16()? {
        if CONTENDED.contains(&pool.raw(data.u16()?)?) {
            if data.u16()? == 0 {
                return Ok(Some(Contended { group: None }));
            }
            let (_element, _tag, group) = (data.u16()?, data.u8()?, data.u16()?);
            return Ok(Some(Contended { group: Some(pool.name(group)?).filter(|group| !group.is_empty()) }));
        }
        skip_values(&mut data, true, 0)?;
    }
    Ok(None)
}

/// Steps over the elements of an annotation, which are named, or of an array.
fn skip_values(data: &mut Reader<'_>, named: bool, depth: usize) -> Result<()> {
    if depth > limits::NESTING {
        return Err(format!("annotations at byte {} nest more than {} deep", data.at, limits::NESTING));
    }
    for _ in 0..data.u16()? {
        data.take(if named { 2 } else { 0 })?;
        match data.u8()? {
            b'[' => skip_values(data, false, depth + 1)?,
            b'@' => data.u16().and_then(|_type| skip_values(data, true, depth + 1))?,
            b'e' => _ = data.take(4)?,
            _ => _ = data.take(2)?,
        }
    }
    Ok(())
}

//! The table of an object's header and fields, in JOL's columns, for `ClassLayout` and `mbvm layout`.

use std::fmt::Write;

use mbvm_runtime::layout::{ELEMENTS, FIELDS, LENGTH, MARK, SHAPE};
use mbvm_runtime::{LockState, Mark, ObjectRef};

use crate::{Class, Field, Storage};

const UNKNOWN: &str = "N/A";

/// Every byte of an object, accounted for.
pub struct ObjectLayout {
    class: &'static Class,
    /// In order, with no byte between them.
    rows: Vec<Row>,
    size: usize,
    internal_loss: usize,
    external_loss: usize,
}

struct Row {
    offset: usize,
    size: usize,
    ty: String,
    description: String,
    value: String,
}

impl Row {
    fn untyped(offset: usize, end: usize, description: &str, value: String) -> Row {
        Row { offset, size: end - offset, ty: String::new(), description: format!("({description})"), value }
    }
}

impl ObjectLayout {
    /// The layout of any instance of a class, or of an empty array.
    pub fn of_class(class: &'static Class) -> Self {
        Self::new(class, None)
    }

    /// With the header and values of `instance`, which must be of `class` or a subclass. It is only read.
    pub(crate) fn new(class: &'static Class, instance: Option<ObjectRef>) -> Self {
        assert!(instance.is_none_or(|object| Class::of(object).is_subtype_of(class)));
        let shown = |show: &dyn Fn(ObjectRef) -> String| instance.map_or(UNKNOWN.to_owned(), show);
        let header =
            |offset: i32, end: i32, description, value| Row::untyped(offset as usize, end as usize, description, value);
        let mut used = vec![
            header(MARK, SHAPE, "object header: mark", shown(&|object| describe(object.mark()))),
            header(SHAPE, FIELDS, "object header: class", shown(&|it| format!("{:#010x}", it.shape().address()))),
        ];
        let length = length(class, instance);
        if let Some(element) = class.shape.element_size() {
            used.push(header(LENGTH, ELEMENTS, "array length", shown(&|_| length.to_string())));
            used.push(Row {
                offset: ELEMENTS as usize,
                size: element as usize * length as usize,
                ty: class.name().strip_suffix("[]").unwrap_or_default().to_owned(),
                description: format!("{}.<elements>", class.binary_name()),
                value: UNKNOWN.to_owned(),
            });
        }
        used.extend(class.instance_fields().map(|field| Row {
            offset: field.offset() as usize,
            size: field.storage.size() as usize,
            ty: field.def.ty.to_string(),
            description: format!("{}.{}", field.owner.def.simple_name(), field.name),
            // SAFETY: the object is an instance of the class, as asserted above.
            value: shown(&|object| unsafe { value(object, field) }),
        }));
        used.sort_by_key(|row| row.offset);

        let (mut rows, mut end, mut internal_loss) = (Vec::new(), 0, 0);
        for row in used {
            if row.offset > end {
                rows.push(Row::untyped(end, row.offset, "alignment/padding gap", String::new()));
                internal_loss += row.offset - end;
            }
            end = row.offset + row.size;
            rows.push(row);
        }
        let size = Self::size(class, instance);
        rows.extend((size > end).then(|| Row::untyped(end, size, "object alignment gap", String::new())));
        ObjectLayout { class, rows, size, internal_loss, external_loss: size - end }
    }

    pub(crate) fn size(class: &Class, instance: Option<ObjectRef>) -> usize {
        class.shape.size(length(class, instance))
    }

    /// The table. Given the size of a cache line, it has a rule above the first row that starts in each later line.
    pub fn table(&self, cache_line: Option<usize>) -> String {
        let width = |least: usize, text: &dyn Fn(&Row) -> usize| self.rows.iter().map(text).fold(least, usize::max);
        let offsets = width(3, &|row| row.offset.to_string().len());
        let sizes = width(3, &|row| row.size.to_string().len());
        let types = width(6, &|row| row.ty.chars().count() + 2);
        let descriptions = width(25, &|row| row.description.chars().count() + 2);
        let line = |offset: &str, size: &str, ty: &str, description: &str, value: &str| {
            let line = format!("{offset:>offsets$} {size:>sizes$} {ty:>types$} {description:<descriptions$} {value}");
            format!("{}\n", line.trim_end())
        };

        let mut text = format!("{} object internals:\n", self.class.binary_name());
        text += &line("OFF", "SZ", "TYPE", "DESCRIPTION", "VALUE");
        let mut current = 0;
        for row in &self.rows {
            if let Some(bytes) = cache_line.filter(|bytes| row.offset / bytes > current) {
                current = row.offset / bytes;
                let rule = format!("--- cache line {current}, from offset {} ", current * bytes);
                let _ = writeln!(text, "{rule:-<0$}", offsets + sizes + types + descriptions + 9);
            }
            text += &line(&row.offset.to_string(), &row.size.to_string(), &row.ty, &row.description, &row.value);
        }
        let Self { size, internal_loss: internal, external_loss: external, .. } = self;
        let total = internal + external;
        text + &format!(
            "Instance size: {size} bytes\n\
             Space losses: {internal} bytes internal + {external} bytes external = {total} bytes total\n"
        )
    }
}

fn length(class: &Class, instance: Option<ObjectRef>) -> u32 {
    instance.filter(|_| class.element().is_some()).map_or(0, ObjectRef::length)
}

fn describe(mark: Mark) -> String {
    let state = match mark.state() {
        LockState::Biasable { age, .. } => format!("biasable; age: {age}"),
        LockState::Biased { owner, epoch, age } => format!("biased: {owner:#018x}; epoch: {epoch}; age: {age}"),
        LockState::Neutral { hash: None, age } => format!("non-biasable; age: {age}"),
        LockState::Neutral { hash: Some(hash), age } => format!("hash: {hash:#010x}; age: {age}"),
        LockState::Thin { .. } => format!("thin lock: {:#018x}", mark.0),
        LockState::Inflated { .. } => format!("fat lock: {:#018x}", mark.0),
    };
    format!("{:#018x} ({state})", mark.0)
}

/// A field's value. No method of a referent is called, as that could lock or hash it.
///
/// # Safety
/// `object` has this field.
unsafe fn value(object: ObjectRef, field: &Field) -> String {
    let offset = field.offset() as usize;
    // SAFETY: each read has the width of the field, which the caller promises to be there.
    unsafe {
        match field.storage {
            Storage::Boolean => (object.read::<u8>(offset) != 0).to_string(),
            Storage::Byte => (object.read::<u8>(offset) as i8).to_string(),
            Storage::Short => (object.read::<u16>(offset) as i16).to_string(),
            Storage::Int => (object.read::<u32>(offset) as i32).to_string(),
            Storage::Long => (object.read::<u64>(offset) as i64).to_string(),
            Storage::Float => format!("{:?}", f32::from_bits(object.read(offset))),
            Storage::Double => format!("{:?}", f64::from_bits(object.read(offset))),
            Storage::Char => {
                let unit = object.read::<u16>(offset);
                let printable = char::from_u32(unit.into()).filter(|letter| !letter.is_control());
                printable.map_or(format!("\\u{unit:04x}"), String::from)
            }
            Storage::Ref => object.read::<Option<ObjectRef>>(offset).map_or("null", |_| "(object)").to_owned(),
        }
    }
}

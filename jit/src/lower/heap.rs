//! Loads, stores and atomic updates, with compressed references and the card barrier.

use super::{Lowering, TRUSTED, machine_type};
use crate::ir::{Op, Place, Type, Value};
use cranelift_codegen::ir::{self as clif, AtomicRmwOp, InstBuilder, condcodes::IntCC, types};
use mbvm_runtime::{cards, layout, mark};
use mbvm_vm::{Class, Intrinsic, Kind, Storage};

impl Lowering<'_> {
    pub(super) fn length(&mut self, array: Value) -> clif::Value {
        let array = self.get(array);
        self.b.ins().load(types::I32, TRUSTED, array, layout::LENGTH)
    }

    /// The address of an element, less [`layout::ELEMENTS`].
    pub(super) fn element(&mut self, storage: Storage, array: Value, index: Value) -> clif::Value {
        let (array, index) = (self.get(array), self.word(index));
        let offset = self.b.ins().ishl_imm_u(index, i64::from(storage.size().ilog2()));
        self.b.ins().iadd(array, offset)
    }

    fn locate(&mut self, place: Place, args: &[Value]) -> (clif::Value, i32) {
        match place {
            Place::Field(field) => (self.get(args[0]), field.offset()),
            Place::Element(storage) => (self.element(storage, args[0], args[1]), layout::ELEMENTS),
            Place::Static(field) => (self.address(field.address()), 0),
        }
    }

    fn expand(&mut self, compressed: clif::Value) -> clif::Value {
        let word = self.widen(compressed);
        self.b.ins().ishl_imm_u(word, i64::from(layout::REFERENCE_SHIFT))
    }

    fn compress(&mut self, reference: clif::Value) -> clif::Value {
        let shifted = self.b.ins().ushr_imm_u(reference, i64::from(layout::REFERENCE_SHIFT));
        self.b.ins().ireduce(types::I32, shifted)
    }

    /// On x86-64 a plain load is sequentially consistent, given that every volatile store is an exchange.
    pub(super) fn load(&mut self, place: Place, args: &[Value]) -> clif::Value {
        let (base, offset) = self.locate(place, args);
        self.order_if(place.is_volatile());
        let ins = self.b.ins();
        let value = match place.storage() {
            Storage::Boolean => ins.uload8(types::I32, TRUSTED, base, offset),
            Storage::Byte => ins.sload8(types::I32, TRUSTED, base, offset),
            Storage::Char => ins.uload16(types::I32, TRUSTED, base, offset),
            Storage::Short => ins.sload16(types::I32, TRUSTED, base, offset),
            Storage::Ref if !matches!(place, Place::Static(_)) => {
                let compressed = ins.uload32(TRUSTED, base, offset);
                self.expand(compressed)
            }
            storage => ins.load(machine_type(Type::Of(storage.kind())), TRUSTED, base, offset),
        };
        self.order_if(place.is_volatile());
        value
    }

    /// Keeps Cranelift from reusing a load or dropping a store across this point.
    fn order_if(&mut self, ordered: bool) {
        if ordered {
            self.b.ins().sequence_point();
        }
    }

    pub(super) fn store(&mut self, place: Place, args: &[Value]) {
        let (storage, stored) = (place.storage(), args[args.len() - 1]);
        let ((base, offset), mut value) = (self.locate(place, args), self.get(stored));
        let in_heap = storage == Storage::Ref && !matches!(place, Place::Static(_));
        if in_heap {
            value = self.compress(value);
        } else if storage.size() < 4 {
            value = self.b.ins().ireduce(if storage.size() == 1 { types::I8 } else { types::I16 }, value);
        }
        let address = self.b.ins().iadd_imm_s(base, i64::from(offset));
        if matches!(self.func[self.node].op, Op::Store(_)) {
            self.probe_write((!matches!(place, Place::Static(_))).then_some(args[0]), address);
        }
        if place.is_volatile() && matches!(self.func[self.node].op, Op::Store(_)) {
            let ty = self.b.func.dfg.value_type(value);
            let bits =
                if ty.is_float() { self.b.ins().bitcast(ty.as_int(), clif::MemFlagsData::new(), value) } else { value };
            self.b.ins().atomic_rmw(ty.as_int(), TRUSTED, AtomicRmwOp::Xchg, address, bits);
        } else {
            self.b.ins().store(TRUSTED, value, base, offset);
        }
        if in_heap && self.func.bits(stored).is_none() && self.frame.fresh != Some(args[0]) {
            self.mark_card(address);
        }
    }

    fn mark_card(&mut self, slot: clif::Value) {
        let card = self.b.ins().ushr_imm_u(slot, cards::SHIFT as i64);
        let state = self.b.ins().uload8(types::I32, TRUSTED, card, cards::table() as i32);
        let is_clean = self.b.ins().icmp_imm_u(IntCC::Equal, state, 0);
        self.rarely(is_clean, |this| {
            let dirty = this.b.ins().iconst(types::I8, 1);
            let group = this.b.ins().ushr_imm_u(card, (cards::SUMMARY_SHIFT - cards::SHIFT) as i64);
            this.b.ins().store(TRUSTED, dirty, card, cards::table() as i32);
            this.b.ins().store(TRUSTED, dirty, group, cards::summary() as i32);
        });
    }

    pub(super) fn atomic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> clif::Value {
        let kind = self.func.kind(args.get(2).copied().unwrap_or(self.node));
        let (object, offset) = (self.get(args[0]), self.word(args[1]));
        let address = self.b.ins().iadd(object, offset);
        let mut operands = self.get_all(&args[2..]);
        if !operands.is_empty() {
            self.probe_write(Some(args[0]), address);
        }
        if kind == Kind::Ref {
            operands.iter_mut().for_each(|operand| *operand = self.compress(*operand));
        }
        let ty = if kind == Kind::Long { types::I64 } else { types::I32 };
        self.b.ins().sequence_point();
        let old = match intrinsic {
            Intrinsic::CompareAndSet => self.b.ins().atomic_cas(TRUSTED, address, operands[0], operands[1]),
            Intrinsic::GetAndAdd => self.b.ins().atomic_rmw(ty, TRUSTED, AtomicRmwOp::Add, address, operands[0]),
            Intrinsic::GetAndSet => self.b.ins().atomic_rmw(ty, TRUSTED, AtomicRmwOp::Xchg, address, operands[0]),
            _ => self.b.ins().load(ty, TRUSTED, address, 0),
        };
        self.b.ins().sequence_point();
        if kind == Kind::Ref && !operands.is_empty() {
            self.mark_card(address);
        }
        if intrinsic == Intrinsic::CompareAndSet {
            let swapped = self.b.ins().icmp(IntCC::Equal, old, operands[0]);
            return self.b.ins().uextend(types::I32, swapped);
        }
        if kind == Kind::Ref { self.expand(old) } else { old }
    }

    pub(super) fn visible_hash(&mut self, object: Value) -> clif::Value {
        let object = self.get(object);
        let word = self.mark(object);
        let (is_neutral, zero) =
            (self.has_bits(word, mark::BIAS_MASK, mark::NEUTRAL), self.b.ins().iconst(types::I32, 0));
        let hash = self.b.ins().ushr_imm_u(word, mark::HASH_SHIFT as i64);
        let hash = self.b.ins().ireduce(types::I32, hash);
        self.b.ins().select(is_neutral, hash, zero)
    }

    pub(super) fn visible_class(&mut self, object: Value) -> clif::Value {
        let object = self.get(object);
        let class = self.class_of(object);
        let root = self.b.ins().uload32(TRUSTED, class, Class::MIRROR);
        self.b.ins().load(types::I64, TRUSTED, root, 0)
    }
}

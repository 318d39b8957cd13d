//! Exceptions. One that an instruction has never raised is a side exit; the others are dispatched in the graph.

use super::Builder;
use super::flow::RARELY;
use crate::ir::{Callee, Op, REF, Test, Type, Value};
use mbvm_vm::{Cond, Kind};

impl Builder<'_> {
    pub(super) fn has_thrown(&self) -> bool {
        self.frame().profile.is_some_and(|profile| profile.threw(self.frame().pc))
    }

    /// Goes on only where the test holds. Elsewhere the instruction throws, given these operands for the message.
    pub(super) fn check(&mut self, test: Test, args: &[Value], operands: &[Value]) {
        if !self.has_thrown() {
            self.emit(Op::Guard(test, true), args, Type::Void);
            return;
        }
        let holds = self.fork(test, args, 1.0 - RARELY);
        self.aside(self.block, |failing| failing.throw_by_call(Callee::ThrowFailedCheck, operands));
        self.block = holds;
    }

    pub(super) fn check_not_null(&mut self, object: Value) {
        if !self.func[object].known.non_null {
            let null = self.func.constant(Kind::Ref, 0);
            self.check(Test::Compare(Cond::Ne, Kind::Ref), &[object, null], &[null]);
        }
    }

    pub(super) fn throw_by_call(&mut self, callee: Callee, args: &[Value]) {
        self.emit(Op::Call(callee), args, Type::Void);
        let exception = self.emit(Op::TakeException, &[], REF);
        self.throw(exception);
    }

    /// Follows every call.
    pub(super) fn check_exception(&mut self) {
        if self.has_thrown() && self.innermost_frame_with_handlers().is_some() {
            let threw = self.fork(Test::Threw, &[], 0.01);
            self.aside(threw, |throwing| {
                let exception = throwing.emit(Op::TakeException, &[], REF);
                throwing.throw(exception);
            });
        } else {
            let state = self.throwing_state(None);
            self.emit_state(Op::CheckException, state);
        }
    }

    /// Ends the path at the handler that catches the exception, releasing the locks of the frames that it leaves.
    pub(super) fn throw(&mut self, exception: Value) {
        loop {
            let state = self.throwing_state(Some(exception));
            self.emit_state(Op::Checkpoint, state);
            if self.innermost_frame_with_handlers().is_none() {
                self.emit(Op::Exit, &[], Type::Void);
                return;
            }
            let (code, pc) = (self.frame().code, self.frame().pc);
            for handler in code.handlers(pc) {
                let catches = handler.class.map(|class| self.fork(Test::Instance(class, false), &[exception], 0.5));
                self.aside(catches.unwrap_or(self.block), |catching| {
                    catching.set(handler.exception, exception);
                    catching.dirty = true;
                    catching.go_to(handler.target);
                });
                if catches.is_none() {
                    return;
                }
            }
            if self.depth == 0 {
                self.emit_state(
                    Op::Checkpoint,
                    crate::ir::FrameState { exception: Some(exception), ..Default::default() },
                );
                self.emit(Op::Exit, &[], Type::Void);
                return;
            }
            for depth in (0..code.held(pc)).rev() {
                self.emit(Op::Unlock, &[self.get(code.lock_token(depth))], Type::Void);
            }
            self.depth -= 1;
        }
    }
}

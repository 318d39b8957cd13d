//! Describes the builder's frames to the interpreter.

use super::Builder;
use crate::ir::{FrameState, Op, SourceLock, Type, Value};
use mbvm_vm::Reg;

impl Builder<'_> {
    /// Makes the current instruction the place to resume at, if the last one will no longer do.
    pub(super) fn checkpoint(&mut self) {
        if std::mem::take(&mut self.dirty) {
            let mut state = self.frames_without_registers();
            (0..self.depth).for_each(|outer| self.add_live_across(&mut state, outer));
            let frame = self.frame();
            self.add_registers(&mut state, self.depth, frame.code.live(frame.pc).map(|(register, _)| register));
            self.emit_state(Op::Checkpoint, state);
        }
    }

    pub(super) fn emit_state(&mut self, op: Op, state: FrameState) {
        let node = self.emit(op, &[], Type::Void);
        self.func[node].state = Some(Box::new(state));
    }

    /// The state in which the current instruction throws. It keeps only what a handler could go on to use.
    pub(super) fn throwing_state(&mut self, exception: Option<Value>) -> FrameState {
        let Some(catching) = self.innermost_frame_with_handlers() else {
            return FrameState { exception, ..FrameState::default() };
        };
        let mut state = FrameState { exception, ..self.frames_without_registers() };
        (0..catching).for_each(|outer| self.add_live_across(&mut state, outer));
        let (code, pc) = (self.frames[catching].code, self.frames[catching].pc);
        let mut needed: Vec<Reg> = Vec::new();
        for handler in code.handlers(pc) {
            needed.extend(code.live(handler.target).map(|(reg, _)| reg).filter(|&reg| reg != handler.exception));
        }
        needed.sort_unstable();
        needed.dedup();
        self.add_registers(&mut state, catching, needed.into_iter());
        state
    }

    pub(super) fn innermost_frame_with_handlers(&self) -> Option<usize> {
        self.frames[..=self.depth].iter().rposition(|frame| frame.code.handlers(frame.pc).next().is_some())
    }

    fn frames_without_registers(&mut self) -> FrameState {
        let mut state = FrameState { site: Some(self.site()), ..FrameState::default() };
        for (index, frame) in self.frames[..=self.depth].iter().enumerate() {
            let value = |register: Reg| frame.registers[usize::from(register)];
            state.locks.extend((0..frame.code.held(frame.pc)).map(|depth| SourceLock {
                frame: index as u16,
                object: value(frame.code.lock_object(depth)).expect("a held lock has an object"),
                hold: value(frame.code.lock_token(depth)),
            }));
        }
        state
    }

    fn add_live_across(&self, state: &mut FrameState, index: usize) {
        let frame = &self.frames[index];
        self.add_registers(state, index, frame.code.live_across(frame.pc).map(|(register, _)| register));
    }

    fn add_registers(&self, state: &mut FrameState, index: usize, registers: impl Iterator<Item = Reg>) {
        let value = |register: Reg| self.frames[index].registers[usize::from(register)].expect("live");
        state.registers.extend(registers.map(|register| (index as u16, register, value(register))));
    }
}

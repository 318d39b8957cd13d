//! The x86-64 code that Cranelift cannot express.

use mbvm_vm::{JavaThread, Method};
use std::arch::naked_asm;

/// Called as `(helper, a, b, c)`, this calls `helper(thread, frame pointer, a, b, c)`, leaves its result in the thread,
/// and preserves every register. Compiled code uses no more than 128 bits of a vector register.
pub(crate) fn trampoline() -> usize {
    #[unsafe(naked)]
    extern "sysv64" fn trampoline() {
        naked_asm!(
            "push rbp",
            "mov rbp, rsp",
            ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11",
            "push \\r",
            ".endr",
            "sub rsp, 16 * 16 + 8",
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
            "movaps [rsp + 16 * \\n], xmm\\n",
            ".endr",
            "mov rax, rdi",
            "mov r8, rcx",
            "mov rcx, rdx",
            "mov rdx, rsi",
            "mov rsi, rbp",
            "mov rdi, r15",
            "call rax",
            "mov [r15 + {result}], rax",
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
            "movaps xmm\\n, [rsp + 16 * \\n]",
            ".endr",
            "add rsp, 16 * 16 + 8",
            ".irp r, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax",
            "pop \\r",
            ".endr",
            "pop rbp",
            "ret",
            result = const JavaThread::RESULT,
        )
    }
    trampoline as *const () as usize
}

/// An entry point that goes on to the current one of the method being called.
pub(super) fn forwarder() -> usize {
    #[unsafe(naked)]
    extern "sysv64" fn forwarder() {
        naked_asm!("jmp [rdi + {entry}]", entry = const Method::ENTRY)
    }
    forwarder as *const () as usize
}

/// What a callee's frame pointer leads to.
#[repr(C)]
pub(super) struct FrameLink {
    pub caller_frame_pointer: usize,
    pub return_address: usize,
    /// The caller's stack pointer points here.
    pub caller_frame: [u64; 0],
}

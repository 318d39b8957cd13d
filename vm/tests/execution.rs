//! Runs small programs on the interpreter. Each reports through its exit status.

use std::ops::ControlFlow;
use std::sync::Mutex;

use mbvm_runtime::{Config, ObjectRef, Token};
use mbvm_vm::{
    ClassPath, CompiledExit, Compiler, FrameImage, Inst, JavaThread, LaunchError, LockStates, Method, Options, Pc,
    Scope, Vm,
};

fn vm_with(options: Options, source: &str) -> &'static Vm {
    let mut class_path = ClassPath::new();
    class_path.add_text("test.mbc", source).unwrap();
    Vm::new(options, Config { max_heap: 16 << 20, ..Config::default() }, class_path).unwrap()
}

/// A class `Main` with these members, whose `main` exits with the result of `run`.
fn program(members: &str) -> String {
    format!(
        "class Main {{
           static method void main(String[] args) {{
             invokestatic Main.run
             invokestatic System.exit
             return
           }}
           {members}
         }}"
    )
}

fn status_of(source: &str) -> i32 {
    vm_with(Options::default(), source).run_main("Main", &[]).unwrap()
}

/// A `run` that gives 1 if `Main.fail` throws `class` and leaves `Main.class` unlocked, twice over.
fn catching_twice(class: &str) -> String {
    format!(
        "static method int run() {{
           invokestatic Main.attempt
           invokestatic Main.attempt
           iand
           ireturn
         }}
         static method int attempt() {{
         start:
           invokestatic Main.fail
         end:
           ldc 0
           ireturn
         caught:
           pop
           ldc Main.class
           invokestatic Thread.holdsLock
           ldc 1
           ixor
           ireturn
           catch {class} from start to end goto caught
         }}"
    )
}

#[test]
fn a_stack_overflow_is_catchable_and_releases_locks() {
    let fail = "static synchronized method void fail() {\n invokestatic Main.fail\n return\n }";
    assert_eq!(status_of(&program(&format!("{}\n{fail}", catching_twice("StackOverflowError")))), 1);
}

#[test]
fn a_full_heap_is_catchable_and_releases_locks() {
    let fail = "field Main next
        static synchronized method void fail() {
          aconst_null
          astore head
        again:
          new Main
          dup
          invokespecial Main.<init>
          dup
          aload head
          putfield Main.next
          astore head
          goto again
        }";
    assert_eq!(status_of(&program(&format!("{}\n{fail}", catching_twice("OutOfMemoryError")))), 1);
}

#[test]
fn a_thread_that_cannot_start_is_an_out_of_memory_error() {
    let fail = "static method void fail() {
          new Thread
          dup
          aconst_null
          aconst_null
          ldc \"huge\"
          ldc 9000000000000000000L
          invokespecial Thread.<init>(ThreadGroup, Runnable, String, long)
          invokevirtual Thread.start
          return
        }";
    assert_eq!(status_of(&program(&format!("{}\n{fail}", catching_twice("OutOfMemoryError")))), 1);
}

#[test]
fn an_instance_main_runs_after_the_constructor() {
    let source = "class Main {
          field int status
          method void <init>() {
            aload this
            invokespecial Object.<init>
            aload this
            ldc 7
            putfield Main.status
            return
          }
          method void main() {
            aload this
            getfield Main.status
            invokestatic System.exit
            return
          }
        }";
    assert_eq!(status_of(source), 7);
}

#[test]
fn a_missing_class_or_main_is_a_launch_error() {
    let vm = vm_with(Options::default(), "class Empty {\n}");
    assert!(matches!(vm.run_main("Nope", &[]), Err(LaunchError::NoMainClass(_))));
    assert!(matches!(vm.run_main("Empty", &[]), Err(LaunchError::NoMainMethod(_))));
}

/// Sums `step(i)` for `i` below 100, where `step` is 1 for an odd `i`, taken under a lock.
const LOOP: &str = "static method int run() {
      ldc 0
      istore sum
      ldc 0
      istore i
    again:
      iload sum
      iload i
      invokestatic Main.step
      iadd
      istore sum
      iinc i 1
      iload i
      ldc 100
      if_icmplt again
      iload sum
      ireturn
    }
    static synchronized method int step(int i) {
      iload i
      ldc 1
      iand
      ireturn
    }";

/// Notes the requests for methods of `Main`, and answers each with `answer`.
struct FakeCompiler {
    requests: Mutex<Vec<(&'static str, bool)>>,
    answer: fn(&'static Method, Option<Pc>),
}

impl Compiler for FakeCompiler {
    fn request(&self, thread: &JavaThread, method: &'static Method, osr: Option<Pc>) {
        if !method.owner.is_library() {
            THREAD.set(thread);
            self.requests.lock().unwrap().push((method.name, osr.is_some()));
            (self.answer)(method, osr);
        }
    }

    fn visit_roots(&self, _: CompiledExit, _: &mut dyn FnMut(&mut u64)) {}

    fn visit_holds(
        &self,
        _: CompiledExit,
        _: &mut dyn FnMut(ObjectRef, &mut Token) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn visit_scopes(&self, _: CompiledExit, _: &mut dyn FnMut(Scope) -> ControlFlow<()>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

thread_local!(static THREAD: std::cell::Cell<*const JavaThread> = const { std::cell::Cell::new(std::ptr::null()) });

/// Runs [`LOOP`], and gives the VM, the sum and the requests.
fn run_loop(threshold: u32, answer: fn(&'static Method, Option<Pc>)) -> (&'static Vm, i32, Vec<(&'static str, bool)>) {
    let vm = vm_with(Options { compile_threshold: threshold, ..Options::default() }, &program(LOOP));
    let compiler = Box::leak(Box::new(FakeCompiler { requests: Mutex::default(), answer }));
    vm.set_compiler(compiler);
    let status = vm.run_main("Main", &[]).unwrap();
    (vm, status, compiler.requests.lock().unwrap().clone())
}

fn method(vm: &Vm, name: &str) -> &'static Method {
    vm.classes().load("Main").unwrap().method(name).unwrap()
}

fn pc_of(vm: &Vm, method: &'static Method, is_wanted: fn(&Inst) -> bool) -> Pc {
    method.code(vm.classes()).unwrap().insts.iter().position(is_wanted).unwrap() as Pc
}

#[test]
fn nothing_is_recorded_without_a_compiler() {
    let vm = vm_with(Options::default(), &program(LOOP));
    assert_eq!(vm.run_main("Main", &[]).unwrap(), 50);
    assert!(method(vm, "step").profile().is_none());
}

#[test]
fn the_profile_counts_calls_branches_and_lock_states() {
    let (vm, _, requests) = run_loop(1000, |_, _| {});
    let (run, step) = (method(vm, "run"), method(vm, "step"));
    assert_eq!(requests, []);
    assert_eq!(step.profile().unwrap().invocations(), 100);
    assert_eq!(run.profile().unwrap().branch(pc_of(vm, run, |inst| matches!(inst, Inst::Branch { .. }))), (99, 1));
    let states = step.profile().unwrap().lock_states(pc_of(vm, step, |inst| matches!(inst, Inst::Enter { .. })));
    assert_eq!(states, LockStates { biased: true, biasable: true, ..LockStates::default() });
}

#[test]
fn a_hot_method_and_a_hot_loop_are_each_requested_once() {
    assert_eq!(run_loop(3, |_, _| {}).2, [("step", false), ("run", true)]);
}

#[test]
fn an_invalidated_method_is_requested_again_after_a_while() {
    let (_, _, requests) = run_loop(50, |method, osr| method.invalidate(osr));
    assert_eq!(requests, [("step", false); 3]);
}

#[test]
fn installed_code_takes_over_from_the_call_that_requested_it() {
    extern "sysv64" fn zero(_: &Method, _: u64) -> u64 {
        0
    }
    let (_, sum, _) = run_loop(21, |method, osr| method.install(osr, zero as *const () as usize));
    assert_eq!(sum, 10);
}

#[test]
fn a_loop_that_leaves_its_compiled_code_resumes_in_the_interpreter() {
    static HEADER: Mutex<Pc> = Mutex::new(0);
    extern "sysv64" fn leave_at_once(method: &'static Method, registers: *const u64) -> u64 {
        // SAFETY: `request` noted the current thread, and the interpreter passes the frame's registers.
        let (thread, registers) = unsafe {
            let thread = &*THREAD.get();
            let count = method.code(thread.vm().classes()).unwrap().registers;
            (thread, std::slice::from_raw_parts(registers, count.into()))
        };
        // The sum is the first local.
        let registers = [&[registers[0] + 1], &registers[1..]].concat();
        thread.resume_after_osr(vec![FrameImage { method, pc: *HEADER.lock().unwrap(), registers }]);
        0
    }
    let (_, sum, _) = run_loop(4, |method, osr| {
        if let Some(header) = osr {
            *HEADER.lock().unwrap() = header;
            method.install(osr, leave_at_once as *const () as usize);
        }
    });
    // The code is entered at the 80th back edge and at each of the 19 after it.
    assert_eq!(sum, 50 + 20);
}

#[test]
fn only_null_gets_past_a_cast_or_test_against_a_missing_class() {
    let null =
        "static method int run() {\n aconst_null\n checkcast Gone\n instanceof Gone[]\n ldc 7\n iadd\n ireturn\n }";
    assert_eq!(status_of(&program(null)), 7);
    for opcode in ["checkcast", "instanceof"] {
        let fail = format!("static method void fail() {{\n ldc \"\"\n {opcode} Gone\n return\n }}");
        assert_eq!(status_of(&program(&format!("{}\n{fail}", catching_twice("NoClassDefFoundError")))), 1);
    }
}

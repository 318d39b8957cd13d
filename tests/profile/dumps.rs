//! Thread dumps, asked for and not.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

/// A run of `Stuck`, which never ends by itself.
struct Stuck {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

impl Stuck {
    fn start(classes: &str, line: &str) -> Stuck {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mbvm"));
        command.env_remove("JAVA_TOOL_OPTIONS").args(["-cp", classes]).args(line.split_whitespace());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Stuck { stdout: lines(child.stdout.take().unwrap()), stderr: lines(child.stderr.take().unwrap()), child }
    }
}

impl Drop for Stuck {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
    receiver
}

/// The lines before `last`, without addresses or the frames of the library and of lambdas.
fn read_until(lines: &Receiver<String>, last: &str) -> String {
    let next = || lines.recv_timeout(Duration::from_secs(120)).unwrap_or_else(|_| panic!("no `{last}`"));
    let is_noise = |line: &str| line.starts_with("\tat ") && (!line.starts_with("\tat Stuck.") || line.contains('$'));
    let without_addresses = |line: String| {
        let mut parts = line.split("0x");
        let start = parts.next().unwrap().replace('\t', "    ");
        parts.fold(start, |line, part| line + "0x" + &part[16..]) + "\n"
    };
    std::iter::repeat_with(next).take_while(|it| it != last).filter(|it| !is_noise(it)).map(without_addresses).collect()
}

#[test]
fn sigquit_shows_held_awaited_and_elided_locks_and_the_cycle() {
    let Some(classes) = crate::classes() else { return };
    let line = "-Xbatch -XX:CompileThreshold=100 -XX:CompileCommand=dontinline,Stuck::idle Stuck sleep";
    let stuck = Stuck::start(classes, line);
    read_until(&stuck.stdout, "ready");
    let dump = || {
        kill_process(Pid::from_child(&stuck.child), Signal::QUIT).unwrap();
        read_until(&stuck.stdout, "Found 1 deadlock.")
    };
    // The program goes on after a dump. The first may come before the main thread is asleep.
    let dump = std::iter::repeat_with(dump).skip(1).find(|dump| dump.contains("(sleeping)")).unwrap();
    insta::assert_snapshot!(dump.trim_start().replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    assert_eq!(stuck.stderr.try_recv().ok(), None, "a thread can still run");
}

#[test]
fn a_deadlock_that_stops_every_thread_is_reported_unasked() {
    let Some(classes) = crate::classes() else { return };
    for flag in ["-Xint", "-Xcomp", "-XX:-UseBiasedLocking"] {
        let report = read_until(&Stuck::start(classes, &format!("{flag} Stuck")).stderr, "Found 1 deadlock.");
        assert!(report.starts_with("mbvm: deadlock: no thread can ever run again\n"), "{report}");
        assert!(report.contains("a java.lang.Class),\n  which is held by \"two\""), "{report}");
        assert!(report.contains("a java.lang.Object),\n  which is held by \"one\""), "{report}");
    }
}

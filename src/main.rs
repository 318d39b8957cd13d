//! The `mbvm` command.

fn main() {
    let arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    std::process::exit(mbvm::main(arguments.collect()));
}

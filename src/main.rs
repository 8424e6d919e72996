use std::process::ExitCode;

fn main() -> ExitCode {
    cards_lsp::run()
}

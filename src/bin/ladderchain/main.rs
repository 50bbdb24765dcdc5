//! The `ladderchain` command.

mod chain;
mod cite;
mod common;
mod compare;
mod design;
mod first_mover;
mod play;
mod report;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  ladderchain first-mover
  ladderchain report milton-bradley --end stay --players 3
  ladderchain chain funnel.csv --normalize
  ladderchain completions bash > ~/.local/share/bash-completion/completions/ladderchain";

/// Exact analysis of Snakes and Ladders, and of any Markov chain.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
enum Command {
    FirstMover(first_mover::Flags),
    Report(report::Flags),
    Chain(chain::Flags),
    Compare(compare::Flags),
    Cite(cite::Flags),
    /// Print the Python program that verifies the output of --format certificate
    Checker,
    Design(design::Flags),
    Play(play::Flags),
    /// Print completions for a shell
    Completions {
        shell: Shell,
    },
}

fn completions(shell: Shell) -> common::Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), env!("CARGO_BIN_NAME"), &mut script);
    common::print(&String::from_utf8(script)?)
}

fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(misuse) => return common::misuse(&misuse),
    };
    common::exit(match command {
        Command::FirstMover(flags) => first_mover::run(&flags),
        Command::Report(flags) => report::run(&flags),
        Command::Chain(flags) => chain::run(&flags),
        Command::Compare(flags) => compare::run(&flags),
        Command::Cite(flags) => cite::run(&flags),
        Command::Checker => common::print(ladderchain::Certificate::CHECKER),
        Command::Design(flags) => design::run(&flags),
        Command::Play(flags) => play::run(&flags),
        Command::Completions { shell } => completions(shell),
    })
}

//! `ladderchain chain`, with nothing to install. `--help` lists its flags.

#[path = "../src/bin/ladderchain/chain.rs"]
mod command;
#[allow(dead_code, unused_imports, reason = "each command uses a part")]
#[path = "../src/bin/ladderchain/common/mod.rs"]
mod common;

use clap::Parser;

fn main() -> std::process::ExitCode {
    common::exit(command::run(&command::Flags::parse()))
}

//! What the examples share: their flags, a progress bar, and how they print and fail.
#![allow(dead_code, reason = "each example uses a part")]

use std::error::Error;
use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ladderchain::{
    Board, Budget, Die, EndRule, Format, Fraction, Game, GameFile, Penalty, Report, Rules, Section,
};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Turns a failure into one plain message. A reader that has gone away is no failure.
pub fn exit(outcome: Outcome) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    writeln!(io::stderr(), "error: {error}").ok();
    ExitCode::FAILURE
}

pub fn print(text: &str) -> Outcome {
    Ok(io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())?)
}

/// A board and its rules. Flags override the file.
#[derive(clap::Args)]
pub struct GameFlags {
    /// A game file, or a preset: family (the default), milton-bradley or milton-bradley-48
    #[arg(value_name = "FILE | PRESET")]
    pub file: Option<PathBuf>,
    /// A board typed out in place of a file, such as 'goal 30, 3:22, 27:1'
    #[arg(long, value_name = "PAIRS", conflicts_with = "file")]
    board: Option<String>,
    /// The game's name
    #[arg(long)]
    name: Option<String>,
    /// The last square [default: 100]
    #[arg(long, value_name = "N")]
    goal: Option<u32>,
    /// The square that pieces start on [default: 0]
    #[arg(long, value_name = "N")]
    start: Option<u32>,
    /// What a roll past the goal does
    #[arg(long, value_name = "overshoot|bounce|stay")]
    pub end: Option<EndRule>,
    /// d6 (the default), 2d6, faces such as 1,1,2, or chances such as 1:0.4,2:3/5
    #[arg(long, allow_hyphen_values = true)]
    die: Option<Die>,
    /// Drop the file's house rules, before the next four flags add any
    #[arg(long)]
    no_house_rules: bool,
    /// A jump that ends where another begins takes that one too
    #[arg(long)]
    chained: bool,
    /// Only these faces move a piece off the start
    #[arg(long, value_name = "FACE,...", value_delimiter = ',', value_parser = whole::<u32>)]
    enter_on: Option<Vec<u32>>,
    /// These faces earn another roll
    #[arg(long, value_name = "FACE,...", value_delimiter = ',', value_parser = whole::<u32>)]
    again_on: Option<Vec<u32>>,
    /// The most rolls in a turn, and what the last does if it would earn another
    #[arg(long, value_name = "ROLLS:stop|skip|undo|restart", value_parser = streak)]
    streak: Option<(u32, Penalty)>,
}

/// A whole number, which may be written like `1e6`.
pub fn whole<T: FromStr>(text: &str) -> Result<T, &'static str> {
    let number = text.parse::<Fraction>().ok().and_then(|number| number.to_string().parse().ok());
    number.ok_or("this is no whole number, or is out of range")
}

fn streak(text: &str) -> Result<(u32, Penalty), Box<dyn Error + Send + Sync>> {
    let (rolls, then) = text.split_once(':').ok_or("write a streak like 3:undo")?;
    Ok((rolls.trim().parse()?, then.parse()?))
}

impl GameFlags {
    /// The game, with `end` as its end rule if neither the flags nor the file give one.
    pub fn game(&self, end: EndRule) -> Outcome<Game> {
        let path = self.file.clone().unwrap_or_else(|| "family".into());
        let preset = Board::presets().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name));
        let file = match (&self.board, preset) {
            (Some(pairs), _) => GameFile::from_bytes("--board", pairs.as_bytes())?,
            (None, Some((name, board))) => GameFile::from(&board).with_name(name),
            (None, None) if !path.exists() => {
                let presets: Vec<&str> = Board::presets().map(|(name, _)| name).collect();
                return Err(format!(
                    "{} is neither a file nor a preset ({})",
                    path.display(),
                    presets.join(", ")
                )
                .into());
            }
            (None, None) => GameFile::read(path)?,
        };
        let file = self.name.iter().fold(file.with_default_end(end), GameFile::with_name);
        let file = self.goal.into_iter().fold(file, GameFile::with_goal);
        let file = self.start.into_iter().fold(file, GameFile::with_start);
        let file = self.end.into_iter().fold(file, GameFile::with_end);
        let file = self.die.iter().cloned().fold(file, GameFile::with_die);
        Ok(file.with_house_rules(|rules| self.house_rules(rules)).game()?)
    }

    fn house_rules(&self, rules: Rules) -> Rules {
        let rules = if self.no_house_rules { Rules::new(rules.end()) } else { rules };
        let rules = if self.chained { rules.with_chained(true) } else { rules };
        let rules = self.enter_on.iter().cloned().fold(rules, Rules::with_enter_on);
        let rules = self.again_on.iter().cloned().fold(rules, Rules::with_again_on);
        self.streak.into_iter().fold(rules, |rules, (rolls, then)| rules.with_streak(rolls, then))
    }
}

/// How much of a report to compute, and how to write it.
#[derive(clap::Args)]
pub struct ReportFlags {
    /// List the distribution up to this turn
    #[arg(long, value_name = "T", default_value_t = 100)]
    turns: u64,
    /// Decimal places
    #[arg(long, value_name = "D", default_value_t = 12)]
    digits: usize,
    /// Find every fraction, even a slow one, and print it whole
    #[arg(long)]
    exact: bool,
    /// Only these of length, distribution and squares, or for a game also race, match, simulation, jumps and what_if
    #[arg(long, value_name = "SECTION,...", value_delimiter = ',')]
    only: Option<Vec<Section>>,
    /// text, json, markdown, latex, csv, html or prism
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write the pictures into this folder as SVG, in place of the report
    #[arg(long, value_name = "FOLDER", conflicts_with = "format")]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    work: WorkFlags,
}

/// How much work may be done, and on how many threads.
#[derive(clap::Args)]
pub struct WorkFlags {
    /// The most work for one figure, in units of about a nanosecond
    #[arg(long, value_name = "UNITS", default_value = "1e10", value_parser = units)]
    work_limit: u64,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

fn units(text: &str) -> Result<u64, &'static str> {
    text.parse::<f64>()
        .ok()
        .filter(|&units| units >= 1.0)
        .map(|units| units as u64)
        .ok_or("write a positive number such as 1e11")
}

impl ReportFlags {
    pub fn write(&self, report: Report) -> Outcome {
        let report = self
            .only
            .iter()
            .cloned()
            .fold(report, Report::only)
            .turns(self.turns)
            .places(self.digits)
            .exact(self.exact);
        print(&self.work.run(|budget| {
            let report = report.with_budget(&budget);
            let Some(folder) = &self.pictures else { return Ok(report.render(self.format)?) };
            let save = |(name, svg): (&str, String)| {
                let path = folder.join(name).with_extension("svg");
                std::fs::create_dir_all(folder)
                    .and_then(|()| std::fs::write(&path, svg))
                    .map_err(|error| format!("{}: {error}", path.display()))?;
                Ok(format!("{}\n", path.display()))
            };
            report.pictures()?.into_iter().map(save).collect()
        })?)
    }
}

impl WorkFlags {
    /// Runs `work` with a budget that draws a bar on standard error, if that is a terminal and the work is long.
    pub fn run<T>(&self, work: impl FnOnce(Budget) -> Outcome<T>) -> Outcome<T> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let bar = ProgressBar::new(1000)
            .with_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
        let shown = bar.clone();
        let outcome =
            work(Budget::new().with_limit(self.work_limit).on_progress(move |progress| {
                if shown.elapsed() > Duration::from_millis(300) {
                    shown.set_message(progress.task);
                    shown.set_position((progress.done * 1000.0) as u64);
                }
                ControlFlow::Continue(())
            }));
        bar.finish_and_clear();
        outcome
    }
}

//! The flags that shape a report, and the writing of it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ladderchain::{Budget, Error, Format, Report, Section};

use super::game_flags::whole;
use super::output::{Outcome, advice, print, printable, warn};
use super::work_flags::WorkFlags;

/// How much of a report to compute, and how to write it.
#[derive(clap::Args)]
pub struct ReportFlags {
    /// Add a simulation of so many games
    #[arg(long, value_name = "G", value_parser = whole::<u64>, help_heading = "Simulation")]
    games: Option<u64>,
    /// The simulation's seed
    #[arg(long, value_name = "S", default_value_t = 0, help_heading = "Simulation", value_parser = whole::<u64>)]
    seed: u64,
    /// List the distribution up to this turn [default: 100]
    #[arg(long, value_name = "T", help_heading = "The report", value_parser = whole::<u64>)]
    turns: Option<u64>,
    /// Decimal places
    #[arg(long, value_name = "D", default_value_t = 12, help_heading = "The report", value_parser = whole::<usize>)]
    digits: usize,
    /// Find every fraction, even a slow one, and print it whole
    #[arg(long, help_heading = "The report")]
    exact: bool,
    /// Give proved digits, and seek no fractions
    #[arg(long, conflicts_with = "exact", help_heading = "The report")]
    no_fractions: bool,
    /// Only these of length, distribution, squares, race, simulation, strategy, formula and matrices; for a game also match, duel, jumps, story and what-if; for a chain also rewards, starts, removal and trace
    #[arg(long, value_name = "SECTION,...", value_delimiter = ',', help_heading = "The report")]
    only: Option<Vec<Section>>,
    /// Give text its long tables, which every other format has
    #[arg(long, help_heading = "The report")]
    full: bool,
    /// text, json, markdown, latex, csv, html or prism
    #[arg(long, default_value = "text", help_heading = "The report")]
    format: Format,
    /// Write the pictures into this folder as SVG, in place of the report
    #[arg(long, value_name = "FOLDER", conflicts_with = "format", help_heading = "The report")]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    work: WorkFlags,
}

impl ReportFlags {
    /// Makes a report within the budget of the flags, and writes it.
    pub fn write(&self, report: impl FnOnce(&Budget) -> Outcome<Report>) -> Outcome {
        if self.names(Section::Simulation) && self.games.is_none() {
            return Err("the simulation section needs a number of games; add --games".into());
        }
        let report = |budget: Budget| -> Outcome<Report> {
            Ok(self.shaped(report(&budget)?).with_budget(&budget))
        };
        let Some(folder) = &self.pictures else {
            return print(&self.work.run(|budget| Ok(report(budget)?.render(self.format)?))?);
        };
        let pictures = self.work.run(|budget| {
            let with_advice = |picture: Result<String, Error>| {
                picture.map_err(|refusal| advice(&refusal, &budget))
            };
            Ok(report(budget.clone())?
                .pictures()?
                .into_iter()
                .map(|(name, picture)| (name, with_advice(picture)))
                .collect())
        });
        write_pictures(folder, pictures?)
    }

    pub fn names(&self, section: Section) -> bool {
        self.only.as_ref().is_some_and(|sections| sections.contains(&section))
    }

    fn shaped(&self, report: Report) -> Report {
        let mut report = report
            .full(self.full)
            .places(self.digits)
            .exact(self.exact)
            .fractions(!self.no_fractions);
        if let Some(turns) = self.turns {
            report = report.turns(turns);
        }
        if let Some(sections) = &self.only {
            report = report.only(sections.clone());
        }
        if let Some(games) = self.games {
            report = report.with_simulation(games, self.seed);
        }
        report
    }
}

fn write_pictures(folder: &Path, pictures: Vec<(&str, Result<String, String>)>) -> Outcome {
    for (name, picture) in pictures {
        let path = folder.join(name).with_extension("svg");
        let in_file = |error: io::Error| format!("{}: {error}", path.display());
        match picture {
            Ok(svg) => {
                fs::create_dir_all(folder).and_then(|()| fs::write(&path, svg)).map_err(in_file)?;
                print(&(printable(&path.to_string_lossy()) + "\n"))?;
            }
            Err(refusal) => leave_out(&path, &refusal).map_err(in_file)?,
        }
    }
    Ok(())
}

/// An earlier picture of that name is removed, since it would pass for this report's.
fn leave_out(path: &Path, refusal: &str) -> io::Result<()> {
    let removal = match fs::remove_file(path) {
        Ok(()) => ", and the earlier one is removed",
        Err(error) if error.kind() == ErrorKind::NotFound => "",
        Err(error) => return Err(error),
    };
    warn(&format!("{} is not drawn{removal}: {refusal}", path.display()));
    Ok(())
}

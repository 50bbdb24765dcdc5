//! The flags that choose a report's format, and the code that writes the report.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ladderchain::{Budget, Error, Format, Report};

use super::output::{Outcome, advice, print, printable, warn};
use super::work_flags::WorkFlags;

/// How to write a report.
#[derive(clap::Args)]
pub struct ReportFlags {
    /// The output format: text, json, markdown, latex, csv, html or prism
    #[arg(long, default_value = "text", help_heading = "The report")]
    format: Format,
    /// Write the pictures into this folder as SVG, in place of the report
    #[arg(long, value_name = "FOLDER", conflicts_with = "format", help_heading = "The report")]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    work: WorkFlags,
}

impl ReportFlags {
    /// Builds a report with the budget that the flags set, and writes either the report or its pictures.
    pub fn write(&self, report: impl FnOnce(&Budget) -> Outcome<Report>) -> Outcome {
        // An HTML report has every picture, so its notes about unused flags also apply to `--pictures`.
        let format = if self.pictures.is_some() { Format::Html } else { self.format };
        let report = |budget: Budget| -> Outcome<Report> {
            let report = report(&budget)?.with_budget(&budget);
            report.notes(format)?.iter().for_each(|note| warn(&format!("note: {note}")));
            Ok(report)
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

/// Reports that a picture was not drawn. An older file at `path` is removed, since it could be mistaken for part of
/// this report.
fn leave_out(path: &Path, refusal: &str) -> io::Result<()> {
    let removal = match fs::remove_file(path) {
        Ok(()) => ", and the earlier one is removed",
        Err(error) if error.kind() == ErrorKind::NotFound => "",
        Err(error) => return Err(error),
    };
    warn(&format!("{} is not drawn{removal}: {refusal}", path.display()));
    Ok(())
}

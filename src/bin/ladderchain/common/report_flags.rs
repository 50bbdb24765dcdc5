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
    /// The output format: text, json, markdown, latex, csv, html, prism or certificate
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
    pub fn write(&self, report: impl Fn(&Budget) -> Outcome<Report>) -> Outcome {
        let noted = |budget: &Budget, format: Format| -> Outcome<Report> {
            let report = report(budget)?.with_budget(budget);
            report.notes(format)?.iter().for_each(|note| warn(&format!("note: {note}")));
            Ok(report)
        };
        self.write_with(
            |budget, format| match format {
                Format::Certificate => certified(&noted(budget, format)?),
                _ => Ok(noted(budget, format)?.render(format)?),
            },
            // An HTML report has every picture, so its notes about unused flags also apply to `--pictures`.
            |budget| Ok(noted(budget, Format::Html)?.pictures()?),
        )
    }

    /// Prints what `render` gives, or writes what `draw` gives into the folder for pictures.
    pub fn write_with<Name: AsRef<Path>>(
        &self,
        render: impl FnOnce(&Budget, Format) -> Outcome<String>,
        draw: impl FnOnce(&Budget) -> Outcome<Vec<(Name, Result<String, Error>)>>,
    ) -> Outcome {
        let Some(folder) = &self.pictures else {
            return print(&self.work.run(|budget| render(&budget, self.format))?);
        };
        let pictures = self.work.run(|budget| {
            let with_advice = |(name, picture): (Name, Result<String, Error>)| {
                (name, picture.map_err(|refusal| advice(&refusal, &budget)))
            };
            Ok(draw(&budget)?.into_iter().map(with_advice).collect())
        });
        write_pictures(folder, pictures?)
    }
}

/// The text of a report's certificate. What it does not cover is named on standard error.
fn certified(report: &Report) -> Outcome<String> {
    const MOST_NAMED: usize = 40;
    let certificate = report.certificate()?;
    let uncovered = certificate.uncovered();
    let (named, others) = uncovered.split_at(uncovered.len().min(MOST_NAMED));
    if !named.is_empty() {
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        warn(&format!("note: the certificate makes no claim about {}{more}", named.join(", ")));
    }
    Ok(certificate.json().to_owned())
}

fn write_pictures(
    folder: &Path,
    pictures: Vec<(impl AsRef<Path>, Result<String, String>)>,
) -> Outcome {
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

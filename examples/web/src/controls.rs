//! The controls for a report's settings and sections, which come from the library's own declarations.

use ladderchain::{ChainReader, Flag, Report, Section};
use serde::Serialize;

/// The flags that have no control. The page reads no workbook, prints every table, and has a box for each section.
const LEFT_OUT: [&str; 4] = ["sheet", "rewards-sheet", "full", "only"];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Switch,
    Text,
    /// A flag that names a file on the command line. The page takes the file's text.
    Table,
}

#[derive(Serialize)]
pub struct Control {
    /// The name of the form's field, which is also its key in a link.
    pub name: String,
    pub label: String,
    pub kind: Kind,
    help: &'static str,
    group: &'static str,
    example: String,
}

fn label(name: &str) -> String {
    let (first, rest) = name.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + &rest.replace(['-', '_'], " ")
}

impl From<Flag> for Control {
    fn from(flag: Flag) -> Self {
        let kind = match flag.value_name {
            None => Kind::Switch,
            Some("FILE") => Kind::Table,
            Some(_) => Kind::Text,
        };
        let example = match kind {
            Kind::Table => "state,cost".into(),
            _ => flag.value_name.unwrap_or_default().to_lowercase(),
        };
        // The link format calls the flag `from` by this name.
        let name =
            if flag.name == "from" { "start_state".into() } else { flag.name.replace('-', "_") };
        Self { name, label: label(flag.name), kind, help: flag.help, group: flag.heading, example }
    }
}

impl From<Section> for Control {
    fn from(section: Section) -> Self {
        let name = section.to_string();
        let (help, _) = section
            .description()
            .split_once(" It appears only")
            .unwrap_or((section.description(), ""));
        Self {
            label: label(&name),
            name,
            kind: Kind::Switch,
            help,
            group: "More sections",
            example: String::new(),
        }
    }
}

pub fn offered(flags: Vec<Flag>) -> impl Iterator<Item = Flag> {
    flags.into_iter().filter(|flag| !LEFT_OUT.contains(&flag.name))
}

pub fn of_games() -> Vec<Control> {
    Section::optional_for_games().map(Control::from).collect()
}

pub fn of_chains() -> Vec<Control> {
    let sections = Section::optional_for_chains().map(Control::from);
    let flags = offered(ChainReader::flags()).chain(offered(Report::chain_flags()));
    sections.chain(flags.map(Control::from)).collect()
}

/// The control for a setting that an error names.
pub fn for_setting(setting: &str) -> Option<Control> {
    let label = label(if setting == "start" { "from" } else { setting });
    of_chains().into_iter().find(|control| control.label == label)
}

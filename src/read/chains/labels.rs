//! The `.lab` file beside an explicit chain, which labels its states. `init` marks the start.
//!
//! A PRISM file declares `0="init" 1="done"`, and then has lines such as `4: 0 1`. A Storm file declares its labels
//! between `#DECLARATION` and `#END`, and then has lines such as `4 init done`.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;

use super::explicit::index;
use super::steps::Labelled;
use crate::error::{Error, Result, listed};
use crate::number::excerpt;

use crate::read::source::{self, Stream, for_each_line};
use crate::read::text::unreadable;

const START: &str = "init";

/// Reads the `.lab` file beside the file `chain`. Returns no labels if there is no such file.
pub fn beside(chain: &Path, states: usize) -> Result<Labelled> {
    read(&chain.with_extension(extension_beside(chain)), states)
}

/// The state that is labelled as the start, if there is one.
pub fn start(labels: &Labelled) -> Result<Option<usize>> {
    match labels.get(START).map_or(&[][..], Vec::as_slice) {
        [] => Ok(None),
        &[start] => Ok(Some(start)),
        starts => Err(unreadable!("the states {} are all labelled `{START}`", listed(starts))
            .settled_by("to choose one", "start")),
    }
}

fn extension_beside(chain: &Path) -> &'static str {
    if chain.extension().is_some_and(|extension| extension == "TRA") { "LAB" } else { "lab" }
}

fn read(path: &Path, states: usize) -> Result<Labelled> {
    let file = match source::open(path) {
        Err(Error::Io { kind: ErrorKind::NotFound, .. }) => return Ok(Labelled::new()),
        opened => opened.map_err(|error| error.in_file(path))?,
    };
    let mut labels =
        Labels { states, is_declaring: false, names: HashMap::new(), labelled: Labelled::new() };
    for_each_line(Stream::new(file), |_, line| labels.read_line(line))
        .map_err(|error| error.in_file(path))?;
    if labels.is_declaring {
        return Err(unreadable!("`#DECLARATION` has no `#END`").in_file(path));
    }
    for name in labels.names.into_values() {
        let states = labels.labelled.entry(name).or_default();
        states.sort_unstable();
        states.dedup();
    }
    Ok(labels.labelled)
}

struct Labels {
    states: usize,
    is_declaring: bool,
    /// Maps the number or word by which the lines refer to a label to that label's name.
    names: HashMap<String, String>,
    labelled: Labelled,
}

impl Labels {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let fields = line.split_ascii_whitespace();
        if line.starts_with('#') {
            self.is_declaring = line.eq_ignore_ascii_case("#DECLARATION");
        } else if self.is_declaring {
            self.names.extend(fields.map(|name| (name.into(), name.into())));
        } else if self.names.is_empty() {
            for field in fields {
                let Some((number, name)) = field.split_once('=') else {
                    return Err(unreadable!(
                        "expected `#DECLARATION`, or labels such as 0=\"{START}\", not `{}`",
                        excerpt(line)
                    ));
                };
                self.names.insert(number.into(), name.trim_matches('"').into());
            }
        } else {
            return self.read_state(line);
        }
        Ok(())
    }

    fn read_state(&mut self, line: &str) -> Result<()> {
        let (state, labels) = line.split_once([':', ' ', '\t']).unwrap_or((line, ""));
        let state = index(state)?;
        if state >= self.states {
            return Err(unreadable!("the chain has no state {state}"));
        }
        for label in labels.split_ascii_whitespace() {
            match self.names.get(label) {
                Some(name) => self.labelled.entry(name.clone()).or_default().push(state),
                None => return Err(unreadable!("the label `{}` is not declared", excerpt(label))),
            }
        }
        Ok(())
    }
}

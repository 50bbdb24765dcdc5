//! A section that is one table of figures. It carries its own words, so every format can show it.

use super::field::{Field, Number};
use super::recorder::{Column, ONE_SECOND, Recorder};
use crate::error::Result;
use crate::figure::{Figure, USUAL_PLACES};
use crate::number::Fraction;
use crate::report::request::Section;

pub struct Listing {
    pub section: Section,
    pub title: String,
    /// What the rows are.
    pub corner: &'static str,
    pub labels: Vec<String>,
    /// Whether the labels only count the rows, so that JSON has a list.
    pub is_numbered: bool,
    /// Whether JSON has a list for each column instead.
    pub is_by_columns: bool,
    pub columns: Vec<ListedColumn>,
    /// For the headline.
    pub sentences: Vec<String>,
}

pub struct ListedColumn {
    /// Its one or two keys in JSON, under the row's label.
    pub keys: Vec<String>,
    pub heading: String,
    pub fields: Vec<Field<Number>>,
}

impl Listing {
    pub fn new(
        section: Section,
        title: impl Into<String>,
        corner: &'static str,
        labels: Vec<String>,
    ) -> Self {
        Self {
            section,
            title: title.into(),
            corner,
            labels,
            is_numbered: false,
            is_by_columns: false,
            columns: Vec::new(),
            sentences: Vec::new(),
        }
    }

    /// Adds a column, which has a figure for each row.
    pub(super) fn push(
        &mut self,
        recorder: &mut Recorder,
        keys: &[&str],
        heading: impl Into<String>,
        figures: Result<Column>,
    ) -> Result<()> {
        let path = format!("{}/{}", self.section, keys.join("/"));
        let fields = recorder.list(&path, ONE_SECOND, figures)?.or_refused(self.labels.len());
        self.push_fields(keys, heading, fields);
        Ok(())
    }

    pub(super) fn push_fields(
        &mut self,
        keys: &[&str],
        heading: impl Into<String>,
        fields: Vec<Field<Number>>,
    ) {
        let keys = keys.iter().map(|&key| key.into()).collect();
        self.columns.push(ListedColumn { keys, heading: heading.into(), fields });
    }

    /// Adds a sentence about the latest column, unless that was refused.
    pub(super) fn say(
        &mut self,
        recorder: &Recorder,
        sentence: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<()> {
        let fields = &self.columns.last().expect("there is a column").fields;
        let is_whole = !fields.iter().any(|field| matches!(field, Field::Refused));
        self.sentences.extend(
            recorder.brief(&Field::or_undefined(is_whole.then_some(())), sentence)?.flatten(),
        );
        Ok(())
    }
}

/// The least and the greatest of some figures, in `words`, or `None` if there is none.
pub(super) fn span<'a>(
    figures: impl Iterator<Item = &'a Figure>,
    words: impl Fn(&Figure) -> Result<String>,
) -> Result<Option<String>> {
    let keyed = |figure: &'a Figure| Ok((figure.decimal(USUAL_PLACES)?.parse()?, figure));
    let figures = figures.map(keyed).collect::<Result<Vec<(Fraction, &Figure)>>>()?;
    let least = figures.iter().min_by_key(|(key, _)| key);
    let greatest = figures.iter().max_by_key(|(key, _)| key);
    let Some(((_, least), (_, greatest))) = least.zip(greatest) else { return Ok(None) };
    let [least, greatest] = [words(least)?, words(greatest)?];
    Ok(Some(if least == greatest {
        format!("is {least}")
    } else {
        format!("runs from {least} to {greatest}")
    }))
}

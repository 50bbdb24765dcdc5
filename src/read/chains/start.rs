//! The start of a chain that is read: one state, or a distribution such as `well:900,ill:100`.

use super::labels;
use super::settings::Settings;
use super::spellings::canonical;
use super::steps::{Given, Labelled};
use crate::budget::Meter;
use crate::chain::{Names, Shares, start_of};
use crate::error::{Error, Result};
use crate::model::Start;
use crate::number::{Fraction, excerpt};
use crate::read::text::unreadable;
use crate::sorting::Arrange;

impl Given {
    /// The start that the caller typed, or else the one that the file gives or labels, if there is any.
    pub fn chosen(
        settings: &Settings,
        in_file: Option<Self>,
        labels: &Labelled,
        states: &Names<String>,
        meter: &Meter,
    ) -> Result<Option<Start>> {
        let typed = settings.start.as_ref().map(|text| Self::typed(text, states)).transpose()?;
        match typed.or(in_file) {
            Some(given) => given.start(states, meter).map(Some),
            None => Ok(labels::start(labels)?.map(Start::at)),
        }
    }

    fn start(&self, states: &Names<String>, meter: &Meter) -> Result<Start> {
        let (shares, kind) = match self {
            Self::State(name) => {
                return position(states, name).map(Start::at).ok_or_else(|| unknown(name));
            }
            Self::Distribution(shares, kind) => (shares, *kind),
        };
        let names: Vec<_> = shares.iter().map(|(name, _)| canonical(name)).collect();
        let places = states.positions(&names.iter().map(|name| &name[..]).collect::<Vec<&str>>());
        let numbered = |(place, (name, share)): (Option<usize>, &(String, Fraction))| {
            Ok((place.ok_or_else(|| unknown(name))?, share.clone()))
        };
        let shares = places.into_iter().zip(shares).map(numbered).collect::<Result<_>>()?;
        start_of(shares, kind, &|state| format!("{:?}", states.get(state)), meter)
    }

    /// Reads what a user typed. The name of a state means that state, even if it has a colon. In a distribution,
    /// whole numbers are weights, and any other numbers are probabilities.
    fn typed(text: &str, states: &Names<String>) -> Result<Self> {
        if position(states, text).is_some() || !text.contains(':') {
            return Ok(Self::State(text.into()));
        }
        let mut shares: Vec<(String, Fraction)> = Vec::new();
        let mut kind = Shares::Weights;
        let mut name_start = 0;
        let ends = text.match_indices(',').map(|(place, _)| place).chain([text.len()]);
        // A comma that does not follow a share is part of a name.
        for end in ends {
            let Some((name, number)) = text[name_start..end].rsplit_once(':') else { continue };
            let Ok(share) = Fraction::from_cell(number.trim()) else { continue };
            if !number.trim().bytes().all(|byte| byte.is_ascii_digit()) {
                kind = Shares::Exact;
            }
            shares.push((name.trim().into(), share));
            name_start = end + 1;
        }
        if name_start <= text.len() {
            return Err(unreadable!(
                "`{}` is neither a state nor a part of a start distribution such as `well:900,ill:100` or `a:0.5,b:1/2`",
                excerpt(&text[name_start..])
            ));
        }
        let mut names: Vec<&String> = shares.iter().map(|(name, _)| name).collect();
        names.arrange_by(Ord::cmp);
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(unreadable!(
                "the start distribution names `{}` twice; keep one",
                excerpt(pair[0])
            ));
        }
        Ok(Self::Distribution(shares, kind))
    }
}

fn position(states: &Names<String>, name: &str) -> Option<usize> {
    states.positions(&[&canonical(name)])[0]
}

pub fn unknown(name: &str) -> Error {
    Error::UnknownState { state: format!("{:?}", excerpt(name)) }
}

//! The states of a chain. Those of a file that only numbers them are not spelt out until a list is wanted.

use std::ops::Range;
use std::sync::OnceLock;

#[derive(Debug)]
pub(crate) enum Names<S> {
    Listed(Vec<S>),
    #[cfg_attr(not(feature = "files"), allow(dead_code, reason = "only a file numbers its states"))]
    Numbered {
        numbers: Range<usize>,
        spell: fn(usize) -> S,
        list: OnceLock<Vec<S>>,
    },
}

impl<S> From<Vec<S>> for Names<S> {
    fn from(states: Vec<S>) -> Self {
        Self::Listed(states)
    }
}

#[cfg(feature = "files")]
impl Names<String> {
    pub fn numbered(numbers: Range<usize>) -> Self {
        Self::Numbered { numbers, spell: |number| number.to_string(), list: OnceLock::new() }
    }

    /// The state of each of these names, if it has one.
    pub fn positions(&self, names: &[&str]) -> Vec<Option<usize>> {
        if let Self::Numbered { numbers, .. } = self {
            let position = |name: &&str| {
                let number: usize = name.parse().ok()?;
                (numbers.contains(&number) && number.to_string() == *name)
                    .then(|| number - numbers.start)
            };
            return names.iter().map(position).collect();
        }
        let mut found: std::collections::HashMap<&str, Option<usize>> =
            names.iter().map(|&name| (name, None)).collect();
        for (state, name) in self.all().iter().enumerate() {
            if let Some(position) = found.get_mut(&name[..]) {
                position.get_or_insert(state);
            }
        }
        names.iter().map(|name| found[name]).collect()
    }
}

impl<S> Names<S> {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(states) => states.len(),
            Self::Numbered { numbers, .. } => numbers.len(),
        }
    }

    pub fn all(&self) -> &[S] {
        match self {
            Self::Listed(states) => states,
            Self::Numbered { numbers, spell, list } => {
                list.get_or_init(|| numbers.clone().map(spell).collect())
            }
        }
    }

    /// A state that is only a number, spelt out.
    pub fn spelt(&self, state: usize) -> Option<S> {
        match self {
            Self::Listed(_) => None,
            Self::Numbered { numbers, spell, .. } => Some(spell(numbers.start + state)),
        }
    }

    pub fn get(&self, state: usize) -> S
    where
        S: Clone,
    {
        self.spelt(state).unwrap_or_else(|| self.all()[state].clone())
    }
}

//! The list of a chain's states. If a file only numbers its states, their names are not built until they are needed.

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

    /// The index of the state with each of the given names, or `None` where there is no such state.
    pub fn positions(&self, names: &[&str]) -> Vec<Option<usize>> {
        use foldhash::HashMapExt;

        if let Self::Numbered { numbers, .. } = self {
            let position = |name: &&str| {
                let number: usize = name.parse().ok()?;
                (numbers.contains(&number) && number.to_string() == *name)
                    .then(|| number - numbers.start)
            };
            return names.iter().map(position).collect();
        }
        if let &[name] = names {
            return vec![self.all().iter().position(|state| state == name)];
        }
        // Each different name gets the index of its first mention, so that it is hashed only once.
        let mut mentions = foldhash::HashMap::with_capacity(names.len());
        let first_mention = |(index, &name): (usize, _)| *mentions.entry(name).or_insert(index);
        let first_mentions: Vec<usize> = names.iter().enumerate().map(first_mention).collect();
        let mut found = vec![None; names.len()];
        for (state, name) in self.all().iter().enumerate() {
            if let Some(&index) = mentions.get(&name[..]) {
                found[index].get_or_insert(state);
            }
        }
        first_mentions.into_iter().map(|index| found[index]).collect()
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

    /// Builds the name of a numbered state. Returns `None` if the states are listed.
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

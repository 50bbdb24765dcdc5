//! How callers refer to states, and how states are displayed in results.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use crate::error::Error;

/// A type by which a state of type `S` can be looked up.
///
/// As with the keys of a `HashMap`, this is `S` itself or any type that `S` borrows as, so `"paid"` finds a `String`.
/// A square's number also finds a game's [`Place`](crate::Place).
pub trait Key<S>: Eq + Hash + Debug {
    /// The key of a state.
    fn of(state: &S) -> &Self;
}

impl<S: Borrow<K>, K: Eq + Hash + Debug + ?Sized> Key<S> for K {
    fn of(state: &S) -> &K {
        state.borrow()
    }
}

/// A set of target states in a chain.
///
/// Pass a reference to one [`Key`], a reference to a list of keys, or a closure that tests a state. The type
/// parameter `Form` only distinguishes these cases, and is always inferred.
///
/// ```
/// use ladderchain::Chain;
///
/// let coin = |&heads: &u32| if heads == 3 { vec![] } else { vec![(0, 0.5), (heads + 1, 0.5)] };
/// let run = Chain::from_fn(0, coin)?;
/// assert_eq!(run.first_passage(&2)?.mean()?.to_string(), "6");
/// assert_eq!(run.first_passage(&[2, 3])?.mean()?.to_string(), "6");
/// assert_eq!(run.first_passage(|&heads: &u32| heads > 1)?.mean()?.to_string(), "6");
/// # Ok::<(), ladderchain::Error>(())
/// ```
pub trait Targets<S, Form> {
    #[doc(hidden)]
    fn marks(self, states: &[S]) -> Marks;
}

#[derive(Debug)]
pub struct Marks {
    pub(super) is_target: Vec<bool>,
    /// The error for the first key that matches no state.
    pub(super) unknown: Option<Error>,
}

pub(super) fn unknown(state: &(impl Debug + ?Sized)) -> Error {
    Error::UnknownState { state: format!("{state:?}") }
}

/// The index of the state that has this key.
pub(super) fn position<S, K: Key<S> + ?Sized>(states: &[S], key: &K) -> Result<usize, Error> {
    states.iter().position(|state| K::of(state) == key).ok_or_else(|| unknown(key))
}

fn marks_of<'a, S, K: Key<S> + ?Sized + 'a>(
    keys: impl Iterator<Item = &'a K> + Clone,
    states: &[S],
) -> Marks {
    let mut is_seen: HashMap<&K, bool> = keys.clone().map(|key| (key, false)).collect();
    let mark = |state: &S| is_seen.get_mut(K::of(state)).map(|is_seen| *is_seen = true).is_some();
    let is_target = states.iter().map(mark).collect();
    Marks { is_target, unknown: keys.into_iter().find(|key| !is_seen[key]).map(unknown) }
}

/// This type and the next three are the markers for the `Form` parameter of [`Targets`].
#[derive(Debug)]
pub enum One {}
#[derive(Debug)]
pub enum List {}
#[derive(Debug)]
pub enum Names {}
#[derive(Debug)]
pub enum Test {}

impl<S, K: Key<S> + ?Sized> Targets<S, One> for &K {
    fn marks(self, states: &[S]) -> Marks {
        marks_of(std::iter::once(self), states)
    }
}

impl<'a, S, K: Key<S> + 'a, L: ?Sized> Targets<S, List> for &'a L
where
    &'a L: IntoIterator<Item = &'a K, IntoIter: Clone>,
{
    fn marks(self, states: &[S]) -> Marks {
        marks_of(self.into_iter(), states)
    }
}

impl<'a, 'b: 'a, L: ?Sized> Targets<String, Names> for &'a L
where
    &'a L: IntoIterator<Item = &'a &'b str, IntoIter: Clone>,
{
    fn marks(self, states: &[String]) -> Marks {
        marks_of(self.into_iter().copied(), states)
    }
}

impl<S, F: FnMut(&S) -> bool> Targets<S, Test> for F {
    fn marks(self, states: &[S]) -> Marks {
        Marks { is_target: states.iter().map(self).collect(), unknown: None }
    }
}

/// A state's `Debug` text, without the quotes and escapes if the state is a string or a character.
pub(crate) fn name_of(state: &impl Debug) -> String {
    let text = format!("{state:?}");
    let quoted =
        ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    quoted.and_then(unescaped).unwrap_or(text)
}

fn unescaped(mut text: &str) -> Option<String> {
    let mut plain = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        let (letter, rest) = match escape.split_at_checked(1)? {
            ("u", rest) => {
                let (code, rest) = rest.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest)
            }
            ("n" | "r" | "t" | "0", rest) => (' ', rest),
            (letter, rest) => (letter.chars().next()?, rest),
        };
        plain.push_str(before);
        plain.push(letter);
        text = rest;
    }
    Some(plain + text)
}

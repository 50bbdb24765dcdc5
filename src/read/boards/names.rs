//! The words that a label, a key or a column of a board may have.

use crate::read::prose::{is_among, words};

const SNAKES: &str = "snake chute slide serpent";
const JUMPS: &str = "jump move link portal teleport shortcut transition pair";
const FROM: &str = "from start starting begin source src origin head mouth foot feet base in entry";
const TO: &str = "to end ending finish destination dest dst target tail out exit goto";
const SQUARES: &str = "square cell tile position pos point location";
/// Words that add no meaning to the name of a list of jumps.
const FILLERS: &str = "a an the and n of my our all default game board column map dict list array arr \
    table data self this put add set insert push append emplace back";
/// The names of fields and columns that do not affect a jump, and so may be skipped.
const ASIDES: &str = "id index no nr num number name label title note comment remark description \
    colour color length distance step delta change gain image icon row unnamed 0";

/// Which way a jump must go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Snake,
    Ladder,
}

/// Which end of a jump a number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    From,
    To,
    Top,
    Bottom,
}

impl End {
    /// Converts `Top` or `Bottom` to `From` or `To`, if the kind of jump is known.
    pub fn of(self, kind: Option<Kind>) -> Self {
        match (self, kind) {
            (Self::Top, Some(Kind::Snake)) | (Self::Bottom, Some(Kind::Ladder)) => Self::From,
            (Self::Top, Some(Kind::Ladder)) | (Self::Bottom, Some(Kind::Snake)) => Self::To,
            _ => self,
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::From => Self::To,
            Self::To => Self::From,
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
        }
    }
}

/// The meaning of a label, a key or a column's name, as far as its words are recognized.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub(super) kinds: Vec<Kind>,
    pub ends: Vec<End>,
    /// Whether the name mentions snakes, ladders or jumps. `is_plural` says whether it does so in the plural.
    pub names_jumps: bool,
    pub is_plural: bool,
    pub names_square: bool,
    pub has_unknown_word: bool,
}

impl Name {
    pub fn of(text: &str) -> Self {
        let mut name = Self::default();
        for word in words(text) {
            let is = |list: &str| is_among(&word, list);
            let kind = [(SNAKES, Kind::Snake), ("ladder", Kind::Ladder)]
                .into_iter()
                .find(|(list, _)| is(list));
            let ends =
                [(FROM, End::From), (TO, End::To), ("top", End::Top), ("bottom", End::Bottom)];
            if kind.is_some() || is(JUMPS) {
                name.kinds.extend(kind.map(|(_, kind)| kind));
                name.names_jumps = true;
                name.is_plural |= word.ends_with('s');
            } else if let Some((_, end)) = ends.into_iter().find(|(list, _)| is(list)) {
                name.ends.push(end);
            } else if is(SQUARES) {
                name.names_square = true;
            } else {
                name.has_unknown_word |= !is(FILLERS);
            }
        }
        name
    }

    /// The kind of jump, if the name mentions exactly one kind.
    pub fn kind(&self) -> Option<Kind> {
        self.kinds.first().copied().filter(|first| self.kinds.iter().all(|kind| kind == first))
    }

    /// Whether the name clearly refers to jumps, as `snakes` does and `removed_snakes` does not.
    pub fn is_of_jumps(&self) -> bool {
        self.names_jumps && !self.has_unknown_word && self.ends.is_empty()
    }

    /// The end of a jump that the name clearly refers to, as `snakeHeads` does.
    pub fn end(&self) -> Option<End> {
        match self.ends[..] {
            [end] if !self.has_unknown_word => Some(end),
            _ => None,
        }
    }

    /// The two ends of a header such as `to, from`.
    pub fn header(&self) -> Option<[End; 2]> {
        match self.ends[..] {
            [first, second] if second == first.other() && !self.has_unknown_word => {
                Some([first, second])
            }
            _ => None,
        }
    }

    /// Whether the name is a word such as `square`. Next to a `to` field, such a field gives the start of the jump.
    pub fn is_square(&self) -> bool {
        self.names_square && !self.has_unknown_word && self.ends.is_empty()
    }
}

/// Whether a field or a column gives the kind of each jump.
pub fn names_kind(text: &str) -> bool {
    matches!(&words(text)[..], [.., last] if is_among(last, "type kind"))
        || Name::of(text).is_of_jumps()
}

pub fn is_aside(text: &str) -> bool {
    words(text).iter().all(|word| is_among(word, ASIDES) || !Name::of(word).has_unknown_word)
        && Name::of(text).ends.is_empty()
}

/// A number that describes the whole board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Goal,
    Last,
    Start,
    /// A size, which may mean either the goal or the length of a side of the board.
    Size,
}

impl Setting {
    pub fn of(text: &str) -> Option<Self> {
        let mut words = words(text);
        words.retain(|word| !is_among(word, "board grid square position"));
        match &words.join(" ")[..] {
            "goal" => Some(Self::Goal),
            "last" => Some(Self::Last),
            "start" | "starting" => Some(Self::Start),
            "size" => Some(Self::Size),
            _ => None,
        }
    }
}

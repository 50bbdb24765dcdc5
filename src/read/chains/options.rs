//! The options of a decision process as a file gives them. An option is one action in one state.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

#[derive(Clone, Copy)]
pub struct Offer {
    pub state: u32,
    /// The index of the action's name.
    pub action: u32,
    /// The first line of the option.
    pub line: usize,
}

#[derive(Default)]
pub struct Options {
    /// The options, in the order of the file.
    pub offers: Vec<Offer>,
    pub names: IndexSet<String, RandomState>,
    /// The index in `offers` of each transition's option.
    pub of_step: Vec<u32>,
    /// For a table, whose rows may be in any order, the index of the option of each state and action.
    known: HashMap<[u32; 2], u32>,
    /// For each name, the last state to which `add` has given it.
    last_states: Vec<Option<usize>>,
}

impl Options {
    fn code(&mut self, name: &str) -> usize {
        self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0)
    }

    /// The index of the option for this action in this state, which is added if it is new.
    pub fn find(&mut self, state: usize, action: &str, line: usize) -> usize {
        let offer = Offer { state: state as u32, action: self.code(action) as u32, line };
        let index = self.known.entry([offer.state, offer.action]).or_insert_with(|| {
            self.offers.push(offer);
            self.offers.len() as u32 - 1
        });
        *index as usize
    }

    /// Adds the option at `place` among the consecutive options of a state. If the state already has an action of this
    /// name, the place is added to the name.
    pub fn add(&mut self, state: usize, place: usize, name: &str, line: usize) {
        let mut action = self.code(name);
        self.last_states.resize(self.names.len(), None);
        if self.last_states[action].replace(state) == Some(state) {
            action = self.code(&format!("{name} ({place})"));
        }
        self.offers.push(Offer { state: state as u32, action: action as u32, line });
    }
}

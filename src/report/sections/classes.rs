//! The section `classes`: the communicating classes, with their periods and stationary distributions.

use crate::chain::CommunicatingClass;
use crate::error::Result;
use crate::error::listed;
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::Recorder;
use crate::report::recorder::{ONE_SECOND, figures_of};
use crate::report::setting::Setting;
use crate::report::study::ChainStudy;
use crate::report::table::{Cell, Table};
use crate::report::tree::Node;

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        ..Declaration::new(&[Setting::Model], record)
    }),
    ..Declarations::NONE
};

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let chain = study.whole()?;
    out.expect_figures(chain.names().len())?;
    let classes = chain.communicating_classes();
    let mut table = Table::new("Communicating classes", "class", ["states", "kind", "period"]);
    let mut shares = Table::new(
        "The stationary distribution of each closed class",
        "state",
        ["class", "probability"],
    );
    let mut nodes = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let number = index + 1;
        let states = class.states();
        let kind = if class.is_closed() { "closed" } else { "transient" };
        let period = class.period().map_or("none".into(), |period| period.to_string());
        let names = if out.is_for_people() { listed(&states) } else { states.join(", ") };
        table.push(number.to_string(), [names, kind.into(), period].map(Cell::words));

        let mut fields = vec![
            ("states", Node::data(&states)),
            ("closed", Node::data(&class.is_closed())),
            ("period", Node::data(&class.period())),
        ];
        if let Some(stationary) = class.stationary_distribution() {
            let path = format!("classes/{index}/stationary");
            let values =
                out.column(&path, ONE_SECOND, states.len(), Ok(figures_of(&stationary)))?;
            for (state, value) in states.iter().zip(&values) {
                shares.push(state, [Cell::words(number), value.clone().into()]);
            }
            fields.push(("stationary", Node::map(states.iter().zip(values))));
        }
        nodes.push(Node::map(fields));
    }
    out.put("classes", || Node::List(nodes));
    out.table(table);
    out.table(shares);
    out.say(|| Ok(kind_of_chain(&classes)))
}

/// A sentence that says whether a chain is ergodic, periodic or reducible.
pub fn kind_of_chain(classes: &[CommunicatingClass<String>]) -> String {
    let closed = classes.iter().filter(|class| class.is_closed()).count();
    match classes {
        [class] if class.period() == Some(1) => {
            "The chain is ergodic: it is irreducible and aperiodic.".into()
        }
        [class] => format!(
            "The chain is irreducible, with period {}.",
            class.period().expect("a closed class has a cycle")
        ),
        _ => {
            let verb = if closed == 1 { "is" } else { "are" };
            format!(
                "The chain is reducible: it has {} communicating classes, of which {closed} {verb} closed.",
                classes.len()
            )
        }
    }
}

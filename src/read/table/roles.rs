//! What the columns of a table are for. A caller can assign any header to a role.

use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::sheet::Row;
use crate::read::text::unreadable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    From,
    To,
    Action,
    /// A probability or a count.
    Weight,
    Id,
    Time,
    State,
    Path,
    Conversions,
    Nulls,
    /// The column is to be left out.
    Skip,
}

/// The names of the roles. A role's own name comes before its synonyms.
const NAMES: [(&str, Role); 17] = [
    ("from", Role::From),
    ("to", Role::To),
    ("action", Role::Action),
    ("count", Role::Weight),
    ("probability", Role::Weight),
    ("weight", Role::Weight),
    ("id", Role::Id),
    ("case", Role::Id),
    ("time", Role::Time),
    ("date", Role::Time),
    ("timestamp", Role::Time),
    ("state", Role::State),
    ("activity", Role::State),
    ("path", Role::Path),
    ("conversions", Role::Conversions),
    ("null", Role::Nulls),
    ("skip", Role::Skip),
];

impl Role {
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|&&(_, role)| role == self).expect("each role has a name").0
    }

    fn named(name: &str) -> Result<Self> {
        let role = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        role.map(|&(_, role)| role).ok_or_else(|| Error::Unknown {
            what: "role",
            found: excerpt(name),
            expected: "from, to, action, probability, count, id, time, state, path, conversions, null or skip",
        })
    }
}

/// The headers that the caller has assigned to roles.
#[derive(Clone, Debug, Default)]
pub struct Columns(Vec<(Role, String)>);

impl Columns {
    pub fn assign(&mut self, role: &str, header: &str) -> Result<()> {
        let role = Role::named(role)?;
        let header = header.trim();
        // Times may take two columns, which are a date and a time of day.
        let may_repeat = matches!(role, Role::Skip | Role::Time);
        if self
            .0
            .iter()
            .any(|(known, other)| (*known == role && !may_repeat) || is_same(other, header))
        {
            return Err(unreadable!(
                "the role `{}` or the header `{}` is assigned twice; keep one",
                role.name(),
                excerpt(header)
            ));
        }
        self.0.push((role, header.into()));
        Ok(())
    }

    /// Each assignment as `ROLE=HEADER`.
    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(|(role, header)| format!("{}={header}", role.name())).collect()
    }

    pub fn assigns(&self, role: Role) -> bool {
        self.0.iter().any(|&(known, _)| known == role)
    }

    pub fn role_of(&self, header: &str) -> Option<Role> {
        self.0.iter().find(|(_, known)| is_same(known, header)).map(|&(role, _)| role)
    }

    /// The columns of a `header` that have a role. They are those that are assigned to it, or if there are none,
    /// those that are assigned to nothing and have a name that `is_usual` for the role.
    pub fn find(&self, header: &Row, role: Role, is_usual: impl Fn(&str) -> bool) -> Vec<usize> {
        let those = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<usize> {
            header.filled().filter(|(_, name)| is_wanted(name)).map(|(column, _)| column).collect()
        };
        let assigned = those(&|name| self.role_of(name) == Some(role));
        if assigned.is_empty() {
            those(&|name| self.role_of(name).is_none() && is_usual(name))
        } else {
            assigned
        }
    }

    /// Returns an error if some assigned header is in none of the `headers` of the tables that were read.
    pub fn check_found(&self, headers: &[Row]) -> Result<()> {
        let names = || headers.iter().flat_map(Row::filled).map(|(_, name)| name);
        let Some((role, missing)) =
            self.0.iter().find(|(_, header)| !names().any(|name| is_same(name, header)))
        else {
            return Ok(());
        };
        let found = if headers.is_empty() {
            "the file is not a table with roles".into()
        } else {
            format!("the headers are {}", listed_headers(names()))
        };
        Err(unreadable!(
            "there is no column `{}` for the role `{}`; {found}",
            excerpt(missing),
            role.name()
        ))
    }
}

fn is_same(header: &str, other: &str) -> bool {
    header == other || header.to_lowercase() == other.to_lowercase()
}

fn listed_headers<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 30;
    names
        .take(MOST_LISTED)
        .map(|name| format!("`{}`", excerpt(name)))
        .collect::<Vec<String>>()
        .join(", ")
}

/// The error for `roles` that no one column of a `header` has.
pub fn missing(roles: &[Role], header: &Row) -> Error {
    let names: Vec<String> = roles.iter().map(|role| format!("`{}`", role.name())).collect();
    let example: Vec<String> = roles.iter().map(|role| format!("{}=HEADER", role.name())).collect();
    let fault = unreadable!(
        "cannot tell which column has the role {}, since the headers are {}; assign each as in `{}`",
        names.join(" or "),
        listed_headers(header.filled().map(|(_, name)| name)),
        example.join(",")
    );
    fault.settled_by("to do that", "columns").on_line(header.line)
}

//! A JSON value whose keys keep their order.
//!
//! `serde_json` can do this only through a feature that would change it for a user's whole build.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::analysis::{Check, Estimate};
use crate::game::{BiasedGame, Game};
use crate::read::Remark;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Json {
    /// A number, a string, `null` or a list of them.
    Plain(Value),
    List(Vec<Json>),
    #[serde(serialize_with = "in_order")]
    Object(Vec<(String, Json)>),
    Game(Box<Game>),
    BiasedGame(Box<BiasedGame>),
    Check(Box<Check>),
    Estimate(Estimate),
    Remark(Remark),
}

pub const NULL: Json = Json::Plain(Value::Null);

fn in_order<S: Serializer>(entries: &[(String, Json)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

pub fn plain(value: impl Into<Value>) -> Json {
    Json::Plain(value.into())
}

pub fn list<T>(items: impl IntoIterator<Item = T>, view: impl FnMut(T) -> Json) -> Json {
    Json::List(items.into_iter().map(view).collect())
}

pub fn object<K: ToString>(entries: impl IntoIterator<Item = (K, Json)>) -> Json {
    Json::Object(entries.into_iter().map(|(key, value)| (key.to_string(), value)).collect())
}

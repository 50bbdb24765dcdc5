//! The forecast of a question, as its asker can find it out.

use ladderchain::{Budget, Error, Result};

/// The least work limit that lets `ask` through. From the `first`, it is raised as each refusal
/// asks, and by a tenth at the least.
pub fn least_limit(first: u64, ask: impl Fn(&Budget) -> Result<()>) -> Result<u64> {
    let mut limit = first;
    loop {
        match ask(&Budget::new().with_limit(limit)) {
            Err(Error::TooCostly { needed, .. }) => limit = (needed as u64).max(limit + limit / 10),
            answer => return answer.map(|()| limit),
        }
    }
}

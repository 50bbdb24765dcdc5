//! Races of players who meet. `docs/mathematics.md`, "Players who meet", has the proofs.
//!
//! `race` chooses the route to each figure. All but `stored` number the states by arithmetic, and keep no matrix. The states of one seat's
//! turn make a *stage*: an array with a row for each point of the mover, and a column for each
//! *layout* of the other pieces, whose digits are their places in order of play. When the turn ends,
//! the mover's place becomes the last digit, and the first digit is the next mover's point.
//! `mass` moves one digit of the later seats' stages to the top, to play them in another order.

mod escape;
mod extrapolation;
mod mass;
mod push;
pub mod race;
pub mod stored;
mod tiles;
mod timed;

//! Races of players whose pieces interact when they meet. The proofs are in the section "Players who meet" of
//! `docs/mathematics.md`.
//!
//! The module `race` chooses the algorithm for each result. The module `stored` builds the transition matrix.
//! All other modules compute the index of a state by arithmetic, and store no matrix.
//!
//! The states of one player's turn form a *stage*. A stage is an array with a row for each point of the
//! moving piece, and a column for each *layout* of the other pieces. A layout is a number whose digits are
//! the places of those pieces, in order of play. When the turn ends, the moving piece's place becomes the
//! last digit, and the first digit becomes the point of the next piece to move.
//!
//! In the stages of all players but the first, the module `mass` moves one digit to the most significant
//! position, so that it can play the states in a different order.

mod escape;
mod extrapolation;
mod mass;
mod push;
pub mod race;
pub mod stored;
mod tiles;
mod timed;

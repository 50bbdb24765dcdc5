//! A textbook absorbing chain, the drunkard's walk between a bar and home. The example builds it from its transition
//! matrix, and prints the matrices Q, R and N and the figures that follow from them.

use ladderchain::nalgebra::DMatrix;
use ladderchain::{Chain, Fraction, Matrix, Result};

const CORNERS: [&str; 5] = ["home", "1", "2", "3", "bar"];
#[rustfmt::skip]
const HALVES: [i32; 25] = [
    2, 0, 0, 0, 0,
    1, 0, 1, 0, 0,
    0, 1, 0, 1, 0,
    0, 0, 1, 0, 1,
    0, 0, 0, 0, 2,
];

fn show(title: &str, matrix: &Matrix<&str>) {
    let line = |label: &str, cells: Vec<String>| {
        println!("{label:>6}{}", cells.iter().map(|cell| format!("{cell:>6}")).collect::<String>())
    };
    println!("\n{title}");
    line("", matrix.columns().iter().map(ToString::to_string).collect());
    for (state, row) in matrix.rows().iter().zip(matrix.exact().row_iter()) {
        line(state, row.iter().map(ToString::to_string).collect());
    }
}

fn main() -> Result<()> {
    let chances = DMatrix::from_row_slice(5, 5, &HALVES)
        .map(|halves| Fraction::from(halves) / Fraction::from(2));
    let walk = Chain::from_matrix(CORNERS, &chances)?.starting_at(&"1")?;
    println!("A walker steps left or right, with even chances, until reaching home or the bar.");
    show("The transition matrix, P:", &walk.matrix()?);
    show("Its block among the corners, Q:", &walk.q()?);
    show("Its block into the two ends, R:", &walk.r()?);
    show("The expected visits, N = (I - Q)^-1:", &walk.fundamental()?);

    println!("\nThe rows of N sum to the expected steps, and N R has the chance of each end:");
    for corner in walk.q()?.rows() {
        let walk = walk.starting_at(corner)?;
        let length = walk.length();
        let home = walk.reach_chance("home")?;
        println!(
            "  from {corner}: {} steps, with variance {}; home with chance {home}",
            length.mean()?,
            length.variance()?
        );
    }

    let pmf: Vec<String> =
        walk.length().pmf_through(7)?[1..].iter().map(ToString::to_string).collect();
    println!("\nFrom 1, the chances of stopping on steps 1 to 7 are {}.", pmf.join(", "));
    println!(
        "A walk from 1 that ends at the bar takes {} steps on average.",
        walk.length_given("bar")?.mean()?
    );
    Ok(())
}

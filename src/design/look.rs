//! How a jump looks on the printed board.

use crate::game::Board;

/// A jump, as the pair of squares `(from, to)`.
pub(super) type Jump = (u32, u32);

/// A row and a column.
type Point = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub columns: u32,
    pub most_crossings: usize,
}

impl Look {
    /// Whether a jump is steep, passes over no end of the `others`, and crosses few of them.
    pub fn allows(self, jump: Jump, others: impl Iterator<Item = Jump>) -> bool {
        /// The least distance between a jump and the end of another, in widths of a square.
        const CLEARANCE: f64 = 0.4;
        let own = self.line(jump);
        let [rise, run] = [0, 1].map(|axis| (own[1][axis] - own[0][axis]).abs());
        if rise == 0.0 || run > rise + 1.0 {
            return false;
        }
        let mut crossings = 0;
        for other in others.map(|other| self.line(other)) {
            let grazes = |line: [Point; 2], ends: [Point; 2]| {
                ends.into_iter().any(|end| distance(line, end) < CLEARANCE)
            };
            let parts = |line: [Point; 2], [first, second]: [Point; 2]| {
                side(line, first) * side(line, second) < 0.0
            };
            crossings += usize::from(parts(own, other) && parts(other, own));
            if crossings > self.most_crossings || grazes(own, other) || grazes(other, own) {
                return false;
            }
        }
        true
    }

    fn line(self, (from, to): Jump) -> [Point; 2] {
        [from, to].map(|square| <[u32; 2]>::from(Board::cell(square, self.columns)).map(f64::from))
    }
}

/// A cross product, whose sign says on which side of the line the point lies.
fn side([from, to]: [Point; 2], point: Point) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

/// The distance from a point to the nearest point of a line segment.
fn distance([from, to]: [Point; 2], point: Point) -> f64 {
    let way = [to[0] - from[0], to[1] - from[1]];
    let offset = [point[0] - from[0], point[1] - from[1]];
    let dot = |a: Point, b: Point| a[0] * b[0] + a[1] * b[1];
    let share = (dot(offset, way) / dot(way, way)).clamp(0.0, 1.0);
    let gap = [offset[0] - share * way[0], offset[1] - share * way[1]];
    dot(gap, gap).sqrt()
}

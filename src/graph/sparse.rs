//! Sparse matrices of positive integers.

use std::ops::{AddAssign, Range};
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;
use foldhash::HashMap;

use super::{Components, Graph};

/// A sparse matrix, stored as a weight on each edge of a graph. Each row is sorted by column, and no
/// column appears in it twice.
///
/// Weights often repeat, so an entry holds only a *code*: the index of its weight in a dictionary.
#[derive(Debug)]
pub(crate) struct Sparse {
    graph: Graph,
    codes: Vec<u32>,
    dictionary: Arc<Vec<UBig>>,
    components: OnceLock<Arc<Components>>,
}

impl Sparse {
    fn new(graph: Graph, codes: Vec<u32>, dictionary: Arc<Vec<UBig>>) -> Self {
        Self { graph, codes, dictionary, components: OnceLock::new() }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The strongly connected components of a square matrix, which are computed on first use.
    pub fn components(&self) -> &Arc<Components> {
        self.components.get_or_init(|| Components::of(&self.graph).into())
    }

    /// Stores components that are already known, so that [`components`](Self::components) need not search for them.
    pub fn remember_components(&self, components: Components) {
        self.components.get_or_init(|| components.into());
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.graph.nodes()
    }

    pub fn entries(&self) -> usize {
        self.codes.len()
    }

    /// The weight of each code. Some weights may be unused, if this matrix was cut from a larger one.
    pub fn dictionary(&self) -> &[UBig] {
        &self.dictionary
    }

    /// Returns a matrix with the same entries and codes, whose weights come from another `dictionary`.
    pub fn with_dictionary(&self, dictionary: Vec<UBig>) -> Self {
        Self::new(self.graph.clone(), self.codes.clone(), dictionary.into())
    }

    /// The dictionary as machine words, or `None` if a weight does not fit in an `i64`.
    pub fn short_dictionary(&self) -> Option<Vec<i64>> {
        self.dictionary.iter().map(|weight| i64::try_from(weight).ok()).collect()
    }

    /// The diagonal entry of a row, which is the weight of its self-loop.
    #[inline]
    pub fn diagonal(&self, row: usize) -> Option<&UBig> {
        self.entry(row, row)
    }

    #[inline]
    pub fn entry(&self, row: usize, column: usize) -> Option<&UBig> {
        let edge = self.graph.edge_between(row, column)?;
        Some(&self.dictionary[self.codes[edge] as usize])
    }

    /// The column and the code of each entry of a row.
    #[inline]
    pub fn coded_row(&self, row: usize) -> impl Iterator<Item = (usize, usize)> {
        let codes = self.codes[self.graph.edges(row)].iter().map(|&code| code as usize);
        self.graph.targets(row).zip(codes)
    }

    /// The column and the weight of each entry of a row.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &UBig)> {
        self.coded_row(row).map(|(column, code)| (column, &self.dictionary[code]))
    }

    /// The rows and columns `kept` of a square matrix, renumbered in that order.
    pub fn submatrix(&self, kept: &[usize]) -> Self {
        let mut places = vec![None; self.rows()];
        for (new, &old) in kept.iter().enumerate() {
            places[old] = Some(new as u32);
        }
        self.renumbered(kept, &places)
    }

    /// The square block of the rows and columns in `range`.
    pub fn diagonal_block(&self, range: Range<usize>) -> Self {
        let mut graph = Graph::with_capacity(range.len(), 0);
        let mut codes = Vec::new();
        for row in range.clone() {
            for (column, code) in self.coded_row(row).filter(|(column, _)| range.contains(column)) {
                graph.push_edge(column - range.start);
                codes.push(code as u32);
            }
            graph.end_node();
        }
        Self::new(graph, codes, Arc::clone(&self.dictionary))
    }

    /// Returns the matrix of the given `rows`, with each column `c` moved to `places[c]`, or dropped if that is `None`.
    pub fn renumbered(&self, rows: &[usize], places: &[Option<u32>]) -> Self {
        let most_entries = rows.iter().map(|&row| self.graph.edges(row).len()).sum();
        let mut graph = Graph::with_capacity(rows.len(), most_entries);
        let mut codes = Vec::with_capacity(most_entries);
        let keeps_order = places.iter().flatten().is_sorted();
        let mut entries: Vec<(u32, u32)> = Vec::new();
        for &row in rows {
            let kept = self
                .coded_row(row)
                .filter_map(|(column, code)| Some((places[column]?, code as u32)));
            let push = |(column, code): (u32, u32)| {
                graph.push_edge(column as usize);
                codes.push(code);
            };
            if keeps_order {
                kept.for_each(push);
            } else {
                entries.extend(kept);
                entries.sort_unstable_by_key(|&(column, _)| column);
                entries.drain(..).for_each(push);
            }
            graph.end_node();
        }
        Self::new(graph, codes, Arc::clone(&self.dictionary))
    }

    /// Builds a matrix in which each row is a copy of a row of this matrix, has a single entry, or is
    /// empty.
    pub fn rearranged(&self, rows: impl Iterator<Item = RowSource>) -> Self {
        let mut dictionary = Arc::clone(&self.dictionary);
        let one = dictionary.iter().position(UBig::is_one).unwrap_or(dictionary.len());
        if one == dictionary.len() {
            dictionary = Arc::new(dictionary.iter().cloned().chain([UBig::ONE]).collect());
        }
        let mut graph = Graph::with_capacity(self.rows() + 1, self.entries());
        let mut codes = Vec::with_capacity(self.entries());
        for source in rows {
            match source {
                RowSource::Copy(row) => {
                    self.graph.targets(row).for_each(|column| graph.push_edge(column));
                    codes.extend_from_slice(&self.codes[self.graph.edges(row)]);
                }
                RowSource::Unit(column) => {
                    graph.push_edge(column);
                    codes.push(one as u32);
                }
                RowSource::Empty => {}
            }
            graph.end_node();
        }
        Self::new(graph, codes, dictionary)
    }

    /// The transpose of a square matrix.
    pub fn transposed(&self) -> Self {
        let (graph, codes) = self.graph.reversed_with(&self.codes);
        Self::new(graph, codes, Arc::clone(&self.dictionary))
    }
}

/// A row of a [`rearranged`](Sparse::rearranged) matrix.
#[derive(Clone, Copy)]
pub(crate) enum RowSource {
    Copy(usize),
    /// A row whose only entry is the weight 1 in this column.
    Unit(usize),
    Empty,
}

/// Matrices are equal if their weights are, whatever their codes.
impl PartialEq for Sparse {
    fn eq(&self, other: &Self) -> bool {
        self.graph == other.graph && (0..self.rows()).all(|row| self.row(row).eq(other.row(row)))
    }
}

/// Builds a [`Sparse`] row by row.
pub(crate) struct SparseBuilder {
    graph: Graph,
    codes: Vec<u32>,
    dictionary: Vec<UBig>,
    /// The code of each weight after the first [`SCANNED`](Self::SCANNED) of the dictionary.
    later_codes: HashMap<UBig, u32>,
}

impl SparseBuilder {
    /// This many initial weights are looked up by a linear scan, which is faster than hashing. A
    /// common die has no more distinct weights than this.
    const SCANNED: usize = 12;
    /// At least this many weights are looked up before the builder decides that weights do not repeat.
    const TRIED: usize = 1 << 14;

    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        Self {
            graph: Graph::with_capacity(rows, entries),
            codes: Vec::with_capacity(entries),
            dictionary: Vec::new(),
            later_codes: HashMap::default(),
        }
    }

    /// Adds a row, summing the weights of a repeated column. Leaves `entries` empty.
    pub fn push_row(&mut self, entries: &mut Vec<(usize, UBig)>) {
        merge_columns(entries);
        for (column, weight) in entries.drain(..) {
            let code = self.code_of(weight);
            self.graph.push_edge(column);
            self.codes.push(code);
        }
        self.graph.end_node();
    }

    /// Adds a row with the weights of an `earlier` row, in the same order, at other `columns`. These must increase.
    #[cfg(feature = "files")]
    pub fn push_like(&mut self, earlier: usize, columns: impl Iterator<Item = usize>) {
        self.codes.extend_from_within(self.graph.edges(earlier));
        columns.for_each(|column| self.graph.push_edge(column));
        assert!(self.codes.len() == self.graph.edge_count(), "each weight has a column");
        self.graph.end_node();
    }

    pub fn entries(&self) -> usize {
        self.codes.len()
    }

    /// The number of different weights so far.
    pub fn distinct_weights(&self) -> usize {
        self.dictionary.len()
    }

    pub fn finish(mut self) -> Sparse {
        self.dictionary.shrink_to_fit();
        Sparse::new(self.graph, self.codes, self.dictionary.into())
    }

    #[inline]
    fn code_of(&mut self, weight: UBig) -> u32 {
        let code = self.dictionary.len();
        // If hardly any of many weights have repeated, then a lookup is not worth its cost.
        let may_repeat = code < Self::TRIED || self.codes.len() > code + code / 8;
        if may_repeat {
            let mut scanned = self.dictionary.iter().take(Self::SCANNED);
            if let Some(code) = scanned.position(|known| *known == weight) {
                return code as u32;
            }
            if let Some(&code) = self.later_codes.get(&weight) {
                return code;
            }
            if code >= Self::SCANNED {
                self.later_codes.insert(weight.clone(), code as u32);
            }
        }
        self.dictionary.push(weight);
        code as u32
    }
}

/// Sorts entries by column, and sums those that share one.
pub(crate) fn merge_columns<T: for<'a> AddAssign<&'a T>>(entries: &mut Vec<(usize, T)>) {
    if entries.is_sorted_by(|(column, _), (next, _)| column < next) {
        return;
    }
    entries.sort_unstable_by_key(|&(column, _)| column);
    entries.dedup_by(|(column, weight), (kept_column, sum)| {
        let repeated = column == kept_column;
        if repeated {
            *sum += weight;
        }
        repeated
    });
}

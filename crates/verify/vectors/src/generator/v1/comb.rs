//! The comb that the `comb-` tags mean: Lim and Lee's, as two tables of two teeth.
//!
//! The elliptic-curve processor has the same one. This copy keeps the tags if that is changed.

pub(super) struct Comb {
    /// A quarter of the scalar's bits.
    pub(super) columns: usize,
    /// For each table, in the order of their additions, the bits of column 0 that make its digit.
    pub(super) teeth: [[usize; 2]; 2],
}

impl Comb {
    pub(super) fn new(scalar_bits: usize) -> Self {
        let columns = scalar_bits.div_ceil(4);
        Self { columns, teeth: [[0, 2 * columns], [columns, 3 * columns]] }
    }
}

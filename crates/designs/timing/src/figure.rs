//! A number with its provenance.

use std::fmt;

/// How a figure was obtained. Later variants are further from a measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Basis {
    /// Placed and routed at this very size.
    Synthesised = -1,
    /// Printed in a paper.
    Published,
    /// Given in the user's table.
    User,
    /// Chosen so that a total comes out as it was measured.
    Calibrated,
    /// Between two sizes of a table.
    Interpolated,
    /// Beyond the sizes of a table.
    Extrapolated,
    /// For a design that nobody built: a paper's estimate, or a share of the plain design's figure.
    Estimated,
    /// One core's own figure, taken for several side by side. Nobody placed them together.
    Copied,
    /// The user's word for the clock. Nothing shows that the design reaches it.
    Given,
}

impl fmt::Display for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A clock period in nanoseconds, or an area in its table's unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The number.
    pub value: f64,
    /// How it was obtained.
    pub basis: Basis,
    /// The paper and table, or the file, that it rests on.
    pub source: String,
}

//! The figures that the papers print.

use std::fmt;
use std::sync::LazyLock;

use serde::Deserialize;

/// One of the five papers, or the source of another design's figures.
#[derive(Debug, Deserialize)]
#[allow(missing_docs)]
pub struct Paper {
    pub name: String,
    pub title: String,
    /// Where and when it appeared.
    pub citation: Option<String>,
    /// Whether it is a design of today, which ours are only set beside.
    #[serde(default)]
    pub is_today: bool,
    pub not_modelled: Vec<String>,
    #[serde(default)]
    pub claims: Vec<Claim>,
    pub figures: Vec<Printed>,
}

/// What a paper says without a figure, and how we test it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// Its name in the code.
    pub id: String,
    /// In our words.
    pub claim: String,
    /// The paper's section.
    pub source: String,
    /// What we measure for it.
    pub measure: String,
    /// That measure's unit.
    pub unit: String,
    /// It holds if our measure is no higher than this.
    pub at_most: Option<f64>,
    /// It holds if our measure is no lower than this.
    pub at_least: Option<f64>,
    /// Whether it says that an attack fails. Ours can then refute it, but never bear it out.
    #[serde(default)]
    pub is_resistance: bool,
}

/// A figure that a paper prints.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Printed {
    /// Its name in the code.
    pub id: String,
    /// What it is.
    pub figure: String,
    /// Its digits as printed, which show its precision.
    pub value: String,
    /// Their unit.
    pub unit: String,
    /// The paper and table.
    pub source: String,
    /// Whether we worked it out from a formula or from counts there. The paper does not print it.
    #[serde(default)]
    pub derived: bool,
    /// How ours is claimed to relate to it, unless the two are equal to its precision.
    pub status: Option<Status>,
    /// Why.
    pub reason: Option<String>,
    /// The percentage by which ours may then differ.
    pub within: Option<f64>,
    /// For an erratum, the digits that the paper's other figures give.
    pub right: Option<String>,
    /// For an erratum, a name for the mistake behind it, which other figures may share.
    pub error: Option<String>,
    /// For an unexplained figure, the digits that our model gives.
    pub found: Option<String>,
    /// Which way ours has to differ to be better.
    #[serde(default)]
    pub more_is_better: bool,
}

/// How our figure relates to a paper's. The manual defines each, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Status {
    Exact,
    Rounding,
    Calibrated,
    Estimate,
    Unexplained,
    Better,
    Unlike,
    Erratum,
    Input,
    Mismatch,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Printed {
    /// Whose it is: the paper's, or ours from the paper.
    pub fn origin(&self) -> String {
        format!("{}{}", if self.derived { "Derived by us from " } else { "" }, self.source)
    }

    /// The value in its unit.
    pub fn number(&self) -> f64 {
        self.value.parse().expect("tests read the shipped figures")
    }
}

/// The papers with their figures.
pub fn all() -> &'static [Paper] {
    #[derive(Deserialize)]
    struct File {
        paper: Vec<Paper>,
    }
    static FILE: LazyLock<File> = LazyLock::new(|| {
        toml::from_str(cryptosim_data::PUBLISHED).expect("tests read the shipped figures")
    });
    &FILE.paper
}

/// The shipped figure called `id`.
pub fn figure(id: &str) -> &'static Printed {
    find(id).expect("tests read the shipped figures")
}

/// The figure called `id`, if a paper prints one.
pub fn find(id: &str) -> Option<&'static Printed> {
    all().iter().flat_map(|paper| &paper.figures).find(|figure| figure.id == id)
}

//! A row of the ledger, and its fields for scripts.

use cryptosim_catalog::Mode;
use cryptosim_catalog::papers::{Printed, Status};
use serde::{Serialize, Serializer};

/// A figure that a paper prints, beside ours.
#[derive(Clone, Debug)]
pub struct Row {
    /// The short name of its paper.
    pub paper: &'static str,
    /// What the paper prints.
    pub printed: &'static Printed,
    /// `None` if no model has any use for the figure.
    pub ours: Option<f64>,
    /// The mode of the run that gave ours; `None` if it comes from a table alone.
    pub mode: Option<Mode>,
    /// How the two relate.
    pub status: Status,
    /// Why, unless they are equal.
    pub reason: Option<&'static str>,
}

impl Row {
    /// Ours less the paper's.
    pub fn difference(&self) -> Option<f64> {
        self.ours.map(|ours| ours - self.printed.number())
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    paper: &'a str,
    source: &'a str,
    figure: &'a str,
    published: Number,
    ours: Option<Number>,
    difference: Option<Number>,
    unit: &'a str,
    mode: Option<String>,
    status: String,
    reason: Option<&'a str>,
}

/// Counts of cycles must not turn into `257.0`.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Whole(i64),
    Fraction(f64),
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        if value.fract() == 0.0 { Self::Whole(value as i64) } else { Self::Fraction(value) }
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Fields {
            paper: self.paper,
            source: &self.printed.source,
            figure: &self.printed.figure,
            published: self.printed.number().into(),
            ours: self.ours.map(Number::from),
            difference: self.difference().map(Number::from),
            unit: &self.printed.unit,
            mode: self.mode.map(|mode| mode.to_string()),
            status: self.status.to_string(),
            reason: self.reason,
        };
        fields.serialize(serializer)
    }
}

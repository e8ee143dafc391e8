//! A row of the ledger, and its fields for scripts.

use cryptosim_catalog::Mode;
use cryptosim_catalog::papers::{Claim, Printed, Status};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// A figure that a paper prints, beside ours.
#[derive(Clone, Debug)]
pub struct Row {
    /// The short name of its paper.
    pub paper: &'static str,
    /// What the paper prints.
    pub printed: &'static Printed,
    /// `None` if a user's timing table lacks what it needs.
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

/// A paper's claim with our test of it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The short name of its paper.
    pub paper: &'static str,
    /// The paper's section.
    pub source: &'static str,
    /// In our words.
    pub claim: &'static str,
    /// What we measured.
    pub measure: &'static str,
    /// What came out.
    pub ours: f64,
    /// Its unit.
    pub unit: &'static str,
    /// The bound that we held it to, if that is an upper one.
    pub at_most: Option<f64>,
    /// Or if it is a lower one.
    pub at_least: Option<f64>,
    /// Whether ours is within the bound; nothing if that leaves the claim [`Verdict::NotRefuted`].
    pub holds: Option<bool>,
    /// What follows for the claim.
    pub verdict: Verdict,
}

/// What a test says of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Our measure is within its bound.
    Holds,
    /// It is not.
    Fails,
    /// It is, but the claim is of resistance, which a stronger attack may yet refute.
    NotRefuted,
}

impl Finding {
    pub(super) fn new(paper: &'static str, claim: &'static Claim, ours: f64) -> Self {
        let Claim { claim, source, measure, unit, at_most, at_least, is_resistance, .. } = claim;
        let (at_most, at_least) = (*at_most, *at_least);
        let is_within = at_most.is_none_or(|it| ours <= it) && at_least.is_none_or(|it| ours >= it);
        let (holds, verdict) = match (is_within, is_resistance) {
            (false, _) => (Some(false), Verdict::Fails),
            (true, false) => (Some(true), Verdict::Holds),
            (true, true) => (None, Verdict::NotRefuted),
        };
        Self { paper, source, claim, measure, ours, unit, at_most, at_least, holds, verdict }
    }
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
        let mut fields = serializer.serialize_struct("Row", 12)?;
        fields.serialize_field("paper", self.paper)?;
        fields.serialize_field("source", &self.printed.origin())?;
        fields.serialize_field("figure", &self.printed.figure)?;
        fields.serialize_field("published", &Number::from(self.printed.number()))?;
        fields.serialize_field("ours", &self.ours.map(Number::from))?;
        fields.serialize_field("difference", &self.difference().map(Number::from))?;
        fields.serialize_field("unit", &self.printed.unit)?;
        fields.serialize_field("mode", &self.mode.map(|mode| mode.to_string()))?;
        fields.serialize_field("status", &self.status.to_string())?;
        fields.serialize_field("reason", &self.reason)?;
        fields.serialize_field("derived", &self.printed.derived)?;
        fields.serialize_field("tolerance_percent", &self.printed.within.map(Number::from))?;
        fields.end()
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::papers;

    use super::*;

    #[test]
    fn an_attack_that_finds_nothing_bears_out_no_claim() {
        let claims = papers::all().iter().flat_map(|paper| &paper.claims);
        let is_attack = |it: &&Claim| it.id.starts_with("read.") || it.id.starts_with("spread.");
        let verdicts = claims.filter(is_attack).map(|it| Finding::new("", it, 0.0).verdict);
        let verdicts = Vec::from_iter(verdicts);
        assert!(verdicts.contains(&Verdict::NotRefuted) && !verdicts.contains(&Verdict::Holds));
    }
}

//! A figure's status. One that the data claims still has to hold.

use cryptosim_catalog::papers::Printed;
use cryptosim_catalog::papers::Status::{self, *};

/// Further off than this percentage, a figure is no estimate.
const WIDEST_TOLERANCE: f64 = 10.0;

/// The status of `ours` beside `printed`, and the reason unless the two are equal.
pub(super) fn judge(printed: &Printed, ours: Option<f64>) -> (Status, Option<&str>) {
    let (claim, reason, published) = (printed.status, printed.reason.as_deref(), printed.number());
    let Some(ours) = ours else {
        return (Mismatch, Some("No model or timing table gives it"));
    };
    let is_within = |percent: f64| (ours / published - 1.0).abs() <= percent / 100.0;
    let is_close = match printed.within {
        Some(percent) => is_within(percent.min(WIDEST_TOLERANCE)),
        None => rounds_to(ours, &printed.value),
    };
    let is_better = if printed.more_is_better { ours > published } else { ours < published };
    let is = |digits: &Option<String>| digits.as_deref().is_some_and(|it| rounds_to(ours, it));
    match claim {
        None if (ours - published).abs() <= 1e-9 * published => (Exact, None),
        None if is_close => (Rounding, Some("Within one unit of the last printed digit")),
        Some(Input) if is_close => (Input, Some("Measured by the authors, and taken as data")),
        Some(claim @ (Calibrated | Estimate)) if is_close => (claim, reason),
        Some(Unexplained) if is(&printed.found) && !is_within(WIDEST_TOLERANCE) => {
            (Unexplained, reason)
        }
        Some(Unlike) if is(&printed.found) => (Unlike, reason),
        Some(Erratum) if is(&printed.right) => (Erratum, reason),
        Some(Better) if is_better => (Better, reason),
        _ => (Mismatch, Some("Nothing on record explains the difference")),
    }
}

/// Whether `ours` is within one unit of the last of these `digits`.
fn rounds_to(ours: f64, digits: &str) -> bool {
    let unit = 0.1f64.powi(digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32));
    digits.parse::<f64>().is_ok_and(|printed| (ours - printed).abs() < unit * (1.0 - 1e-9))
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::papers;

    use super::*;

    #[test]
    fn no_claimed_status_survives_a_wrong_figure() {
        for printed in papers::all().iter().flat_map(|paper| &paper.figures) {
            let wrong = if printed.more_is_better { 0.0 } else { 5.0 * printed.number() + 5.0 };
            assert_eq!(judge(printed, Some(wrong)).0, Mismatch, "{}", printed.id);
            assert_eq!(judge(printed, None).0, Mismatch, "{}", printed.id);
            assert_eq!(printed.status.is_some_and(|it| it != Input), printed.reason.is_some());
            assert_eq!(printed.status == Some(Erratum), printed.error.is_some());
            assert!(printed.within.is_none_or(|percent| percent <= WIDEST_TOLERANCE));
        }
    }
}

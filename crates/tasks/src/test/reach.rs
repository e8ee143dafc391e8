//! How much of the directed set a run has had, as a pass is worth only that.

use cryptosim_trial::{Cut, Domain, Outcome};
use cryptosim_vectors::{DOMAIN_BREAKERS, Extent, Generator, OUT_OF_DOMAIN, Parameters, Set};

use super::report::{Reach, Share};
use super::request::Running;
use crate::vectors::Plan;
use crate::{Observer, Result};

/// If the user asks for a partial run, one that its time cuts short is finished.
pub(super) fn reach(
    outcome: &Outcome,
    set: &Set,
    domain: Option<&Domain>,
    generator: Generator,
    running: &Running,
    observer: &mut dyn Observer,
) -> Result<Reach> {
    let (Outcome { census, cut, unfit, frontier, .. }, parameters) = (outcome, set.parameters());
    let counts = census.counts(set);
    // A set is constructed only as far as it goes, so without a count all of it is directed.
    let directed_end =
        counts.directed_available.map_or(u64::MAX, |it| it.saturating_sub(parameters.start));
    let is_unfinished = match cut {
        Some(Cut::Time) => {
            !running.partial && (*frontier < directed_end.min(parameters.count) || domain.is_some())
        }
        Some(Cut::Interrupt) => true,
        Some(Cut::Failures | Cut::Silence) | None => false,
    };
    let needs_share = outcome.all.passed
        && *cut != Some(Cut::Interrupt)
        && parameters.cases.is_none()
        && (running.shard.is_none() || cut.is_some());
    let whole =
        needs_share.then(|| directed_count(set, generator, counts.directed_available, observer));
    let share = whole.transpose()?.map(|whole| Share { ran: counts.directed, whole });
    Ok(Reach {
        planned: outcome.planned,
        shard: running.shard,
        exhaustive: domain
            .zip(outcome.exhausted)
            .map(|(domain, ran)| Share { ran, whole: domain.count() }),
        unfit: *unfit,
        cut: *cut,
        is_unfinished,
        is_given: parameters.cases.is_some(),
        directed: share.filter(|it| it.ran + unfit < it.whole),
        power_ups: outcome.lives,
        counts,
        corners: census.corners(set),
        algorithms: census.algorithms(set),
    })
}

/// The directed vectors of the core's domain. Any other choice of tags only picks from those.
fn directed_count(
    set: &Set,
    generator: Generator,
    known: Option<u64>,
    observer: &mut dyn Observer,
) -> Result<u64> {
    let own = set.parameters();
    let mut exclude = own.exclude.clone();
    exclude.retain(|tag| tag == OUT_OF_DOMAIN || DOMAIN_BREAKERS.contains(&tag.as_str()));
    if let Some(count) = known.filter(|_| own.include.is_empty() && exclude == own.exclude) {
        return Ok(count);
    }
    let parameters = Parameters { include: Vec::new(), exclude, start: 0, ..own.clone() };
    let whole = Plan { generator, parameters, extent: Extent::Directed }.construct(observer)?;
    Ok(whole.parameters().count)
}

//! Gathering cases until every event has several, and keeping a small set that covers them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use cryptosim_reference::random::Random;
use rayon::prelude::*;

use crate::algorithm::{MOST_WORDS_IN_FULL, Status};
use crate::models::Member;
use crate::{Case, Events, Models, Work};

/// A core's order of additions may not be ours, so each event is sought in this many cases.
const WAYS: u8 = 3;

const HOPEFUL_ROUNDS: u64 = 3;

/// Observing a case takes time by the square of its words. These are for one word.
const PATTERNED_WORK: usize = 1 << 21;
const MOST_PATTERNED: usize = 1536;

struct Found {
    case: Case,
    events: Events,
}

struct Gathering<'a> {
    models: &'a Models,
    ways: u8,
    /// The cases that cause each event, up to `ways`.
    counts: Vec<u8>,
    seen: BTreeSet<Case>,
    found: Vec<Found>,
}

impl Gathering<'_> {
    /// Those of a `member`'s proposals that it has a use for itself. To observe a case in every model
    /// costs far more, and most proposals miss.
    fn sift(&self, member: &Member, cases: Vec<Case>) -> Vec<Case> {
        let (models, mut counts) = (self.models, self.counts.clone());
        let observe = |case| Found { events: models.observe_in([member], &case), case };
        let observed: Vec<_> = cases.into_par_iter().map(observe).collect();
        let is_useful = |found: &Found| {
            !self.seen.contains(&found.case) && count_in(&found.events, &mut counts, self.ways)
        };
        observed.into_iter().filter(is_useful).map(|found| found.case).collect()
    }

    /// Keeps those that cause an event which has too few.
    fn offer(&mut self, mut cases: Vec<Case>) {
        // A core may scan either operand.
        if self.ways == WAYS && matches!(self.models.aim.work, Work::Montmul | Work::Modmul) {
            let mirror = |Case { modulus, a, b }| Case { modulus, a: b, b: a };
            let both = |case: Case| [(case.a != case.b).then(|| mirror(case.clone())), Some(case)];
            cases = cases.into_iter().flat_map(both).flatten().collect();
        }
        let observe = |case| Found { events: self.models.observe(&case), case };
        for found in cases.into_par_iter().map(observe).collect::<Vec<_>>() {
            if !self.seen.contains(&found.case)
                && count_in(&found.events, &mut self.counts, self.ways)
            {
                self.seen.insert(found.case.clone());
                self.found.push(found);
            }
        }
    }
}

/// Adds `events` to their `counts`, which stop at `ways`. Gives whether any count rose.
fn count_in(events: &Events, counts: &mut [u8], ways: u8) -> bool {
    let short: Vec<usize> = events.iter().filter(|&event| counts[event] < ways).collect();
    short.iter().for_each(|&event| counts[event] += 1);
    !short.is_empty()
}

impl Models {
    /// The steps that [`Self::search`] reports.
    pub fn search_steps(&self) -> u64 {
        (self.rounds() * self.members.len()) as u64
    }

    fn rounds(&self) -> usize {
        if self.aim.words() <= MOST_WORDS_IN_FULL && !self.is_further { 5 } else { 3 }
    }

    /// Up to `most` cases, each with the events that it causes. Those that add most come first: they
    /// cause each event once, and then again in other ways. `progress` is given the steps done.
    pub fn search(&self, most: usize, progress: &mut dyn FnMut(u64)) -> Vec<(Case, Events)> {
        let (aim, words) = (&self.aim, self.aim.words());
        let ways = match words {
            _ if self.is_further => 1,
            ..=MOST_WORDS_IN_FULL => WAYS,
            _ => WAYS - 1,
        };
        let (counts, seen) = (vec![0; self.statuses.len()], BTreeSet::new());
        let mut gathering = Gathering { models: self, ways, counts, seen, found: Vec::new() };

        let mut random = Random::new(aim.seed, "patterned", 0);
        let patterned = (PATTERNED_WORK / words / words)
            .clamp(8, MOST_PATTERNED / if self.is_further { 4 } else { 1 });
        gathering.offer((0..patterned).map(|_| aim.patterned(&mut random)).collect());

        let mut is_spent = vec![false; self.members.len()];
        let turns = (0..self.rounds()).flat_map(|_| self.members.iter().enumerate());
        for (step, (place, member)) in (1..).zip(turns) {
            // What three rounds did not find at all is seldom there to be found.
            let least = u8::from(step > HOPEFUL_ROUNDS * self.members.len() as u64);
            let is_wanted = |event: usize| {
                self.statuses[event] == Status::Open
                    && (least..ways).contains(&gathering.counts[event])
            };
            let wanted: Vec<bool> = member.events.clone().map(is_wanted).collect();
            if wanted.contains(&true) && !is_spent[place] {
                let mut random = Random::new(aim.seed, "propose", step);
                let useful = gathering.sift(member, member.algorithm.propose(&wanted, &mut random));
                is_spent[place] = useful.is_empty();
                gathering.offer(useful);
            }
            progress(step);
        }
        self.cover(gathering.found, ways, most)
    }

    /// The greedy cover. A family's events weigh the same in all, so that a short set has some of each.
    fn cover(&self, found: Vec<Found>, ways: u8, most: usize) -> Vec<(Case, Events)> {
        let families = self.coverage(&Events::default());
        let mut weights = vec![0; self.statuses.len()];
        for member in &self.members {
            let family =
                families.iter().find(|row| row.algorithm == member.algorithm.table().family());
            weights[member.events.clone()]
                .fill((1 << 32) / family.map_or(1, |it| it.not_found + 1));
        }
        // Many cores take only products of reduced operands, so those cover all that they can.
        let is_wide = |Case { modulus, a, .. }: &Case| {
            self.aim.work == Work::Reduce && *a >= modulus * modulus
        };

        let mut left: Vec<Option<Found>> = found.into_iter().map(Some).collect();
        let (mut counts, mut chosen) = (vec![0u8; weights.len()], Vec::new());
        for (way, takes_wide) in (1..=ways).flat_map(|way| [(way, false), (way, true)]) {
            let gain = |found: &Found, counts: &[u8]| -> u64 {
                found.events.iter().filter(|&event| counts[event] < way).map(|it| weights[it]).sum()
            };
            let entry = |(index, found): (usize, &Option<Found>)| {
                let found = found.as_ref().filter(|it| takes_wide || !is_wide(&it.case))?;
                Some((gain(found, &counts), Reverse(index)))
            };
            let mut queue: BinaryHeap<_> = left.iter().enumerate().filter_map(entry).collect();
            // Gains only fall, so an entry that is still right at the head of the queue is the best.
            while let Some((stale @ 1.., Reverse(index))) = queue.pop()
                && chosen.len() < most
            {
                let now = left[index].as_ref().map_or(0, |found| gain(found, &counts));
                if now < stale {
                    queue.push((now, Reverse(index)));
                } else if let Some(Found { case, events }) = left[index].take() {
                    events.iter().for_each(|event| counts[event] = counts[event].saturating_add(1));
                    chosen.push((case, events));
                }
            }
        }
        chosen
    }
}

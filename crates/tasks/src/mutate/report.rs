//! The share of mutants that a test catches, and where the others are.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cryptosim_faults::{Mutant, interval};
use cryptosim_gates::{Netlist, Place};
use serde::Serialize;

use super::Ran;
use crate::test::Shard;
use crate::test::rig::{Rig, Subject};

/// What the mutants came to.
#[derive(Serialize)]
pub struct Report {
    /// The core.
    #[serde(flatten)]
    pub subject: Subject,
    /// What they were given.
    #[serde(flatten)]
    pub ran: Ran,
    /// The part of them that ran.
    pub shard: Option<Shard>,
    /// Two for each net that an output depends on.
    pub all_mutants: usize,
    /// Those that ran.
    pub mutants: usize,
    /// Those of them that fail the test.
    pub caught: usize,
    /// If they are a sample, the 95% confidence interval of the share among all.
    pub interval: Option<[f64; 2]>,
    /// The lines that have any of the others, from the one with the most.
    pub survivors: Vec<Line>,
    /// What more vectors did to those.
    pub hunt: Hunt,
    /// The lines with logic that no output depends on. Its mutants are not among those above, and are all
    /// counted in the first shard.
    pub unused: Vec<Line>,
}

/// Some mutants on one line of the sources.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    /// Its file.
    pub file: String,
    /// Its number, from 1.
    pub line: u32,
    /// How many they are.
    pub mutants: usize,
    /// All of that line's that ran.
    pub of: usize,
    /// Those of them that the hunt caught.
    pub hunted: usize,
    /// What it says.
    pub text: String,
}

/// More vectors for the survivors.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Hunt {
    /// Those that were tried.
    pub vectors: u64,
    /// The survivors that they caught.
    pub caught: usize,
    /// The vectors among them that are needed for that.
    pub catchers: usize,
    /// The operands file that has those.
    pub file: Option<PathBuf>,
}

pub(super) fn by_line<'a>(
    netlist: &'a Netlist,
    mutants: &[Mutant],
) -> BTreeMap<&'a Place, Vec<usize>> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    mutants
        .iter()
        .for_each(|it| lines.entry(netlist.place(it.stuck.net)).or_default().push(it.number));
    lines
}

impl Report {
    /// For the mutants that ran, those that survived the test, and those that survived the hunt too. They are
    /// a `shard` of a sample of all.
    pub(super) fn new(
        rig: &Rig<'_>,
        shard: Option<Shard>,
        stages: [&[Mutant]; 3],
        [sample, all]: [usize; 2],
        ran: Ran,
    ) -> Self {
        let (netlist, [mutants, survivors, left]) = (rig.harness.netlist, stages.map(<[_]>::len));
        let [of, surviving, unhunted] = stages.map(|it| by_line(netlist, it));
        let mut texts = BTreeMap::new();
        let mut line = |place: &Place, mutants, hunted| {
            let read = || {
                String::from_utf8_lossy(&std::fs::read(&*place.file).unwrap_or_default())
                    .lines()
                    .map(|it| it.trim().to_owned())
                    .collect()
            };
            let text: &mut Vec<String> = texts.entry(place.file.clone()).or_insert_with(read);
            let text = text.get((place.line as usize).wrapping_sub(1)).cloned().unwrap_or_default();
            Line {
                file: place.file.to_string(),
                line: place.line,
                mutants,
                of: of.get(place).map_or(0, Vec::len),
                hunted,
                text,
            }
        };
        let hunted = |place, own: &Vec<usize>| own.len() - unhunted.get(place).map_or(0, Vec::len);
        let mut lines = Vec::from_iter(
            surviving.iter().map(|(place, own)| line(place, own.len(), hunted(place, own))),
        );
        lines.sort_by_key(|it| std::cmp::Reverse(it.mutants));
        let mut unused =
            if shard.is_none_or(|it| it.number == 1) { netlist.unused.clone() } else { Vec::new() };
        unused.sort();
        Self {
            subject: rig.subject.clone(),
            ran,
            shard,
            all_mutants: all,
            mutants,
            caught: mutants - survivors,
            // A shard has neighbouring lines, and so is no fair sample.
            interval: (sample < all && shard.is_none())
                .then(|| interval((mutants - survivors) as u64, mutants as u64)),
            survivors: lines,
            hunt: Hunt { caught: survivors - left, ..Hunt::default() },
            unused: unused.chunk_by(Place::eq).map(|it| line(&it[0], 2 * it.len(), 0)).collect(),
        }
    }
}

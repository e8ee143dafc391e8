//! nextpnr's report, as each block's longest path and cells.

use std::collections::BTreeMap;

use cryptosim_timing::{MeasuredBlock, Resource};
use serde::Deserialize;

use crate::netlist::Netlist;

const GLUE: &str = "Glue logic";

/// What nextpnr writes. A twin has one clock.
#[derive(Deserialize)]
pub(crate) struct Routed {
    fmax: Clocks,
    utilization: Utilization,
    detailed_net_timings: Vec<Net>,
}

#[derive(Deserialize)]
struct Clocks {
    clk: Frequency,
}

#[derive(Deserialize)]
struct Frequency {
    /// In MHz.
    achieved: f64,
}

#[derive(Deserialize)]
struct Utilization {
    #[serde(rename = "TRELLIS_COMB")]
    luts: BTreeMap<String, u64>,
}

#[derive(Deserialize)]
struct Net {
    endpoints: Vec<Endpoint>,
}

/// An input of a register or a memory.
#[derive(Deserialize)]
struct Endpoint {
    cell: String,
    delay: Arrival,
}

/// Nanoseconds after the clock.
#[derive(Deserialize)]
#[serde(untagged)]
enum Arrival {
    Latest(f64),
    Range([f64; 2]),
}

fn in_picoseconds(nanoseconds: f64) -> f64 {
    (nanoseconds * 1e3).round() / 1e3
}

impl Routed {
    pub(crate) fn period_ns(&self) -> f64 {
        in_picoseconds(1e3 / self.fmax.clk.achieved)
    }

    pub(crate) fn blocks(&self, netlist: &Netlist<'_>) -> Vec<MeasuredBlock> {
        let (periods, mut counts) = (self.periods(netlist), netlist.counts.clone());
        // Packing adds LUTs to start and end the carry chains. They are shared out as the others are.
        const LUTS: usize = Resource::Luts as usize;
        let mut mapped: u64 = counts.iter().map(|it| it[LUTS]).sum();
        let mut packed = self.utilization.luts.get("used").copied().unwrap_or(mapped);
        for own in counts.iter_mut().map(|it| &mut it[LUTS]).filter(|own| **own > 0) {
            let share = *own * packed / mapped;
            (mapped, packed, *own) = (mapped - *own, packed - share, share);
        }
        let names = netlist.blocks.iter().map(|block| (block.name, block.is_each()));
        let measured = names.chain([(GLUE, false)]).zip(periods).zip(counts);
        let block = |(((name, each), t_ck_ns), counts): (((&str, _), _), [u64; 4])| MeasuredBlock {
            name: name.to_owned(),
            each,
            t_ck_ns,
            resources: Resource::gather(|kind| Some(counts[kind as usize])),
        };
        measured.map(block).collect()
    }

    /// The latest arrival in each block. The latest of all is given the design's period, which has
    /// the set-up time too.
    fn periods(&self, netlist: &Netlist<'_>) -> Vec<Option<f64>> {
        let mut latest = vec![0.0; netlist.counts.len()];
        for Endpoint { cell, delay } in
            self.detailed_net_timings.iter().flat_map(|it| &it.endpoints)
        {
            let (Arrival::Latest(arrival) | Arrival::Range([_, arrival])) = *delay;
            let own = &mut latest[netlist.owner(cell)];
            *own = arrival.max(*own);
        }
        let (longest, period) = (latest.iter().copied().fold(0.0, f64::max), self.period_ns());
        let own =
            |arrival| if arrival == longest { period } else { in_picoseconds(arrival).min(period) };
        latest.into_iter().map(own).map(|period| (period > 0.0).then_some(period)).collect()
    }
}

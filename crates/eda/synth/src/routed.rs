//! nextpnr's report, as each block's longest path and cells.

use std::collections::BTreeMap;

use cryptosim_timing::{MeasuredBlock, Placer};
use serde::Deserialize;

use crate::netlist::Netlist;

/// What nextpnr writes. A twin has one clock.
#[derive(Deserialize)]
pub(crate) struct Routed {
    fmax: BTreeMap<String, Frequency>,
    utilization: BTreeMap<String, Utilization>,
    detailed_net_timings: Vec<Net>,
}

#[derive(Deserialize)]
struct Frequency {
    /// In MHz.
    achieved: f64,
}

#[derive(Deserialize)]
struct Utilization {
    used: u64,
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
        in_picoseconds(self.fmax.values().map(|clock| 1e3 / clock.achieved).fold(0.0, f64::max))
    }

    pub(crate) fn blocks(&self, netlist: &Netlist<'_>, placer: &Placer) -> Vec<MeasuredBlock> {
        let mut blocks = netlist.blocks();
        let periods = self.periods(netlist, blocks.len());
        blocks.iter_mut().zip(periods).for_each(|(block, period)| block.t_ck_ns = period);
        // Packing adds LUTs to start and end the carry chains. They are shared out as the others are.
        let mut mapped: u64 = blocks.iter().filter_map(|it| it.resources.luts).sum();
        let mut packed = self.utilization.get(placer.lut).map_or(mapped, |it| it.used);
        for own in
            blocks.iter_mut().filter_map(|it| it.resources.luts.as_mut()).filter(|own| **own > 0)
        {
            let share = *own * packed / mapped;
            (mapped, packed, *own) = (mapped - *own, packed - share, share);
        }
        blocks
    }

    /// The latest arrival in each block. The latest of all is given the design's period, which has
    /// the set-up time too.
    fn periods(&self, netlist: &Netlist<'_>, blocks: usize) -> Vec<Option<f64>> {
        let mut latest = vec![0.0; blocks];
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

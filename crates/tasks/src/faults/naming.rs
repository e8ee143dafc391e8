//! A flip as users write it: `sum[3]@120`, or in a memory `table[5][3]@120`. Words and bits count from 0.

use cryptosim_bench::listed;
use cryptosim_faults::{Flip, Injection};
use cryptosim_gates::{Netlist, StateBit};
use cryptosim_text::{refuse, require};

use crate::Result;

fn spell_bit(StateBit { register, bit }: StateBit, netlist: &Netlist) -> String {
    let (signal, bit) = (&netlist.registers[register].signal, bit as usize);
    match signal.depth {
        Some(_) => format!("{}[{}][{}]", signal.path, bit / signal.width, bit % signal.width),
        None if signal.width == 1 => signal.path.clone(),
        None => format!("{}[{bit}]", signal.path),
    }
}

pub(super) fn spell(flip: Flip, netlist: &Netlist) -> String {
    format!("{}@{}", spell_bit(flip.bit, netlist), flip.cycle)
}

/// The flip that `text` names, in a `job` among so many.
pub(super) fn parse(
    text: &str,
    job: usize,
    netlist: &Netlist,
    injection: &Injection<'_>,
    jobs: usize,
) -> Result<Flip> {
    require!(
        job < jobs,
        OutOfRange,
        "vector",
        "choose ‹vector› from 0 to {}, or raise ‹count›",
        jobs - 1
    );
    let parts = text
        .rsplit_once('@')
        .and_then(|(name, cycle)| Some((name.trim(), crate::flags::count::<u64>(cycle).ok()?)));
    let (name, cycle) = parts.ok_or_else(|| {
        refuse!(Unusable, "flip", "write ‹flip› as BIT@CYCLE, such as sum[3]@120")
    })?;
    let owners =
        netlist.registers.iter().enumerate().filter(|it| name.starts_with(&it.1.signal.path));
    let mut bits = owners
        .flat_map(|(register, it)| it.bits.iter().map(move |&bit| StateBit { register, bit }));
    let bit = bits
        .find(|&it| [name, name.trim_end_matches("[0]")].contains(&spell_bit(it, netlist).as_str()))
        .ok_or_else(|| {
            let tops =
                netlist.registers.iter().enumerate().filter_map(|(register, it)| {
                    Some(StateBit { register, bit: *it.bits.last()? })
                });
            let known = listed(tops.map(|it| spell_bit(it, netlist)));
            refuse!(
                Unusable,
                "flip",
                "no output depends on a bit {name:?}; the highest bit of each register is {known}"
            )
        })?;
    let clocks = injection.golden(job).clocks;
    require!(
        cycle < clocks,
        OutOfRange,
        "flip",
        "this job's cycles go from 0 to {}; give ‹flip› one of them",
        clocks - 1
    );
    Ok(Flip { job, bit, cycle })
}

//! Clock, area and phases, as every design shows them.

use cryptosim_kernel::Phase;
use cryptosim_tasks::fields::Phases;
use cryptosim_tasks::hardware::{Clock, Hardware, Memories, Provenance, counts};
use cryptosim_timing::Basis;

use crate::layout::{amount, cells, duration, grouped, row, scaled, significant};

/// A label and a text in each.
pub(crate) fn rows(hardware: &Hardware) -> Vec<Vec<String>> {
    let Hardware { device, clock, area, memories, usage } = hardware;
    let mut rows = clock.as_ref().map_or(
        vec![row("clock", "no time: the table gives no T_CK; give one with --clock".to_owned())],
        clock_rows,
    );
    rows.extend(memories.as_ref().map(memory_row));
    let whole = area.as_ref().map_or("unknown: the table gives none".to_owned(), |area| {
        format!("{} {} [{}]", amount(area.value), area.unit, provenance(&area.provenance))
    });
    rows.push(row("area", whole));
    let shares = area.iter().map(|area| &area.blocks.0).filter(|shares| shares.len() > 1).flatten();
    rows.extend(shares.map(|(block, share)| row("", format!("{:>8}  {block}", amount(*share)))));
    let resources = Some(counts(usage.resources)).filter(|text| !text.is_empty());
    rows.extend(resources.map(|text| row("resources", text)));
    rows.extend(device.iter().map(|device| row("device", device.clone())));
    rows
}

fn clock_rows(clock @ Clock { period_ns, limited_by, .. }: &Clock) -> Vec<Vec<String>> {
    let (period, frequency) =
        (duration(*period_ns), scaled(1e6 / period_ns, &["kHz", "MHz", "GHz"]));
    let source = provenance(&clock.provenance);
    let mut rows =
        vec![row("clock", format!("{period} ({frequency}), limited by {limited_by} [{source}]"))];
    if let Some(slow) = &clock.slow {
        let limit = slow.limit.as_ref().map_or(String::new(), |(block, t_ck)| {
            format!(", at least the {} of {block}", duration(*t_ck))
        });
        rows.extend([
            row(
                "",
                format!(
                    "of which {} are a margin for wiring the blocks together",
                    duration(slow.margin_ns)
                ),
            ),
            row(
                "slow clock",
                format!("{} with Q = {}{limit}", duration(period_ns * slow.q), slow.q),
            ),
        ]);
    }
    rows
}

fn memory_row(Memories { total, blocks, keys }: &Memories) -> Vec<String> {
    let blocks: Vec<String> =
        blocks.0.iter().map(|(name, count)| format!("{name} {count}")).collect();
    row("BRAMs", format!("{total} of 4,096 bits with room for {keys} keys: {}", blocks.join(", ")))
}

/// The cycles and the time of each phase, and of all `cycles`.
pub(crate) fn phase_rows(hardware: &Hardware, phases: &Phases, cycles: u64) -> Vec<Vec<String>> {
    let line = |label: &str, cycles: u64, remark: String| {
        let time = hardware.time_ns(cycles).map_or(String::new(), duration);
        vec![label.to_owned(), grouped(cycles), time, remark]
    };
    let mut rows = vec![cells(["", "cycles", "time"])];
    rows.extend(
        phases
            .0
            .iter()
            .map(|(phase, count)| line(&format!("  {}", phase.name), *count, purpose(phase))),
    );
    let rate =
        hardware.time_ns(cycles).map(|time| format!("{} operations/s", significant(1e9 / time)));
    rows.push(line("simulated cycles", cycles, rate.unwrap_or_default()));
    rows
}

pub(crate) fn purpose(phase: &Phase) -> String {
    format!("{}{}", phase.purpose, if phase.inferred { " (inferred)" } else { "" })
}

fn provenance(Provenance { basis, source }: &Provenance) -> String {
    match basis {
        Basis::Synthesised => format!("synthesised with {source}"),
        Basis::Published => format!("published: {source}"),
        Basis::User => format!("user's table: {source}"),
        Basis::Calibrated => format!("calibrated on {source}"),
        Basis::Given => "yours; nothing shows that the design reaches it".to_owned(),
        fitted => format!("{fitted} from {source}"),
    }
}

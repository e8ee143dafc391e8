//! What a sweep came to, and the words and tables that the terminal and the page share.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use cryptosim_catalog::Arch;
use cryptosim_catalog::ecc::Curve;
use cryptosim_explore::sweep::{Objective, Point, Row, Secrecy, Study, Sweep};
use cryptosim_kernel::Setting;
use cryptosim_text::numbers::{amount, counted, duration, grouped, significant};
use cryptosim_timing::Basis;
use serde::{Serialize, Serializer};

use super::fields::{Listing, other_columns, stopped_by};
use super::points::{sheet, size};
use crate::sheet::{self, Sheet};

/// Twice the mean error of a fitted clock, rounded up.
const CLOCK_DOUBT: f64 = 0.13;

/// A study's points and its answers.
#[derive(Debug)]
pub struct Report {
    study: Study,
    pub(crate) sweep: Sweep,
    columns: Vec<&'static str>,
}

/// One of the unit `from` counts as `factor` of the unit `to`.
#[derive(Debug, Serialize)]
struct Conversion {
    from: &'static str,
    to: &'static str,
    factor: f64,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            best: Listing<'a>,
            conversions: Vec<Conversion>,
            rows: Listing<'a>,
            nearest: Listing<'a>,
        }
        let Self { study, sweep, .. } = self;
        let conversion = |&(from, factor)| Conversion { from, to: study.area_unit, factor };
        let fields = Fields {
            best: self.listing(sweep.answers()),
            conversions: study.conversions.iter().map(conversion).collect(),
            rows: self.listing(&sweep.rows),
            nearest: self.listing(sweep.nearest()),
        };
        fields.serialize(serializer)
    }
}

impl Report {
    pub(super) fn new(study: Study, sweep: Sweep) -> Self {
        Self { columns: other_columns(&sweep.rows), study, sweep }
    }

    fn listing<'a>(&'a self, rows: impl IntoIterator<Item = &'a Row>) -> Listing<'a> {
        Listing { rows: rows.into_iter().collect(), others: &self.columns }
    }

    /// A header and a line for every point, with the fields of the JSON as columns.
    pub fn csv_lines(&self) -> impl Iterator<Item = String> {
        self.listing(&self.sweep.rows).cells().map(|cells| sheet::csv(&[cells], b','))
    }

    /// What the study asks, as the heading of its answers.
    pub fn question(&self) -> String {
        let study = &self.study;
        let goal = match study.objective() {
            Objective::Throughput => "The most operations a second",
            Objective::Area => "The least area",
            Objective::Latency => "The least latency",
        };
        let area = study.max_area.map(|area| format!("{} {}", amount(area), study.area_unit));
        let cells =
            study.max_cells.iter().map(|&(it, most)| format!("{} {}", grouped(most), it.plural()));
        let sizes: Vec<String> = area.into_iter().chain(cells).collect();
        let limits = [
            (!sizes.is_empty()).then(|| format!(" within {}", sizes.join(" and "))),
            study.max_latency_ms.map(|ms| format!(" under {}", duration(ms * 1e6))),
            study.min_throughput.map(|rate| format!(" at {rate} a second or more")),
            study.security.map(|level| format!(" with {} bits of security", level.bits)),
            study.bus.map(|bus| format!(" from {bus} blocks")),
            study.device.map(|device| format!(" on a {}", device.title)),
            study.period_ns.map(|period| format!(" at {} MHz", amount(1e3 / period))),
        ];
        format!("{goal}{}", limits.into_iter().flatten().collect::<String>())
    }

    /// Each answer in a sentence.
    pub(crate) fn findings(&self) -> impl Iterator<Item = String> {
        self.sweep.answers().map(|row| {
            let chip = row.device.as_ref().filter(|_| self.study.device.is_none());
            format!(
                "{}: {} does {} a second, {} each, in {}{}.",
                row.task,
                row.point.describe(),
                significant(row.throughput),
                duration(row.latency_ms * 1e6),
                size(row),
                chip.map_or(String::new(), |chip| format!(" on a {chip}")),
            )
        })
    }

    /// What must be read beside the answers: that one's time depends on the secret, that one may miss
    /// its limit once placed, and for each task with none, the nearest design and what stops it.
    pub fn cautions(&self) -> impl Iterator<Item = String> {
        let shown = self.sweep.answers().chain(self.sweep.nearest());
        let variable = shown.filter(|row| row.work.secrecy == Secrecy::Waived).map(|row| {
            let design = row.point.describe();
            format!(
                "{}: the time of {design} depends on the secret, and can give it away.",
                row.task
            )
        });
        let close = self.sweep.answers().filter_map(|row| self.close_call(row));
        let crowded = self.sweep.answers().filter_map(|row| {
            let (task, design, fill) = (&row.task, row.point.describe(), 100.0 * row.crowding()?);
            Some(format!("{task}: {design} takes {fill:.0}% of one kind of its chip's cells. So full a chip may be far slower, or may not place."))
        });
        self.sweep.nearest().map(miss).chain(variable).chain(close).chain(crowded)
    }

    /// The commands that write the answers, if those are blocks.
    pub fn commands(&self) -> Option<String> {
        let commands =
            Vec::from_iter(self.sweep.answers().filter_map(|row| command(&row.point, &self.study)));
        (!commands.is_empty()).then(|| {
            format!(
                "To write {}:\n{}",
                if commands.len() > 1 { "them" } else { "it" },
                commands.join("\n")
            )
        })
    }

    /// Says so if `row` meets a limit on time by less than a fitted clock can be off.
    fn close_call(&self, row: &Row) -> Option<String> {
        let latency = self.study.max_latency_ms.map(|most| most / row.latency_ms);
        let throughput = self.study.min_throughput.map(|least| row.throughput / least);
        let slack = latency.into_iter().chain(throughput).reduce(f64::min)? - 1.0;
        let is_fitted = matches!(row.clock.basis, Basis::Interpolated | Basis::Extrapolated);
        (is_fitted && slack < CLOCK_DOUBT).then(|| {
            format!(
                "{}: {} may miss the limit once it is placed. It has {:.1}% to spare, and its clock is only fitted.",
                row.task,
                row.point.describe(),
                100.0 * slack
            )
        })
    }

    /// The best point of each task and unit of area, unless none meets the limits.
    pub fn answers(&self) -> Option<Sheet> {
        sheet(self.sweep.answers().collect())
    }

    /// Every point.
    pub fn all_points(&self) -> Option<Sheet> {
        self.points(|_| true)
    }

    /// The points that meet the limits and are on the Pareto front, if there are any.
    pub fn front(&self) -> Option<Sheet> {
        self.points(|row| row.is_feasible() && row.is_on_front)
    }

    /// Those that are `wanted`, by task, unit and area.
    fn points(&self, wanted: impl Fn(&Row) -> bool) -> Option<Sheet> {
        let mut rows: Vec<&Row> = self.sweep.rows.iter().filter(|row| wanted(row)).collect();
        rows.sort_by(|a, b| {
            let [a, b] = [a, b].map(|row| (row.point.bits, &row.task, &row.ranked));
            a.partial_cmp(&b).unwrap_or(Ordering::Equal)
        });
        sheet(rows)
    }

    /// Sentences on what the ranking leaves out. They may name ‹parameters›.
    pub fn remarks(&self) -> Vec<String> {
        let Self { study, sweep, .. } = self;
        let own = study.area_unit;
        let mut remarks = vec![
            counted(sweep.rows.len(), "point")
                + ": the listed sizes, and any better answer from a search through the rest.",
        ];
        for (unit, factor) in &study.conversions {
            remarks.push(format!("Converted as you asked: 1 of {unit} counts as {factor} {own}."));
        }
        let mut units =
            Vec::from_iter(sweep.rows.iter().filter_map(Row::unit).collect::<BTreeSet<_>>());
        if study.max_area.is_some() {
            units.retain(|&unit| unit != own);
            if !units.is_empty() {
                let units = units.join(" and ");
                remarks.push(format!(
                    "Areas in {units} cannot be held to a limit in {own}; ‹convert› takes them in."
                ));
            }
        } else if units.len() > 1 {
            let units = units.join(", ");
            remarks.push(format!("Areas in {units} are ranked apart; ‹convert› joins them."));
        }
        let is_too_large = |row: &&Row| row.usage.shortages().next().is_some();
        let too_large = sweep.rows.iter().filter(is_too_large).count();
        if too_large > 0 {
            remarks.push(format!("Too large for their chip: {}.", counted(too_large, "point")));
        }
        let omitted: BTreeSet<&str> =
            sweep.rows.iter().flat_map(|row| row.usage.omitted.iter().copied()).collect();
        if !omitted.is_empty() {
            let parts = Vec::from_iter(omitted).join(", ");
            remarks.push(format!("The table has no rows for {parts}, so that area is unknown."));
        }
        if sweep.rows.iter().any(|row| row.work.precompute_cycles > Some(0)) {
            remarks.push(match study.is_point_fixed {
                true => {
                    "The point is fixed, so the comb's precomputation is in no time.".to_owned()
                }
                false => "Times include the comb's precomputation; ‹fixed_point› leaves it out."
                    .to_owned(),
            });
        }
        let has_curves = |has: bool| sweep.rows.iter().any(|row| row.point.scheme.is_some() == has);
        if study.bus.is_some() {
            remarks.push("A block's figures have its wrapper and its checks, and leave out the bus's accesses and a signer's work for each new key.".to_owned());
        } else if has_curves(true) && has_curves(false) {
            remarks.push(
                "On a curve the host only hashes. For RSA it also works out R² mod N, pads, compares and joins any halves, which is in no figure here; ‹bus› counts it all."
                    .to_owned(),
            );
        }
        let flags = |names: BTreeSet<&str>| {
            Vec::from_iter(names.iter().map(|it| format!("‹{it}›"))).join(", ")
        };
        let [held, open] = [flags(study.held().collect()), flags(study.open().collect())];
        if !held.is_empty() {
            remarks.push(format!("The table cannot judge other values of these, so they keep their usual ones: {held}."));
        }
        if !open.is_empty() {
            remarks.push(format!("The table does not say what {open} was. Give it, to bring in the designs that have it."));
        }
        remarks.extend(self.left_out());
        let is_copied =
            |row: &Row| row.area.iter().chain([&row.clock]).any(|it| it.basis == Basis::Copied);
        if sweep.rows.iter().any(is_copied) {
            remarks.push(
                "A copied figure is one core's, taken for several. They were not placed together."
                    .to_owned(),
            );
        }
        if sweep.untimed > 0 {
            remarks.push(format!(
                "The table gives no clock for {} more, which are left out.",
                sweep.untimed
            ));
        }
        remarks
    }

    /// The designs whose time depends on the secret, by what would name them.
    fn left_out(&self) -> Option<String> {
        let flags = |(arch, settings): &(Arch, Vec<Setting>)| {
            let flag = |it: &Setting| format!(" ‹{}› {it}", it.parameter.name);
            format!("‹arch› {arch}{}", settings.iter().map(flag).collect::<String>())
        };
        let all = Vec::from_iter(self.sweep.left_out.iter().map(flags));
        (!all.is_empty()).then(|| {
            format!(
                "Left out unless you name them, as their time depends on the secret: {}.",
                all.join("; ")
            )
        })
    }
}

/// The `rtl` command for `point`, if it is a block.
fn command(point: &Point, study: &Study) -> Option<String> {
    let (bus, purpose) = point.block?;
    let mut flags = vec![format!("--arch {}", point.choice.arch())];
    flags.push(match &point.scheme {
        Some(scheme)
            if scheme.curve().is_some_and(|it| Curve::named(it.name()).as_ref() != Some(it)) =>
        {
            "--curve FILE".to_owned()
        }
        Some(scheme) => format!("--curve {}", scheme.curve_name()),
        None => format!("--bits {}", point.bits),
    });
    flags.push(format!("--op {}", ["sign", "verify", "ecdh"][purpose as usize]));
    flags.extend(point.crt.then(|| "--crt".to_owned()));
    flags.extend(point.choice.settings().iter().map(|it| format!("--{} {it}", it.parameter.name)));
    flags.extend((point.cores > 1).then(|| format!("--cores {}", point.cores)));
    flags.extend(study.device.map(|it| format!("--device {}", it.name)));
    Some(format!("  cryptosim rtl {} --bus {bus} --out block", flags.join(" ")))
}

fn miss(row: &Row) -> String {
    let (design, why) = (row.point.describe(), stopped_by(row).unwrap_or_default());
    let cure = row.chips().map(|chips| format!(" You need {} such chips.", grouped(chips)));
    format!(
        "No design meets these limits for {}. The nearest is {design}: {why}.{}",
        row.task,
        cure.unwrap_or_default()
    )
}

//! The designs that `synth` is asked for, each with its Verilog.

use std::fs;

use cryptosim_catalog::block::{self, Block};
use cryptosim_catalog::timing;
use cryptosim_explore::sweep::{Point, Study};
use cryptosim_kernel::Setting;
use cryptosim_synth::{Subject, Target, Tools};
use cryptosim_text::refuse;
use cryptosim_timing::{Build, Device, Measurement, Usage};

use super::{Measured, Request, check_count};
use crate::fields::parameters;
use crate::rtl::{SizedBlock, SizedTwin};
use crate::staging::{Scratch, cannot_write};
use crate::{Observer, Result};

/// Yosys may take an hour over a design that cannot fit. The shipped table is not this far out.
const HOPELESS: f64 = 1.25;

pub(super) struct Job {
    point: Point,
    block: Option<Block>,
    pub(super) build: Build,
    subject: Subject<'static>,
    sources: Vec<(&'static str, String)>,
}

/// Refuses a design without a twin before any is begun.
pub(super) fn jobs(request: &Request, observer: &mut dyn Observer) -> Result<Vec<Job>> {
    let mut study = Study::of_designs();
    let Request { arch, bits, curve, bus, op, crt, parameters, .. } = request;
    let lists = [("bits", bits), ("curve", curve), ("bus", bus), ("op", op), ("crt", crt)];
    let lists =
        [("arch", Some(arch))].into_iter().chain(lists.map(|(key, text)| (key, text.as_ref())));
    crate::explore::set_keys(&mut study, lists, &parameters.0)?;
    let points = study.designs()?;
    check_count(points.len())?;
    let mut jobs: Vec<Job> = Vec::new();
    for job in points.into_iter().map(Job::new) {
        let job = job?;
        match jobs.iter().find(|known| known.build == job.build) {
            Some(same) => observer.note(&format!("{} has the rows of {}", job.name(), same.name())),
            None => jobs.push(job),
        }
    }
    Ok(jobs)
}

impl Job {
    fn new(point: Point) -> Result<Self> {
        let Point { choice, bits, .. } = point;
        let twin = match (&point.curve, &point.scheme) {
            (Some(curve), _) => SizedTwin::on_curve(choice, bits, curve)?,
            (None, Some(scheme)) => {
                SizedTwin::of_engine(&choice.build_pka(scheme.clone(), Some(bits))?)?
            }
            (None, None) => SizedTwin::exponentiator(choice, bits, None)?,
        };
        let (blocks, counted_by) = (choice.blocks(bits)?, twin.files.counted_by);
        // A row holds for any value of an option that it leaves out, and none may hold for a ring.
        let is_named = |it: Setting| match it.parameter.name {
            "s" => false,
            name => Some(name) != counted_by && (name == "dsps" || !it.is_unstated()),
        };
        let named = choice.settings().iter().map(is_named).zip(timing::options(choice));
        let options = named.filter_map(|(is_named, option)| is_named.then_some(option)).collect();
        let mut build = Build {
            arch: choice.arch().name(),
            bits: blocks.bits,
            word_bits: choice.number("s"),
            units: counted_by.map(|_| blocks.units),
            options,
        };
        let Some(block) = point.build_block()? else {
            return Ok(Self {
                point,
                block: None,
                build,
                subject: twin.subject(),
                sources: twin.sources,
            });
        };
        // A wrapper's size follows its core's word.
        (build.arch, build.word_bits) = (block::part(choice.arch())?, Some(blocks.word_bits));
        build.options.extend(block.options());
        let sized = SizedBlock::new(&block, 1)?;
        Ok(Self {
            point,
            block: Some(block),
            build,
            subject: sized.subject(),
            sources: sized.sources,
        })
    }

    pub(super) fn name(&self) -> String {
        let Point { curve, scheme, bits, .. } = &self.point;
        let curve =
            curve.as_ref().map(|it| it.name()).or(scheme.as_ref().map(|it| it.curve_name()));
        let job = self.block.iter().flat_map(Block::options).map(|(_, value)| value);
        let words = [format!("{} K={bits}", self.point.describe())]
            .into_iter()
            .chain(curve.map(str::to_owned));
        Vec::from_iter(words.chain(job)).join(" ")
    }

    fn refuse_hopeless(&self, device: &Device) -> Result<()> {
        let (Point { choice, bits, .. }, shipped) = (&self.point, timing::of_device(device));
        let estimate = match &self.block {
            Some(block) => block.timing(Some(&shipped))?,
            None => timing::estimate(*choice, &choice.blocks(*bits)?, Some(&shipped)),
        };
        let usage = Usage::of(&estimate);
        usage.shares.iter().find(|it| it.needed > HOPELESS * it.capacity).map_or(Ok(()), |share| {
            let cure = "choose a larger ‹device› or a smaller design";
            Err(refuse!(OutOfRange, "device", "it would need about {share}; {cure}").into())
        })
    }

    pub(super) fn measure(&self, tools: &Tools, seeds: &[u32]) -> Result<Measurement> {
        if let Target::Chip(device) = tools.target {
            self.refuse_hopeless(device)?;
        }
        let temporary = std::env::temp_dir();
        let failure = |cause| cannot_write(&temporary, cause);
        let folder = Scratch::inside(&temporary).map_err(failure)?;
        for (name, text) in &self.sources {
            fs::write(folder.join(name), text).map_err(failure)?;
        }
        Ok(tools.measure(&self.subject, &folder.join(""), seeds)?)
    }

    pub(super) fn report(&self, measurement: &Measurement, resumed: bool) -> Measured {
        let (critical, period_ns) = measurement.clock().unzip();
        let (seeds, periods_ns) = measurement.periods_ns.iter().copied().unzip();
        Measured {
            design: self.name(),
            arch: self.point.choice.arch().name(),
            bits: self.point.bits,
            settings: parameters(self.point.choice, &[]),
            period_ns,
            critical: critical.map(str::to_owned),
            area: measurement.area(),
            resources: measurement.resources(),
            seeds,
            periods_ns,
            resumed,
        }
    }
}

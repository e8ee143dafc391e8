//! What a core is doing on each cycle of a job. One of our designs has its controller's phases, and any other
//! core has the quarters of its work.

use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::{Exponentiation, Job, Operation, Run, ecc};
use cryptosim_faults::{Flip, Injection};
use cryptosim_kernel::Model;
use cryptosim_ops::{Field, Op, PointFields};
use cryptosim_vectors::{Vector, protocol};
use rayon::prelude::*;

use crate::test::rig::Rig;
use crate::{Result, test};

const QUARTERS: [&str; 4] = ["first quarter", "second quarter", "third quarter", "last quarter"];

pub(super) struct Phases {
    /// In the order in which they first come.
    pub(super) names: Vec<&'static str>,
    /// For each job, the first cycle of each stretch, with the place of its name.
    stretches: Vec<Vec<(u64, usize)>>,
}

/// The model of the core on this `vector`, if it is one of our designs.
fn model(
    request: &test::Request,
    rig: &Rig<'_>,
    Vector { values, .. }: &Vector,
) -> Result<Option<Box<dyn Model>>> {
    let parameters = &rig.plan.parameters;
    let Some(choice) = parameters.design.or(request.core.design.choice(&mut ())?) else {
        return Ok(None);
    };
    let value = |field| values[&field].clone();
    Ok(match parameters.op {
        Op::Modexp => {
            let job = Job::new(value(Field::Modulus), value(Field::Exponent), value(Field::Base))?;
            let job = job.with_exponent_bits(
                usize::try_from(value(Field::ExponentBits)).unwrap_or_default(),
            )?;
            Some(Exponentiation::new(&choice.build(parameters.bits)?, &job)?.model())
        }
        Op::ScalarMult if request.sources.is_empty() => {
            let curve = request.core.design.curve_or_usual(None)?;
            let job =
                ecc::Job::multiply(&curve, value(Field::Scalar), PointFields::FIRST.read(values))?;
            Some(Loaded::new(&choice.build_ecc(parameters.bits)?, &job)?.model())
        }
        op if choice.arch().does(Operation::Protocols) => {
            let curve = parameters.checked_curve()?.0;
            let Some((scheme, inputs)) = protocol::job(op, curve.as_ref(), values) else {
                return Ok(None);
            };
            Some(choice.build_pka(scheme, Some(parameters.bits))?.load(inputs)?.model())
        }
        _ => None,
    })
}

impl Phases {
    pub(super) fn new(
        request: &test::Request,
        rig: &Rig<'_>,
        injection: &Injection<'_>,
        vectors: &[Vector],
    ) -> Result<Self> {
        let of_job = |(job, vector)| -> Result<Vec<(u64, &'static str)>> {
            let (working, mut stretches) = (injection.working(job), vec![(0, "loading")]);
            if let Some(mut model) = model(request, rig, vector)? {
                while let Some(name) = model.position().map(|it| it.phase.name) {
                    let is_new = stretches[stretches.len() - 1].1 != name;
                    stretches
                        .extend(is_new.then(|| (working.start + model.cycles().total(), name)));
                    model.step();
                }
            } else {
                stretches.extend(
                    (0..)
                        .map(|it| working.start + (it * (working.end - working.start)).div_ceil(4))
                        .zip(QUARTERS),
                );
            }
            stretches.push((working.end, "unloading"));
            Ok(stretches)
        };
        let (named, mut names) =
            (vectors.par_iter().enumerate().map(of_job).collect::<Result<Vec<_>>>()?, Vec::new());
        let mut numbered = |(cycle, name)| {
            names.extend((!names.contains(&name)).then_some(name));
            (cycle, names.iter().take_while(|&&it| it != name).count())
        };
        let stretches =
            named.into_iter().map(|job| job.into_iter().map(&mut numbered).collect()).collect();
        Ok(Self { names, stretches })
    }

    /// The place among the names of the phase that `flip` falls into.
    pub(super) fn of(&self, flip: Flip) -> usize {
        let stretches = &self.stretches[flip.job];
        stretches[stretches.partition_point(|it| it.0 <= flip.cycle) - 1].1
    }
}

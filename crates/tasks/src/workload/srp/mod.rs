//! Registering a user and logging on with SRP.

mod report;
mod request;

use cryptosim_catalog::{Choice, host};
use cryptosim_ops::Op;
use cryptosim_text::require;
use cryptosim_vectors::{Cases, Extent, Generator, Parameters, Set, Writer};
pub use cryptosim_workloads::srp::Version;
use cryptosim_workloads::srp::{self, Setup};

pub use self::report::{Cost, Report, Split, Step};
pub use self::request::Request;
use crate::hardware::Hardware;
use crate::montgomery::{Core, Pinned};
use crate::staging::StagedFolder;
use crate::vectors::SetRequest;
use crate::{Call, Observer, Privacy, Result, input};

/// Runs the exchange, and writes its vectors if they were asked for. A log-on that is rejected gives
/// a report, and no error.
pub fn execute(request: &Request, observer: &mut dyn Observer) -> Result<Report> {
    let _call = Call::begin();
    let design = &request.design;
    require!(
        !design.is_ecc() && !design.is_pka() && !design.is_system() && design.curve.is_none(),
        Inapplicable,
        "arch",
        "SRP runs on a bare RSA design; use ‹arch› serial, carry-save or systolic"
    );
    let table = input::table(request.timing.as_deref(), request.device)?;
    let folder = request.out.as_deref().map(StagedFolder::create_empty).transpose()?;
    let setup = request.setup(observer)?;
    let (design, table) = (&setup.design, table.as_ref());
    let hardware = Hardware::bare(&host::timing(design, table), table, design.name())?;
    hardware.warn(observer);
    let exchange = srp::run(&setup)?;
    if let Some(folder) = folder {
        let parameters = parameters(&setup, &exchange.steps, request.seed())?;
        let layouts = request.layout.layouts(&parameters)?;
        let set = Set::new(Generator::V1, parameters, Extent::Count, &mut drop)?;
        Writer::new(set, layouts)?.write(&folder.path(), drop)?;
        // The vectors hold x, which logs on as well as the password does.
        let is_secret = request.password_file.is_some() || request.prompt;
        folder.commit_all(Privacy::new(is_secret, false))?;
        if is_secret {
            observer.note("the vectors hold your password's x, so only you may read them");
        }
    }
    Ok(Report::new(&setup, &exchange, hardware))
}

/// The set whose vectors are the exchange's `steps`.
fn parameters(setup: &Setup, steps: &[srp::Step], seed: u64) -> Result<Parameters> {
    let core = Core {
        pinned: Some(Pinned::Modulus(setup.group.n.clone())),
        design: Some(Choice::of(&setup.design)),
        bits: Some(setup.design.bits()),
        ..Core::default()
    };
    let set = SetRequest {
        count: Some(steps.len() as u64),
        seed: Some(seed),
        exponent_bits: steps.iter().map(|step| step.exponent_bits).max(),
        mode: Some(setup.mode),
        ..SetRequest::default()
    };
    let pairs = steps.iter().map(|step| [step.job.base().clone(), step.job.exponent().clone()]);
    Ok(Parameters { cases: Some(Cases::pairs(pairs)), ..set.parameters(Op::Modexp, &core)? })
}

//! The vectors that a core takes: from the request, else from its file, else from its ports.

use cryptosim_bench::core_file::{Domain, Scalar};
use cryptosim_bench::guess::Sizing;
use cryptosim_catalog::Flag;
use cryptosim_ops::{Structure, Width, describe};
use cryptosim_text::{refuse, require};

use super::Request;
use super::project::Project;
use crate::vectors::{self, Plan};
use crate::{Observer, Result};

/// The file's domain, with what the request says in place of what it says.
pub(super) fn merged(request: &Request, project: &Project) -> Domain {
    let (Request { set, own, core, .. }, stated) = (request, project.file.domain.clone());
    let size = |given: Option<usize>| given.and_then(|it| it.try_into().ok()).map(Scalar::Integer);
    let text = |given: &Option<String>| given.clone().map(Scalar::Text);
    let is_pinned = core.modulus.is_some() || core.key.is_some() || core.design.curve.is_some();
    let beside = |name: String| {
        let path = project.folder.join(&name);
        if path.is_file() { path.display().to_string() } else { name }
    };
    Domain {
        bits: size(core.design.bits).or(stated.bits),
        word_bits: size(core.word_bits).or(stated.word_bits),
        exponent_bits: size(set.exponent_bits).or(stated.exponent_bits),
        operand_bits: size(request.running.operand_bits).or(stated.operand_bits),
        signed_bits: size(set.signed_bits).or(stated.signed_bits),
        r_bits: size(core.r_bits).or(stated.r_bits),
        hash: set.hash.or(stated.hash),
        padding: set.padding.or(stated.padding),
        nonce: set.nonce.or(stated.nonce),
        message_bytes: size(set.message_bytes).or(stated.message_bytes),
        modulus: text(&core.modulus).or(stated.modulus.filter(|_| !is_pinned)),
        curve: core.design.curve.clone().or(stated.curve.filter(|_| !is_pinned).map(beside)),
        exponent: text(&own.exponent).or(stated.exponent),
        point: own.point.clone().or(stated.point),
        exclude: [stated.exclude, set.exclude.clone()].concat(),
        design: if core.design.arch.is_some() { Default::default() } else { stated.design },
    }
}

/// The set for a core of that `domain` and `sizing`. Its R may yet be found to be another.
pub(super) fn plan(
    request: &Request,
    project: &Project,
    domain: &Domain,
    sizing: Sizing,
    observer: &mut dyn Observer,
) -> Result<Plan> {
    let (mut set, mut own, mut core) =
        (request.set.clone(), request.own.clone(), request.core.clone());
    set.exclude = domain.exclude.clone();
    set.exponent_bits =
        set.exponent_bits.or(sizing.exponent_bits.filter(|_| !sizing.takes_exponent_length));
    set.signed_bits = sizing.signed_bits;
    (set.hash, set.padding) = (
        sizing.hash.filter(|_| describe(project.op).has_width(Width::Digest)).or(domain.hash),
        domain.padding,
    );
    (set.nonce, set.message_bytes) = (sizing.nonce, sizing.message_bytes);
    own.exponent = domain.exponent.as_ref().map(Scalar::to_string);
    own.point = domain.point.clone();
    core.modulus = domain.modulus.as_ref().map(Scalar::to_string);
    core.design.curve = domain.curve.clone();
    core.design.bits = core.design.bits.or(sizing.bits);
    for (key, value) in &domain.design {
        if key == "arch" {
            core.design.arch = Some(value.to_string().parse()?);
        } else {
            let unknown = || {
                refuse!(Unusable, "core", "no design has a {key:?}; see `design` in the core file")
            };
            core.design
                .parameters
                .0
                .push((Flag::named(key).ok_or_else(unknown)?.name, value.to_string()));
        }
    }
    // Stored files rely on the defaults of format 1, which are now those for public exponents.
    if !domain.design.is_empty() {
        core.design = core.design.for_public_exponents();
    }
    // One of our designs has its own word and R.
    if core.design.arch.is_none() {
        core.word_bits = core.word_bits.or(sizing.word_bits);
        core.r_bits = core.r_bits.or(sizing.r_bits);
    }

    let structure = describe(project.op).structure;
    let is_pinned = core.modulus.is_some() || core.key.is_some() || core.design.curve.is_some();
    let is_known = is_pinned || matches!(structure, Structure::Plain | Structure::Curve25519);
    require!(
        is_known || sizing.takes_modulus || structure == Structure::Curve,
        Missing,
        "modulus",
        "no input of {} takes a modulus; give ‹modulus› or ‹curve› if it has one built in, or name its port in a core file, which ‹write_core› starts",
        project.top
    );
    require!(
        is_known || core.design.bits.is_some(),
        Missing,
        "bits",
        "cannot tell the size of the numbers from the ports of {}; give ‹bits›",
        project.top
    );
    vectors::plan(project.op, &core, &set, &own, observer)
}

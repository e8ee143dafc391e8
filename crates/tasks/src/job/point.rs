//! What to compute on a curve.

use cryptosim_catalog::ecc::{Curve, Design, Job, Point};
use cryptosim_ops::is_secret;
use cryptosim_reference::random::Random;
use cryptosim_text::require;
use num_bigint::BigUint;

use super::request::{JobRequest, only_for};
use crate::design::DesignRequest;
use crate::{Observer, Result, input};

/// The operands of k·P. Numbers are in any spelling, or `@FILE`.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Job on a curve")]
pub struct PointRequest {
    /// The scalar k [default: the key's, else from the seed]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub scalar: Option<String>,
    /// The point P, or `infinity`; for X25519 its u, and for Ed25519 its 32 bytes [default: a public key's, else the curve's base point; for pka, a seeded key]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    pub point: Option<String>,
}

/// One point multiplication.
pub(crate) struct Multiplication {
    pub(crate) design: Design,
    pub(crate) job: Job,
    pub(crate) curve: Curve,
    pub(crate) scalar: BigUint,
    pub(crate) point: Point,
    /// Whether the scalar is the user's, and not the seed's.
    pub(crate) is_given: bool,
    /// Whether it is also a private key, or long enough for one.
    pub(crate) is_secret: bool,
    /// Where the scalar came from, in words.
    pub(crate) origin: String,
}

impl PointRequest {
    pub(crate) fn given(&self) -> [(&'static str, bool); 2] {
        [("scalar", self.scalar.is_some()), ("point", self.point.is_some())]
    }

    pub(crate) fn plan(
        &self,
        design: &DesignRequest,
        job: &JobRequest,
        observer: &mut dyn Observer,
    ) -> Result<Multiplication> {
        // With a key, that operation says that its private half is meant, as it does for RSA.
        let names_private = job.key.is_some() && job.only_decrypts();
        only_for(
            "the RSA designs; ‹arch› ecc takes ‹curve›, ‹scalar› and ‹point›",
            job.given_for_rsa().into_iter().filter(|(name, _)| *name != "op" || !names_private),
        )?;
        let key = job.key.as_deref().map(input::ec_key).transpose()?;
        let curve = design.curve_or_usual(key.as_ref())?;
        let private = key.as_ref().and_then(|key| key.private.clone());
        require!(
            !names_private || private.is_some() && self.scalar.is_none(),
            Inapplicable,
            "op",
            "on a curve, ‹op› stands for the scalar of a private ‹key›; leave it out"
        );
        let point = match (&self.point, key) {
            (Some(text), _) => input::point(&curve, text)?,
            // With a scalar of its own, a key lends its public point, as in a key agreement.
            (None, Some(key)) if private.is_none() || self.scalar.is_some() => key.public,
            (None, _) => curve.generator().clone(),
        };
        let is_given = private.is_some() || self.scalar.is_some();
        let (scalar, origin) = match (&self.scalar, private) {
            (Some(text), _) => (input::number("scalar", text)?, "given scalar".to_owned()),
            (None, Some(scalar)) => (scalar, "the key's scalar".to_owned()),
            (None, None) => {
                let scalar = Random::new(job.seed(), "scalar", 0).below(curve.order());
                (scalar, format!("scalar from seed {}", job.seed()))
            }
        };
        Ok(Multiplication {
            design: design.required_choice(observer)?.build_ecc(design.bits(Some(curve.p()))?)?,
            job: Job::multiply(&curve, scalar.clone(), point.clone())?,
            is_secret: is_given && (self.scalar.is_none() || is_secret(&scalar)),
            curve,
            scalar,
            point,
            is_given,
            origin,
        })
    }
}

//! The modulus, word and R of a Montgomery core: ours or anyone's.

use std::path::PathBuf;

use cryptosim_catalog::Choice;
use cryptosim_catalog::host::{check_modulus_size, length};
use cryptosim_reference::curve::{Curve, Edwards};
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::x25519;
use cryptosim_text::require;
use cryptosim_vectors::Sizes;
use num_bigint::BigUint;

use crate::design::{DesignRequest, USUAL_BITS};
use crate::flags::count;
use crate::{Observer, Result, input};

/// W, unless the user or a design says otherwise.
const USUAL_WORD_BITS: usize = 32;

/// A core as the user names it.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Core")]
pub struct CoreRequest {
    /// Use this modulus, or a curve's as in bn254 or bn254-r. It must be odd wherever Montgomery form is involved
    #[arg(long, value_name = "N", conflicts_with_all = ["key", "curve"], allow_negative_numbers = true)]
    pub modulus: Option<String>,
    /// Use this RSA key's modulus, or for points this key's curve
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// The core's word width [default: the design's, else 32]
    #[arg(long, value_name = "W", value_parser = count::<usize>)]
    pub word_bits: Option<usize>,
    /// R is 2 to this power [default: the design's, else K in whole words]
    #[arg(long, value_name = "BITS", value_parser = count::<usize>)]
    pub r_bits: Option<usize>,
    /// K, the curve, and the design if the core is one of ours.
    #[command(flatten)]
    pub design: DesignRequest,
}

/// What gives every vector the same modulus.
#[derive(Clone)]
pub enum Pinned {
    /// The modulus itself.
    Modulus(BigUint),
    /// A key, public or private.
    Key(RsaKey),
    /// A curve, whose p is the modulus.
    Curve(Curve),
    /// A twisted Edwards curve, likewise.
    Edwards(Edwards),
}

/// A core with its files read. What is `None` takes its default in [`Self::sizes`].
#[derive(Clone, Default)]
pub struct Core {
    /// Without it, a generator draws the moduli.
    pub pinned: Option<Pinned>,
    /// The design, if the core is one of ours.
    pub design: Option<Choice>,
    /// K.
    pub bits: Option<usize>,
    /// W.
    pub word_bits: Option<usize>,
    /// log₂R.
    pub r_bits: Option<usize>,
}

impl CoreRequest {
    /// Without `has_points`, a curve lends only its p.
    pub(crate) fn read(&self, has_points: bool, observer: &mut dyn Observer) -> Result<Core> {
        let Self { modulus, key, design, .. } = self;
        require!(
            !design.is_system(),
            Inapplicable,
            "arch",
            "a system adds only transfers to its processor; use ‹arch› serial"
        );
        let pinned = if has_points || design.curve.is_some() {
            require!(
                modulus.is_none(),
                Inapplicable,
                "modulus",
                "points need a whole curve; give ‹curve› in place of ‹modulus›"
            );
            if !has_points && key.is_none() && design.curve.as_deref().is_some_and(input::is_25519)
            {
                Some(Pinned::Modulus(x25519::prime()))
            } else if let Some(curve) = design
                .curve
                .as_deref()
                .filter(|_| key.is_none())
                .map(input::edwards)
                .transpose()?
                .flatten()
            {
                Some(Pinned::Edwards(curve))
            } else {
                let key = key.as_deref().map(input::ec_key).transpose()?;
                Some(Pinned::Curve(design.curve_or_usual(key.as_ref())?))
            }
        } else if let Some(text) = modulus {
            Some(Pinned::Modulus(input::modulus(text)?))
        } else {
            key.as_deref().map(input::rsa_key).transpose()?.map(Pinned::Key)
        };
        Ok(Core {
            pinned,
            design: design.choice(observer)?,
            bits: design.bits,
            word_bits: self.word_bits,
            r_bits: self.r_bits,
        })
    }
}

impl Core {
    pub(crate) fn modulus(&self) -> Option<&BigUint> {
        self.pinned.as_ref().map(|pinned| match pinned {
            Pinned::Modulus(modulus) => modulus,
            Pinned::Key(key) => &key.modulus,
            Pinned::Curve(curve) => curve.p(),
            Pinned::Edwards(curve) => &curve.p,
        })
    }

    /// K, W and R with their defaults filled in, and checked against each other.
    pub fn sizes(&self) -> Result<Sizes> {
        let (modulus, choice) = (self.modulus(), self.design);
        modulus.map(check_modulus_size).transpose()?;
        let bits = self.bits.or(modulus.map(length)).unwrap_or(USUAL_BITS);
        let own = choice.map(|choice| choice.arithmetic(bits)).transpose()?;
        let word_bits =
            self.word_bits.or(own.and_then(|it| it.word_bits)).unwrap_or(USUAL_WORD_BITS);
        let whole_words = bits.checked_next_multiple_of(word_bits).unwrap_or(bits);
        let r_bits = own.map(|it| it.r_bits).or(self.r_bits).unwrap_or(whole_words);
        require!(
            self.r_bits.is_none_or(|given| given == r_bits),
            Inapplicable,
            "r_bits",
            "this design has R = 2^{r_bits}; leave out ‹r_bits›, or ‹arch›"
        );
        let sizes = Sizes { bits, word_bits, r_bits };
        sizes.check(modulus)?;
        Ok(sizes)
    }
}

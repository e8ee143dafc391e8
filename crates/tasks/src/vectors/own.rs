//! The operands that the user brings, in place of those that a generator would choose.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cryptosim_ops::scheme::{NONCE, Nonce};
use cryptosim_ops::{Field, Op, PointFields, Structure, Values, describe};
use cryptosim_reference::x25519;
use cryptosim_text::require;
use cryptosim_text::spelling::Radix;
use cryptosim_vectors::Hex;

use super::SetRequest;
use super::operands::{self, Operands, Wanted};
use crate::flags::radix;
use crate::montgomery::{Core, Pinned};
use crate::{Error, Observer, Result, input};

/// Numbers are in any spelling, or `@FILE`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Your own cases")]
pub struct OwnRequest {
    /// Work out these cases: CSV with field names as its header, JSON, or bare columns
    #[arg(long, value_name = "FILE")]
    pub operands: Option<PathBuf>,
    /// The radix of that file's bare digits [default: dec, unless the file may come from a set]
    #[arg(long, value_name = "RADIX", requires = "operands", ignore_case = true, value_parser = radix())]
    pub operands_radix: Option<Radix>,
    /// Work out this case, such as modulus=9,base=3,exponent=2; repeat the flag for more
    #[arg(id = "case", long = "case", value_name = "FIELD=VALUE,...", conflicts_with = "operands")]
    pub cases: Vec<String>,
    /// The point of every vector: X,Y or `generator`; for x25519, u or `generator`
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    pub point: Option<String>,
    /// The exponent of every vector
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    pub exponent: Option<String>,
}

/// An [`OwnRequest`] with its files read.
pub(super) struct Own {
    pub(super) pinned: BTreeMap<Field, Hex>,
    pub(super) operands: Option<Operands>,
}

impl OwnRequest {
    pub(super) fn read(
        &self,
        op: Op,
        core: &Core,
        set: &SetRequest,
        observer: &mut dyn Observer,
    ) -> Result<Own> {
        let pinned = self.pinned(op, core)?;
        let has_modulus = core.pinned.is_some() || describe(op).structure != Structure::Modulus;
        let shared = pinned.keys().copied().chain(has_modulus.then_some(Field::Modulus));
        let shared = shared.chain((set.nonce.unwrap_or_default() != Nonce::Given).then_some(NONCE));
        let curve = match &core.pinned {
            Some(Pinned::Curve(curve)) => Some(curve.clone()),
            _ => None,
        };
        let padding = set.padding.unwrap_or_default();
        let wanted = Wanted {
            op,
            pinned: shared.collect(),
            radix: self.operands_radix,
            curve,
            hash: set.hash,
            padding,
        };
        let operands = self.operands.as_deref().map(|path| operands::read(path, &wanted, observer));
        let operands = operands.or_else(|| operands::parse(&self.cases, &wanted).transpose());
        let may_be_secret = describe(op).secret_operands().next().is_some();
        let discreet = |error: Error| if may_be_secret { error.without_numbers() } else { error };
        Ok(Own {
            pinned: pinned.iter().map(|(&field, value)| (field, Hex(value.clone()))).collect(),
            operands: operands.transpose().map_err(discreet)?,
        })
    }

    fn pinned(&self, op: Op, core: &Core) -> Result<Values> {
        let (operation, mut pinned) = (describe(op), Values::default());
        if let Some(text) = &self.exponent {
            require!(
                operation.has_operand(Field::Exponent),
                Inapplicable,
                "exponent",
                "‹op› {op} has no exponent to pin; leave out ‹exponent›"
            );
            pinned.insert(Field::Exponent, input::number("exponent", text)?);
        }
        let Some(text) = &self.point else { return Ok(pinned) };
        let point = match core.pinned.as_ref().filter(|_| operation.structure == Structure::Curve) {
            Some(Pinned::Curve(curve)) => Some(input::point(curve, text)?),
            Some(Pinned::Edwards(curve)) => Some(input::any_point(&curve.generator, text)?),
            _ => None,
        };
        if let Some(point) = point {
            pinned.extend(PointFields::FIRST.write(&point));
            return Ok(pinned);
        }
        require!(
            operation.structure == Structure::Curve25519,
            Inapplicable,
            "point",
            "‹op› {op} has no point to pin; leave out ‹point›"
        );
        require!(
            !text.contains(','),
            Unusable,
            "point",
            "‹op› {op} knows a point by its u alone; give ‹point› one number, or `generator`"
        );
        let u = match input::is_generator(text) {
            true => x25519::BASE_POINT.into(),
            false => input::number("point", text)?,
        };
        pinned.insert(Field::U, u);
        Ok(pinned)
    }
}

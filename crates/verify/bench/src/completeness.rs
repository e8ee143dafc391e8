//! A pass is worth nothing unless the core gets all of a vector and gives all of its answer.

use cryptosim_ops::form::Coordinates;
use cryptosim_ops::scheme::{CHALLENGE, MESSAGE, MESSAGE_BYTES, NONCE, Nonce, VALID};
use cryptosim_ops::{Field, PointFields, RANDOM, Role};
use cryptosim_text::{refuse, require};
use cryptosim_vectors::Parameters;

use crate::Bench;

impl Bench {
    /// If the core gives just one coordinate of a point, which.
    pub fn only_coordinate(&self) -> Option<Field> {
        let given =
            [Field::ResultX, Field::ResultY].map(|it| self.given.contains_key(&it).then_some(it));
        given[0].xor(given[1]).filter(|_| !self.operation.can_refuse())
    }

    /// On an Edwards curve a Z has only one usual meaning. On any other, the user must choose.
    pub(crate) fn settle_coordinates(&mut self, parameters: &Parameters) -> crate::Result<()> {
        let points = [PointFields::FIRST, PointFields::SECOND, PointFields::RESULT];
        let extra =
            self.fields().find(|field| points.iter().any(|it| [it.z, it.t].contains(field)));
        let kind = &mut self.port.form.coordinates;
        *kind = kind
            .or((extra.is_some() && parameters.is_on_edwards()).then_some(Coordinates::Projective));
        match (extra, *kind) {
            (Some(field), None) => Err(refuse!(
                Missing,
                "coordinates",
                "the core has a pin for {field}; say what that means with ‹coordinates› projective or jacobian"
            )),
            (None, Some(_)) => Err(refuse!(
                Inapplicable,
                "coordinates",
                "no pin has the Z of a point; name it as \"z\" or \"result_z\" in a core file, or leave out ‹coordinates›"
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_values(&self, parameters: &Parameters) -> crate::Result<()> {
        use Field::*;
        let (op, Self { operation, taken, given, .. }) = (parameters.op, self);
        // A core that has no flag for infinity has (0, 0) for it.
        let is_mark = |field: &Field| {
            operation.fields().any(|it| it.mask.is_some_and(|it| it.flag == *field && it.when))
        };
        // A ladder on x alone needs no y.
        let is_spare = |field: &Field| {
            *field == Y
                && self.only_coordinate() == Some(ResultX)
                && !operation.has_operand(X2)
                && !operation.can_refuse()
        };
        let is_known = |field: &Field| {
            is_mark(field)
                || is_spare(field)
                || *field == NONCE && parameters.nonce.unwrap_or_default() != Nonce::Given
                || *field == MESSAGE && taken.contains_key(&CHALLENGE)
                || parameters.pinned.contains_key(field)
                || taken.contains_key(field)
        };
        if let Some(missing) = operation.operands().find(|field| !is_known(field)) {
            let cure = match missing {
                Exponent => {
                    "give ‹exponent› if the core has one built in, or name its port in a core file"
                }
                X | Y | U if !operation.can_refuse() => {
                    "give ‹point› if the core has one built in, or name its port in a core file"
                }
                _ => "check ‹op›, or name its port in a core file",
            };
            return Err(refuse!(
                Missing,
                "core",
                "no input takes {op}'s {missing}; {cure}, which ‹write_core› starts"
            ));
        }
        let is_due = |field: &Field| !is_mark(field) && !operation.spec(*field).is_dispensable;
        let due = Vec::from_iter(operation.answers().filter(is_due));
        // A verifier may give the recomputed r in place of its verdict.
        let is_part =
            self.only_coordinate().is_some() || due == [VALID] && given.contains_key(&Result);
        let (is_whole, due) = match due[..] {
            // One number may stand in place of the result, as `raw` does.
            [Result] => {
                let is_number = |field: &Field| !matches!(field, Tags | Index);
                (given.len() == 1 && given.keys().all(is_number), "the result".to_owned())
            }
            _ => (
                (due.iter().all(|field| given.contains_key(field)) || is_part)
                    && given
                        .keys()
                        .all(|field| operation.output_ports().iter().any(|it| it.0 == *field)),
                Vec::from_iter(due.iter().map(Field::to_string)).join(" and "),
            ),
        };
        require!(
            is_whole,
            Missing,
            "core",
            "cannot tell which output gives {due}; say so in a core file, which ‹write_core› starts"
        );
        require!(
            !taken.contains_key(&MESSAGE)
                || taken.contains_key(&MESSAGE_BYTES)
                || parameters.message_bytes.is_some(),
            Missing,
            "message_bytes",
            "no input takes the length of a message; name it as \"message_bytes\" in a core file, or give ‹message_bytes› if there is just one"
        );
        let modulus = parameters.modulus.as_ref().map_or(parameters.bits, |n| n.0.bits() as usize);
        let is_narrowed =
            self.file.domain.operand_bits.is_some() || parameters.signed_bits.is_some();
        let inputs = taken.iter().filter(|it| {
            *it.0 != RANDOM && !(is_narrowed && operation.spec(*it.0).can_be_narrowed())
        });
        let outputs = given.iter().filter(|it| operation.spec(*it.0).role == Role::Output);
        for (field, &bits) in
            inputs.chain(outputs).filter(|it| operation.spec(*it.0).spans_modulus())
        {
            require!(
                bits >= modulus,
                OutOfRange,
                "bits",
                "the core has {bits} bits for {field}, and the modulus has {modulus}; give a smaller ‹bits› or modulus, or a recipe if numbers go word by word"
            );
        }
        Ok(())
    }
}

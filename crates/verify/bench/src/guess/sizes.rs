//! K, the word and the longest exponent, from a core's ports and parameters.

use cryptosim_ops::form::Compare;
use cryptosim_ops::scheme::{DIGEST, Hash, MESSAGE, MESSAGE_BYTES, NONCE, Nonce, SIGNATURE};
use cryptosim_ops::{Field, Op, describe};
use cryptosim_text::refuse;

use super::{names, plain};
use crate::Result;
use crate::core_file::{CoreFile, Scalar, named};
use crate::interface::{Direction, Interface};
use crate::machines::bus::Wiring;

/// Narrower words have no rare carries, and a wider one is more likely a whole operand.
const USUAL_WORDS: std::ops::RangeInclusive<usize> = 8..=128;

/// What a core says of its own sizes.
#[derive(Clone, Copy, Debug)]
pub struct Sizing {
    /// K.
    pub bits: Option<usize>,
    /// W.
    pub word_bits: Option<usize>,
    /// The longest exponent.
    pub exponent_bits: Option<usize>,
    /// Whether the core is told each exponent's length, and so is given exponents of all lengths.
    pub takes_exponent_length: bool,
    /// The longest of the other operands, if the file narrows them.
    pub operand_bits: Option<usize>,
    /// Their width, if they are in two's complement.
    pub signed_bits: Option<usize>,
    /// Whether they are not, though their ports are declared signed.
    pub has_unused_signs: bool,
    /// log₂R.
    pub r_bits: Option<usize>,
    /// Whether the core is given its modulus, as opposed to having one built in.
    pub takes_modulus: bool,
    /// What made the digests.
    pub hash: Option<Hash>,
    /// Where a signer's nonces come from.
    pub nonce: Option<Nonce>,
    /// The length of every message.
    pub message_bytes: Option<usize>,
}

/// The sizes that a completed `file` states, or else that its pins have.
pub fn sizing(file: &CoreFile, interface: &Interface, op: Op) -> Result<Sizing> {
    let stated = |key: &str, size: &Option<Scalar>| {
        let value = |size: &Scalar| {
            let value = interface.product(&size.to_string()).and_then(|it| it.try_into().ok());
            value.ok_or_else(|| {
                let cure = "a number, a parameter of the top, or a product such as \"W * WORDS\"";
                refuse!(Unusable, "core", "the core file's `{key}` must be {cure}")
            })
        };
        size.as_ref().map(value).transpose()
    };
    let width = |pin: &str| interface.pin(pin, Direction::Input).ok().map(|pin| pin.bits);
    let pin = |field: Field| {
        let mut pins = file.driven().filter(|(_, value)| value.to_string().parse() == Ok(field));
        interface.pin(pins.next()?.0, Direction::Input).ok()
    };
    let port = |field| pin(field).map(|it| it.bits);
    let is_moved = |field: Field| file.values().iter().any(|name| name.parse() == Ok(field));

    let domain = &file.domain;
    let bits = stated("bits", &domain.bits)?
        .or(port(Field::Modulus))
        .or(port(Field::X))
        .or(port(SIGNATURE).filter(|_| op == Op::RsaVerify));
    let of_parameter = names::WORD_PARAMETER.split(' ').filter_map(|name| {
        let mut parameters = interface.parameters.iter();
        usize::try_from((*parameters.find(|(own, _)| plain(own) == name)?.1)?).ok()
    });
    let of_standard = Wiring::of(file, interface).and_then(|it| it.data_bits());
    let of_bus = named(&file.bus.write_data).and_then(width).or(of_standard);
    let of_constant = port(Field::NPrime).or(port(Field::NPrimeWord));
    let mut words = of_constant.into_iter().chain(of_parameter).chain(of_bus);
    let is_word = |word: &usize| USUAL_WORDS.contains(word) && bits.is_none_or(|bits| *word < bits);
    // A port for public exponents is far shorter than K, or has a round width. One a bit short is a slip.
    let is_meant = |&port_bits: &usize| {
        let k = bits.or(port(Field::Base)).unwrap_or(0);
        port_bits >= k || 2 * port_bits <= k || port_bits % 8 == 0 || port_bits == 17
    };
    let operand_bits = stated("operand_bits", &domain.operand_bits)?;
    let signed_port = |field| pin(field).filter(|it| it.is_signed).map(|it| it.bits);
    let signed_ports: Option<Vec<_>> =
        describe(op).signable_operands().into_iter().map(signed_port).collect();
    let of_ports = signed_ports.and_then(|it| it.into_iter().min());
    let of_ports = of_ports.map(|bits| operand_bits.map_or(bits, |it| it.min(bits)));
    // An exact comparison knows no negative results, so there a signed port is taken for any other.
    let has_signs = file.values.comparison() != Compare::Exact;
    let signed_bits =
        stated("signed_bits", &domain.signed_bits)?.or(of_ports.filter(|_| has_signs));
    Ok(Sizing {
        bits,
        signed_bits,
        has_unused_signs: of_ports.is_some() && signed_bits.is_none(),
        word_bits: stated("word_bits", &domain.word_bits)?.or(words.find(is_word)),
        exponent_bits: stated("exponent_bits", &domain.exponent_bits)?
            .or(port(Field::Exponent).filter(is_meant)),
        takes_exponent_length: is_moved(Field::ExponentBits),
        operand_bits,
        r_bits: stated("r_bits", &domain.r_bits)?,
        takes_modulus: is_moved(Field::Modulus) || is_moved(Field::P),
        hash: domain.hash.or(Hash::ALL.into_iter().find(|it| Some(8 * it.bytes()) == port(DIGEST))),
        nonce: domain
            .nonce
            .or((describe(op).has_operand(NONCE) && !is_moved(NONCE)).then_some(Nonce::Own)),
        message_bytes: stated("message_bytes", &domain.message_bytes)?
            .or(port(MESSAGE).filter(|_| !is_moved(MESSAGE_BYTES)).map(|bits| bits / 8)),
    })
}

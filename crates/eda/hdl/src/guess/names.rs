//! The usual names of ports, the likeliest first. Each list is words with spaces between them.

use cryptosim_vectors::op::{self, Structure};
use cryptosim_vectors::{Field, Op};

pub(super) const START: &str = "start go run begin trigger launch";
pub(super) const VALID: &str = "valid vld tvalid dvalid dinvalid doutvalid dv req reqvalid";
/// They start a core only if it has nothing better.
pub(super) const LOAD: &str = "load ld init strobe stb ds";
pub(super) const ENABLE: &str = "en ena enable ce clken clkena clkenable";
pub(super) const DONE: &str =
    "done finished finish complete completed eoc end resultvalid resvalid rspvalid respvalid";
/// These count as any word of a longer name too.
pub(super) const START_MARKS: &str = "start go";
pub(super) const DONE_MARKS: &str = "done finished finish complete completed";
pub(super) const VALID_MARKS: &str = "valid vld";
pub(super) const READY: &str = "ready rdy tready idle reqready resultready rspready respready";
pub(super) const BUSY: &str = "busy";
/// A core that is started some other way runs with these low.
pub(super) const QUIET: &str = "clear clr flush abort stall zeroize scanen testen testmode";

pub(super) const ADDRESS: &str = "address addr adr paddr";
pub(super) const WRITE_DATA: &str = "writedata wdata wrdata pwdata din data dat";
pub(super) const READ_DATA: &str = "readdata rdata rddata prdata dout data dat";
pub(super) const SELECT: &str = "cs chipselect psel stb sel en req valid";
pub(super) const WRITE: &str = "we wr wen wren write pwrite writeenable";
pub(super) const READ: &str = "re rd ren rden read readenable";
pub(super) const SECOND_PHASE: &str = "penable";
pub(super) const ACKNOWLEDGE: &str = "pready ack";

/// Of the parameter that sets a core's word.
pub(super) const WORD_PARAMETER: &str =
    "w word wordbits wordwidth wordsize wordlen wordw limbwidth limbbits digitwidth s";

pub(super) const BARRETT_MU: &str = "mu barrettmu";

const MODULUS: (Field, &str) = (Field::Modulus, "modulus modulo mod modn keyn n m prime p q");
const FIRST: (Field, &str) = (Field::A, "a x multiplicand lhs u 0 1 din data in c t z product");
const SECOND: (Field, &str) = (Field::B, "b y multiplier rhs v 1 2");

const CONSTANTS: &[(Field, &str)] = &[
    (
        Field::NPrime,
        "nprime nprimeword nprime0 n0prime np np0 n0 n0inv ninv ninv0 ndash mprime m0prime m0inv minv \
         mp pprime p0prime pinv p0inv modinv modulusinv modprime",
    ),
    (
        Field::R2ModN,
        "r2modn r2modm r2modp r2mod r2 r2n r2m rr rsquared rsquare rsq rsqr rsqmodn rsquaredmodn const",
    ),
    (Field::RModN, "rmodn rmodm rmodp rmod rn montone one r"),
    (Field::RInv, "rinv rinverse"),
];

const OF_POWERS: &[(Field, &str)] = &[
    MODULUS,
    (Field::ExponentBits, "exponentbits expbits ebits explen elen exponentlength explength"),
    (Field::Exponent, "exponent exp e key keye keyed d power pow y k b"),
    (
        Field::Base,
        "base message msg plaintext plain x a m p b g c cipher ciphertext text din data in",
    ),
];

const OF_KEYS: &[(Field, &str)] = &[
    (Field::P, "p"),
    (Field::Q, "q"),
    (Field::Dp, "dp dmp1"),
    (Field::Dq, "dq dmq1"),
    (Field::Qinv, "qinv iqmp"),
    (Field::R2ModP, "r2modp r2p"),
    (Field::R2ModQ, "r2modq r2q"),
];

const OF_POINTS: &[(Field, &str)] = &[
    (Field::X, "x x1 px xp p1x gx"),
    (Field::Y, "y y1 py yp p1y gy"),
    (Field::X2, "x2 qx xq p2x"),
    (Field::Y2, "y2 qy yq p2y"),
    (Field::Infinity, "infinity inf inf1 pinf infinity1"),
    (Field::Infinity2, "infinity2 inf2 qinf"),
    (Field::Scalar, "scalar k key d"),
    (Field::U, "u x point px"),
    (Field::Modulus, "modulus prime mod p m"),
    (Field::Order, "order"),
    (Field::A, "a curvea"),
    (Field::B, "b curveb"),
];

const RESULT: (Field, &str) = (
    Field::Result,
    "result res product prod r dout out o data tdata z c y p s sum diff inverse inv cipher cypher x u q",
);

const POINT_RESULT: &[(Field, &str)] = &[
    (Field::ResultX, "resultx resx rx xr x3 x qx xq"),
    (Field::ResultY, "resulty resy ry yr y3 y qy yq"),
    (Field::ResultInfinity, "resultinfinity infinity inf rinf inf3 isinf isinfinity atinfinity"),
];

/// The values that a core of `op` may take. An earlier one has the first pick of the ports.
pub(super) fn inputs(op: Op) -> Vec<(Field, &'static str)> {
    let operation = op::describe(op);
    let (has_curve, has_base) =
        (operation.structure == Structure::Curve, operation.operands.contains(&Field::Base));
    let own = match operation.structure {
        Structure::Modulus if has_base => [CONSTANTS, OF_POWERS].concat(),
        Structure::Modulus => [CONSTANTS, &[MODULUS, FIRST, SECOND]].concat(),
        Structure::PrivateKey => [OF_KEYS, CONSTANTS, OF_POWERS].concat(),
        Structure::Curve | Structure::Curve25519 => [CONSTANTS, OF_POINTS].concat(),
    };
    let applies = |field: Field| match field {
        Field::A | Field::B | Field::Order if has_curve => true,
        Field::Exponent | Field::ExponentBits => has_base,
        Field::Modulus | Field::R2ModP | Field::R2ModQ => true,
        _ => field.needs_odd_modulus() || operation.inputs().any(|it| it == field),
    };
    own.into_iter().filter(|&(field, _)| applies(field)).collect()
}

/// The values that it may give.
pub(super) fn outputs(op: Op) -> &'static [(Field, &'static str)] {
    if op::describe(op).structure == Structure::Curve { POINT_RESULT } else { &[RESULT] }
}

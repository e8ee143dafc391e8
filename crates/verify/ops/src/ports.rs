//! The usual names of the ports that carry values, the likeliest first. Each list is words with
//! spaces between them.

use crate::{BARRETT_MU, Field, Operation, Role, Structure};

type Names = [(Field, &'static str)];

const OF_KEYS: &Names = &[
    (Field::P, "p"),
    (Field::Q, "q"),
    (Field::Dp, "dp dmp1"),
    (Field::Dq, "dq dmq1"),
    (Field::Qinv, "qinv iqmp"),
    (Field::R2ModP, "r2modp r2p"),
    (Field::R2ModQ, "r2modq r2q"),
];

const CONSTANTS: &Names = &[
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

const OF_NUMBERS: &Names = &[
    (Field::Modulus, "modulus modulo mod modn keyn n m prime p q"),
    (Field::ExponentBits, "exponentbits expbits ebits explen elen exponentlength explength"),
    (Field::Exponent, "exponent exp e key keye keyed d power pow y k b"),
    (
        Field::Base,
        "base message msg plaintext plain x a m p b g c cipher ciphertext text din data in",
    ),
    (
        Field::A,
        "a x multiplicand lhs u 0 1 src0 src1 din data in c t z product src dat bits payload msg",
    ),
    (Field::B, "b y multiplier rhs v 1 2 src1 src2"),
];

const OF_POINTS: &Names = &[
    (Field::X, "x x1 px xp p1x gx qx pubx pubkeyx keyx"),
    (Field::Y, "y y1 py yp p1y gy qy puby pubkeyy keyy"),
    (Field::X2, "x2 qx xq p2x"),
    (Field::Y2, "y2 qy yq p2y"),
    (Field::Infinity, "infinity inf inf1 pinf infinity1"),
    (Field::Infinity2, "infinity2 inf2 qinf"),
    (Field::Scalar, "scalar k key d privatekey privkey priv"),
    (Field::U, "u x point px"),
    (Field::Modulus, "modulus prime mod p m"),
    (Field::Order, "order"),
    (Field::A, "a curvea"),
    (Field::B, "b curveb"),
];

const RESULTS: &Names = &[
    (
        Field::Result,
        "result verifyr res product prod r dout out o data tdata z c y p s sum diff inverse inv cipher cypher x u q dst dat bits payload msg",
    ),
    (Field::ResultX, "resultx resx rx xr x3 x qx xq shared sharedkey secret"),
    (Field::ResultY, "resulty resy ry yr y3 y qy yq"),
    (Field::ResultInfinity, "resultinfinity infinity inf rinf inf3 isinf isinfinity atinfinity"),
];

impl Operation {
    /// The values that a core may take, with their ports. An earlier one has the first pick.
    pub fn input_ports(&self) -> Vec<(Field, String)> {
        let has_points = matches!(self.structure, Structure::Curve | Structure::Curve25519);
        // A Montgomery multiplier's mu is its N′.
        let mu = [(if self.is_scaled_by_r { Field::NPrime } else { BARRETT_MU }, "mu barrettmu")];
        let shared = [OF_KEYS, CONSTANTS, if has_points { OF_POINTS } else { OF_NUMBERS }, &mu];
        self.ports(&shared.concat(), |role| role != Role::Output)
    }

    /// The values that it may give, likewise.
    pub fn output_ports(&self) -> Vec<(Field, String)> {
        self.ports(RESULTS, |role| role == Role::Output)
    }

    /// Those of its named fields, then those of the `shared` ones that it has.
    fn ports(&self, shared: &Names, has: fn(Role) -> bool) -> Vec<(Field, String)> {
        let own = self.fields.iter().filter(|it| matches!(it.field, Field::Named(_)));
        let own = own.map(|it| (it.field, it.field.name().replace('_', "") + " " + it.ports));
        let all = own.chain(shared.iter().map(|&(field, names)| (field, names.to_owned())));
        all.filter(|(field, _)| self.fields().any(|it| it.field == *field && has(it.role)))
            .collect()
    }
}

//! ECDSA by FIPS 186-5, and ECDH by SP 800-56A.

use cryptosim_kernel::Bits;

use super::points::{G, Group, Q};
use super::{CHECKS, Weierstrass};
use crate::Config;
use crate::assembler::{Assembler, code};

impl Weierstrass {
    pub(super) fn sign(
        self,
        config: Config,
        constants: &[(String, Bits)],
        digest_bits: usize,
    ) -> Assembler<'_> {
        let inputs = [("scalar", 0), ("nonce", 0), ("digest", digest_bits)];
        let mut it = Assembler::new(config, constants, &inputs, &["$valid", "r", "s"]);
        it.begin_checks();
        it.require_scalar("scalar");
        it.require_scalar("nonce");
        self.group().multiply(&mut it, ("nonce", G), self.order_bits);
        self.affine_x(&mut it);
        it.modulus = "n";
        code!(it, "v = exact*n_r2; w = nonce*n_r2");
        it.require_nonzero("v");
        code!(it, "x1 = exact");
        it.invert("w", self.order_bits);
        self.digest(&mut it, digest_bits);
        code!(it, "w = scalar*n_r2; w = v*w; w = w + t; w = w*power");
        it.require_nonzero("w");
        it.conclude();
        code!(it, "r = $valid*x1; s = $valid*exact");
        it
    }

    pub(super) fn verify(
        self,
        config: Config,
        constants: &[(String, Bits)],
        digest_bits: usize,
    ) -> Assembler<'_> {
        let inputs = [("x", 0), ("y", 0), ("digest", digest_bits), ("r", 0), ("s", 0)];
        let mut it = Assembler::new(config, constants, &inputs, &["$valid"]);
        it.begin_checks();
        it.require_scalar("r");
        it.require_scalar("s");
        self.public_key(&mut it);
        it.modulus = "n";
        code!(it, "w = s*n_r2");
        it.invert("w", self.order_bits);
        it.enter(&CHECKS);
        self.digest(&mut it, digest_bits);
        code!(it, "v = t*power; w = r*n_r2; w = w*power");
        for factor in ["v", "w"] {
            it.residue(factor);
            code!(it, "{factor} = exact");
        }
        it.modulus = "p";
        self.group().sum_of_multiples(&mut it, &[("v", G), ("w", Q)], self.order_bits);
        it.require_nonzero("z1");
        if self.is_order_large {
            // x is r, or r + n if that is below p. Holding both against x1/z1 spares the inversion.
            it.require_below("r", "p");
            it.sign_of("r + n - p");
            code!(it, "w = r - $sign*n; v = r*p_r2; w = w*p_r2; v = v*z1; w = w*z1");
            code!(it, "v = x1 - v; w = x1 - w; t = v*w");
        } else {
            self.affine_x(&mut it);
            it.modulus = "n";
            code!(it, "t = exact - r; t = t*n_r2");
        }
        it.require_zero("t");
        it.conclude();
        it
    }

    pub(super) fn agree(self, config: Config, constants: &[(String, Bits)]) -> Assembler<'_> {
        let inputs = [("scalar", 0), ("x", 0), ("y", 0)];
        let mut it = Assembler::new(config, constants, &inputs, &["$valid", "result_x"]);
        it.begin_checks();
        it.require_scalar("scalar");
        self.public_key(&mut it);
        // A refused point may have a small order, and the power drawn would show the scalar's residue.
        it.conclude();
        code!(it, "w = $valid*scalar");
        self.group().multiply(&mut it, ("w", Q), self.order_bits);
        self.affine_x(&mut it);
        code!(it, "result_x = $valid*exact");
        it
    }

    fn group(self) -> Group {
        Group::Weierstrass(self.a)
    }

    /// Checks the inputs `x` and `y`, and makes them Q. Infinity, as (0, 0), is off the curve or of order 2.
    fn public_key(self, it: &mut Assembler<'_>) {
        it.require_below("x", "p");
        it.require_below("y", "p");
        code!(it, "qx = x*p_r2; qy = y*p_r2; t = qx*qx; t = t + a; t = t*qx");
        code!(it, "v = qy*qy; t = v - t; t = t - b");
        it.require_zero("t");
        if self.has_cofactor {
            self.group().multiply(it, ("n", Q), self.order_bits);
            it.enter(&CHECKS);
            it.require_zero("z1");
            it.require_nonzero("y1");
        }
    }

    /// Sets `t` to the digest's leftmost bits, as many as n has, in Montgomery's form modulo n.
    fn digest(self, it: &mut Assembler<'_>, bits: usize) {
        code!(it, "t = digest >> {}; t = t*n_r2", bits.saturating_sub(self.order_bits));
    }

    /// Sets `exact` to the running point's x.
    fn affine_x(self, it: &mut Assembler<'_>) {
        it.invert("z1", self.field_bits);
        code!(it, "t = x1*power");
        it.residue("t");
    }
}

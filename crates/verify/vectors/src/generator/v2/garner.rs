//! The products by which a Montgomery core finds Garner's h = d·qinv mod p, where d = mp − mq.

use cryptosim_reference::montgomery::Constants;
use cryptosim_reference::rsa::Private;
use num_bigint::BigUint;
use num_traits::One;

/// The Montgomery product of d·`scale` mod p and a `constant`.
pub(super) struct Step {
    pub(super) scale: BigUint,
    pub(super) constant: BigUint,
}

impl Step {
    /// Its value before p is subtracted.
    pub(super) fn raw(&self, p: &Constants, d: &BigUint) -> BigUint {
        p.product(&(d * &self.scale % &p.modulus), &self.constant).raw
    }
}

/// One product, if qinv is stored in Montgomery form. Otherwise two, with R² first or last.
pub(super) fn steps(key: &Private, p: &Constants) -> [Step; 5] {
    let Constants { r_mod_n, r2_mod_n, r_inv, .. } = p;
    let (one, qinv) = (BigUint::one, &key.qinv);
    [
        Step { scale: one(), constant: qinv * r_mod_n % &key.p },
        Step { scale: one(), constant: r2_mod_n.clone() },
        Step { scale: r_mod_n.clone(), constant: qinv.clone() },
        Step { scale: one(), constant: qinv.clone() },
        Step { scale: qinv * r_inv % &key.p, constant: r2_mod_n.clone() },
    ]
}

//! The stages of directed cases. Each recipe is seeded by its name, and may draw what a target
//! cannot take: the scope drops that.

mod classic;
mod coordinates;
mod halves;
mod numbers;
mod scalars;
mod searched;
mod x25519;

use cryptosim_ops::Field;
use cryptosim_reference::montgomery::ones;

pub(super) use self::classic::follow;
pub(in crate::generator) use self::scalars::window_breakers;
use super::staged::Merit;
use super::{Draft, Drawing, Scope, Style, batches};
use crate::carries::Carries;
use crate::generator::V2Op;
use crate::generator::sequence::Progress;

type Stage = fn(&Scope, &Carries, &mut dyn FnMut(Progress)) -> Vec<Draft>;

/// The cheapest first.
pub(super) const STAGES: [(Stage, Merit); 3] =
    [(head, Merit::TagOrEvent), (corners, Merit::Tag), (searched::cases, Merit::TagOrEvent)];

/// The first case: one without structure, which shows a wrong R or word order at once.
pub(super) fn ordinary(scope: &Scope) -> Draft {
    quick(&mut Drawing::new(scope, "ordinary"), Style::Uniform)
}

fn head(scope: &Scope, _: &Carries, _: &mut dyn FnMut(Progress)) -> Vec<Draft> {
    let mut drawing = Drawing::new(scope, "head");
    let patterned = [Style::Patterned; 3].map(|it| quick(&mut drawing, it));
    [ordinary(scope)].into_iter().chain(patterned).collect()
}

/// A case whose exponent, if it has one, is short.
fn quick(drawing: &mut Drawing<'_>, style: Style) -> Draft {
    let (modulus, target) = (drawing.modulus(style), &drawing.scope.target);
    let exponent = ones(target.exponent_bits.unwrap_or(target.bits).min(3));
    drawing.case(&modulus, style).with(Field::Exponent, exponent)
}

fn corners(scope: &Scope, _: &Carries, progress: &mut dyn FnMut(Progress)) -> Vec<Draft> {
    if scope.op == V2Op::X25519 {
        return x25519::corners(scope);
    }
    let moduli = batches::whole("moduli", progress, || classic::moduli(scope));
    let main = &moduli.main;
    let own = batches::whole("corners", progress, || match scope.op {
        V2Op::Modexp => vec![numbers::unreduced(scope, main)],
        V2Op::Montmul | V2Op::Modmul => {
            vec![numbers::unreduced(scope, main), numbers::runs(scope, main)]
        }
        V2Op::Modadd | V2Op::Modsub => {
            vec![numbers::unreduced(scope, main), numbers::ripples(scope, &moduli)]
        }
        V2Op::Reduce => vec![numbers::wide(scope, &moduli), numbers::runs(scope, main)],
        V2Op::Modinv => vec![numbers::unreduced(scope, main), numbers::powers(scope, &moduli)],
        V2Op::RsaCrt => vec![numbers::unreduced(scope, main), halves::corners(scope, &moduli)],
        V2Op::ScalarMult => vec![scalars::corners(scope, main), coordinates::corners(scope, main)],
        V2Op::PointAdd | V2Op::PointDouble => vec![coordinates::corners(scope, main)],
        V2Op::X25519 => Vec::new(),
    });
    [classic::cases(scope, &moduli, progress), own.concat(), numbers::even(scope)].concat()
}

//! Which of a model's signals only sequence the work. They are the same for every base or point,
//! so their agreement says nothing about the arithmetic.

use cryptosim_kernel::Description;

use crate::filter::matches;

/// The design that has the signal at `path`, and its path there: in a system, it may be a processor's.
fn owner<'a>(design: &'a Description, path: &'a str) -> (&'a Description, &'a str) {
    let inner = path.split_once('.').filter(|(scope, _)| scope.starts_with("processor"));
    design.processor.zip(inner.map(|(_, rest)| rest)).unwrap_or((design, path))
}

pub(super) fn is_control(design: &Description, path: &str) -> bool {
    let (design, path) = owner(design, path);
    design.control_signals.iter().any(|glob| matches(glob, path))
}

/// Whether it is the controller's copy of the exponent or the scalar.
pub(super) fn is_exponent(design: &Description, path: &str) -> bool {
    let (design, path) = owner(design, path);
    design.exponent_signal == Some(path)
}

//! What crosses the boundary: codes, messages, strings and words.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cryptosim_text::{flag, respell};
use num_bigint::BigUint;

/// Done and right.
pub const CRYPTOSIM_OK: c_int = 0;
/// A comparison failed.
pub const CRYPTOSIM_MISMATCH: c_int = 1;
/// An argument cannot be used. The model has not changed.
pub const CRYPTOSIM_INVALID: c_int = 2;
/// A bug in cryptosim. Free the model.
pub const CRYPTOSIM_INTERNAL: c_int = 3;

/// Far more words than any register has.
const MOST_WORDS: usize = 1 << 20;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub(crate) struct Failure(pub(crate) c_int, pub(crate) String);

impl<E: Display> From<E> for Failure {
    #[cold]
    #[inline(never)]
    fn from(cause: E) -> Self {
        Self(CRYPTOSIM_INVALID, respell(&cause.to_string(), flag))
    }
}

/// Why this thread's last failing call failed. It is valid until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn cryptosim_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs `call`, and turns its failure or its panic into a code and a message.
#[inline]
pub(crate) fn guarded(call: impl FnOnce() -> Result<(), Failure>) -> c_int {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => CRYPTOSIM_OK,
        Ok(Err(failure)) => report(failure),
        Err(panic) => report_bug(panic),
    }
}

#[cold]
#[inline(never)]
fn report(Failure(code, text): Failure) -> c_int {
    _ = MESSAGE.try_with(|message| message.replace(CString::new(text).unwrap_or_default()));
    code
}

#[cold]
#[inline(never)]
fn report_bug(_: Box<dyn Any + Send>) -> c_int {
    report(Failure(CRYPTOSIM_INTERNAL, "this is a bug in cryptosim".into()))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str, Failure> {
    if pointer.is_null() {
        Err("a string is null")?
    } else {
        Ok(unsafe { CStr::from_ptr(pointer) }.to_str()?)
    }
}

#[inline]
pub(crate) unsafe fn place<'a, T>(pointer: *mut T) -> Result<&'a mut T, Failure> {
    Ok(unsafe { pointer.as_mut() }.ok_or("a pointer is null")?)
}

#[inline]
fn length(pointer: *const u32, words: c_int) -> Result<usize, Failure> {
    let words = usize::try_from(words)
        .ok()
        .filter(|words| (1..=MOST_WORDS).contains(words) && !pointer.is_null());
    Ok(words.ok_or("a number is null, or its count of words is not from 1 to 2^20")?)
}

#[inline]
pub(crate) unsafe fn slice<'a>(pointer: *const u32, words: c_int) -> Result<&'a [u32], Failure> {
    Ok(unsafe { std::slice::from_raw_parts(pointer, length(pointer, words)?) })
}

pub(crate) unsafe fn number(pointer: *const u32, words: c_int) -> Result<BigUint, Failure> {
    Ok(BigUint::from_slice(unsafe { slice(pointer, words) }?))
}

pub(crate) unsafe fn store(
    value: &BigUint,
    pointer: *mut u32,
    words: c_int,
) -> Result<(), Failure> {
    unsafe { store_limbs(&value.to_u64_digits(), pointer, words) }
}

/// `limbs` have no leading zero.
#[inline]
pub(crate) unsafe fn store_limbs(
    limbs: &[u64],
    pointer: *mut u32,
    words: c_int,
) -> Result<(), Failure> {
    let needed = 2 * limbs.len() - usize::from(limbs.last().is_some_and(|top| top >> 32 == 0));
    let room = length(pointer, words)?;
    if needed > room {
        Err(format!("the value needs {needed} words, and there is room for {room}"))?;
    }
    let words = unsafe { std::slice::from_raw_parts_mut(pointer.cast::<MaybeUninit<u32>>(), room) };
    let (pairs, _) = words.as_chunks_mut::<2>();
    for (pair, &limb) in pairs.iter_mut().zip(limbs) {
        *pair = [limb as u32, (limb >> 32) as u32].map(MaybeUninit::new);
    }
    if needed % 2 == 1 {
        words[needed - 1].write(limbs[needed / 2] as u32);
    }
    words[needed..].iter_mut().for_each(|word| _ = word.write(0));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_comes_back_as_a_code() {
        assert_eq!(guarded(|| panic!("planted")), CRYPTOSIM_INTERNAL);
        assert_eq!(unsafe { CStr::from_ptr(cryptosim_message()) }, c"this is a bug in cryptosim");
    }
}

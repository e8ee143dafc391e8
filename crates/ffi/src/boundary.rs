//! What crosses the boundary: codes, messages, strings and words.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::fmt::Display;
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
    let bug = |_| Err(Failure(CRYPTOSIM_INTERNAL, "this is a bug in cryptosim".into()));
    let Err(Failure(code, text)) = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(bug) else {
        return CRYPTOSIM_OK;
    };
    _ = MESSAGE.try_with(|message| message.replace(CString::new(text).unwrap_or_default()));
    code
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
    let (mut digits, room) = (value.to_u32_digits(), length(pointer, words)?);
    if digits.len() > room {
        Err(format!("the value needs {} words, and there is room for {room}", digits.len()))?;
    }
    digits.resize(room, 0);
    unsafe { pointer.copy_from(digits.as_ptr(), room) };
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

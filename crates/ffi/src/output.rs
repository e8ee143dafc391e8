//! The outputs of a call that fails.
//!
//! A simulator copies every `output` argument back, whatever the call returned. One that was left
//! unwritten would be read as a wild pointer or as an arbitrary number.

use std::ffi::{c_char, c_int, c_longlong};

use crate::boundary::{CRYPTOSIM_OK, Failure, guarded, store};
use crate::model::CryptosimModel;

pub(crate) enum Output {
    Number { value: *mut u32, words: c_int },
    Int(*mut c_int),
    Long(*mut c_longlong),
    Text(*mut *const c_char),
    Model(*mut *mut CryptosimModel),
}

unsafe fn write<T>(pointer: *mut T, value: T) {
    if !pointer.is_null() {
        unsafe { pointer.write(value) };
    }
}

/// [`guarded`], with the `outputs` made empty if it fails. They are not touched before, as a
/// result may share its words with an operand.
pub(crate) unsafe fn answered<const N: usize>(
    outputs: [Output; N],
    call: impl FnOnce() -> Result<(), Failure>,
) -> c_int {
    let code = guarded(call);
    for output in outputs.into_iter().filter(|_| code != CRYPTOSIM_OK) {
        unsafe {
            match output {
                Output::Number { value, words } => _ = store(&0u32.into(), value, words),
                Output::Int(value) => write(value, 0),
                Output::Long(value) => write(value, 0),
                Output::Text(text) => write(text, c"".as_ptr()),
                Output::Model(model) => write(model, std::ptr::null_mut()),
            }
        }
    }
    code
}

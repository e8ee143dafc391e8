//! The functions as C calls them.

use std::ffi::{CStr, CString, c_int};
use std::ptr::{null, null_mut};

use cryptosim_ffi::*;
use num_bigint::BigUint;

const TOY: &CStr = c"p = 23\na = 1\nb = 1\ngx = 3\ngy = 10\nn = 28\nh = 1";

#[track_caller]
fn assert_fails((code, due): (c_int, c_int), part: &str) {
    let message = unsafe { CStr::from_ptr(cryptosim_message()) }.to_str().unwrap();
    assert!(code == due && message.contains(part), "{code}: {message}");
}

#[test]
fn the_reference_operations_give_small_known_values() {
    let (mut results, mut is_infinity) = ([0; 5], 1);
    let [product, sum, difference, x, y] = &mut results;
    let codes = unsafe {
        [
            cryptosim_montmul(product, &13, &5, &6, 1, 4),
            cryptosim_modadd(sum, &13, &9, &6, 1),
            cryptosim_modsub(difference, &13, &5, &6, 1),
            cryptosim_scalar_mult(x, y, &mut is_infinity, TOY.as_ptr(), &2, &3, &10, 1),
        ]
    };
    assert_eq!((codes, results, is_infinity), ([CRYPTOSIM_OK; 4], [10, 2, 12, 7, 12], 0));
}

#[test]
fn a_point_multiplication_is_listed_watched_and_compared() {
    let (mut model, mut path, mut bits) = (null_mut(), null(), 0);
    unsafe {
        assert_eq!(
            cryptosim_create(c"--arch ECC --multipliers=3".as_ptr(), &mut model),
            CRYPTOSIM_OK
        );
        assert_eq!(cryptosim_load_point(model, TOY.as_ptr(), &2, &3, &10, 1), CRYPTOSIM_OK);
        assert_eq!(cryptosim_signal(model, 1, &mut path, &mut bits), CRYPTOSIM_OK);
        assert_eq!((CStr::from_ptr(path), bits), (c"control.pc", 12));
        assert_eq!(cryptosim_watch(model, c"control.pc, running".as_ptr(), 13), CRYPTOSIM_OK);
        assert_eq!(cryptosim_compare(model, &0b01), CRYPTOSIM_OK);
        assert_fails(
            (cryptosim_compare(model, &0b01), CRYPTOSIM_MISMATCH),
            "control.pc differs on cycle 1",
        );
        cryptosim_free(model);
    }
}

#[test]
fn the_signature_engine_signs_and_then_verifies() {
    let curve = c"p = 65521\na = -3\nb = 10\ngx = 1\ngy = 724\nn = 65183\nh = 1".as_ptr();
    let mut model = null_mut();
    unsafe {
        assert_eq!(cryptosim_create(c"--arch pka --dsps 4".as_ptr(), &mut model), CRYPTOSIM_OK);
        let load = |op: &CStr, inputs: &[u32]| {
            cryptosim_load_protocol(model, op.as_ptr(), curve, inputs.as_ptr(), 1, 2)
        };
        let output = |name: &CStr| {
            let mut value = 7;
            assert_eq!(cryptosim_step(model, 1 << 20), CRYPTOSIM_OK);
            assert_eq!(cryptosim_output(model, name.as_ptr(), &mut value, 1), CRYPTOSIM_OK);
            value
        };
        // With a key and a nonce of 1, r is the x of G, and s is the digest plus r.
        assert_eq!(load(c"sign", &[1, 1, 500]), CRYPTOSIM_OK);
        assert_fails(
            (cryptosim_output(model, c"r".as_ptr(), &mut 0, 1), CRYPTOSIM_INVALID),
            "not finished",
        );
        assert_eq!([c"valid", c"r", c"s"].map(output), [1, 1, 501]);
        for (s, valid) in [(501, 1), (502, 0)] {
            assert_eq!(load(c"verify", &[1, 724, 500, 1, s]), CRYPTOSIM_OK);
            assert_eq!(output(c"valid"), valid);
        }
        assert_fails(
            (cryptosim_output(model, c"r".as_ptr(), &mut 0, 1), CRYPTOSIM_INVALID),
            "are valid",
        );
        assert_fails(
            (load(c"sign", &[1, 1, 1 << 16]), CRYPTOSIM_INVALID),
            "digest has more than 16",
        );
        assert_fails((load(c"encrypt", &[1; 5]), CRYPTOSIM_INVALID), "sign, verify or ecdh");
        cryptosim_free(model);
    }
}

/// Every signal's path and bits, and their concatenation with the first highest.
unsafe fn whole_state(model: *mut CryptosimModel) -> (Vec<(String, u64)>, BigUint) {
    let (mut signals, mut state) = (Vec::new(), BigUint::ZERO);
    let (mut path, mut bits, mut value) = (null(), 0, [0; 512]);
    unsafe {
        while cryptosim_signal(model, signals.len() as c_int, &mut path, &mut bits) == CRYPTOSIM_OK
        {
            assert_eq!(cryptosim_read(model, path, value.as_mut_ptr(), 512), CRYPTOSIM_OK);
            let mut probed = [7; 512];
            let code = cryptosim_probe(model, signals.len() as c_int, probed.as_mut_ptr(), 512);
            assert_eq!((code, probed), (CRYPTOSIM_OK, value));
            signals.push((CStr::from_ptr(path).to_str().unwrap().to_owned(), bits as u64));
            state = state << bits | BigUint::from_slice(&value);
        }
    }
    (signals, state)
}

#[test]
fn every_bit_of_wide_and_unaligned_signals_is_compared() {
    let (modulus, base) = ([0x9e37_79b9; 4], [0x7f4a_7c15; 4]);
    for flags in [
        c"--arch serial --bits 130 --s 13",
        c"--arch serial --bits 130 --s 100",
        c"--arch carry-save --bits 130",
        c"--arch systolic --bits 131",
        c"--arch dsp --bits 131 --dsps 3 --window 2",
    ] {
        let mut model = null_mut();
        unsafe {
            assert_eq!(cryptosim_create(flags.as_ptr(), &mut model), CRYPTOSIM_OK);
            let [modulus, base] = [modulus.as_ptr(), base.as_ptr()];
            assert_eq!(cryptosim_load(model, modulus, base, base, 4, -1), CRYPTOSIM_OK);
            assert_eq!(cryptosim_step(model, 2_500), CRYPTOSIM_OK);
            let (signals, state) = whole_state(model);
            let (paths, widths): (Vec<_>, Vec<_>) = signals.into_iter().unzip();
            let (list, bits) = (CString::new(paths.join(",")).unwrap(), widths.iter().sum::<u64>());
            assert_eq!(cryptosim_watch(model, list.as_ptr(), bits as c_int), CRYPTOSIM_OK);

            // Bits above the concatenation are undefined in DPI-C, so one is set.
            let compare = |state: BigUint| {
                cryptosim_compare(
                    model,
                    (state | BigUint::from(1u32) << bits).to_u32_digits().as_ptr(),
                )
            };
            let owners = paths
                .iter()
                .zip(widths)
                .rev()
                .flat_map(|(path, width)| (0..width).map(move |_| path));
            for (bit, path) in owners.enumerate() {
                let code = compare(&state ^ BigUint::from(1u32) << bit);
                assert_fails((code, CRYPTOSIM_MISMATCH), &format!("{path} differs on cycle 2500"));
            }
            assert_eq!(compare(state), CRYPTOSIM_OK);
            for _ in 0..500 {
                assert_eq!(compare(whole_state(model).1), CRYPTOSIM_OK);
            }
            cryptosim_free(model);
        }
    }
}

#[test]
fn misuse_gets_a_code_and_a_message() {
    let (mut model, mut word) = (null_mut(), 7);
    let invalid = |code, part| assert_fails((code, CRYPTOSIM_INVALID), part);
    unsafe {
        for (flags, part) in [
            (c"--arch serial --radix 4", "--radix is no flag of --arch serial"),
            (c"--arch serial --s 8 --s 16", "twice"),
            (c"--arch serial --s wide", "--s:"),
            (c"--arch ecc --memory none", "distributed or central"),
            (c"--arch ecc --curve P-256", "cryptosim_load_point"),
            (c"", "--arch"),
            (c"--arch abacus", "serial"),
            (c"--arch serial --s 1", "from 4"),
            (c"serial", "no flag"),
        ] {
            invalid(cryptosim_create(flags.as_ptr(), &mut model), part);
        }
        invalid(cryptosim_create(null(), &mut model), "null");
        invalid(cryptosim_step(model, 1), "null");
        cryptosim_free(model);
        assert_eq!(
            cryptosim_create(c"--arch systolic --bits 64".as_ptr(), &mut model),
            CRYPTOSIM_OK
        );
        invalid(cryptosim_step(model, 1), "no job");
        invalid(cryptosim_load(model, &10, &3, &2, 1, -1), "even");
        invalid(cryptosim_load(model, &11, &3, &2, -1, -1), "words");
        invalid(cryptosim_load(model, &11, &3, &2, 1, 1), "exponent");
        invalid(cryptosim_load_point(model, c"P-256".as_ptr(), &1, &1, &1, 1), "not on the curve");
        assert_eq!(cryptosim_load(model, &11, &3, &2, 1, -1), CRYPTOSIM_OK);
        invalid(cryptosim_step(model, -1), "backwards");
        invalid(cryptosim_compare(model, &0), "cryptosim_watch");
        invalid(cryptosim_watch(model, c"result_word".as_ptr(), 9), "8 bits");
        invalid(cryptosim_read(model, c"nothing".as_ptr(), &mut word, 1), "no signal");
        invalid(cryptosim_probe(model, -1, &mut word, 1), "no signal -1");
        cryptosim_free(model);
    }
}

#[test]
fn a_call_that_fails_writes_every_output() {
    let (mut model, mut path) = (std::ptr::dangling_mut(), null());
    let (mut cycle, mut flags, mut numbers) = (7, [7; 3], [[7; 2]; 7]);
    let [done, bits, is_infinity] = &mut flags;
    let [read, power, product, sum, difference, x, y] =
        numbers.each_mut().map(|it| it.as_mut_ptr());
    let (even, curve) = ([10, 0].as_ptr(), c"none".as_ptr());
    let codes = unsafe {
        [
            cryptosim_create(c"--arch abacus".as_ptr(), &mut model),
            cryptosim_progress(model, &mut cycle, done),
            cryptosim_signal(model, 0, &mut path, bits),
            cryptosim_read(model, c"z.a".as_ptr(), read, 2),
            cryptosim_modexp(power, even, even, even, 2),
            cryptosim_montmul(product, even, even, even, 2, 8),
            cryptosim_modadd(sum, null(), even, even, 2),
            cryptosim_modsub(difference, null(), even, even, 2),
            cryptosim_scalar_mult(x, y, is_infinity, curve, even, even, even, 2),
        ]
    };
    assert_eq!(codes, [CRYPTOSIM_INVALID; 9]);
    assert_eq!((model, cycle, flags, numbers), (null_mut(), 0, [0; 3], [[0; 2]; 7]));
    assert_eq!(unsafe { CStr::from_ptr(path) }, c"");

    // One output that is null does not excuse the other.
    let mut bits = 7;
    assert_eq!(unsafe { cryptosim_signal(model, 0, null_mut(), &mut bits) }, CRYPTOSIM_INVALID);
    assert_eq!(bits, 0);
}

#[test]
fn a_result_may_replace_its_operand() {
    let mut value = 9;
    let place = &raw mut value;
    assert_eq!((unsafe { cryptosim_modadd(place, &13, place, &6, 1) }, value), (CRYPTOSIM_OK, 2));
}

#[test]
fn a_switch_needs_no_value() {
    for flags in [c"--redundant --arch carry-save", c"--arch carry-save --redundant=yes"] {
        let (mut model, mut cycle, mut done) = (null_mut(), 0, 0);
        unsafe {
            assert_eq!(cryptosim_create(flags.as_ptr(), &mut model), CRYPTOSIM_OK);
            assert_eq!(cryptosim_load(model, &13, &3, &7, 1, -1), CRYPTOSIM_OK);
            assert_eq!(cryptosim_step(model, 1000), CRYPTOSIM_OK);
            assert_eq!(cryptosim_progress(model, &mut cycle, &mut done), CRYPTOSIM_OK);
            cryptosim_free(model);
        }
        assert_eq!((cycle, done), (9 * 4 + 11, 1));
    }
}

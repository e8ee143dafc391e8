//! What the host can and cannot get from the ports.

use cryptosim_serial::Variant;

use super::*;
use crate::{Exponent, Refusal};

const SECRET: u64 = 0x5ec2_e701;

/// Every word that the host can read.
fn readable(system: &System) -> impl Iterator<Item = u32> {
    let ScratchPad { table, staging, data } = &system.datapath.scratch_pad;
    [table, staging, data].into_iter().flatten().copied()
}

/// Two processors, and a key in slot 0 of 2.
fn loaded() -> System {
    let processor = cryptosim_serial::Config {
        bits: 32,
        word_bits: 32,
        variant: Variant::Saggese,
        is_single: false,
        always_multiplies: false,
    };
    let mut system = System::new(
        Config { processor, cores: 2, keys: 2, exponent_bits: 32, slow_halves: 5 },
        true,
    );
    system.read_key(0, &key());
    assert!(readable(&system).any(|word| u64::from(word) == SECRET));
    assert_eq!(wait(&mut system), Status::Void);
    system
}

/// 2⁶⁸ mod (2³² − 5) is 400.
fn key() -> Key {
    Key {
        modulus: 0xffff_fffb.into(),
        factor: 400.into(),
        exponents: [(3.into(), 2), (SECRET.into(), 32)],
        crt: [0xc1, 0xc2, 0xc3, 0xc4, 0xc5].map(Bits::from),
    }
}

fn wait(system: &mut System) -> Status {
    loop {
        system.run(1 << 20);
        assert!(
            system.controller.state == State::LoadKey
                || system.controller.state == State::Wipe
                || readable(system).all(|word| u64::from(word) != SECRET)
        );
        if let Some(status) = system.status() {
            return status;
        }
    }
}

#[test]
fn no_command_brings_a_key_back_and_the_staging_memory_is_wiped() {
    for byte in 0..=255 {
        let mut system = loaded();
        assert!(readable(&system).all(|word| word == 0));
        system.request(0, Request { slot: 0, exponent: Exponent::Private }, &2.into());
        assert_eq!(wait(&mut system), Status::Done(0));
        system.command(byte);
        let refusal = Status::Refused(Refusal::UnknownCommand(byte));
        assert_eq!(wait(&mut system), if (1..=3).contains(&byte) { Status::Void } else { refusal });
    }
}

#[test]
fn an_entry_of_the_store_ends_with_the_crt_fields() {
    let entry = [2, 32, 0xffff_fffb, 400, 3, 0, SECRET as u32, 0xc1, 0xc2, 0xc3, 0xc4, 0xc5];
    assert_eq!(loaded().datapath.key_store, [entry, [0; 12]].concat());
}

#[test]
fn a_processor_starts_its_second_job_with_what_the_first_left() {
    let mut system = loaded();
    let read = |system: &System, path| {
        let (model, mut value) =
            (system.datapath.cores[0].model.as_ref().unwrap(), Bits::default());
        model.read(model.find(path).unwrap(), &mut value);
        value
    };
    let left = |system: &System| ["memory.two_b_plus_n", "p.sum"].map(|it| read(system, it));
    system.request(0, Request::default(), &5.into());
    assert_eq!(wait(&mut system), Status::Done(0));
    let before = left(&system);
    assert_eq!(before[0], 0xffff_fffd.into());

    system.request(0, Request::default(), &6.into());
    while !system.controller.busy[0] {
        system.step();
    }
    assert_eq!((left(&system), read(&system, "z.u")), (before, 6.into()));
    assert_eq!((wait(&mut system), system.data(0)), (Status::Done(0), 216.into()));
}

#[test]
fn a_refused_key_is_wiped_too() {
    let mut system = loaded();
    system.read_key(2, &key());
    assert_eq!(wait(&mut system), Status::Refused(Refusal::StoreFull));
    assert!(readable(&system).all(|word| word == 0));
}

#[test]
fn a_refused_request_leaves_the_running_one_alone() {
    let (mut system, cube) = (loaded(), Request::default());
    system.request(1, cube, &5.into());
    while !system.controller.busy[1] {
        system.step();
    }
    system.request(0, Request { slot: 1, ..cube }, &6.into());
    system.request(1, cube, &7.into());
    let statuses = [(); 3].map(|()| wait(&mut system));
    let [unknown, busy] = [Refusal::UnknownKey(0), Refusal::Busy(1)].map(Status::Refused);
    assert_eq!((statuses, system.data(1)), ([unknown, busy, Status::Done(1)], 125.into()));
}

/// The second request comes at every time before, while and after the first processor finishes.
#[test]
fn stretches_of_edges_equal_single_steps() {
    let history = |delay: u64, advance: fn(&mut System, u64) -> u64| {
        let (mut system, mut now, mut statuses) = (loaded(), 0, Vec::new());
        for (core, end) in [(0, delay), (1, 2000)] {
            system.request(core, Request::default(), &5.into());
            while now < end {
                now += advance(&mut system, end - now);
                statuses.extend(system.status().map(|status| (now, status)));
                if system.is_idle() && system.controller.busy.contains(&true) {
                    system.command(Command::Polling as u8);
                }
            }
        }
        (statuses, system.working().collect::<Vec<_>>(), system.usage())
    };
    for delay in 1..400 {
        let stepped = history(delay, |system, _| {
            system.step();
            1
        });
        assert_eq!(stepped.0.len(), 2);
        assert_eq!(history(delay, System::run), stepped, "{delay}");
    }
}

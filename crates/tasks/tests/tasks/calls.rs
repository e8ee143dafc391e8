//! A program may call a task again, and from several threads.

use std::fs;
use std::path::Path;
use std::sync::Barrier;

use cryptosim_tasks::schedule::{Request, execute};
use cryptosim_tasks::{Call, Error, Obstacle};
use tempfile::TempDir;

const FORMULA: &str = "input x, y\nz = x * y\n";

fn export(formula: &str, to: &Path) -> Request {
    let (formula, export) = (formula.to_owned(), Some(to.to_owned()));
    Request { formula, export, force: true, ..Request::default() }
}

#[test]
fn a_second_call_may_write_the_same_output() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("out.memh");
    let written = |formula| {
        execute(&export(formula, &out), &mut ()).unwrap();
        fs::read(&out).unwrap()
    };
    let first = written("double");
    assert_ne!(written("add"), first);
    // A front end's own call changes nothing.
    let _call = Call::begin();
    assert_eq!([written("double"), written("double")], [first.clone(), first]);
}

#[test]
fn an_input_is_spared_by_its_own_call_alone() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("mine");
    fs::write(&path, FORMULA).unwrap();
    let refusal = execute(&export(path.to_str().unwrap(), &path), &mut ()).err();
    assert!(matches!(refusal, Some(Error::Output { cause: Obstacle::IsInput, .. })), "{refusal:?}");
    assert_eq!(fs::read_to_string(&path).unwrap(), FORMULA);

    execute(&export("double", &path), &mut ()).unwrap();
    assert_ne!(fs::read_to_string(&path).unwrap(), FORMULA);
}

#[test]
fn one_call_cannot_write_an_output_twice() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("out.svg");
    let request = Request { gantt: Some(out.clone()), ..export("double", &out) };
    let refusal = execute(&request, &mut ()).err().unwrap().to_string();
    assert!(refusal.contains("twice"), "{refusal}");
}

#[test]
fn calls_on_two_threads_may_write_the_same_output_at_once() {
    use cryptosim_tasks::staging::{Kind, StagedFile};
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("out.memh");
    execute(&export("double", &out), &mut ()).unwrap();
    let (expected, both_are_open) = (fs::read(&out).unwrap(), Barrier::new(2));
    let call = || {
        let _call = Call::begin();
        let staged = StagedFile::create(&out, Kind::Program, true);
        both_are_open.wait();
        staged.unwrap();
        execute(&export("double", &out), &mut ()).unwrap();
    };
    std::thread::scope(|scope| drop([scope.spawn(call), scope.spawn(call)]));
    assert_eq!(fs::read(&out).unwrap(), expected);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_call_handles_no_signal() {
    const HANG_UP_INTERRUPT_AND_TERMINATE: u64 = 1 << 0 | 1 << 1 | 1 << 14;
    let folder = TempDir::new().unwrap();
    execute(&export("double", &folder.path().join("out.memh")), &mut ()).unwrap();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let caught = u64::from_str_radix(caught.trim(), 16).unwrap();
    assert_eq!(caught & HANG_UP_INTERRUPT_AND_TERMINATE, 0);
}

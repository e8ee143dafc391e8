//! The header and the SystemVerilog package follow the crate.

use std::fs;
use std::path::Path;

fn read(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap_or_default()
}

#[test]
fn the_header_is_what_cbindgen_makes() {
    let (root, mut header) = (Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
    let builder =
        cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(root));
    builder.with_src(root.join("src/lib.rs")).generate().unwrap().write(&mut header);
    let fresh = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cryptosim.h");
    fs::write(&fresh, &header).unwrap();
    assert!(
        read("include/cryptosim.h").as_bytes() == header,
        "copy {} into include/",
        fresh.display()
    );
}

#[test]
fn the_package_has_every_function() {
    let (header, package) = (read("include/cryptosim.h"), read("include/cryptosim_pkg.sv"));
    let calls = header.split([' ', '*']).filter_map(|word| word.split_once('(')).map(|call| call.0);
    let names: Vec<_> = calls.filter(|name| name.starts_with("cryptosim_")).collect();
    assert!(names.len() > 10 && names.iter().all(|name| package.contains(name)), "{names:?}");
}

//! The tests in the README and the tutorial print what they show.

use super::{beside, replace};
use crate::pages::assert_shows;
use crate::shell::manual;

#[test]
#[ignore = "needs Verilator"]
fn the_tutorial_goes_from_first_run_to_fix() {
    let (shell, page, mut commands) =
        (beside("tutorial"), manual("../README.md") + &manual("tutorial.md"), 0);
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(change) = block.strip_prefix("diff\n-") {
            let (clean, fixed) = change.split_once("\n+").unwrap();
            replace(&shell, "montmul.v", clean.trim(), fixed.trim());
        } else if let Some(session) = block.strip_prefix("console\n$ cryptosim ") {
            let (command, shown) = session.split_once('\n').unwrap();
            let has_failure = shown.contains("FAIL") || shown.contains("goes wrong");
            let (output, _) =
                shell.expect(has_failure.into(), &command.replace("examples/rtl/tutorial/", ""));
            assert_shows(shown, &output);
            commands += 1;
        }
    }
    assert!(commands >= 6);
}

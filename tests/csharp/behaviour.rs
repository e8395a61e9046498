//! Checks that are written in C#, in programs/Suite. Each runs on Mono, and all on .NET.

use crate::suite;
use support::mono::Program;

macro_rules! checks {
    ($($test:ident = $class:literal;)*) => {
        pub fn run_all(suite: &Program) {
            $(run(suite, $class);)*
        }

        $(#[test]
        fn $test() {
            let Some(suite) = suite() else { return };
            run(suite, $class);
        })*
    };
}

checks! {
    messages_keep_the_meanings_of_base_msg = "MessageChecks";
    errors_name_the_field_and_limits_hold = "RefusalChecks";
    new_encodings_and_types_read_and_refuse_as_documented = "EncodingChecks";
    copies_are_deep_and_make_no_garbage_once_warm = "CopyChecks";
    the_splitter_and_the_sets_cut_and_dispatch = "FrameChecks";
}

fn run(suite: &Program, class: &str) {
    assert!(suite.run(&[class], "").starts_with("passed "), "{class} ran nothing");
}

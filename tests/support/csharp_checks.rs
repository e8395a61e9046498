//! Makes Rust tests of checks that are written in C#.

use crate::mono::Program;

/// Defines one test for each C# class, and `run_all`, which runs every class in a given program.
/// The first argument is a function that returns the compiled program, or `None` to skip the test.
#[macro_export]
macro_rules! csharp_checks {
    ($suite:path; $($test:ident = $class:literal;)*) => {
        pub fn run_all(suite: &$crate::mono::Program) {
            $($crate::csharp_checks::run(suite, $class);)*
        }

        $(#[test]
        fn $test() {
            let Some(suite) = $suite() else { return };
            $crate::csharp_checks::run(suite, $class);
        })*
    };
}

/// Runs the checks of one class.
pub fn run(suite: &Program, class: &str) {
    assert!(suite.run(&[class], "").starts_with("passed "), "{class} ran nothing");
}

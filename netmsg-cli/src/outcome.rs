/// The result of a subcommand that could do its work. It decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// A difference, a break or a bad frame.
    Finding,
}

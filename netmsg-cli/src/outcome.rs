/// The result of a subcommand that could do its work. It decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// The command found a difference, a breaking change or a bad frame.
    Finding,
}

//! A client in another process, whose clock and sockets are lines on its standard input and output.
//! programs/Puppet.cs and programs/puppet.ts list the lines.

use std::fmt::Display;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

pub struct Puppet {
    process: Child,
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
}

impl Puppet {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        Self { process, input: BufWriter::new(input), output: BufReader::new(output) }
    }

    pub fn tell(&mut self, line: impl Display) {
        writeln!(self.input, "{line}").unwrap();
    }

    /// Lets time pass, and returns what the client has done since the last call.
    pub fn advance(&mut self, ms: u32, polls: bool) -> Vec<String> {
        self.tell(format!("{} {ms}", if polls { "poll" } else { "stall" }));
        self.input.flush().unwrap();
        let mut lines = (&mut self.output).lines();
        std::iter::from_fn(|| Some(lines.next().expect("the client has crashed").unwrap()))
            .take_while(|line| line != "done")
            .collect()
    }
}

impl Drop for Puppet {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

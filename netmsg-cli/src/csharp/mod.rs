#[derive(clap::Args)]
pub struct GenArgs {}

impl GenArgs {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<crate::Outcome> {
        anyhow::bail!("this command is not built yet")
    }
}

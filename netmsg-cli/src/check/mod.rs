#[derive(clap::Args)]
pub struct CheckArgs {}

impl CheckArgs {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<crate::Outcome> {
        anyhow::bail!("this command is not built yet")
    }
}

#[derive(clap::Args)]
pub struct DecodeArgs {}

impl DecodeArgs {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<crate::Outcome> {
        anyhow::bail!("this command is not built yet")
    }
}

#[derive(clap::Args)]
pub struct VerifyArgs {}

impl VerifyArgs {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<crate::Outcome> {
        anyhow::bail!("this command is not built yet")
    }
}

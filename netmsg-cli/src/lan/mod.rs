#[derive(clap::Args)]
pub struct DiscoverArgs {}

impl DiscoverArgs {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<crate::Outcome> {
        anyhow::bail!("this command is not built yet")
    }
}

#[derive(clap::Args)]
pub struct AdvertiseArgs {}

impl AdvertiseArgs {
    pub fn run(self, _out: &mut dyn std::io::Write) -> anyhow::Result<crate::Outcome> {
        anyhow::bail!("this command is not built yet")
    }
}

use anyhow::Result;
use clap::Args;

use super::Outcome;
use super::options::Shared;

/// Draw one frame of a model, map or scene into a PNG file
#[derive(Args)]
pub struct Render {}

impl Render {
    pub fn run(self, shared: &Shared) -> Result<Outcome> {
        shared.offscreen_renderer()?;
        super::print("")?;
        Ok(Outcome::Success)
    }
}

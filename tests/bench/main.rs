//! Draws the real application offscreen: to time its frames, and to film it. See `docs/performance.md`.

mod film;
mod frames;
mod readme;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// Write contact sheets into this folder, instead of timing
    #[arg(long, value_name = "FOLDER")]
    film: Option<PathBuf>,
    /// Write the frames of the README's pictures into this folder, as `docs/record.sh` does
    #[arg(long, value_name = "FOLDER")]
    readme: Option<PathBuf>,
    /// The window's size in pixels
    #[arg(long, num_args = 2, default_values_t = [1920.0, 1080.0])]
    size: Vec<f32>,
    /// The display scale
    #[arg(long, default_value_t = 1.0)]
    scale: f32,
    /// The sample book by default. A riffle of 8 leaves takes 20 pages or more. A folder of archives times the shelf
    book: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Arguments::parse();
    if let Some(folder) = &arguments.readme {
        return readme::record(folder);
    }
    let size_pt = [0, 1].map(|axis| arguments.size[axis] / arguments.scale);
    let launch = riffle::session::Launch { book: arguments.book, ..Default::default() };
    let mut rig = support::rig::Rig::new(launch, None, size_pt, arguments.scale);
    match arguments.film {
        Some(folder) => film::record(&mut rig, &folder)?,
        None => frames::time(&mut rig),
    }
    Ok(())
}

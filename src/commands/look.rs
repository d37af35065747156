//! The options that say how a file is imported and shown, for every command that draws one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use wobble::Subject;
use wobble::asset::Rgb;
use wobble::content::Error;
use wobble::content::import::ImportOptions;
use wobble::math::{Angle, Fixed};
use wobble::picture::{Camera, Fog, Size};

use super::terminal::{progress, warn};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "View options")]
pub struct Look {
    /// Where the camera is, in the file's units [default: framed to fit, or a map's player start]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub eye: Option<[f64; 3]>,
    /// The point that the camera looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub target: Option<[f64; 3]>,
    /// The vertical field of view, 1 to 179 [default: 60]
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view)]
    pub fov: Option<Angle>,
    /// The animation to play, by name or by number from 0
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
    /// Seconds into the clip, which loops
    #[arg(long, value_name = "SECONDS")]
    pub time: Option<Fixed>,
    /// Fog between two distances, in the file's units
    #[arg(long, value_name = "START,END", value_parser = fog)]
    pub fog: Option<[f64; 2]>,
    /// The colour of the background and the fog: R,G,B from 0 to 255, or #RRGGBB
    #[arg(long, value_name = "COLOUR", value_parser = colour)]
    pub sky: Option<Rgb>,
    /// A TOML or XML material to use in place of all of the model's own
    #[arg(long, value_name = "FILE")]
    pub material: Option<PathBuf>,
    #[command(flatten)]
    pub import: Import,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Import options")]
pub struct Import {
    /// Treat an OBJ or glTF file as a level: subdivide it, weld it and bake its lights
    #[arg(long)]
    level: bool,
    /// The longest edge that a level keeps [default: 0.75, or 1.5 in a large level]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    max_edge: Option<Fixed>,
    /// Leave a level's lights unbaked
    #[arg(long)]
    no_bake: bool,
    /// Map units in a metre [default: 32]
    #[arg(long, alias = "units-per-meter", value_name = "N", value_parser = positive)]
    units_per_metre: Option<Fixed>,
    /// Light each pixel where a material has a normal, specular or ORM map
    #[arg(long)]
    per_pixel: bool,
    /// Blend translucent materials in place of testing their alpha
    #[arg(long)]
    blend: bool,
}

impl Import {
    pub fn options(&self) -> ImportOptions {
        let usual = ImportOptions::default();
        ImportOptions {
            level: self.level,
            max_edge: self.max_edge.unwrap_or(usual.max_edge),
            bake: !self.no_bake,
            units_per_metre: self.units_per_metre.unwrap_or(usual.units_per_metre),
            per_pixel: self.per_pixel,
            blend: self.blend,
            ..usual
        }
    }
}

impl Look {
    /// Opens `file` as the options say. Progress and warnings go to standard error.
    pub fn open(&self, file: &Path) -> Result<Subject> {
        let mut subject =
            Subject::open_with_material(file, self.material.as_deref(), &self.import.options(), &progress())?;
        warn(&subject.warnings);
        if self.clip.is_some() || self.time.is_some() {
            let played = subject.play(self.clip.as_deref(), self.time.unwrap_or_default());
            played.map_err(|problem| Error::new(file.display().to_string(), problem))?;
        }
        if let Some(distances) = self.fog {
            let [start, end] = distances.map(|distance| subject.fit.length(distance).context("--fog is too far away"));
            subject.fog = Some(Fog { start: start?, end: end? });
        }
        subject.sky = self.sky.unwrap_or(subject.sky);
        Ok(subject)
    }

    /// The camera that the options name, or else the subject's own.
    pub fn camera(&self, subject: &Subject, size: Size) -> Result<Camera> {
        // Framing the subject walks its vertices, which two given points make needless.
        if let (Some(eye), Some(target)) = (self.eye, self.target) {
            return self.camera_at(subject, eye, target);
        }
        let usual = subject.default_camera_with(self.fov, size);
        if self.eye.is_none() && self.target.is_none() {
            return Ok(usual);
        }
        let [eye, middle] = [usual.position, subject.bounds.centre()].map(|point| subject.fit.original(point));
        self.camera_at(subject, self.eye.unwrap_or(eye), self.target.unwrap_or(middle))
    }

    /// The camera for two points in the file's units, with the options' field of view.
    pub fn camera_at(&self, subject: &Subject, eye: [f64; 3], target: [f64; 3]) -> Result<Camera> {
        let camera = subject.camera(eye, target).map_err(|problem| anyhow!(problem))?;
        Ok(Camera { fov: self.fov.unwrap_or(camera.fov), ..camera })
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers = text.split(',').map(|word| word.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    let numbers = numbers.collect::<Option<Vec<_>>>().and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("give {N} numbers with commas between them"))
}

fn fog(text: &str) -> Result<[f64; 2], String> {
    Some(numbers(text)?).filter(|&[start, end]| 0.0 <= start && start < end).ok_or("give 0 <= START < END".into())
}

fn positive(text: &str) -> Result<Fixed, &'static str> {
    text.parse().ok().filter(|&number| number > Fixed::ZERO).ok_or("give a number above 0 and below 32768")
}

fn field_of_view(text: &str) -> Result<Angle, &'static str> {
    let degrees = text.parse().ok().filter(|degrees| (Fixed::ONE..=Fixed::int(179)).contains(degrees));
    degrees.map(Angle::from_degrees).ok_or("give 1 to 179 degrees")
}

fn colour(text: &str) -> Result<Rgb, &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let hex = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6);
    let decimal =
        || text.split(',').map(|word| word.trim().parse::<u8>().ok()).collect::<Option<Vec<u8>>>()?.try_into().ok();
    let channels = hex.map(|bits| [16, 8, 0].map(|shift| (bits >> shift) as u8)).or_else(decimal);
    channels.map(Rgb).ok_or("give R,G,B from 0 to 255, or #RRGGBB")
}

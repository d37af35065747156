//! The colours of the panels.

use wobble_core::asset::Rgb;

/// Ordinary text.
pub const BONE: Rgb = Rgb([232, 224, 204]);
/// Text that is not chosen, and hints.
pub const ASH: Rgb = Rgb([152, 144, 128]);
/// Text that cannot be chosen, and the empty part of a bar.
pub const SOOT: Rgb = Rgb([72, 66, 60]);
/// Names, headings and corners.
pub const BRASS: Rgb = Rgb([216, 168, 88]);
/// Frames and rules.
pub const RUST: Rgb = Rgb([104, 80, 56]);
/// The glow behind what is chosen.
pub const BLOOD: Rgb = Rgb([136, 20, 16]);
/// Errors, and the cursor.
pub const EMBER: Rgb = Rgb([248, 88, 64]);

/// `colour` at `part / whole` of its strength.
pub fn dimmed(colour: Rgb, part: i32, whole: i32) -> Rgb {
    Rgb(colour.0.map(|channel| (i32::from(channel) * part.clamp(0, whole) / whole.max(1)) as u8))
}

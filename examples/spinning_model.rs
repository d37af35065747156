//! A spinning model: `cargo run --release --example spinning_model -- FILE`.

use wobble::Subject;
use wobble::math::{Angle, Vec3};
use wobble::picture::{Camera, Shot};
use wobble::window::{Button, Options, Window};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args_os().nth(1).ok_or("name a model file")?;
    let mut model = Subject::open(file.as_ref(), &Default::default(), &|_, _, _| {})?;
    let mut window = Window::open("Spinning model", Options::default())?;
    let mut shot = Shot::default();
    let (middle, away) = (model.bounds.centre(), model.bounds.half_size().length() * 2);
    while window.next_frame() && !window.devices().pressed(Button::Escape) {
        shot.tick += u64::from(window.ticks());
        let turn = Angle::degrees((shot.tick % 360) as i32);
        shot.camera =
            Camera::looking_at(middle + Vec3::new(turn.sin(), Angle::degrees(20).sin(), turn.cos()) * away, middle);
        model.show(&mut shot);
        window.show(&mut shot, &model.assets)?;
    }
    Ok(())
}

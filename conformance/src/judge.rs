//! Compares renderers with the reference, one frame at a time.

use wobble_core::asset::Assets;
use wobble_core::picture::{DrawError, Frame, Renderer, Shot};
use wobble_softraster::{SimdLevel, SoftOptions, SoftRenderer};

use crate::report::{Evidence, Shrunk};
use crate::{Capture, Difference, Scene, shrink};

/// The renderer that all others are compared with: software, scalar, on one thread.
pub fn reference() -> SoftRenderer {
    SoftRenderer::new(SoftOptions { simd: SimdLevel::scalar(), threads: 1 })
}

/// One frame to compare.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// What to draw.
    pub shot: &'a Shot,
    /// What the shot names.
    pub assets: &'a Assets,
    /// The window to upscale to, if that is compared too.
    pub window: Option<[u32; 2]>,
}

/// A sample with the reference's drawing of it.
pub struct Judge<'a> {
    sample: Sample<'a>,
    frame: Frame,
    expected: Capture,
}

impl<'a> Judge<'a> {
    /// Has `reference` draw `sample`.
    pub fn new(reference: &mut SoftRenderer, sample: Sample<'a>) -> Result<Self, DrawError> {
        let frame = Frame::new(sample.shot, sample.assets);
        let expected = Capture::of(reference, &frame, sample.assets, sample.window)?;
        Ok(Self { sample, frame, expected })
    }

    /// Has `candidate` draw the sample. If that differs from the reference, says how, with what it drew.
    pub fn check(&self, candidate: &mut dyn Renderer) -> Result<Option<(Difference, Capture)>, DrawError> {
        let actual = Capture::of(candidate, &self.frame, self.sample.assets, self.sample.window)?;
        Ok(self.expected.difference(&actual).map(|difference| (difference, actual)))
    }

    /// Pictures of a difference that [`Judge::check`] found.
    pub fn evidence(&self, difference: &Difference, actual: &Capture) -> Evidence {
        Evidence::new(difference.buffer, &self.expected, actual)
    }
}

impl Scene {
    /// What `renderer` makes of this scene.
    pub fn capture(&self, renderer: &mut dyn Renderer) -> Result<Capture, DrawError> {
        let assets = self.assets();
        Capture::of(renderer, &Frame::new(&self.shot, &assets), &assets, self.window)
    }

    /// How `candidate` differs from `reference` on this scene, if it does.
    pub fn difference(
        &self,
        reference: &mut SoftRenderer,
        candidate: &mut dyn Renderer,
    ) -> Result<Option<Difference>, DrawError> {
        let sample = Sample { shot: &self.shot, assets: &self.assets(), window: self.window };
        Ok(Judge::new(reference, sample)?.check(candidate)?.map(|(difference, _)| difference))
    }

    /// The fewest of this scene's triangles on which `candidate` still differs, or `None` if it does not do so twice.
    /// `alive` is called before each scene that is tried.
    pub fn shrunk(
        &self,
        reference: &mut SoftRenderer,
        candidate: &mut dyn Renderer,
        alive: &mut dyn FnMut(),
    ) -> Option<Shrunk> {
        let mut difference = |scene: &Scene| {
            alive();
            scene.difference(reference, candidate).ok().flatten()
        };
        let least = shrink::shrink(self.clone(), &mut |scene| difference(scene).is_some());
        let difference = difference(&least)?;
        Some(Shrunk {
            from: self.triangle_count(),
            to: least.triangle_count(),
            difference,
            scene: shrink::list(&least),
        })
    }
}

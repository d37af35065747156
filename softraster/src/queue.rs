//! Gathers the triangles that pass culling, from any clusters, until there are eight to set up.

use wobble_core::picture::frame::{Shading, Style};

use crate::lanes::Eight;
use crate::texels::Sampler;
use crate::vertex::Corners;

/// A style with its diffuse map looked up.
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub style: &'a Style,
    pub diffuse: Sampler<'a>,
}

/// Triangles that wait for set-up. Each value is given for the three corners, clockwise on the screen.
#[derive(Default)]
#[repr(align(32))]
pub struct Queue<'a> {
    pub screen: [Eight; 3],
    pub depth: [Eight; 3],
    pub uv: [[Eight; 3]; 2],
    pub colours: [[Eight; 3]; 4],
    /// Depth bias, then the least and the greatest depth.
    pub limits: [Eight; 3],
    pub diffuse: [Sampler<'a>; 8],
    pub count: usize,
    /// The style of the last one.
    pub style: Option<&'a Style>,
}

impl<'a> Queue<'a> {
    /// Whether the pixel stage can draw a triangle of `style` in one batch with those that wait.
    #[inline(always)]
    pub fn takes(&self, style: &Style) -> bool {
        let mode = |style: &Style| (style.shading, style.blend, style.dither, style.writes_depth());
        self.style.is_none_or(|last| {
            std::ptr::eq(last, style) || style.shading == Shading::Plain && mode(last) == mode(style)
        })
    }

    /// Adds a triangle. The queue must not be full.
    #[inline(always)]
    pub fn push(&mut self, corners: &Corners, triangle: [u8; 3], brush: Brush<'a>) {
        let (lane, style) = (self.count % 8, brush.style);
        for (corner, vertex) in triangle.into_iter().enumerate() {
            self.screen[corner][lane] = corners.screen.at(vertex);
            self.depth[corner][lane] = corners.depth.at(vertex);
            self.uv[0][corner][lane] = corners.uv[0].at(vertex).wrapping_add(style.scroll[0]);
            self.uv[1][corner][lane] = corners.uv[1].at(vertex).wrapping_add(style.scroll[1]);
            self.colours[0][corner][lane] = corners.fogged.at(vertex);
        }
        if style.shading != Shading::Plain {
            for (queued, column) in self.colours.iter_mut().zip(&corners.colours).skip(1) {
                for (corner, vertex) in triangle.into_iter().enumerate() {
                    queued[corner][lane] = column.at(vertex);
                }
            }
        }
        self.limits[0][lane] = style.depth_bias.into();
        [self.limits[1][lane], self.limits[2][lane]] = style.layer.depths();
        self.diffuse[lane] = brush.diffuse;
        self.count += 1;
    }
}

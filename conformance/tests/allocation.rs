//! A warm frame allocates nothing. This has a process to itself, since the count covers every thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use wobble_conformance::{cases, probe};
use wobble_core::picture::{Frame, Renderer};
use wobble_softraster::{SoftOptions, SoftRenderer};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[expect(unsafe_code, reason = "an allocator is the only place where allocations can be counted")]
// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's promises are the ones that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn building_drawing_and_upscaling_allocate_nothing_once_warm() {
    const FRAMES: usize = 128;
    let busy = ["sprite/thousands", "light/more-than-fit", "clipping/widest-floor", "blend/forty-layers"];
    let busy = cases::select(&busy.map(String::from)).unwrap();
    for scene in busy.iter().map(|case| case.scene(0)).chain([probe::scene()]) {
        for threads in [1, 2] {
            let (assets, mut renderer) =
                (scene.assets(), SoftRenderer::new(SoftOptions { threads, ..Default::default() }));
            let (mut frame, mut window) = (Frame::default(), Vec::new());
            // The first round warms up, and a thread that is late to start or end may allocate in the next.
            let allocations = [(); 3].map(|()| {
                let before = ALLOCATIONS.load(Ordering::Relaxed);
                for _ in 0..FRAMES {
                    frame.build(&scene.shot, &assets);
                    renderer.draw(&frame, &assets).unwrap();
                    renderer.upscale([330, 250], &mut window).unwrap();
                }
                ALLOCATIONS.load(Ordering::Relaxed) - before
            });
            assert!(allocations.contains(&0), "{allocations:?} in rounds of {FRAMES} frames on {threads} threads");
        }
    }
}

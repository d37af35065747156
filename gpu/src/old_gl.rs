//! Makes bindings work on desktop GL before 4.2.
//!
//! GLSL 330 cannot say which unit a texture or a uniform block is bound to, so the program has to. wgpu 31 leaves that
//! out wherever the driver has `GL_ARB_compute_shader`, as NVIDIA's 3.3 context does, and every texture then reads unit 0.

use std::num::NonZero;

use glow::HasContext;

/// Bindings from here on belong to pipelines with one texture and one block, for which unit 0 is right.
const BINDINGS: u32 = 5;
/// GL may hand out a freed name again, so live programs can have higher names than a new one.
const SPARE_NAMES: u32 = 1024;

/// Gives binding N of group 0 the unit N, in every program of `device`. wgpu numbers its units the same way.
#[expect(unsafe_code, reason = "wgpu has no safe way to its GL programs")]
pub fn assign_bindings(device: &wgpu::Device) {
    // SAFETY: the device is only borrowed, and its lock makes the context current on this thread. The calls only read
    // programs and set their bindings, as wgpu itself does on other drivers; each pass chooses its program anew.
    unsafe {
        let Some(device) = device.as_hal::<wgpu::hal::api::Gles>() else { return };
        let gl = device.context().lock();
        if gl.version().is_embedded || (gl.version().major, gl.version().minor) >= (4, 2) {
            return;
        }
        let Ok(newest) = gl.create_program() else { return };
        gl.delete_program(newest);
        let names = (1..newest.0.get().saturating_add(SPARE_NAMES)).filter_map(NonZero::new).map(glow::NativeProgram);
        for program in names.filter(|&program| gl.is_program(program) && gl.get_program_link_status(program)) {
            gl.use_program(Some(program));
            for index in 0..gl.get_active_uniforms(program) {
                let Some(name) = gl.get_active_uniform(program, index).map(|uniform| uniform.name) else { continue };
                let Some(unit) = binding(&name) else { continue };
                match u32::try_from(gl.get_active_uniforms_parameter(program, &[index], glow::UNIFORM_BLOCK_INDEX)[0]) {
                    Ok(block) => gl.uniform_block_binding(program, block, unit),
                    Err(_) => gl.uniform_1_i32(gl.get_uniform_location(program, &name).as_ref(), unit as i32),
                }
            }
        }
        gl.use_program(None);
    }
}

/// The N in a name that naga made for binding N of group 0.
fn binding(name: &str) -> Option<u32> {
    name.strip_prefix("_group_0_binding_")?.split('_').next()?.parse().ok().filter(|&binding| binding < BINDINGS)
}

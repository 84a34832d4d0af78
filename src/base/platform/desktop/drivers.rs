//! Chooses a desktop's graphics driver: Vulkan, Metal or Direct3D, or OpenGL where none of those reaches a real GPU.

use std::sync::Arc;

use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use wgpu::{Backends, InstanceDescriptor};
use winit::event_loop::OwnedDisplayHandle;

use crate::base::{Result, catch_panic, msg};

/// Those of the `wanted` backends that the settings allow. The variable `WGPU_BACKEND` can narrow the settings.
fn allowed_backends(settings: &WgpuSettings, wanted: Backends) -> Backends {
    settings.backends.unwrap_or_default() & wanted
}

fn instance_descriptor(settings: &WgpuSettings, backends: Backends) -> InstanceDescriptor {
    InstanceDescriptor { backends, flags: settings.instance_flags, ..InstanceDescriptor::new_without_display_handle() }
}

/// The type of each adapter that the `wanted` backends offer, as far as the settings allow those.
fn adapter_types(settings: &WgpuSettings, wanted: Backends) -> Vec<wgpu::DeviceType> {
    let backends = allowed_backends(settings, wanted);
    let adapters = catch_panic(|| {
        let instance = wgpu::Instance::new(instance_descriptor(settings, backends));
        block_on(instance.enumerate_adapters(backends))
    });
    adapters.unwrap_or_default().iter().map(|adapter| adapter.get_info().device_type).collect()
}

fn has_real_gpu(types: &[wgpu::DeviceType]) -> bool {
    types.iter().any(|device_type| *device_type != wgpu::DeviceType::Cpu)
}

/// Whether the driver that would be chosen has no real GPU, and would draw with the CPU.
pub fn has_only_software_drivers(settings: &WgpuSettings) -> bool {
    ![Backends::PRIMARY, Backends::GL].into_iter().any(|backends| has_real_gpu(&adapter_types(settings, backends)))
}

/// Tells Bevy how to start its renderer, or fails if no driver works.
///
/// Bevy panics on a thread of its own when there is no adapter, so one is asked for beforehand.
pub fn choose_driver(settings: WgpuSettings, display: Option<OwnedDisplayHandle>) -> Result<RenderCreation> {
    let primary_types = adapter_types(&settings, Backends::PRIMARY);
    // An older GPU has only OpenGL, while Mesa and Windows still offer their software drivers for the newer interfaces.
    if !has_real_gpu(&primary_types) {
        let accepts_software = primary_types.is_empty();
        if let Ok(Some(driver)) = catch_panic(|| start_opengl(&settings, display, accepts_software)) {
            return Ok(driver);
        }
    }
    if primary_types.is_empty() {
        return Err(msg!("no-gpu").into());
    }
    Ok(WgpuSettings { backends: Some(allowed_backends(&settings, Backends::PRIMARY)), ..settings }.into())
}

/// Creates the OpenGL device by hand. Bevy would not pass the display to OpenGL, which could then draw in no window.
fn start_opengl(
    settings: &WgpuSettings,
    display: Option<OwnedDisplayHandle>,
    accepts_software: bool,
) -> Option<RenderCreation> {
    let mut descriptor = instance_descriptor(settings, allowed_backends(settings, Backends::GL));
    if let Some(display) = display {
        descriptor.display = Some(Box::new(display));
    }
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&Default::default())).ok()?;
    if !accepts_software && !has_real_gpu(&[adapter.get_info().device_type]) {
        return None;
    }
    let device_descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&device_descriptor)).ok()?;

    Some(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

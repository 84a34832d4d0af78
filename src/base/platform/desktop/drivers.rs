//! Chooses a desktop's graphics driver: Vulkan, Metal or Direct3D, or OpenGL where there is none of those.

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

/// Whether the driver that would be chosen has no real GPU, and would draw with the CPU.
pub fn has_only_software_drivers(settings: &WgpuSettings) -> bool {
    let mut types = adapter_types(settings, Backends::PRIMARY);
    if types.is_empty() {
        types = adapter_types(settings, Backends::GL);
    }
    types.iter().all(|device_type| *device_type == wgpu::DeviceType::Cpu)
}

/// Tells Bevy how to start its renderer, or fails if no driver works.
///
/// Bevy panics on a thread of its own when there is no adapter, so one is asked for beforehand.
pub fn choose_driver(settings: WgpuSettings, display: Option<OwnedDisplayHandle>) -> Result<RenderCreation> {
    if !adapter_types(&settings, Backends::PRIMARY).is_empty() {
        let backends = allowed_backends(&settings, Backends::PRIMARY);
        return Ok(WgpuSettings { backends: Some(backends), ..settings }.into());
    }
    match catch_panic(|| start_opengl(&settings, display)) {
        Ok(Some(driver)) => Ok(driver),
        Ok(None) | Err(_) => Err(msg!("no-gpu").into()),
    }
}

/// Creates the OpenGL device by hand. Bevy would not pass the display to OpenGL, which could then draw in no window.
fn start_opengl(settings: &WgpuSettings, display: Option<OwnedDisplayHandle>) -> Option<RenderCreation> {
    let mut descriptor = instance_descriptor(settings, allowed_backends(settings, Backends::GL));
    if let Some(display) = display {
        descriptor.display = Some(Box::new(display));
    }
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&Default::default())).ok()?;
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

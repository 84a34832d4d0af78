//! A desktop's graphics drivers: Vulkan, Metal or Direct3D, and OpenGL where there is none of those.

use std::sync::Arc;

use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use wgpu::{Backends, InstanceDescriptor};
use winit::event_loop::OwnedDisplayHandle;

use crate::base::{Result, catch_panic, machine::block_on, msg};

fn descriptor(settings: &WgpuSettings, backends: Backends) -> InstanceDescriptor {
    InstanceDescriptor { backends, flags: settings.instance_flags, ..InstanceDescriptor::new_without_display_handle() }
}

/// Of the drivers that `WGPU_BACKEND` allows, if it is set.
fn adapters(settings: &WgpuSettings, among: Backends) -> Vec<wgpu::DeviceType> {
    let backends = settings.backends.unwrap_or_default() & among;
    let found =
        catch_panic(|| block_on(wgpu::Instance::new(descriptor(settings, backends)).enumerate_adapters(backends)));
    found.iter().flatten().map(|adapter| adapter.get_info().device_type).collect()
}

pub fn has_only_software_drivers(settings: &WgpuSettings) -> bool {
    let found = Some(adapters(settings, Backends::PRIMARY))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| adapters(settings, Backends::GL));
    found.iter().all(|kind| *kind == wgpu::DeviceType::Cpu)
}

/// Bevy panics on a thread of its own when there is no adapter, so one is asked for beforehand.
pub fn choose_driver(settings: WgpuSettings, display: Option<OwnedDisplayHandle>) -> Result<RenderCreation> {
    let allowed = settings.backends.unwrap_or_default();
    if !adapters(&settings, Backends::PRIMARY).is_empty() {
        return Ok(WgpuSettings { backends: Some(allowed & Backends::PRIMARY), ..settings }.into());
    }
    // Bevy would not tell OpenGL of the display, and it could then draw in no window.
    let open_gl = || {
        let display = display.map(|display| Box::new(display) as _);
        let instance =
            wgpu::Instance::new(InstanceDescriptor { display, ..descriptor(&settings, allowed & Backends::GL) });
        let adapter = block_on(instance.request_adapter(&Default::default())).ok()?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = block_on(adapter.request_device(&wanted)).ok()?;
        Some(RenderCreation::manual(
            device.into(),
            RenderQueue(Arc::new(WgpuWrapper::new(queue))),
            RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
            RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
            RenderInstance(Arc::new(WgpuWrapper::new(instance))),
        ))
    };
    Ok(catch_panic(open_gl).ok().flatten().ok_or(msg!("no-gpu"))?)
}

//! Starts the parts of Bevy that we use, and finds out first whether they can start.

use bevy::app::{PluginGroupBuilder, PluginsState};
use bevy::log::{Level, LogPlugin};
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::{prelude::*, window::ExitCondition};

use crate::base::{Result, catch_panic, msg, wait_for};
use crate::plugin::PhongPlugin;

/// In bytes. A block is given back only when empty, so large ones keep the memory of old uploads and shadow masks.
const GPU_BLOCK: u64 = 8 << 20;

/// Named one by one, since `DefaultPlugins` grows with whatever features another crate turns on.
pub struct Engine(pub Option<Window>);

impl PluginGroup for Engine {
    fn build(self) -> PluginGroupBuilder {
        let settings = WgpuSettings {
            // Debug builds would ask for validation layers, and say so where there are none.
            instance_flags: InstanceFlags::empty().with_env(),
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: GPU_BLOCK..GPU_BLOCK },
            ..default()
        };
        crate::base::task_pool();
        PluginGroupBuilder::start::<Self>()
            // Only errors, and not those that we tell of ourselves, unless `RUST_LOG` asks for more.
            .add(LogPlugin { level: Level::ERROR, filter: "naga=off,rfd=off".into(), ..default() })
            .add(TaskPoolPlugin::default())
            .add(bevy::diagnostic::FrameCountPlugin)
            .add(bevy::time::TimePlugin)
            .add(TransformPlugin)
            .add(bevy::input::InputPlugin)
            .add(WindowPlugin {
                primary_window: self.0,
                exit_condition: ExitCondition::DontExit,
                close_when_requested: false,
                ..default()
            })
            .add(AssetPlugin::default())
            .add(RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..default() })
            .add(ImagePlugin::default())
            .add(bevy::mesh::MeshPlugin)
            .add(bevy::camera::CameraPlugin)
            .add(PhongPlugin::new())
    }
}

fn adapters() -> Vec<wgpu::DeviceType> {
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let descriptor = wgpu::InstanceDescriptor { backends, flags: InstanceFlags::empty(), ..descriptor };
    let found = catch_panic(|| wait_for(wgpu::Instance::new(descriptor).enumerate_adapters(backends)));
    found.iter().flatten().map(|adapter| adapter.get_info().device_type).collect()
}

/// Bevy panics on a thread of its own when there is no adapter, so ask for one beforehand.
pub fn require_gpu() -> Result<()> {
    if adapters().is_empty() { Err(msg!("no-gpu").into()) } else { Ok(()) }
}

pub fn has_only_software_drivers() -> bool {
    adapters().iter().all(|kind| *kind == wgpu::DeviceType::Cpu)
}

/// What the GPU last refused, such as a buffer that does not fit its memory.
#[derive(Resource)]
pub struct GpuFault(pub String);

/// By default Bevy quits at any error of the GPU's, and unsaved edits would go with it.
pub fn survive_gpu_errors(app: &mut App) {
    app.insert_resource(RenderErrorHandler(|error, main_world, _| {
        main_world.insert_resource(GpuFault(format!("{:?} {}", error.ty, error.description)));
        RenderErrorPolicy::Ignore
    }));
}

/// Does what `App::run` does before its first frame.
pub fn start(app: &mut App) {
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
}

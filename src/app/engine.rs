//! Starts the parts of Bevy that we use.

use bevy::app::PluginGroupBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::settings::{InstanceFlags, RenderCreation, WgpuSettings};
use bevy::{prelude::*, window::ExitCondition};

use crate::plugin::PhongPlugin;

/// In bytes. A block is given back only when empty, so large ones keep the memory of old uploads and shadow masks.
const GPU_BLOCK: u64 = 8 << 20;

/// Named one by one, since `DefaultPlugins` grows with whatever features another crate turns on.
pub struct Engine(pub Option<Window>, pub RenderCreation);

pub fn settings() -> WgpuSettings {
    WgpuSettings {
        // Debug builds would ask for validation layers, and say so where there are none.
        instance_flags: InstanceFlags::empty().with_env(),
        memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: GPU_BLOCK..GPU_BLOCK },
        ..default()
    }
}

impl PluginGroup for Engine {
    fn build(self) -> PluginGroupBuilder {
        crate::base::task_pool();
        PluginGroupBuilder::start::<Self>()
            // Only errors, and not those that we tell of ourselves, unless `RUST_LOG` asks for more.
            .add(LogPlugin { level: Level::ERROR, filter: "naga=off,rfd=off,sctk_adwaita=off".into(), ..default() })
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
            .add(RenderPlugin { render_creation: self.1, synchronous_pipeline_compilation: true, ..default() })
            .add(ImagePlugin::default())
            .add(bevy::mesh::MeshPlugin)
            .add(bevy::camera::CameraPlugin)
            .add(PhongPlugin::new())
    }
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

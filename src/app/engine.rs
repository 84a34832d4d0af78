//! Starts the parts of Bevy that we use.

use bevy::app::PluginGroupBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::settings::{InstanceFlags, RenderCreation, WgpuSettings};
use bevy::{prelude::*, window::ExitCondition};

use crate::plugin::PhongPlugin;

/// The size of the blocks in which GPU memory is allocated, in bytes. A block is given back only when it is empty, so
/// large blocks would keep the memory of old uploads and shadow masks.
const GPU_BLOCK_BYTES: u64 = 8 << 20;
/// Silences the crates whose errors the program reports by itself. `RUST_LOG` overrides this.
const LOG_FILTER: &str = "naga=off,rfd=off,sctk_adwaita=off";

/// The plugins that we need. They are listed one by one, because `DefaultPlugins` grows with whatever features another
/// crate turns on.
///
/// The fields are the window, if there is to be one, and the graphics driver to use.
pub struct Engine(pub Option<Window>, pub RenderCreation);

/// The settings with which to start the GPU.
pub fn settings() -> WgpuSettings {
    WgpuSettings {
        // By default a debug build asks for validation layers, and complains where there are none.
        instance_flags: InstanceFlags::empty().with_env(),
        memory_hints: wgpu::MemoryHints::Manual {
            suballocated_device_memory_block_size: GPU_BLOCK_BYTES..GPU_BLOCK_BYTES,
        },
        ..default()
    }
}

impl PluginGroup for Engine {
    fn build(self) -> PluginGroupBuilder {
        let Self(primary_window, render_creation) = self;
        // Our pool must exist before `TaskPoolPlugin` creates a smaller one.
        crate::base::task_pool();
        PluginGroupBuilder::start::<Self>()
            .add(LogPlugin { level: Level::ERROR, filter: LOG_FILTER.into(), ..default() })
            .add(TaskPoolPlugin::default())
            .add(bevy::diagnostic::FrameCountPlugin)
            .add(bevy::time::TimePlugin)
            .add(TransformPlugin)
            .add(bevy::input::InputPlugin)
            .add(WindowPlugin {
                primary_window,
                exit_condition: ExitCondition::DontExit,
                close_when_requested: false,
                ..default()
            })
            .add(AssetPlugin::default())
            .add(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
            .add(ImagePlugin::default())
            .add(bevy::mesh::MeshPlugin)
            .add(bevy::camera::CameraPlugin)
            .add(PhongPlugin::new())
    }
}

/// Describes the GPU's last error, such as a buffer that does not fit its memory.
#[derive(Resource)]
pub struct GpuFault(pub String);

/// Makes an error of the GPU set [`GpuFault`]. By default Bevy would quit, and unsaved edits would be lost.
pub fn survive_gpu_errors(app: &mut App) {
    app.insert_resource(RenderErrorHandler(|error, main_world, _| {
        main_world.insert_resource(GpuFault(format!("{:?} {}", error.ty, error.description)));
        RenderErrorPolicy::Ignore
    }));
}

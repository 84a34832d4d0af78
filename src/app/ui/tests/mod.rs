mod dropping;
mod fields_and_cards;
mod sequences;
mod splits;
mod unsaved_work;

use bevy_egui::egui::{Key, Modifiers, accesskit::Role, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::actions::Purpose;
use super::*;
use crate::app::document::{History, Selection};
use crate::app::{viewport::Comparison, world::Spin};
use crate::optics::lighting::Shading;
use crate::scene::{Section, ShapeKind, presets::PRESETS};
use crate::testing::{Folder, edit, eventually, lab, plain_png};

struct Window(Harness<'static, App>);

impl Window {
    fn get<R: Resource>(&self) -> &R {
        self.0.state().world().resource()
    }

    fn world(&mut self) -> &mut World {
        self.0.state_mut().world_mut()
    }

    fn open(target: &Source) -> Self {
        let mut state = lab(target);
        state.world_mut().resource_mut::<Settings>().language = Some(Language::English);
        let frame = |ui: &mut Ui, app: &mut App| {
            app.update();
            show(app.world_mut(), ui);
        };
        // Tall, so that nothing needs scrolling to.
        let mut window =
            Self(Harness::builder().with_step_dt(0.05).with_size([WINDOW_SIZE.x, 1400.0]).build_ui_state(frame, state));
        window.settle();
        window
    }

    fn room() -> Self {
        Self::open(&builtin::source(builtin::DEFAULT))
    }

    fn settle(&mut self) {
        self.0.run_steps(5);
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.settle();
            holds(self)
        });
    }

    /// The last of its name, which is the one in an open menu.
    #[track_caller]
    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            let named =
                |text: String| text == *label || text.strip_prefix(label).is_some_and(|rest| rest.starts_with(' '));
            let found =
                self.0.query_all_by(|node| node.role() != Role::Label && node.label().is_some_and(named)).last();
            found.unwrap_or_else(|| panic!("no {label}")).click();
            self.settle();
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.0.get_all_by_role_and_label(role, label).next().unwrap().focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.into()));
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn drag(&mut self, from: egui::Pos2, by: Vec2) {
        self.0.hover_at(from);
        self.settle();
        self.0.drag_at(from);
        (1..=4).for_each(|step| self.0.hover_at(from + by * step as f32 / 4.0));
        self.0.drop_at(from + by);
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn scene(&self) -> &Scene {
        self.get::<CurrentScene>()
    }

    fn is_dirty(&self) -> bool {
        self.get::<Document>().is_dirty(self.get())
    }

    fn act(&mut self, action: Action) {
        self.world().write_message(action);
        self.settle();
    }

    fn middle(&self) -> egui::Pos2 {
        self.0.get_by_label("Picture").rect().center()
    }
}

#[test]
fn a_typed_value_is_one_edit_that_can_be_reset_and_undone() {
    let mut window = Window::room();
    let shininess = |window: &Window| window.scene().materials[0].optics.shininess;
    let before = shininess(&window);
    window.type_into(Role::SpinButton, "Shininess", "500");
    assert_eq!(
        (shininess(&window), &*window.world().run_system_cached(title).unwrap()),
        (500.0, "● Globe room – Phong Lab")
    );
    window.type_into(Role::SpinButton, "Shininess", "nan");
    window.click(&["Reset"]);
    assert_eq!(shininess(&window), before);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(shininess(&window), 500.0);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.get::<History>().can_undo());
}

#[test]
fn presets_and_switches_change_the_scene() {
    let mut window = Window::room();
    window.click(&["Presets", "Gold", "Gouraud", "Scene", "Depth test"]);
    assert_eq!(window.scene().materials[0].optics, PRESETS[10].1);
    assert_eq!((window.scene().lighting.model.shading, window.scene().render.depth_test), (Shading::Gouraud, false));
}

#[test]
fn the_outline_adds_renames_duplicates_hides_and_deletes() {
    let mut window = Window::open(&builtin::source("blank"));
    window.click(&["Outline", "Add…", "Torus"]);
    window.type_into(Role::TextInput, "Name", "圆 ring");
    assert!(!window.get::<Spin>().paused, "the space was typed, not obeyed");
    window.click(&["Duplicate"]);
    let names = |window: &Window| window.scene().objects.iter().map(|object| object.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&window), ["floor", "圆 ring", "圆 ring 2"]);
    window.click(&["Delete", "Hide"]);
    assert_eq!((names(&window).len(), window.scene().lights[0].enabled), (2, false));
}

#[test]
fn every_key_of_an_item_is_in_the_outline_and_every_other_in_some_panel() {
    let mut window = Window::room();
    let assert_shown = |window: &Window, section: Section, tabs: &[Vec<String>]| {
        for field in window.scene().clone().table(section).fields().iter().filter(|field| field.applies) {
            let key = format!("{}-{}", section.key(), field.key);
            assert!(
                tabs.iter().flatten().any(|label| *label == tr(&key)) && crate::base::tr_help(&key).is_some(),
                "{key}"
            );
        }
    };
    let labels = |window: &Window| -> Vec<String> {
        window
            .0
            .query_all_by(|_| true)
            .flat_map(|node| [node.accesskit_node().label(), node.accesskit_node().value()])
            .flatten()
            .collect()
    };
    window.click(&["Light"]);
    let light_tab = labels(&window);
    window.click(&["Scene", "Lesson card", "Keys and bounds", "Ray tracing", "Camera", "Light model"]);
    let tabs = [light_tab, labels(&window)];
    Section::SINGLE[..6].iter().for_each(|section| assert_shown(&window, *section, &tabs));

    window.click(&["Outline"]);
    let teapot = Some(Source::builtin("models/teapot.obj"));
    let mut ids = edit(window.world(), None, |scene| {
        ShapeKind::ALL.iter().map(|shape| scene.add_object(*shape, teapot.clone())).collect::<Vec<_>>()
    });
    ids.extend(edit(window.world(), None, |scene| {
        [scene.add_light(crate::LightKind::Spot), scene.add_material("new")]
    }));
    window.world().insert_resource(Selection(Some(ids[0])));
    window.settle();
    window.click(&["Axis and matrix"]);
    for id in ids {
        window.world().insert_resource(Selection(Some(id)));
        window.settle();
        assert_shown(&window, window.scene().find(id).unwrap(), &[labels(&window)]);
    }
}

#[test]
fn merely_looking_at_every_panel_of_every_scene_edits_nothing() {
    for name in builtin::names() {
        let mut window = Window::open(&builtin::source(name));
        window.click(&["Light", "Outline", "Scene", "Probe", "Compare"]);
        assert!(!window.get::<History>().can_undo(), "{name}");
    }
}

#[test]
fn the_chart_is_a_click_away_and_its_tables_grow_and_shrink() {
    let mut window = Window::room();
    window.click(&["Sphere chart"]);
    window.until(|window| window.shows("+ Row"));
    window.click(&["+ Row", "− Column"]);
    window.type_into(Role::SpinButton, "Ambient Ia", "51");
    assert_eq!(
        (window.get::<ActiveScene>().bodies.len(), window.scene().lighting.model.ambient),
        (30, Vec3::splat(0.2))
    );
    assert_eq!(window.scene().chart.as_ref().unwrap().shininess[5], 80.0);
}

#[test]
fn edits_are_dropped_only_when_the_user_says_so() {
    #[derive(Resource)]
    struct Quit;
    let mut window = Window::room();
    window.click(&["Flat", "Teapots", "Cancel"]);
    assert_eq!(window.scene().lighting.model.shading, Shading::Flat);
    window.click(&["Teapots", "Don't save"]);
    window.until(|window| window.scene().objects.len() == 24);

    let folder = Folder::new();
    window.click(&["Flat"]);
    window.press(Modifiers::COMMAND, Key::Q);
    window.click(&["Save"]);
    window.until(|window| window.shows("The file's path"));
    assert!(window.0.state().should_exit().is_none());
    window
        .0
        .state_mut()
        .add_systems(Last, (|mut commands: Commands| commands.insert_resource(Quit)).run_if(on_message::<AppExit>));
    window.type_into(Role::TextInput, "The file's path:", folder.file("mine").path().to_str().unwrap());
    window.until(|window| window.0.state().world().contains_resource::<Quit>());
    assert_eq!(Window::open(&folder.file("mine.toml")).scene(), window.scene());
}

#[test]
fn a_click_selects_its_handle_moves_and_a_drag_elsewhere_orbits() {
    let mut window = Window::room();
    let (middle, camera) = (window.middle(), window.scene().camera);
    window.drag(middle, Vec2::ZERO);
    assert_eq!(window.get::<Selection>().0, window.scene().id_of(Section::Object(0)));
    window.drag(middle, Vec2::new(155.0, 0.0));
    assert!(
        window.scene().objects[0].position.abs_diff_eq(Vec3::new(2.0, 2.0, 0.0), 0.05)
            && window.scene().camera == camera
    );
    window.drag(pos2(100.0, 900.0), Vec2::new(200.0, 0.0));
    assert!(window.scene().camera.position.x < -3.0);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.scene().camera.position.x < -3.0, "Undo passes over looking around");
    assert_eq!(window.scene().objects[0].position.x, 0.0);
    window.drag(pos2(100.0, 900.0), Vec2::new(50.0, 0.0));
    assert!(window.get::<History>().can_redo() && !window.is_dirty());
}

#[test]
fn the_probe_explains_a_click_and_follows_edits() {
    let mut window = Window::room();
    window.click(&["Probe"]);
    window.drag(window.middle() + Vec2::new(20.0, 330.0), Vec2::ZERO);
    assert!(window.shows("Shadow of globe, from bulb") && window.shows("max(N·L, 0) × kd × Ld"));
    edit(window.world(), None, |scene| scene.objects[0].visible = false);
    window.settle();
    assert!(!window.shows("Shadow of") && window.shows("floor"));
}

#[test]
fn a_dropped_file_goes_where_its_kind_belongs() {
    let (mut window, folder) = (Window::room(), Folder::new());
    let drop = |window: &mut Window, file: &Source| {
        _ = window.world().write_message(Action::UseFile(Purpose::Open, file.clone()))
    };
    drop(&mut window, &folder.write("broken.png", "no picture"));
    window.until(|window| window.shows("Problems (1)") && window.shows("broken.png"));
    drop(&mut window, &folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"));
    window.until(|window| window.scene().objects[0].name == "a.obj");
    let image = folder.write("a.png", plain_png(32, [9; 3]));
    drop(&mut window, &image);
    window.until(|window| window.scene().materials.last().unwrap().texture.as_ref() == Some(&image));
    window.click(&["Compare"]);
    drop(&mut window, &image);
    window.settle();
    assert_eq!(*window.get::<Comparison>(), Comparison::File(image));
}

#[test]
fn the_language_changes_at_once_lessons_too() {
    let mut window = Window::open(&builtin::source(builtin::LESSONS[0]));
    assert!(window.shows("Try it:"));
    window.click(&["View", "Language / 语言", "简体中文"]);
    assert!(window.shows("材质") && window.shows("环境光处处相同") && !window.shows("Try it:"));
}

#[test]
fn the_fonts_have_every_character_that_we_show_and_everyday_chinese() {
    let window = Window::room();
    let scenes = builtin::names().map(|name| builtin::source(name).read_text(u64::MAX).unwrap());
    let catalogues = Language::ALL.map(|language| language.catalogue().to_owned());
    // Tests name characters that only the system's fonts have.
    let code = ["src/app/ui", "src/cpu"].into_iter().flat_map(crate::testing::sources);
    let code = code.map(|text| text.split("#[test]").take(1).collect());
    let text: String = scenes.chain(catalogues).chain(code).chain(["张伟的期末作业龙猫鼎瓷".into()]).collect();
    let mut missing: Vec<char> = text.chars().filter(|c| !c.is_ascii()).collect();
    window.0.ctx.fonts_mut(|fonts| missing.retain(|c| !fonts.has_glyph(&egui::FontId::proportional(13.0), *c)));
    assert_eq!(missing, []);
}

#[test]
fn files_dropped_together_are_all_taken_and_a_models_own_are_not_taken_twice() {
    let (mut window, folder) = (Window::room(), Folder::new());
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    window.world().resource_mut::<Drops>().add([
        folder.write("t.png", plain_png(2, [9; 3])),
        folder.write("a.mtl", "newmtl m\nmap_Kd t.png"),
        folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{triangle}")),
        folder.write("b.obj", triangle),
        folder.write("mine.wgsl", crate::plugin::shader::BUILT_IN),
    ]);
    window.until(|window| window.scene().lighting.shader.is_some());
    let models = window.scene().objects.iter().filter_map(|object| object.model());
    assert_eq!(models.collect::<Vec<_>>(), [folder.file("a.obj"), folder.file("b.obj")]);
    assert!(window.scene().objects[0].material.is_empty() && !window.shows("Problems"));
}

#[test]
fn a_file_with_changes_of_its_own_is_replaced_only_on_request_and_a_save_shows() {
    let folder = Folder::new();
    let file = folder.write("a.toml", "[material.a]");
    let mut window = Window::open(&file);
    let theirs = b"[material.a] # \xd6\xd0";
    folder.write("a.toml", theirs);
    window.until(|window| window.shows("Problems"));
    window.click(&["Flat"]);
    for (answer, kept) in [("Cancel", true), ("Replace", false)] {
        window.press(Modifiers::COMMAND, Key::S);
        window.click(&[answer]);
        assert_eq!((std::fs::read(file.path()).unwrap() == theirs, window.shows("Saved")), (kept, !kept));
    }
    window.click(&["Gouraud"]);
    assert!(!window.shows("Saved") && !window.shows("Problems"));
}

#[test]
fn backspace_deletes_the_selection() {
    let mut window = Window::room();
    window.drag(window.middle(), Vec2::ZERO);
    window.press(Modifiers::NONE, Key::Backspace);
    assert!(window.scene().objects.iter().all(|object| object.name != "globe"));
}

#[test]
fn only_a_page_of_a_huge_text_is_laid_out() {
    let huge = "字 word ".repeat(150_000);
    let text = format!("lesson = {{ title = '{huge}', text = '{huge}' }}");
    let mut window = Window::open(&Folder::new().write("a.toml", text));
    window.click(&["Scene", "Lesson card"]);
    let shown: usize = window.0.query_all_by(|_| true).filter_map(|node| node.value()).map(|text| text.len()).sum();
    assert!((10_000..100_000).contains(&shown), "{shown}");
}

#[test]
fn characters_that_our_font_lacks_come_from_the_systems() {
    let mut window = Window::open(&Folder::new().write("a.toml", "[material.'玥 體 한 ⁿ ᵀ']"));
    window.until(|window| window.0.ctx.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::default(), "玥體한ⁿᵀ")));
}

#[test]
fn every_control_can_be_reached_in_a_small_or_enlarged_window() {
    let sizes = [([1024.0, 640.0], 1.0), ([1024.0, 640.0], 2.0), ([1366.0, 700.0], 2.0)];
    for (language, (size, scale)) in Language::ALL.into_iter().flat_map(|language| sizes.map(|size| (language, size))) {
        let mut window = Window::room();
        let settings = window.world().resource_mut::<Settings>().into_inner();
        (settings.language, settings.ui_scale) = (Some(language), scale);
        window.0.set_size(size.into());
        window.settle();
        for key in ["tab-material", "tab-light", "tab-outline", "tab-scene", "tab-compare", "menu-file", "menu-view"] {
            window.click(&[&tr(key)]);
            let room = window.0.ctx.content_rect().expand(1.0);
            let is_control = |role| {
                matches!(role, Role::Button | Role::SpinButton | Role::CheckBox | Role::ComboBox | Role::RadioButton)
            };
            // What is too low is in a list that scrolls.
            for control in window.0.query_all_by(|node| is_control(node.role())) {
                let rect = control.rect();
                let fits = room.left() <= rect.left() && rect.right() <= room.right() && rect.top() >= room.top();
                assert!(fits, "{key} at {size:?} × {scale}: {:?} is at {rect}", control.accesskit_node().label());
            }
            window.press(Modifiers::NONE, Key::Escape);
        }
    }
}

#[test]
fn a_folder_of_lessons_is_a_course_in_the_order_of_their_numbers() {
    let folder = Folder::new();
    let first =
        ["2", "10", "9"].map(|name| folder.write(&format!("{name}.toml"), format!("lesson.title = 'Week {name}'")));
    folder.write("3.toml", "camera.fov = 30");
    let mut window = Window::open(&first[0].folder());
    for (button, title) in [("Next", "Week 9"), ("Next", "Week 10"), ("Previous", "Week 9")] {
        window.until(|window| window.shows(button));
        // Looking around is no edit to ask about.
        window.drag(window.middle(), Vec2::splat(40.0));
        window.click(&[button]);
        window.until(|window| window.scene().lesson.card.title == title);
    }
    window.click(&["Lessons", "Week 2"]);
    window.until(|window| window.shows("Week 2") && !window.shows("Previous"));
}

#[test]
fn a_shaders_slider_is_saved_with_the_scene_however_that_wrote_them() {
    let folder = Folder::new();
    for sliders in
        ["", "sliders = { ink = 0.1 } # mine", "sliders.ink = 0.1 # mine", "[lighting.sliders]\nink = 0.1 # mine"]
    {
        let file = folder.write("a.toml", format!("[lighting]\nshader = 'builtin:shaders/toon.wgsl'\n{sliders}\n"));
        let mut window = Window::open(&file);
        window.type_into(Role::SpinButton, "bands", "5");
        window.press(Modifiers::COMMAND, Key::S);
        let saved = crate::scene::read::SceneFile::read(file).unwrap();
        assert_eq!((saved.scene.lighting.sliders["bands"], &saved.scene), (5.0, window.scene()), "{}", saved.text);
        assert_eq!(saved.text.contains("# mine"), !sliders.is_empty(), "{}", saved.text);
    }
}

#[test]
fn the_probed_materials_sliders_stay_beside_its_numbers() {
    let mut window = Window::room();
    window.click(&["Probe", "Picture"]);
    window.until(|window| window.shows("Side view"));
    window.type_into(Role::SpinButton, "Shininess", "77");
    assert!(window.scene().materials[0].optics.shininess == 77.0 && window.shows("^77"));
}

#[test]
fn the_help_menu_explains_the_symbols() {
    let mut window = Window::room();
    window.click(&["Help", "Symbols"]);
    assert!(window.shows("Halfway between L and V"));
}

impl Window {
    /// Replaces all that the editor holds.
    fn retype(&mut self, text: &str) {
        self.0.get_by_role(Role::MultilineTextInput).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Paste(text.into()));
        self.0.run_steps(12);
    }

    fn typed(&self) -> String {
        self.0.get_by_role(Role::MultilineTextInput).value().unwrap()
    }
}

#[test]
fn scene_text_applies_as_it_is_typed_follows_other_edits_and_is_saved_with_its_comments() {
    let folder = Folder::new();
    let file = folder.write("a.toml", "format = 1\n");
    let mut window = Window::open(&file);
    window.click(&["Edit", "Scene text"]);
    window.retype("format = 1\n[camera]\nfov = 30 # narrow\n");
    assert_eq!(window.scene().camera.fov, 30.0);
    window.retype("format = 1\n[camera]\nfov = 3o\n");
    assert!(window.scene().camera.fov == 30.0 && window.shows("Go to line 3") && window.typed().contains("3o"));
    window.click(&["Discard"]);
    edit(window.world(), None, |scene| scene.camera.fov = 45.0);
    window.settle();
    assert_eq!(window.typed(), "format = 1\n[camera]\nfov = 45 # narrow\n");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(file.read_text(999).unwrap(), window.typed());
}

#[test]
fn shader_text_is_kept_in_the_scene_and_a_bad_one_changes_nothing() {
    let mut window = Window::room();
    window.click(&["Edit", "Shader text"]);
    let own = window.typed() + "var<private> mine: f32 = 1.0; // slider 0..2\n";
    window.retype(&own);
    window.retype(&format!("\nfn (\n{own}"));
    assert!(window.scene().lighting.shader_text == own && window.shows("Go to line 2"));
    assert_eq!(window.get::<ActiveScene>().sliders[0].name, "mine");
    let saved = window.get::<Document>().text_of(window.scene()).text;
    assert_eq!(&crate::testing::parse(&saved), window.scene());
}

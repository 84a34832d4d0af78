//! Runs the checks of `tests::known_answers` on the GPU.

use crate::cpu::tests::known_answers::*;
use crate::testing::on_gpu;

#[test]
fn the_chart_follows_the_integer_formula() {
    check_chart(on_gpu, 2);
}

#[test]
fn mapped_shadows_are_within_a_hundredth_of_another_ray_tracers() {
    check_mapped_shadows(on_gpu);
}

#[test]
fn a_larger_light_has_a_wider_penumbra() {
    check_penumbra(on_gpu);
}

#[test]
fn a_normal_map_has_red_to_the_right_and_green_up() {
    check_normal_map(on_gpu);
}

#[test]
fn linear_light_decodes_the_texture_and_encodes_the_result() {
    check_linear_light(on_gpu);
}

#[test]
fn the_microfacet_highlight_head_on_is_f0_over_four_alpha_squared() {
    check_microfacet_highlight(on_gpu);
}

#[test]
fn an_object_with_its_own_shading_looks_as_it_does_in_a_scene_with_that_shading() {
    check_shading_of_each_object(on_gpu);
}

//! The pictures that our own GPU renderer draws are matches.

use super::*;
use crate::testing::on_gpu;

#[test]
fn our_own_pictures_need_no_note_and_one_with_a_ball_a_little_out_of_place_does() {
    for name in [ROOM, "../assets/scenes/lesson-shadows"] {
        let scene = examination(name, &[]);
        for picture in [on_gpu(&scene.resolved, 0.0, SIZE), scene.drawn(&[]), scene.drawn(&["render.antialias=false"])]
        {
            let diagnosis = scene.diagnose_image(picture);
            assert_eq!((diagnosis.verdict, diagnosis.notes()), (Verdict::Matches, vec![]), "{name}");
        }
        let [x, y, z] = scene.resolved.scene.objects[0].position.to_array();
        for distance in [0.03, 0.06, 0.12] {
            let diagnosis =
                scene.diagnose_image(scene.drawn(&[&format!("object.0.position=[{},{y},{z}]", x + distance)]));
            assert!(diagnosis.verdict != Verdict::Matches || !diagnosis.notes().is_empty(), "{name}, by {distance}");
            assert_eq!(diagnosis.shift, Vec2::ZERO, "the rest of {name} is in its place");
        }
    }
}

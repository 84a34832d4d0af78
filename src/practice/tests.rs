//! Every round that the game deals is fair: it is not won at the start, and it can be won by what it shows.

use bevy::math::{UVec2, Vec3};
use image::RgbImage;

use super::*;
use crate::cpu::Tracer;
use crate::scene::Mistake;
use crate::testing::assemble;

/// The first 20 rounds of a few games of one kind, which go through all five levels.
fn rounds(kind: GameKind, games: u32) -> impl Iterator<Item = (Game, Round)> {
    let states =
        (0..games).flat_map(move |seed| (0..20).map(move |wins| Game { wins, ..Game::new(GameCode { kind, seed }) }));
    states.map(|game| (game, Round::deal(&game).unwrap()))
}

#[test]
fn a_code_is_read_as_people_pass_it_on() {
    let code = GameCode { kind: GameKind::Mixed, seed: 4821 };
    for text in ["mixed-4821", " Mixed 4821\n", "4821", "４８２１", "https://a.org/lab/?practice=mixed-4821&ui=1"] {
        assert_eq!(text.parse(), Ok(code), "{text}");
    }
    for text in ["", "mixed", "mixd-4821", "match--3", "99999999999"] {
        assert!(text.parse::<GameCode>().is_err(), "{text}");
    }
}

#[test]
fn wins_raise_the_level_and_the_score_and_a_miss_ends_the_streak() {
    let mut game = Game::new("1".parse().unwrap());
    let points = [false, false, true, false, false].map(|has_hint| {
        game.has_hint |= has_hint;
        game.win()
    });
    assert_eq!(points, [10, 12, 7, 16, 28]);
    assert_eq!((game.score, game.streak, game.level()), (73, 5, 2));
    game.miss();
    assert_eq!((game.score, game.streak, game.level()), (73, 0, 1));
    assert_eq!((game.win(), game.level()), (10, 2));
}

/// People keep links, so a code must deal the same rounds in every version.
#[test]
fn a_code_always_deals_the_same_rounds() {
    let describe = |(wins, misses)| match Round::deal(&Game { wins, misses, ..Game::new("4821".parse().unwrap()) })
        .unwrap()
        .task
    {
        Task::Fit(fitting) => {
            format!("{:?}", Vec::from_iter(fitting.knobs.iter().filter_map(|knob| knob.get(&fitting.target))))
        }
        Task::NameMistake(question) => question.choices[question.right_index].name().to_owned(),
        Task::WorkOutPixel(question) => format!("{:.3}", question.color),
    };
    let dealt = [(0, 0), (1, 0), (1, 1), (2, 0), (3, 0), (16, 0), (19, 0)].map(describe);
    assert_eq!(
        dealt,
        [
            "[0.45, 6.0]",
            "no-shadows",
            "no-specular",
            "[-3.5, 2.0, -3.0]",
            "[0.320, 0.320, 0.320]",
            "[0.55, 0.2, 0.65, 0.8, 6.0, 0.1, -40.0, 30.0]",
            "[0.515, 0.579, 0.387]"
        ]
    );
}

#[test]
fn a_match_starts_far_from_its_target_and_following_the_hints_wins_it() {
    for (game, Round { file, task }) in rounds(GameKind::Match, 6) {
        let Task::Fit(fitting) = task else { panic!("{game:?}") };
        let mut scene = file.scene;
        assert!(fitting.closeness(&scene) < 0.85, "{game:?} starts at {}", fitting.closeness(&scene));

        while let Some(hint) = fitting.hint(&scene) {
            let knob = fitting.knobs.iter().find(|knob| hint.to_string().contains(&knob.label())).unwrap();
            let index = knob.nearest_stop(knob.get(&scene).unwrap());
            knob.set(&mut scene, knob.stops()[if hint.key == "practice-raise" { index + 1 } else { index - 1 }]);
        }
        assert!(fitting.closeness(&scene) > 0.99, "{game:?}");
    }
}

#[test]
fn the_outline_is_the_edge_of_the_shadow_that_is_drawn_and_the_keys_can_reach_it() {
    let size = UVec2::new(800, 600);
    for (game, round) in rounds(GameKind::Match, 2).filter(|(game, _)| game.wins % 2 == 1) {
        let Task::Fit(fitting) = round.task else { panic!("{game:?}") };
        let resolved = assemble(Scene::clone(&fitting.target), &[]);
        let globe = &resolved.bodies[0];
        let bounds = fitting.target.motion.bounds;
        assert!(
            globe.hull.as_ref().unwrap().clamp(globe.position, globe.rotation, bounds).distance(globe.position) < 0.01,
            "{game:?}"
        );

        let tracer = Tracer::new(&resolved, 0.0, size);
        let light = fitting.target.lights[0].optics.position;
        for &point in fitting.outline() {
            let position = tracer.lens.project(point).unwrap();
            assert!(
                position.min_element() > 0.0 && position.cmplt(size.as_vec2()).all(),
                "{game:?}: {point} is out of sight"
            );
            let from_ray = (globe.position - light).reject_from(point - light).length();
            assert!((from_ray - 2.0).abs() < 1e-3, "{game:?}: the ray to {point} does not touch the globe");
        }
    }
}

/// The share of the pixels in which two pictures differ plainly, by more than 20 levels.
fn plainly_different(one: &RgbImage, other: &RgbImage) -> f32 {
    let differing =
        one.pixels().zip(other.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 20));
    differing.count() as f32 / one.pixels().len() as f32
}

#[test]
fn each_mistake_can_be_seen_and_none_of_the_other_choices_looks_like_it() {
    for (game, Round { file, task }) in rounds(GameKind::Mistakes, 5) {
        let Task::NameMistake(question) = task else { panic!("{game:?}") };
        let resolved = assemble(file.scene, &["render.antialias=false"]);
        let draw = |mistake: Option<Mistake>| {
            let mut tracer = Tracer::new(&resolved, 0.0, UVec2::splat(96));
            tracer.make_mistakes(mistake.into_iter().collect());
            tracer.picture()
        };
        let right = question.choices[question.right_index];
        assert_eq!(question.faulty.render.mistakes, [right].into());
        let faulty = draw(Some(right));
        for other in question.choices.iter().filter(|choice| **choice != right).copied().map(Some).chain([None]) {
            let share = plainly_different(&faulty, &draw(other));
            assert!(share > 0.01, "{game:?}: {} and {:?} differ in {share}", right.name(), other.map(Mistake::name));
        }
    }
    assert!(mistake::MISTAKES_BY_LEVEL.concat().into_iter().all(|name| Mistake::named(name).is_some()));
}

/// Works a question out as a student would, from nothing but the text that it gives.
fn by_hand(question: &PixelQuestion) -> Vec3 {
    let equations: Vec<String> = question.givens().into_iter().flat_map(|(_, equations)| equations).collect();
    let given = |symbol: &str| {
        let text = equations.iter().find_map(|equation| equation.strip_prefix(&format!("{symbol} = ")))?;
        let numbers: Vec<f32> =
            text.trim_matches(['(', ')']).split(", ").map(|number| number.parse().unwrap()).collect();
        Some(if let [grey] = numbers[..] { Vec3::splat(grey) } else { Vec3::from_slice(&numbers) })
    };
    let or_zero = |symbol| given(symbol).unwrap_or_default();

    let n = or_zero("N");
    let l = given("L").unwrap_or((or_zero("Q") - or_zero("P")).normalize());
    let v = given("V").unwrap_or((or_zero("E") - or_zero("P")).normalize_or_zero());
    let d = or_zero("Q").distance(or_zero("P"));
    let divisor = given("k0").map_or(Vec3::ONE, |k0| k0 + or_zero("k1") * d + or_zero("k2") * d * d);
    let cosine =
        if question.wording().contains("Blinn") { n.dot((l + v).normalize()) } else { (2.0 * n.dot(l) * n - l).dot(v) };
    let lit =
        or_zero("kd") * or_zero("Ld") * n.dot(l) + or_zero("ks") * or_zero("Ls") * cosine.max(0.0).powf(or_zero("n").x);
    (or_zero("ka") * or_zero("Ga") + if n.dot(l) > 0.0 { lit / divisor } else { Vec3::ZERO }).min(Vec3::ONE)
}

#[test]
fn a_pixel_follows_from_its_givens_and_its_steps_end_in_the_answer() {
    for (game, round) in rounds(GameKind::Pixels, 20) {
        let Task::WorkOutPixel(question) = &round.task else { panic!("{game:?}") };
        let color = by_hand(question);
        assert!(color.abs_diff_eq(question.color, 1e-3), "{game:?}: {color} and {}", question.color);
        assert_eq!(question.steps().last().unwrap().swatch, Some(question.color));

        let answer = |color: Vec3| Answer::Channels(color.to_array()[..question.channel_count()].into());
        assert!(round.task.accepts(&answer(color)) && !round.task.accepts(&answer(color + 0.03)), "{game:?}");
    }
}

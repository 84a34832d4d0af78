//! Picks the mistakes that explain a part of a picture, when no set of them explains it all.

use super::beam_search::Trial;
use super::evidence::EvidenceSamples;
use super::moved_light;
use super::moved_outlines::is_of_camera;
use super::target::Target;
use crate::optics::mistakes::{Mistake, Mistakes};

/// The most sets of the search that are examined. The best few have nearly the same members.
const MAX_SETS: usize = 4;

/// The set of mistakes that each prove themselves, and that together come nearest to the picture. `trials` has the best
/// first.
pub fn proved_mistakes(target: &Target, trials: &[Trial]) -> Mistakes {
    let weighing = EvidenceSamples::new(target);
    let mut ruled_out = Mistakes::new();
    loop {
        let nearest = nearest_proved_set(&weighing, target, trials, &ruled_out);
        // A look at every pixel is slow, so only the set that would be the answer gets one.
        let moved = moved_light::find_in_whole_picture(&weighing, target, &nearest);
        if moved.is_empty() {
            return nearest;
        }
        ruled_out.extend(moved);
    }
}

/// The set that comes nearest to the picture, of those that the samples prove. It has none of `ruled_out`.
fn nearest_proved_set(weighing: &EvidenceSamples, target: &Target, trials: &[Trial], ruled_out: &Mistakes) -> Mistakes {
    let singles = trials.iter().filter(|trial| trial.mistakes.len() == 1);
    let sets = trials.iter().take(MAX_SETS).chain(singles.take(MAX_SETS));

    let mut best = (weighing.samples.loss(&weighing.predict(&Mistakes::new())), Mistakes::new());
    for trial in sets {
        let proved = without_unproved(weighing, target, &trial.mistakes - ruled_out);
        let loss = weighing.samples.loss(&weighing.predict(&proved));
        if loss < best.0 {
            best = (loss, proved);
        }
    }
    best.1
}

/// Removes the mistake with the weakest evidence, until all that remain are proved.
///
/// A mistake of the camera is never proved here. It uncovers much the same background as any other fault of the camera
/// does, so `moved_outlines` proves it by the outlines themselves.
fn without_unproved(weighing: &EvidenceSamples, target: &Target, mut mistakes: Mistakes) -> Mistakes {
    loop {
        let weighed = mistakes.iter().map(|mistake| (*mistake, weighing.weigh_mistake(*mistake, &mistakes)));
        let is_suspected = |mistake: Mistake| mistake.is_among(&target.siblings.proved);
        let unproved = weighed.filter(|(mistake, evidence)| {
            !(evidence.proves() || (is_suspected(*mistake) && evidence.supports_suspicion()))
                || is_of_camera(*mistake)
                || moved_light::shows_in_samples(weighing, *mistake, &mistakes)
        });
        let Some((weakest, _)) = unproved.min_by(|a, b| a.1.changed_share().total_cmp(&b.1.changed_share())) else {
            return mistakes;
        };
        mistakes.remove(&weakest);
    }
}

//! The random choices from which a round is made. They are the same on every machine.

use super::Game;

/// Each draw is a `u32`, since a `usize` would be drawn differently in a browser.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn for_round(game: &Game) -> Self {
        // Each number in turn is mixed into the seed.
        let numbers = [game.code.seed, game.code.kind as u32, game.wins, game.misses];
        let seed = numbers.iter().fold(0, |seed, number| fastrand::Rng::with_seed(seed ^ u64::from(*number)).u64(..));
        Self(fastrand::Rng::with_seed(seed))
    }

    fn index_below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    /// Chooses one of the items, of which there must be at least one.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.index_below(items.len())].clone()
    }

    /// Chooses up to `count` different items, in a random order.
    pub fn pick_several<T: Clone>(&mut self, items: &[T], count: usize) -> Vec<T> {
        let mut left = items.to_vec();
        (0..count.min(items.len())).map(|_| left.remove(self.index_below(left.len()))).collect()
    }

    /// Is true once in `times` throws, on average.
    pub fn once_in(&mut self, times: usize) -> bool {
        self.index_below(times) == 0
    }
}

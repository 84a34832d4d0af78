//! Joins what changed in a scene's file with what changed in the window, key by key.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Id, Item, Scene, Section, Tag, schema::Table};
use crate::base::Source;

pub struct Merged {
    pub scene: Scene,
    /// Whether the file replaced a change made in the window.
    pub conflict: bool,
}

impl Scene {
    /// Gives the items of a newly read file the identities that they had in its previous version.
    pub fn adopt_identities(&mut self, previous: &Self) {
        adopt(&mut self.lights, &previous.lights);
        adopt(&mut self.materials, &previous.materials);
        adopt(&mut self.objects, &previous.objects);
    }

    /// `base` is the version that both `self` and `theirs` came from. Where both changed a key, theirs wins.
    pub fn merged(&self, base: &Self, theirs: &Self) -> Merged {
        let mut conflict = false;
        let (mut scene, mut old, mut new) = (self.clone(), base.clone(), theirs.clone());
        for section in Section::SINGLE.into_iter().filter(|section| *section != Section::Chart) {
            conflict |= merge_table(scene.table(section), old.table(section), new.table(section));
        }
        // A chart's lists depend on one another, so it goes whole.
        if theirs.chart != base.chart {
            conflict |= self.chart != base.chart && self.chart != theirs.chart;
            scene.chart.clone_from(&theirs.chart);
        }
        scene.lights = merge_list(&self.lights, &base.lights, &theirs.lights, &mut conflict);
        scene.materials = merge_list(&self.materials, &base.materials, &theirs.materials, &mut conflict);
        scene.objects = merge_list(&self.objects, &base.objects, &theirs.objects, &mut conflict);
        let names: HashSet<&str> = scene.materials.iter().map(Item::name).collect();
        if names.len() < scene.materials.len() || scene.validate().is_err() {
            return Merged { scene: theirs.clone(), conflict: true };
        }
        Merged { scene, conflict }
    }
}

/// Pairs what is unchanged at either end of the list, then equal names, then what is left in order.
fn adopt<T: Item>(new: &mut [T], old: &[T]) {
    let head = new.iter().zip(old).take_while(|(new, old)| new == old).count();
    let tail = new[head..].iter().rev().zip(old[head..].iter().rev()).take_while(|(new, old)| new == old).count();
    let mut partners: Vec<Option<usize>> = (0..new.len())
        .map(|index| {
            (index < head).then_some(index).or((index >= new.len() - tail).then(|| index + old.len() - new.len()))
        })
        .collect();
    let mut by_name: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, item) in old.iter().enumerate().take(old.len() - tail).skip(head) {
        by_name.entry(item.name()).or_default().push_back(index);
    }
    for (partner, item) in partners.iter_mut().zip(&*new).filter(|(partner, _)| partner.is_none()) {
        *partner = by_name.get_mut(item.name()).and_then(VecDeque::pop_front);
    }
    let mut renamed: Vec<usize> = by_name.into_values().flatten().collect();
    renamed.sort_unstable_by(|a, b| b.cmp(a));
    for (partner, item) in partners.into_iter().zip(new) {
        if let Some(partner) = partner.or_else(|| renamed.pop()) {
            *item.tag() = Tag(old[partner].id());
        }
    }
}

fn merge_table(mine: &mut dyn Table, base: &mut dyn Table, theirs: &mut dyn Table) -> bool {
    let (base, own) = (base.values(), mine.values());
    let mut conflict = false;
    for change in theirs.values().into_iter().filter(|value| !base.contains(value)) {
        conflict |= own.iter().any(|own| own.0 == change.0 && *own != change && !base.contains(own));
        // Values hold resolved paths, so no home is needed. Setting fails for a key of a shape that is gone.
        conflict |= mine.set(change.0, &change.1, &Source::builtin("")).is_err();
    }
    conflict
}

fn merge_list<T: Item>(mine: &[T], base: &[T], theirs: &[T], conflict: &mut bool) -> Vec<T> {
    fn by_id<T: Item>(items: &[T]) -> HashMap<Id, &T> {
        items.iter().map(|item| (item.id(), item)).collect()
    }
    let (own, old, new) = (by_id(mine), by_id(base), by_id(theirs));
    let mut merged = Vec::new();
    for item in theirs {
        match (own.get(&item.id()), old.get(&item.id())) {
            (Some(&own), Some(&old)) if own != old => {
                let (mut joined, mut old) = (own.clone(), old.clone());
                *conflict |= merge_table(&mut joined, &mut old, &mut item.clone());
                // A material's name is not among its keys.
                if item.name() != old.name() {
                    joined.rename(item.name());
                }
                merged.push(joined);
            }
            (None, Some(&old)) if old == item => {}
            (own, old) => {
                *conflict |= own.is_none() && old.is_some();
                merged.push(item.clone());
            }
        }
    }
    for item in mine.iter().filter(|item| !new.contains_key(&item.id())) {
        match old.get(&item.id()) {
            Some(&old) => *conflict |= old != item,
            None => merged.push(item.clone()),
        }
    }
    merged
}

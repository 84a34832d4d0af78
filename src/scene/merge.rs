//! A three-way merge of scenes, key by key. It joins what changed in a scene's file with what changed in the window.
//!
//! As in Git, "ours" and "theirs" are the two new versions, and "base" is the version that both came from.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Id, Item, Scene, Section, schema::Table};
use crate::base::Source;

pub struct Merged {
    pub scene: Scene,
    /// Whether their version replaced one of our changes.
    pub conflict: bool,
}

impl Scene {
    /// Gives the items of a newly read file the IDs that they had in its previous version.
    pub fn adopt_identities(&mut self, previous: &Self) {
        adopt_ids(&mut self.lights, &previous.lights);
        adopt_ids(&mut self.materials, &previous.materials);
        adopt_ids(&mut self.objects, &previous.objects);
        adopt_ids(&mut self.lesson.steps, &previous.lesson.steps);
    }

    /// Merges `self`, which is our version, with `theirs`. Where both changed a key, theirs wins. If the result would
    /// not be a valid scene, their whole version is taken.
    pub fn merged(&self, base: &Self, theirs: &Self) -> Merged {
        let mut scene = self.clone();
        let mut conflict = merge_settings(&mut scene, base.clone(), theirs.clone());
        // A chart's lists depend on one another, so it is taken as a whole.
        if theirs.chart != base.chart {
            conflict |= self.chart != base.chart && self.chart != theirs.chart;
            scene.chart.clone_from(&theirs.chart);
        }
        scene.lights = merge_list(&self.lights, &base.lights, &theirs.lights, &mut conflict);
        scene.materials = merge_list(&self.materials, &base.materials, &theirs.materials, &mut conflict);
        scene.objects = merge_list(&self.objects, &base.objects, &theirs.objects, &mut conflict);
        scene.lesson.steps = merge_list(&self.lesson.steps, &base.lesson.steps, &theirs.lesson.steps, &mut conflict);

        let material_names: HashSet<&str> = scene.materials.iter().map(Item::name).collect();
        let has_repeated_name = material_names.len() < scene.materials.len();
        if has_repeated_name || scene.validate().is_err() {
            return Merged { scene: theirs.clone(), conflict: true };
        }
        Merged { scene, conflict }
    }
}

/// Pairs each new item with an old one, and gives it that one's ID. The unchanged items at both ends of the lists are
/// paired first, then items with equal names, and then the rest in their order.
fn adopt_ids<T: Item>(new: &mut [T], old: &[T]) {
    let same_at_start = new.iter().zip(old).take_while(|(new, old)| new == old).count();
    let pairs_from_end = new[same_at_start..].iter().rev().zip(old[same_at_start..].iter().rev());
    let same_at_end = pairs_from_end.take_while(|(new, old)| new == old).count();
    let new_end = new.len() - same_at_end;
    let old_end = old.len() - same_at_end;

    adopt_in_order(&mut new[..same_at_start], &old[..same_at_start]);
    adopt_in_order(&mut new[new_end..], &old[old_end..]);
    adopt_by_name(&mut new[same_at_start..new_end], &old[same_at_start..old_end]);
}

/// Pairs the items that have equal names, and then the rest in their order, since those may have been renamed.
fn adopt_by_name<T: Item>(new: &mut [T], old: &[T]) {
    let mut old_indices: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, item) in old.iter().enumerate() {
        old_indices.entry(item.name()).or_default().push_back(index);
    }
    let mut unpaired_new = Vec::new();
    for item in new {
        match old_indices.get_mut(item.name()).and_then(VecDeque::pop_front) {
            Some(index) => item.set_id(old[index].id()),
            None => unpaired_new.push(item),
        }
    }
    let mut unpaired_old: Vec<usize> = old_indices.into_values().flatten().collect();
    unpaired_old.sort_unstable();
    for (item, index) in unpaired_new.into_iter().zip(unpaired_old) {
        item.set_id(old[index].id());
    }
}

fn adopt_in_order<T: Item>(new: &mut [T], old: &[T]) {
    for (new, old) in new.iter_mut().zip(old) {
        new.set_id(old.id());
    }
}

/// Merges the tables that every scene has exactly once. Returns whether there was a conflict.
fn merge_settings(ours: &mut Scene, mut base: Scene, mut theirs: Scene) -> bool {
    let mut conflict = false;
    for section in Section::SINGLE.into_iter().filter(|section| *section != Section::Chart) {
        conflict |= merge_table(ours.table(section), base.table(section), theirs.table(section));
    }
    conflict
}

/// Sets each key that they changed in our table. Returns whether there was a conflict.
fn merge_table(ours: &mut dyn Table, base: &mut dyn Table, theirs: &mut dyn Table) -> bool {
    let base_entries = base.values();
    let mut our_changes = ours.values();
    our_changes.retain(|entry| !base_entries.contains(entry));
    let mut their_changes = theirs.values();
    their_changes.retain(|entry| !base_entries.contains(entry));

    let mut conflict = false;
    for (key, value) in their_changes {
        conflict |= our_changes.iter().any(|(our_key, our_value)| *our_key == key && *our_value != value);
        // The paths in these values are already resolved, so the scene's file does not matter. Setting fails if we
        // changed an object to a shape that lacks this key.
        conflict |= ours.set(key, &value, &Source::nowhere()).is_err();
    }
    conflict
}

/// Merges the lights, the materials, the objects or the steps. The result has their order, and the items that we added come last.
fn merge_list<T: Item>(ours: &[T], base: &[T], theirs: &[T], conflict: &mut bool) -> Vec<T> {
    let ours_by_id = by_id(ours);
    let base_by_id = by_id(base);
    let theirs_by_id = by_id(theirs);
    let mut merged = Vec::new();
    for their_item in theirs {
        let id = their_item.id();
        match (ours_by_id.get(&id), base_by_id.get(&id)) {
            // We changed the item.
            (Some(&our_item), Some(&base_item)) if our_item != base_item => {
                merged.push(merge_item(our_item, base_item, their_item, conflict));
            }
            // We deleted the item. It comes back if they changed it.
            (None, Some(&base_item)) => {
                if base_item != their_item {
                    *conflict = true;
                    merged.push(their_item.clone());
                }
            }
            // We left the item alone, or they added it.
            _ => merged.push(their_item.clone()),
        }
    }
    for our_item in ours.iter().filter(|item| !theirs_by_id.contains_key(&item.id())) {
        match base_by_id.get(&our_item.id()) {
            // They deleted the item, so any change of ours is lost.
            Some(&base_item) => *conflict |= base_item != our_item,
            // We added the item.
            None => merged.push(our_item.clone()),
        }
    }
    merged
}

fn merge_item<T: Item>(ours: &T, base: &T, theirs: &T, conflict: &mut bool) -> T {
    let mut merged = ours.clone();
    *conflict |= merge_table(&mut merged, &mut base.clone(), &mut theirs.clone());
    // A material's name is not among its keys.
    if theirs.name() != base.name() {
        merged.rename(theirs.name());
    }
    merged
}

fn by_id<T: Item>(items: &[T]) -> HashMap<Id, &T> {
    items.iter().map(|item| (item.id(), item)).collect()
}

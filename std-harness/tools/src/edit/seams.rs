//! Working on meshes that meet at seams as one surface. Exporters cut a figure apart by its materials.

use std::collections::BTreeMap;

use glam::DAffine3;
use sinew_model::{Sheet, joined};

use super::Partition;

/// In model space when the bones are in `pose`, with every triangle facing as it does there.
fn whole<'a>(sheets: impl Iterator<Item = &'a Sheet> + Clone, pose: &[DAffine3]) -> Sheet {
    let (positions, mut triangles) = joined(sheets.clone().map(|sheet| (sheet, sheet.posed(pose))));
    let mirrors = sheets.flat_map(|sheet| {
        std::iter::repeat_n(sheet.placement(pose).matrix3.determinant() < 0.0, sheet.triangles.len())
    });
    triangles.iter_mut().zip(mirrors).filter(|entry| entry.1).for_each(|(corners, _)| corners.swap(1, 2));
    Sheet {
        name: String::new(),
        node: 0,
        meshes: 0..0,
        positions,
        triangles,
        bindings: Vec::new(),
        influences: Vec::new(),
    }
}

/// For each sheet, a value for each vertex. `work` gives those of a group of sheets that share vertices, as one.
pub(super) fn across<T>(sheets: &[Sheet], pose: &[DAffine3], work: impl Fn(&Sheet) -> Vec<T>) -> Vec<Vec<T>> {
    let mut partition = Partition::new(sheets.len());
    if sheets.len() > 1 {
        let owners =
            sheets.iter().enumerate().flat_map(|(index, sheet)| std::iter::repeat_n(index, sheet.positions.len()));
        let (owners, welds) = (Vec::from_iter(owners), whole(sheets.iter(), pose).welds());
        owners.iter().zip(welds).for_each(|(&owner, first)| partition.join(owner, owners[first]));
    }
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    partition
        .into_leaders()
        .into_iter()
        .enumerate()
        .for_each(|(index, leader)| groups.entry(leader).or_default().push(index));
    let mut results = Vec::from_iter(sheets.iter().map(|_| Vec::new()));
    for group in groups.into_values() {
        let mut values = work(&whole(group.iter().map(|&index| &sheets[index]), pose)).into_iter();
        for index in group {
            results[index].extend(values.by_ref().take(sheets[index].positions.len()));
        }
    }
    results
}

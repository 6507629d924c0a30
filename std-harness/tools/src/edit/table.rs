//! The weight table: a row for each vertex and a column for each bone, as CSV.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use sinew_formats::sheet::{self, Row};
use sinew_formats::text;
use sinew_model::{Error, Influence, limits};

use super::Editor;
use crate::csv::{field, unguarded};

/// A row whose sum is further than this from 1 earns a warning.
const SUM_ERROR_MAX: f64 = 0.011;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Mesh,
    Vertex,
    Bone(usize),
    /// Not a bone, and with no number in it.
    Remarks,
    Unnamed,
}

/// For a mesh and one of its vertices: the line, and each bone with its weight.
type Entries = HashMap<(usize, usize), (usize, Vec<(usize, f64)>)>;

impl Editor {
    /// The weights of the picked meshes, or of all that have any, as CSV.
    pub fn table(&self) -> Result<String, Error> {
        let sheets = self.skinned().map_err(|problem| Error::new(&self.file, problem))?;
        let bones = BTreeSet::from_iter(sheets.iter().flat_map(|sheet| &sheet.bindings).map(|binding| binding.bone));
        let mut table = String::from("mesh,vertex");
        bones.iter().for_each(|&bone| _ = write!(table, ",{}", field(&self.model.bones[bone].name)));
        for sheet in &sheets {
            let meshes = self.model.meshes[sheet.meshes.clone()].iter();
            let places = meshes.flat_map(|mesh| (0..mesh.positions.len()).map(|own| (field(&mesh.name), own)));
            for (vertex, (mesh, own)) in places.enumerate() {
                _ = write!(table, "\n{mesh},{own}");
                bones
                    .iter()
                    .for_each(|&bone| _ = write!(table, ",{}", (sheet.weight(vertex, bone) * 1e6).round() / 1e6));
            }
        }
        Ok(table + "\n")
    }

    pub fn read_table(&mut self, path: &str) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        let text = text::read(path, limits::LONG_TEXT, &mut warnings)?;
        warnings.into_iter().for_each(|warning| self.notes.file(format!("{path}: {warning}")));
        let entries = self.entries(path, &text)?;
        let is_off =
            |weights: &[(usize, f64)]| (weights.iter().map(|one| one.1).sum::<f64>() - 1.0).abs() > SUM_ERROR_MAX;
        let off = Vec::from_iter(entries.values().filter(|entry| is_off(&entry.1)).map(|entry| entry.0));
        if let Some(first) = off.iter().min() {
            self.notes
                .file(format!("{path}:{first}: rows that did not sum to 1 were scaled to do so: {} in all", off.len()));
        }

        for (index, mesh) in self.model.meshes.iter().enumerate() {
            let rows = Vec::from_iter(entries.keys().filter(|key| key.0 == index).map(|key| key.1));
            let (count, is_from_start) = (mesh.positions.len(), rows.iter().all(|&vertex| vertex < rows.len()));
            let places = || {
                HashSet::<[u64; 3]>::from_iter(mesh.positions.iter().map(|at| at.to_array().map(f64::to_bits))).len()
            };
            if (1..count).contains(&rows.len()) && is_from_start && rows.len() == places() {
                let problem = format!(
                    "it has {} rows for mesh {:?}, which seams split into {count} vertices",
                    rows.len(),
                    mesh.name
                );
                return Err(Error::new(path, format!("{problem}; import it into the file that it was exported from")));
            }
        }

        let (rest, all, mut sheets) = (self.model.rest_matrices(), self.model.sheets(), self.sheets(|_| true));
        let bound = self.model.bound(&all);
        sheets.retain(|sheet| entries.keys().any(|(mesh, _)| sheet.meshes.contains(mesh)));
        if sheets.is_empty() {
            return Err(Error::new(path, "has no row for any mesh that is to change; add some under its header"));
        }
        let report = self.reweigh(sheets, |model, sheet| {
            let placement = bound.placements[super::place_among(&all, sheet)];
            let pose = if sheet.is_skinned() { &bound.bones } else { &rest };
            sheet.influences.resize(sheet.positions.len(), Vec::new());
            let places = sheet
                .meshes
                .clone()
                .flat_map(|mesh| (0..model.meshes[mesh].positions.len()).map(move |own| (mesh, own)));
            for (vertex, place) in places.enumerate() {
                let given = entries.get(&place).into_iter().flat_map(|entry| &entry.1);
                let given =
                    given.map(|&(bone, weight)| Influence { binding: sheet.bind(bone, pose, placement), weight });
                match Influence::tidy(given.collect()) {
                    Some(influences) => sheet.influences[vertex] = influences,
                    None if sheet.influences[vertex].is_empty() => {
                        let (name, own) = (&model.meshes[place.0].name, place.1);
                        return Err(format!(
                            "mesh {name:?} has no skin, and its vertex {own} has no row; give each a row"
                        ));
                    }
                    None => {}
                }
            }
            Ok(())
        });
        report.map_err(|problem| Error::new(path, problem))
    }

    fn entries(&mut self, path: &str, text: &str) -> Result<Entries, Error> {
        let (header, rows) =
            sheet::split(text, &|title| title.eq_ignore_ascii_case("vertex"), unguarded).ok_or_else(|| {
                Error::new(path, "has no header with a `vertex` column; start from what `sinew weights export` writes")
            })?;
        let at = |row: &Row, column: usize, problem: String| Error::new(path, problem).at_line(row.line, column + 1);
        limits::COLUMNS.check(header.cells.len()).map_err(|problem| at(&header, 0, format!("the header {problem}")))?;
        let mut columns = Vec::new();
        for (index, title) in header.cells.iter().enumerate() {
            let loosely = || self.model.bones.iter().position(|bone| bone.name.trim().eq_ignore_ascii_case(title));
            let has_number = |row: &Row| row.cells.get(index).is_some_and(|cell| number(cell).is_some());
            let column = match title.to_lowercase().as_str() {
                "" => Column::Unnamed,
                "mesh" if !columns.contains(&Column::Mesh) => Column::Mesh,
                "vertex" if !columns.contains(&Column::Vertex) => Column::Vertex,
                _ => match self.find_bone(title).or_else(|fix| loosely().ok_or(fix)) {
                    Ok(bone) => Column::Bone(bone),
                    Err(fix) if rows.iter().any(has_number) => return Err(at(&header, index, fix)),
                    Err(_) => {
                        self.notes
                            .file(format!("{path}: column {title:?} is no bone and has no number, so it was left out"));
                        Column::Remarks
                    }
                },
            };
            if matches!(column, Column::Bone(_)) && columns.contains(&column) {
                return Err(at(&header, index, format!("bone {title:?} has two columns; remove one")));
            }
            columns.push(column);
        }
        let mut entries = Entries::new();
        for row in rows.iter().filter(|row| row.cells != header.cells) {
            let (mut mesh, mut vertex, mut weights) =
                (Some(0).filter(|_| self.model.meshes.len() == 1), None, Vec::new());
            for (index, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                let refuse = |problem: &str| at(row, index, format!("{cell:?} {problem}"));
                match columns.get(index).unwrap_or(&Column::Unnamed) {
                    Column::Mesh => mesh = Some(self.find_mesh(cell).map_err(|fix| at(row, index, fix))?),
                    Column::Vertex => {
                        vertex = Some(index_in(cell).ok_or_else(|| refuse("is no vertex; count them from 0"))?)
                    }
                    &Column::Bone(bone) => {
                        let weight = number(cell).filter(|weight| (0.0..=100.0).contains(weight));
                        let weight = weight.ok_or_else(|| refuse("is no weight; write a number from 0 to 1"))?;
                        weights.extend((weight > 0.0).then_some((bone, weight)));
                    }
                    Column::Remarks => {}
                    Column::Unnamed => return Err(refuse("is in a column with no name; name its bone, or remove it")),
                }
            }
            let refuse = |problem: String| at(row, 0, problem);
            let (mesh, vertex) =
                mesh.zip(vertex).ok_or_else(|| refuse("this row lacks its mesh or its vertex; give both".into()))?;
            let (name, count) = (&self.model.meshes[mesh].name, self.model.meshes[mesh].positions.len());
            if vertex >= count {
                let fix = "use the model that the table was made from";
                return Err(refuse(format!("mesh {name:?} has no vertex {vertex}, as it has {count}; {fix}")));
            }
            if weights.is_empty() {
                return Err(refuse(format!(
                    "vertex {vertex} has no weight; give it some, or remove the row to keep its own"
                )));
            }
            if let Some((line, _)) = entries.insert((mesh, vertex), (row.line, weights)) {
                return Err(refuse(format!("vertex {vertex} of mesh {name:?} is on line {line} too; remove one")));
            }
        }
        Ok(entries)
    }
}

/// No weight reaches a thousand, so a comma is a decimal point.
fn number(cell: &str) -> Option<f64> {
    let (digits, whole) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits, 100.0));
    Some(digits.trim().replace(',', ".").parse::<f64>().ok()? / whole)
}

/// An index is whole, so three digits after a mark are thousands, and zeros after one are nothing.
fn index_in(cell: &str) -> Option<usize> {
    let mut groups = Vec::from_iter(cell.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']));
    if groups.len() > 1 {
        groups.pop_if(|last| last.len() != 3 && last.bytes().all(|digit| digit == b'0'));
    }
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

//! The direct solve of a hard island. Sweeps choose the rows that push or stick, and this makes those rows exact.
//!
//! It is a step of Newton's method on the island's free axes, so a contact with the world adds no fill. With s a row's error,
//! and y and s both divided by the root of its compliance over R:
//!
//! ```text
//! (R·I + Σ y·yᵀ)·x = −Σ y·s;   Δλ = −(s + y·x)/R
//! ```
//!
//! R is the compliance of the island's hardest rows, and also settles those that are redundant. The matrix is factored
//! by Cholesky's method within its envelope, with the trees in reverse breadth-first order and each from its leaves to its
//! root (George and Liu, Computer Solution of Large Sparse Positive Definite Systems, 1981, chapter 4).

use super::Manifolds;
use super::response::{TOLERANCE, into_disc, with_len};
use super::rows::{IMPULSE_MAX, words_of};
use crate::dynamics::Dynamics;
use crate::num::{COLUMN, FINE, Q, Real, SPEED, WHOLE, Wide};
use crate::rig::records::NONE;
use crate::state::contacts::{Column, Contacts, LINES_MAX, Line, Method, Mover, NORMAL, ROWS, Response, Rows, TWIST};
use crate::state::coupling::{CouplingRow, Entry};

/// The bits of the largest s.
const ERROR_BITS: i32 = 26;
/// m/s: in a damped solve, an error of this size changes no manifold's impulse by much more than it has.
const DAMPED_ERROR: Q<SPEED> = Q::power_of_two(-9);
/// The exponent of the most compliance that damping gives.
const DAMPING_MAX: i32 = -4;
/// A row can be softer than the island's hardest by 4 to this, which is as soft as any row is.
const SOFTER_MAX: i32 = 9;
/// An entry of the matrix, and later a word of its factor.
type Cell = Wide<{ 2 * COLUMN }>;
/// No set of rows has this bit.
const UNFACTORED: u8 = 1 << ROWS;
const FRICTION_ROWS: u8 = (1 << TWIST) - 1;

#[derive(Clone, Copy)]
pub struct Effort {
    /// Each try pins or releases at most one row of each manifold.
    tries: usize,
    /// Only the first so many release any, so that the rest must come to an end.
    releasing: usize,
    /// Lightly loaded rows take shorter steps, as in the Levenberg–Marquardt method. Redundant rows whose gaps disagree
    /// would otherwise be given forces that only fight one another.
    pub is_damped: bool,
}

impl Effort {
    pub const fn new(tries: usize, releasing: usize) -> Self {
        Self { tries, releasing, is_damped: false }
    }
}

/// The rows of a machine's ties that always hold. They are in the matrix, with no error, so that a step respects them.
#[derive(Clone, Copy)]
struct Ties<'a>(&'a [CouplingRow], &'a [Entry]);

impl<'a> Ties<'a> {
    fn rows(self) -> impl Iterator<Item = &'a [Entry]> {
        self.0.iter().map(move |row| &self.1[row.first as usize..][..row.len as usize])
    }
}

impl Dynamics<'_> {
    /// With the first so many of the coupling's rows as `ties`. Returns whether it took a whole step.
    #[inline(never)]
    pub(super) fn solve_directly(
        &mut self,
        head: usize,
        members: usize,
        manifolds: Manifolds,
        ties: usize,
        effort: Effort,
    ) -> bool {
        if self.scratch.contacts.used.arranged != head as u32 {
            self.arrange(members, manifolds, ties);
            self.scratch.contacts.used.arranged = head as u32;
        }
        let (contacts, coupling) = (&mut self.scratch.contacts, &mut self.scratch.coupling);
        contacts.used.lines != 0
            && contacts.correct(manifolds, Ties(&coupling.rows[..ties], coupling.entries), coupling.u, effort)
    }

    /// Gives a line to each free axis that a row has an entry for. There are none if they do not fit.
    fn arrange(&mut self, members: usize, manifolds: Manifolds, ties: usize) {
        let ties = Ties(&self.scratch.coupling.rows[..ties], self.scratch.coupling.entries);
        let (contacts, members) = (&mut self.scratch.contacts, &self.scratch.members[..members]);
        let axes_of = |mover: &Mover| {
            let (body, is_loose) = (mover.body as usize, mover.method != Method::TREES);
            let first = self.rig.bodies.at(body).first_axis as usize;
            let own = first..first + if is_loose { 6 } else { self.scratch.links[body].emitted.axis_count as usize };
            let cut = (mover.cut != NONE).then(|| (self.rig.settings.counts.axes + 6 * mover.cut) as usize);
            cut.map_or(0..0, |first| first..first + 6).chain(own)
        };
        for &body in members {
            let mover = &mut contacts.movers[contacts.places[body as usize] as usize];
            (mover.first_neighbour, contacts.used.lines) = (NONE, 0);
            mover.set(Mover::VISITED, false);
            axes_of(mover).for_each(|axis| contacts.lines_of_axes[axis] = NONE);
        }
        contacts.list_neighbours(manifolds);
        ties.rows().flatten().for_each(|entry| contacts.lines_of_axes[entry.axis as usize] = 0);
        let trees = contacts.visit_trees(members);
        let mut lines = 0;
        for &root in contacts.visits[..trees].iter().rev() {
            // A tree's movers follow its root, parents first.
            let tree = &contacts.movers[root as usize..contacts.used.movers];
            for mover in tree[..tree.iter().take_while(|mover| mover.root == root).count()].iter().rev() {
                for axis in axes_of(mover) {
                    if contacts.lines_of_axes[axis] != NONE {
                        (contacts.lines_of_axes[axis], lines) = (lines, lines + 1);
                    }
                }
            }
        }
        contacts.lay_out(manifolds, ties, lines as usize);
    }
}

impl Response {
    #[inline(always)]
    fn is_active(&self, row: usize) -> bool {
        self.active >> row & 1 != 0
    }

    /// The power of two that takes a row's error, or the change of a row that is pinned, to its s.
    #[inline(always)]
    fn exponent(&self, rows: &Rows, row: usize, hardness: i32) -> i32 {
        let softer = i32::from(self.softer);
        if self.is_active(row) { rows.unit - softer } else { rows.unit + softer - hardness }
    }

    #[inline(always)]
    fn demand(&self, row: usize) -> Wide<SPEED> {
        if self.is_active(row) { self.errors[row].wide() } else { -self.changes[row] }
    }

    /// s, in units of 2^`unit`.
    #[inline(always)]
    fn whitened_error(&self, rows: &Rows, row: usize, hardness: i32, unit: i32) -> Q<WHOLE> {
        self.demand(row).shift_as(self.exponent(rows, row, hardness) - unit).word()
    }

    /// Adds Σ y·yᵀ over the active rows.
    #[inline(always)]
    fn add_to_matrix<const N: usize>(
        &self,
        pool: &[Column],
        lines_of_axes: &[u32],
        lines: &[Line],
        cells: &mut [Cell],
    ) {
        let (columns, bits) = (self.columns(pool), 2 * u32::from(self.softer));
        for column in columns {
            let own = lines_of_axes[column.axis as usize];
            let Line { first, start, .. } = lines[own as usize];
            let y: [Q<COLUMN>; N] =
                core::array::from_fn(|row| if self.is_active(row) { column.y[row] } else { Q::ZERO });
            for other in columns {
                let theirs = lines_of_axes[other.axis as usize];
                if theirs <= own {
                    let sum: Cell = (0..N).map(|row| y[row] * other.y[row]).sum();
                    cells[(start + theirs - first) as usize] += Wide(sum.0.wrapping_shr(bits));
                }
            }
        }
    }

    /// Takes back a row that is pinned, if the step shows that it must hold. Returns whether it did.
    fn release(&mut self, rows: &Rows) -> bool {
        let trial: [Wide<SPEED>; ROWS] = core::array::from_fn(|row| rows.impulses[row] + self.changes[row]);
        let before = self.active;
        let is_pinned = |row: usize| before >> row & 1 == 0;
        let sinking = (NORMAL..rows.len()).filter(|&row| is_pinned(row) && self.left[row] < -TOLERANCE);
        if let Some(row) = sinking.min_by_key(|&row| self.left[row]) {
            self.active |= 1 << row;
        }
        // Friction that is pinned must oppose its slip.
        let work = |row: usize| trial[row].to_real() * self.left[row].to_real();
        if rows.bound(&trial).is_positive() {
            let slips = self.left[0].abs().max(self.left[1].abs()) > TOLERANCE;
            if is_pinned(0) && slips && !(work(0) + work(1)).is_negative() {
                self.active |= FRICTION_ROWS;
            }
            if is_pinned(TWIST) && self.left[TWIST].abs() > TOLERANCE && !work(TWIST).is_negative() {
                self.active |= 1 << TWIST;
            }
        }
        self.active != before
    }

    /// Pins the normal row that reaches zero first, or else friction that has left its bound. Returns whether it did.
    fn pin(&mut self, rows: &Rows) -> bool {
        let old = &rows.impulses;
        let trial: [Wide<SPEED>; ROWS] = core::array::from_fn(|row| old[row] + self.changes[row]);
        let pulling = (NORMAL..rows.len()).filter(|&row| trial[row].is_negative());
        if let Some(row) = pulling.min_by_key(|&row| old[row].to_real() / -self.changes[row].to_real()) {
            (self.active, self.changes[row]) = (self.active & !(1 << row), -old[row]);
            if self.active >> NORMAL == 0 {
                (self.active, self.changes) = (0, old.map(|impulse| -impulse));
            }
            return true;
        }
        let (bound, mut friction) = (rows.bound(&trial), [trial[0], trial[1]]);
        let least = bound.min(rows.bound(old));
        let loose = bound + bound.over::<64>() + TOLERANCE.wide();
        let (slips, twists) = (into_disc(&mut friction, loose), trial[TWIST].abs() > loose);
        if slips {
            into_disc(&mut friction, least);
            self.active &= !FRICTION_ROWS;
            (self.changes[0], self.changes[1]) = (friction[0] - old[0], friction[1] - old[1]);
        }
        if twists {
            self.active &= !(1 << TWIST);
            self.changes[TWIST] = trial[TWIST].within(least) - old[TWIST];
        }
        slips || twists
    }
}

impl Contacts<'_> {
    /// Marks the axes that are needed, and lists each tree's manifolds with other trees.
    fn list_neighbours(&mut self, mut manifolds: Manifolds) {
        while let Some(slot) = manifolds.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &mut self.responses[self.rows[slot].response as usize]);
            response.factored = UNFACTORED;
            for column in response.columns(self.columns) {
                self.lines_of_axes[column.axis as usize] = 0;
            }
            let roots = [0, 1].map(|side| self.movers[rows.kernel.end(side)].root as usize);
            for side in (0..2).filter(|_| roots[0] != 0 && roots[0] != roots[1]) {
                let first = &mut self.movers[roots[side]].first_neighbour;
                response.next_neighbours[side] = core::mem::replace(first, slot as u32);
            }
        }
    }

    /// Lists the island's roots breadth first, and returns their number.
    fn visit_trees(&mut self, members: &[u32]) -> usize {
        let (mut len, mut done) = (0, 0);
        let mut visit = |this: &mut Self, root: u32| {
            if !this.movers[root as usize].has(Mover::VISITED) {
                this.movers[root as usize].set(Mover::VISITED, true);
                (this.visits[len], len) = (root, len + 1);
            }
            len
        };
        let mut listed = 0;
        for &body in members {
            listed = visit(self, self.movers[self.place_of(body)].root);
            while done < listed {
                let root = self.visits[done];
                let mut next = self.movers[root as usize].first_neighbour;
                while let Some(rows) = self.rows.get(next as usize) {
                    let roots = [0, 1].map(|side| self.movers[rows.kernel.end(side)].root);
                    let side = usize::from(roots[1] == root);
                    next = self.responses[rows.response as usize].next_neighbours[side];
                    listed = visit(self, roots[1 - side]);
                }
                done += 1;
            }
        }
        listed
    }

    /// Finds the envelope: each line starts at the first that shares a row with it.
    fn lay_out(&mut self, mut manifolds: Manifolds, ties: Ties, count: usize) {
        let Some(lines) = self.lines.get_mut(..count) else { return };
        (0..).zip(&mut *lines).for_each(|(first, line)| line.first = first);
        while let Some(slot) = manifolds.next_with(self.rows, Rows::SWEPT) {
            let columns = self.responses[self.rows[slot].response as usize].columns(self.columns);
            let own = || columns.iter().map(|column| self.lines_of_axes[column.axis as usize]);
            let first = own().min().unwrap_or(0);
            for (line, column) in own().zip(columns) {
                let line = &mut lines[line as usize];
                (line.first, line.axis) = (line.first.min(first), column.axis);
            }
        }
        for entries in ties.rows() {
            let first = entries.iter().map(|entry| self.lines_of_axes[entry.axis as usize]).min().unwrap_or(0);
            for entry in entries {
                let line = &mut lines[self.lines_of_axes[entry.axis as usize] as usize];
                (line.first, line.axis) = (line.first.min(first), entry.axis);
            }
        }
        let mut cells = 0;
        for (index, line) in (0..).zip(lines) {
            (line.start, cells) = (cells, cells + index + 1 - line.first);
        }
        if cells as usize <= self.cells.len() {
            (self.used.lines, self.used.cells) = (count, cells as usize);
        }
    }

    /// Sums the matrix of the active rows, and replaces each cell by a word of its factor.
    #[inline(never)]
    fn factor(&mut self, mut manifolds: Manifolds, ties: Ties) {
        let (cells, lines) = (&mut self.cells[..self.used.cells], &mut self.lines[..self.used.lines]);
        cells.fill(Wide::ZERO);
        while let Some(slot) = manifolds.next_with(self.rows, Rows::SWEPT) {
            let response = &mut self.responses[self.rows[slot].response as usize];
            response.factored = response.active;
            if response.active != 0 {
                with_len!(self.rows[slot], |N| response.add_to_matrix::<N>(
                    self.columns,
                    self.lines_of_axes,
                    lines,
                    cells
                ));
            }
        }
        for entries in ties.rows() {
            for (entry, other) in entries.iter().flat_map(|entry| entries.iter().map(move |other| (entry, other))) {
                let [own, theirs] = [entry, other].map(|entry| self.lines_of_axes[entry.axis as usize]);
                if theirs <= own {
                    let Line { first, start, .. } = lines[own as usize];
                    cells[(start + theirs - first) as usize] += (entry.y * other.y).floor();
                }
            }
        }
        for index in 0..lines.len() {
            let (first, start) = (lines[index].first as usize, lines[index].start as usize);
            let (earlier, own) = cells[..start + index + 1 - first].split_at_mut(start);
            for (column, other) in lines[..index].iter().enumerate().skip(first) {
                let from = first.max(other.first as usize);
                let theirs = &earlier[other.start as usize + from - other.first as usize..];
                let known = inner(&own[from - first..column - first], theirs);
                own[column - first] =
                    (own[column - first] - known).times_as::<COLUMN>(other.inverse_pivot).reinterpret();
            }
            let rest = own[index - first] - inner(&own[..index - first], own);
            lines[index].inverse_pivot =
                (rest.max(Wide::ZERO) + Wide::power_of_two(-self.used.hardness)).to_real().rsqrt();
        }
    }

    /// Takes the right side with [`COLUMN`] more fraction bits than it gives x.
    fn substitute(&mut self) {
        let (x, lines) = (&mut self.unknowns[..self.used.lines], &self.lines[..self.used.lines]);
        let divided = |sum: Wide<WHOLE>, line: &Line| sum.reinterpret::<COLUMN>().times_as::<WHOLE>(line.inverse_pivot);
        for (index, line) in lines.iter().enumerate() {
            let known = inner(&x[line.first as usize..index], &self.cells[line.start as usize..]);
            x[index] = divided(x[index] - known, line);
        }
        for x in &mut *x {
            *x = x.refine::<COLUMN>().reinterpret();
        }
        for (index, line) in lines.iter().enumerate().rev() {
            let solved = divided(x[index], line);
            x[index] = solved;
            for (x, lower) in x[line.first as usize..index].iter_mut().zip(&self.cells[line.start as usize..]) {
                *x -= solved * lower.word().0;
            }
        }
    }

    /// Finds the changes of the active rows, given those of the others.
    fn step(&mut self, manifolds: Manifolds) {
        let (hardness, mut largest, mut walk) = (self.used.hardness, i32::MIN / 4, manifolds);
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &self.responses[self.rows[slot].response as usize]);
            for row in (0..rows.len()).filter(|&row| response.demand(row) != Wide::ZERO) {
                // Nothing may stand against a row that is pinned, so its x can be larger by the root of R.
                let room = if response.is_active(row) { 0 } else { hardness / 2 };
                largest =
                    largest.max(response.demand(row).abs().magnitude() + response.exponent(rows, row, hardness) + room);
            }
        }
        let (unit, mut walk) = (largest - ERROR_BITS, manifolds);
        self.unknowns[..self.used.lines].fill(Wide::ZERO);
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &self.responses[self.rows[slot].response as usize]);
            let errors: [Q<WHOLE>; ROWS] =
                core::array::from_fn(|row| response.whitened_error(rows, row, hardness, unit));
            for column in response.columns(self.columns) {
                let sum: Wide<COLUMN> = (0..ROWS).map(|row| errors[row] * column.y[row]).sum();
                self.unknowns[self.lines_of_axes[column.axis as usize] as usize] -=
                    sum.lower(response.softer.into()).reinterpret();
            }
        }
        self.substitute();
        let mut walk = manifolds;
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &mut self.responses[self.rows[slot].response as usize]);
            let mut sums = [Wide::<COLUMN>::ZERO; ROWS];
            for column in response.columns(self.columns) {
                let x = self.unknowns[self.lines_of_axes[column.axis as usize] as usize];
                for (sum, &y) in sums.iter_mut().zip(&column.y) {
                    *sum += x.by(y);
                }
            }
            let exponent = unit - rows.unit - i32::from(response.softer) + hardness;
            for row in 0..rows.len() {
                if response.is_active(row) {
                    let left = response.whitened_error(rows, row, hardness, unit).widen()
                        + sums[row].lower(response.softer.into());
                    response.changes[row] = -left.shift_as::<SPEED>(exponent).within(IMPULSE_MAX);
                } else {
                    let added = sums[row].shift_as(unit - rows.unit);
                    let yielded =
                        if row < NORMAL { Wide::ZERO } else { response.changes[row].scale_by(rows.kernel.compliance) };
                    response.left[row] = (response.errors[row].wide() + added + yielded).saturate();
                }
            }
        }
    }

    /// Solves the rows that push or stick. A row that leaves its bound is pinned to it, and the rest are solved again.
    fn correct(&mut self, manifolds: Manifolds, ties: Ties, u: &mut [Wide<FINE>], effort: Effort) -> bool {
        let (mut walk, mut is_factored, mut worst) = (manifolds, true, 0);
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &mut self.responses[self.rows[slot].response as usize]);
            (response.errors, response.changes) = (response.excess::<ROWS>(rows, self.columns, u), [Wide::ZERO; ROWS]);
            let (impulses, bound) = (&rows.impulses, rows.bound(&rows.impulses));
            response.active = 0;
            for row in NORMAL..rows.len() {
                // A row that only touches is taken to push. Sweeps would need many passes to reach the top of a tall stack.
                response.errors[row] = rows.error(row, response.errors[row]);
                response.active |= u8::from(impulses[row].is_positive() || response.errors[row] < TOLERANCE) << row;
            }
            let is_new = response.active != 0 && bound < TOLERANCE.wide() && rows.kernel.friction.is_positive();
            let inside = bound - bound.over::<1024>() - Wide(1);
            if is_new || inside.is_positive() && !into_disc(&mut [impulses[0], impulses[1]], inside) {
                response.active |= FRICTION_ROWS;
            }
            response.active |= u8::from(rows.count > 1 && (is_new || impulses[TWIST].abs() < bound)) << TWIST;
            worst = (0..ROWS)
                .filter(|&row| response.is_active(row))
                .fold(worst, |worst, row| worst | response.errors[row].abs().0);
        }
        let (mut walk, give) = (manifolds, Q::<SPEED>(worst).min(DAMPED_ERROR).wide().magnitude());
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &mut self.responses[self.rows[slot].response as usize]);
            let mut compliance = (rows.kernel.compliance - Q(1)).max(Q::ZERO).wide().magnitude();
            if effort.is_damped {
                compliance = compliance.max((give - rows.total().magnitude()).min(DAMPING_MAX));
            }
            let softer = ((compliance + self.used.hardness + 1) >> 1).clamp(0, SOFTER_MAX) as u8;
            is_factored &=
                core::mem::replace(&mut response.softer, softer) == softer && response.active == response.factored;
        }
        for attempt in 0..effort.tries {
            if !is_factored {
                self.factor(manifolds, ties);
            }
            self.step(manifolds);
            let (mut walk, mut has_pinned) = (manifolds, false);
            is_factored = true;
            while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
                let (rows, response) = (&self.rows[slot], &mut self.responses[self.rows[slot].response as usize]);
                has_pinned |= response.pin(rows) || attempt < effort.releasing && response.release(rows);
                is_factored &= response.active == response.factored;
            }
            if !has_pinned {
                break;
            }
        }
        self.take_step(manifolds, u, !ties.0.is_empty())
    }

    /// Holds the step within its bounds. Then takes all of it, unless that would add energy, or else the share that leaves
    /// the least. So a solve that has run out of tries still makes what way it can. A step that `is_tied` is taken whole, and
    /// judged once the ties hold again.
    fn take_step(&mut self, manifolds: Manifolds, u: &mut [Wide<FINE>], is_tied: bool) -> bool {
        let motions: &mut [Wide<FINE>] = bytemuck::cast_slice_mut(&mut self.unknowns[..self.used.lines]);
        motions.fill(Wide::ZERO);
        let (mut slope, mut curvature, mut walk) = (Real::ZERO, Real::ZERO, manifolds);
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let (rows, response) = (&self.rows[slot], &mut self.responses[self.rows[slot].response as usize]);
            (0..=ROWS - NORMAL).all(|_| response.pin(rows));
            let (work, stored) = rows.work(&response.changes, &response.errors);
            (slope, curvature) = (slope - work, curvature + stored);
            let (words, exponent) = words_of(&response.changes);
            for column in response.columns(self.columns) {
                let sum: Wide<COLUMN> = (0..ROWS).map(|row| column.y[row] * words[row]).sum();
                motions[self.lines_of_axes[column.axis as usize] as usize] += sum.shift_as(rows.unit + exponent);
            }
        }
        let (word, exponent) = Wide::<FINE>(motions.iter().fold(1, |peak, motion| peak | motion.abs().0)).normaliser();
        let squares: Wide<WHOLE> = motions
            .iter()
            .map(|&motion| (word(motion) * word(motion)).over::<{ LINES_MAX.next_power_of_two() }>())
            .sum();
        curvature += squares.to_real_from(2 * exponent) * Real::from(LINES_MAX.next_power_of_two() as i32);
        let share =
            if !is_tied && slope < curvature.half() { (slope.max(Real::ZERO) / curvature).to_word() } else { Q::ONE };
        for (line, motion) in self.lines.iter().zip(motions) {
            u[line.axis as usize] += motion.scale(share);
        }
        let mut walk = manifolds;
        while let Some(slot) = walk.next_with(self.rows, Rows::SWEPT) {
            let changes = self.responses[self.rows[slot].response as usize].changes;
            for (impulse, change) in self.rows[slot].impulses.iter_mut().zip(changes) {
                *impulse += change.scale(share);
            }
        }
        share == Q::ONE
    }
}

/// The low 64 bits of Σ a·b, for cells that hold words.
#[inline(always)]
fn inner<const F: i32>(a: &[Wide<F>], b: &[Cell]) -> Wide<F> {
    a.iter().zip(b).map(|(a, b)| Wide(a.0.wrapping_mul(b.0))).sum()
}

//! Sweeps of the manifolds of stacks and trees, in whitened coordinates, as `coupling` has them for ties.
//!
//! The bodies are first given the last impulses. The sweeps then find only what to add: with u = Σ y·Δλ, a row's speed is
//! what it was, plus y·u. So an island at rest, whose last impulses still hold, needs no y at all.

use super::Manifolds;
use super::lanes::onto_circle;
use super::rows::{IMPULSE_MAX, gain, words_of};
use crate::num::{COLUMN, FINE, Q, Real, SPEED, WEIGHT, Wide};
use crate::rig::records::NONE;
use crate::state::contacts::{Column, Contacts, NORMAL, ROWS, Response, Rows, TWIST};

/// m/s: 15 µm/s. A smaller error is left as it is. At a quarter of this, a heavily loaded pile chases its own rounding, and never rests.
pub const TOLERANCE: Q<SPEED> = Q::power_of_two(-16);

/// m/s: impulses that leave no larger error than this add no energy that could be seen.
pub const GUARDED_FROM: Q<SPEED> = Q::power_of_two(-8);

/// Evaluates `$body` with a constant number of rows that is no less than `$rows` has. Small processors have no room for the copies.
macro_rules! with_len {
    ($rows:expr, |$len:ident| $body:expr) => {
        match $rows.count {
            1 if cfg!(all(target_pointer_width = "64", not(built_for_size))) => {
                const $len: usize = NORMAL + 1;
                $body
            }
            2 if cfg!(all(target_pointer_width = "64", not(built_for_size))) => {
                const $len: usize = NORMAL + 2;
                $body
            }
            _ => {
                const $len: usize = ROWS;
                $body
            }
        }
    };
}

pub(super) use with_len;

/// Scales friction into the disc of this radius. Returns whether it had to.
#[inline(always)]
pub fn into_disc(friction: &mut [Wide<SPEED>; 2], radius: Wide<SPEED>) -> bool {
    let sum = friction[0].abs() + friction[1].abs();
    if sum <= radius {
        return false;
    }
    let bits = (sum.magnitude() + SPEED - 30).max(0) as u32;
    let ([x, y], radius) = (friction.map(|x| x.lower(bits).word()), radius.lower(bits).word());
    let is_outside = x * x + y * y > radius * radius;
    if is_outside {
        *friction = onto_circle([x.0, y.0], radius.0).map(|x| Wide(i64::from(x) << bits));
    }
    is_outside
}

impl Rows {
    /// The most friction that these impulses allow.
    #[inline(always)]
    pub(super) fn bound(&self, impulses: &[Wide<SPEED>; ROWS]) -> Wide<SPEED> {
        impulses[NORMAL..].iter().copied().sum::<Wide<SPEED>>().scale_by(self.kernel.friction).min(IMPULSE_MAX)
    }

    /// The error of a normal row, given its speed and bias.
    #[inline(always)]
    pub(super) fn error(&self, row: usize, excess: Q<SPEED>) -> Q<SPEED> {
        (excess.wide() + self.impulses[row].scale_by(self.kernel.compliance)).saturate()
    }
}

impl Response {
    #[inline(always)]
    pub(super) fn columns<'a>(&self, pool: &'a [Column]) -> &'a [Column] {
        &pool[self.first as usize..][..self.len as usize]
    }

    /// Each row's speed and bias now.
    #[inline(always)]
    pub(super) fn excess<const N: usize>(&self, rows: &Rows, pool: &[Column], u: &[Wide<FINE>]) -> [Q<SPEED>; ROWS] {
        let mut sums = [Wide::<{ 2 * COLUMN }>::ZERO; N];
        let bits = (FINE - COLUMN + rows.unit) as u32;
        for column in self.columns(pool) {
            let motion = Wide::<COLUMN>(u[column.axis as usize].0.wrapping_shr(bits));
            for row in 0..N {
                sums[row] += motion.by(column.y[row]);
            }
        }
        let mut excess = rows.excess;
        for row in 0..N {
            excess[row] = (excess[row].wide() + sums[row].coarsen()).saturate();
        }
        excess
    }

    /// One pass over the rows. Returns about the largest change that it made to a row's speed.
    #[inline(always)]
    fn sweep<const N: usize>(&self, rows: &mut Rows, pool: &[Column], u: &mut [Wide<FINE>]) -> Q<SPEED> {
        let (excess, mut changes) = (self.excess::<N>(rows, pool, u), [Q::<SPEED>::ZERO; N]);
        let now = |row: usize, changes: &[Q<SPEED>; N]| {
            let added: Wide<{ 2 * SPEED }> = (0..N).map(|other| self.mobility[row][other] * changes[other]).sum();
            (excess[row].wide() + added.coarsen()).saturate()
        };
        let step = |row: usize, error: Q<SPEED>| -(error * self.gains[row]).coarsen::<SPEED>();
        for row in NORMAL..N {
            if N == ROWS && row >= rows.len() {
                break;
            }
            let (error, impulse) = (rows.error(row, now(row, &changes)), rows.impulses[row]);
            changes[row] = step(row, error).max(-impulse).min(IMPULSE_MAX - impulse).saturate();
            rows.impulses[row] += changes[row].wide();
        }
        let bound = rows.bound(&rows.impulses);
        if N > NORMAL + 1 && rows.count > 1 {
            let twist = (rows.impulses[TWIST] + step(TWIST, now(TWIST, &changes))).within(bound);
            changes[TWIST] = (twist - rows.impulses[TWIST]).saturate();
        }
        let mut friction = [0, 1].map(|row| rows.impulses[row] + step(row, now(row, &changes)));
        into_disc(&mut friction, bound);
        for row in 0..TWIST {
            changes[row] = (friction[row] - rows.impulses[row]).saturate();
        }
        for row in 0..NORMAL {
            rows.impulses[row] += changes[row].wide();
        }

        let largest = (0..N).fold(0, |largest, row| largest | (changes[row].abs() * self.mobility[row][row]).0);
        let exponent = FINE - COLUMN - SPEED + rows.unit;
        let (up, down) = (exponent.max(0) as u32, (-exponent).max(0) as u32);
        for column in if changes == [Q::ZERO; N] { &[] } else { self.columns(pool) } {
            let sum: Wide<{ COLUMN + SPEED }> = (0..N).map(|row| column.y[row] * changes[row]).sum();
            u[column.axis as usize] += Wide(sum.0.wrapping_shr(down).wrapping_shl(up));
        }
        Wide::<{ 2 * SPEED }>(largest).narrow()
    }

    /// u += y·λ.
    pub(super) fn add_motion(
        &self,
        rows: &Rows,
        impulses: &[Wide<SPEED>; ROWS],
        pool: &[Column],
        u: &mut [Wide<FINE>],
    ) {
        let (words, exponent) = words_of(impulses);
        for column in self.columns(pool) {
            let sum: Wide<COLUMN> = (0..ROWS).map(|row| column.y[row] * words[row]).sum();
            u[column.axis as usize] += sum.shift_as(rows.unit + exponent);
        }
    }

    /// Fills Y·Yᵀ.
    #[inline(always)]
    fn sum_mobility<const N: usize>(&mut self, pool: &[Column]) {
        let mut sums = [[Wide::<{ 2 * COLUMN }>::ZERO; N]; N];
        for Column { y, .. } in self.columns(pool) {
            for row in 0..N {
                for other in 0..=row {
                    sums[row][other] += y[row] * y[other];
                }
            }
        }
        for row in 0..N {
            for other in 0..=row {
                let sum = sums[row][other].narrow();
                (self.mobility[row][other], self.mobility[other][row]) = (sum, sum);
            }
        }
    }
}

impl Contacts<'_> {
    /// Finds each row's speed and bias, with the movers' present velocities. Returns the largest error that a sweep would act on.
    pub(super) fn measure(&mut self, mut manifolds: Manifolds) -> Q<SPEED> {
        let mut worst = Q::ZERO;
        while let Some(slot) = manifolds.next(self.rows) {
            let rows = &mut self.rows[slot];
            let pushes = rows.total().is_positive();
            rows.excess = rows.speeds(0, rows.velocities(self.velocities));
            for k in 0..rows.points() {
                let row = NORMAL + k;
                rows.excess[row] = rows.excess[row].saturating_add(rows.kernel.biases[k]);
                let error = rows.error(row, rows.excess[row]);
                worst = worst.max(if rows.impulses[row].is_positive() { error.abs() } else { -error });
            }
            if pushes && rows.kernel.friction.is_positive() {
                worst = rows.excess[..NORMAL].iter().fold(worst, |worst, slip| worst.max(slip.abs()));
            }
        }
        worst
    }

    /// The share of the last impulses to keep, if keeping them all would add energy, as after an impact. `energy` is that of
    /// the change of velocity that they make, |u|².
    //   α = (|u|² − Σ λ·(speed + bias))/(|u|² + Σ r·λ²) minimises the solver's objective along λ
    pub(super) fn guard(&self, manifolds: Manifolds, energy: Real) -> Option<Q> {
        let (mut slope, mut curvature, mut walk) = (energy, energy, manifolds);
        while let Some(slot) = walk.next(self.rows) {
            let rows = &self.rows[slot];
            if rows.total().is_positive() {
                let (work, stored) = rows.work(&rows.impulses, &rows.excess);
                (slope, curvature) = (slope - work, curvature + stored);
            }
        }
        (slope < curvature.half() && curvature.is_positive()).then(|| (slope.max(Real::ZERO) / curvature).to_word())
    }

    /// Finds a manifold room for so many columns, and gives its response.
    pub(super) fn make_room(&mut self, slot: usize, len: usize) -> Option<usize> {
        let (rows, used) = (&mut self.rows[slot], &mut self.used);
        if rows.response == NONE {
            self.responses.get_mut(used.responses)?.room = 0;
            (rows.response, used.responses) = (used.responses as u32, used.responses + 1);
        }
        let response = &mut self.responses[rows.response as usize];
        if (response.room as usize) < len || response.room == 0 {
            self.columns.get(used.columns + len.max(1) - 1)?;
            (response.first, response.room, used.columns) = (used.columns as u32, len as u32, used.columns + len);
        }
        (response.len, used.arranged) = (len as u32, 0);
        Some(rows.response as usize)
    }

    /// Completes a response whose columns are filled.
    pub(super) fn finish_response(&mut self, slot: usize) {
        let rows = &mut self.rows[slot];
        let response = &mut self.responses[rows.response as usize];
        with_len!(rows, |N| response.sum_mobility::<N>(self.columns));
        rows.set(Rows::TRACED, true);
    }

    /// Takes a manifold into the sweeps that are about to start, or leaves it out.
    pub(super) fn enter(&mut self, slot: usize, is_swept: bool) {
        let rows = &mut self.rows[slot];
        if rows.has(Rows::SWEPT) != is_swept {
            rows.set(Rows::SWEPT, is_swept);
            self.used.arranged = 0;
        }
        let Some(response) = self.responses.get_mut(rows.response as usize).filter(|_| is_swept) else { return };
        let (own, compliance) = (|row: usize| response.mobility[row][row].wide(), rows.kernel.compliance);
        let across = gain((own(0).max(own(1)) + response.mobility[0][1].wide().abs()).floor::<WEIGHT>());
        let mut gains = [across; ROWS];
        for row in TWIST..rows.len() {
            let compliance = if row == TWIST { Wide::ZERO } else { compliance.wide().floor::<SPEED>() };
            gains[row] = gain((own(row) + compliance).floor::<WEIGHT>());
        }
        (response.gains, response.given) = (gains, rows.impulses);
    }

    /// One pass over an island. Returns about the largest change that it made to a row's speed.
    pub(super) fn sweep(&mut self, mut manifolds: Manifolds, u: &mut [Wide<FINE>]) -> Q<SPEED> {
        let mut largest = Q::ZERO;
        while let Some(slot) = manifolds.next_with(self.rows, Rows::SWEPT) {
            largest.0 |= self.sweep_one(slot, u).0;
        }
        largest
    }

    #[cfg_attr(not(built_for_size), inline(always))]
    pub(super) fn sweep_one(&mut self, slot: usize, u: &mut [Wide<FINE>]) -> Q<SPEED> {
        let rows = &mut self.rows[slot];
        let response = &self.responses[rows.response as usize];
        with_len!(rows, |N| response.sweep::<N>(rows, self.columns, u))
    }
}

impl Rows {
    /// Whether a sweep could need it, if no error is above `worst`.
    #[inline(always)]
    pub(super) fn could_act(&self, worst: Q<SPEED>) -> bool {
        self.total().is_positive() || self.excess[NORMAL..self.len()].iter().any(|excess| excess.over::<4>() < worst)
    }

    /// Σ λ·speed, and Σ r·λ² over the normal rows: J.
    pub(super) fn work(&self, impulses: &[Wide<SPEED>; ROWS], speeds: &[Q<SPEED>; ROWS]) -> (Real, Real) {
        let (words, exponent) = words_of(impulses);
        let (mut work, mut square) = (Wide::ZERO, Wide::ZERO);
        for (row, impulse) in words.into_iter().enumerate() {
            work += impulse * speeds[row];
            square += if row < NORMAL { Wide::ZERO } else { impulse * impulse };
        }
        let unit = exponent + 2 * self.unit;
        (work.to_real_from(unit), square.to_real_from(exponent + unit) * self.kernel.compliance.to_real())
    }
}

//! [`linear`](super::linear), four lanes at a time.
//!
//! A multiply reads only the low 32 bits of each lane, and no shift is by more than 32. So the high bits never matter,
//! and a logical shift gives the scalar code's bits, even when a sum overflows.

use super::Vertex;
use super::linear::{self, Columns, split};
use bytemuck::cast;
use core::arch::x86_64::{
    __m256i, _mm256_add_epi64, _mm256_blend_epi32, _mm256_mul_epi32, _mm256_permute4x64_epi64,
    _mm256_permutevar8x32_epi32, _mm256_set1_epi32, _mm256_set1_epi64x, _mm256_setr_epi32, _mm256_slli_epi64,
    _mm256_srli_epi64, _mm256_sub_epi64,
};

cpufeatures::new!(has_avx2, "avx2");

/// Falls back on the scalar code if the processor lacks AVX2.
pub fn skin(palette: &[Columns], influences: &[u32], width: usize, vertices: &mut [Vertex]) {
    if !has_avx2::get() {
        return linear::skin(palette, influences, width, vertices);
    }
    #[expect(unsafe_code, reason = "only a check at run time can tell that these instructions exist")]
    // SAFETY: the processor has AVX2, which is all that the function needs.
    unsafe {
        skin_any_width(palette, influences, width, vertices);
    }
}

#[target_feature(enable = "avx2")]
fn skin_any_width(palette: &[Columns], influences: &[u32], width: usize, vertices: &mut [Vertex]) {
    match width {
        1 => skin_width::<1>(palette, influences, vertices),
        2 => skin_width::<2>(palette, influences, vertices),
        3 => skin_width::<3>(palette, influences, vertices),
        4 => skin_width::<4>(palette, influences, vertices),
        5 => skin_width::<5>(palette, influences, vertices),
        6 => skin_width::<6>(palette, influences, vertices),
        7 => skin_width::<7>(palette, influences, vertices),
        _ => skin_width::<8>(palette, influences, vertices),
    }
}

#[target_feature(enable = "avx2")]
fn skin_width<const WIDTH: usize>(palette: &[Columns], influences: &[u32], vertices: &mut [Vertex]) {
    let (add, sub, mul) = (|a, b| _mm256_add_epi64(a, b), |a, b| _mm256_sub_epi64(a, b), |a, b| _mm256_mul_epi32(a, b));
    // From x, y, z to y, z, x. With that, a × b = turned(a·turned(b) − turned(a)·b).
    let turned = |v| _mm256_permute4x64_epi64::<0b11_00_10_01>(v);
    for (vertex, influences) in vertices.iter_mut().zip(influences.chunks_exact(WIDTH)) {
        let mut sums = [_mm256_set1_epi64x(1 << 14); 4];
        for &word in influences {
            let weight = _mm256_srli_epi64::<48>(_mm256_set1_epi32(word as i32));
            let matrix = palette.get(split(word).0).unwrap_or(&Columns::ZERO);
            for (sum, &column) in sums.iter_mut().zip(&matrix.0) {
                *sum = add(*sum, mul(cast::<_, __m256i>(column), weight));
            }
        }
        let column = |k: usize| _mm256_srli_epi64::<15>(sums[k]);
        let (a, b, c, t) = (column(0), column(1), column(2), column(3));
        let (p, n) = (|k: usize| _mm256_set1_epi32(vertex.position[k]), |k: usize| _mm256_set1_epi32(vertex.normal[k]));

        let position = add(add(mul(a, p(0)), mul(b, p(1))), add(mul(c, p(2)), _mm256_set1_epi64x(1 << 29)));
        let position = add(_mm256_srli_epi64::<30>(position), t);
        // The normal is left in the order z, x, y, and lands in the high halves of the lanes.
        let across = _mm256_srli_epi64::<30>(sub(mul(b, turned(c)), mul(turned(b), c)));
        let mixed = _mm256_srli_epi64::<30>(sub(mul(b, n(2)), mul(c, n(1))));
        let normal = add(mul(across, n(0)), sub(mul(a, turned(mixed)), mul(turned(a), mixed)));
        let both = _mm256_blend_epi32::<0b1010_1010>(position, _mm256_slli_epi64::<6>(normal));
        let packed = _mm256_permutevar8x32_epi32(both, _mm256_setr_epi32(0, 2, 4, 3, 5, 1, 6, 7));
        let [x, y, z, normal @ .., _, _]: [i32; 8] = cast(packed);
        *vertex = Vertex { position: [x, y, z], normal };
    }
}

//! The square image: which texels a triangle covers, padding, and PNG. The image repeats, as a texture does.

use glam::{DVec2, DVec3};

/// What a texel holds that leaves the normal as it is.
const FLAT: [u8; 3] = [128, 128, 255];

/// A triangle in UV space, with the image as the unit square.
#[derive(Clone, Copy)]
pub(super) struct Patch(pub [DVec2; 3]);

impl Patch {
    pub fn area(self) -> f64 {
        let [a, b, c] = self.0;
        (b - a).perp_dot(c - a).abs() / 2.0
    }

    /// In U or in V, whichever is more.
    pub fn span(self) -> f64 {
        let [a, b, c] = self.0;
        (a.max(b).max(c) - a.min(b).min(c)).max_element()
    }

    /// The repeat of the image that its middle is in.
    pub fn tile(self) -> DVec2 {
        (self.0.iter().sum::<DVec2>() / 3.0).floor()
    }

    /// Calls `visit` with each texel whose centre it covers, and the shares of its corners there. Of two triangles with an edge in
    /// common, exactly one has a centre that lies on it.
    pub fn cover(self, size: usize, mut visit: impl FnMut(usize, [f32; 3])) {
        // Here the centres lie at whole numbers.
        let [a, b, c] = self.0.map(|uv| (uv - self.tile()) * size as f64 - 0.5);
        let (mut sorted, whole) = ([a, b, c], (b - a).perp_dot(c - a));
        sorted.sort_by(|p, q| p.y.total_cmp(&q.y));
        let ([top, middle, bottom], wrap) = (sorted, |at: i64| at.rem_euclid(size as i64) as usize);
        for row in (top.y.ceil() as i64..bottom.y.ceil() as i64).filter(|_| whole != 0.0) {
            let y = row as f64;
            let along = |from: DVec2, to: DVec2| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let (long, short) =
                (along(top, bottom), if y < middle.y { along(top, middle) } else { along(middle, bottom) });
            for column in long.min(short).ceil() as i64..long.max(short).ceil() as i64 {
                let point = DVec2::new(column as f64, y);
                let shares = [(b, c), (c, a), (a, b)].map(|(p, q)| ((p - point).perp_dot(q - point) / whole) as f32);
                visit(wrap(row) * size + wrap(column), shares);
            }
        }
    }
}

/// A unit vector as a colour.
pub(super) fn encode(normal: DVec3) -> [u8; 3] {
    normal.to_array().map(|part| (127.5 * part + 128.0) as u8)
}

/// Grows the texels that have a colour by so many rings. Each new one is the mean of its neighbours.
pub(super) fn pad(texels: &mut [Option<[u8; 3]>], size: usize, rings: u32) {
    let around = |texel: usize| {
        let near = |at: usize| [(at + size - 1) % size, at, (at + 1) % size];
        near(texel / size).into_iter().flat_map(move |row| near(texel % size).map(|column| row * size + column))
    };
    let mut ring = Vec::from_iter((0..texels.len()).filter(|&texel| texels[texel].is_some()));
    for _ in 0..rings {
        ring = ring.into_iter().flat_map(around).filter(|&texel| texels[texel].is_none()).collect();
        ring.sort_unstable();
        ring.dedup();
        let mean = |&texel: &usize| {
            let known = around(texel).filter_map(|other| texels[other]);
            let sum: DVec3 = known.map(|colour| DVec3::from(colour.map(f64::from)) - 127.5).sum();
            encode(sum.normalize_or(DVec3::Z))
        };
        for (colour, &texel) in Vec::from_iter(ring.iter().map(mean)).into_iter().zip(&ring) {
            texels[texel] = Some(colour);
        }
    }
}

/// Of 8 bits a channel, and with no colour space, since these are not colours.
pub(super) fn png(texels: &[Option<[u8; 3]>], size: usize, is_green_down: bool) -> Result<Vec<u8>, png::EncodingError> {
    let colours = texels.iter().map(|texel| texel.unwrap_or(FLAT));
    let colours = colours.flat_map(|[red, green, blue]| [red, if is_green_down { !green } else { green }, blue]);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size as u32, size as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(colours))?;
    writer.finish()?;
    Ok(file)
}

//! The little f64 geometry that expected values need.

#![expect(missing_docs, reason = "each name is its formula")]

pub type V = [f64; 3];
/// x, y, z, w.
pub type Q = [f64; 4];

pub fn add(a: V, b: V) -> V {
    [0, 1, 2].map(|k| a[k] + b[k])
}

pub fn sub(a: V, b: V) -> V {
    add(a, scale(b, -1.0))
}

pub fn scale(a: V, factor: f64) -> V {
    a.map(|x| x * factor)
}

pub fn dot(a: V, b: V) -> f64 {
    (0..3).map(|k| a[k] * b[k]).sum()
}

pub fn cross(a: V, b: V) -> V {
    [0, 1, 2].map(|k| a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3])
}

pub fn length(a: V) -> f64 {
    dot(a, a).sqrt()
}

pub fn about(axis: V, angle: f64) -> Q {
    let [x, y, z] = scale(axis, (angle / 2.0).sin() / length(axis));
    [x, y, z, (angle / 2.0).cos()]
}

pub fn inverse([x, y, z, w]: Q) -> Q {
    [-x, -y, -z, w]
}

pub fn multiply([ax, ay, az, aw]: Q, [bx, by, bz, bw]: Q) -> Q {
    let (a, b) = ([ax, ay, az], [bx, by, bz]);
    let [x, y, z] = add(add(scale(b, aw), scale(a, bw)), cross(a, b));
    [x, y, z, aw * bw - dot(a, b)]
}

pub fn rotate(q: Q, [x, y, z]: V) -> V {
    let [x, y, z, _] = multiply(multiply(q, [x, y, z, 0.0]), inverse(q));
    [x, y, z]
}

/// The angle of the turn from one rotation to the other.
pub fn angle_between(a: Q, b: Q) -> f64 {
    let [x, y, z, w] = multiply(inverse(a), b);
    2.0 * length([x, y, z]).atan2(w.abs())
}

#[track_caller]
pub fn assert_near(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "got {got}, expected {want} ± {tolerance}");
}

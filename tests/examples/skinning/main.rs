//! Times skinning against plain floats, and a model against one ten times its size. Every budget is a ratio within this
//! run. Usage: `skinning MODEL.glb`, in a release build.

mod floats;
mod tenfold;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use peak_alloc::PeakAlloc;
use sinew_core::{ClipId, Figure, Fx, PosedMesh, Vertex};
use sinew_harness::{LoadOptions, Loaded, load};

use floats::FloatMesh;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const CLIP: ClipId = ClipId::new(1);
const TIME: Fx = Fx::lit("0.5");
/// The most that a cost may grow with ten times the data. Caches take some of the margin.
const GROWTH_MAX: f64 = 15.0;

/// The least time that each job takes, in s. They take turns, so that a busy machine slows all alike.
fn race<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// Prints a ratio, and returns whether it is within its budget.
fn check(title: &str, ratio: f64, low: f64, high: f64) -> bool {
    let budget = if low > 0.0 { format!("at least {low}") } else { format!("at most {high}") };
    let is_within = (low..=high).contains(&ratio);
    println!("  {title}: {ratio:.2} times (budget {budget}){}", if is_within { "" } else { " OVER BUDGET" });
    is_within
}

fn open(path: &str) -> Loaded {
    load(path, &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::arch::is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn kernels(loaded: &Loaded) -> bool {
    let model = loaded.model().unwrap();
    let mut figures: Vec<Figure<'_>> = model.meshes().map(|_| Figure::new(model)).collect();
    figures.iter_mut().for_each(|figure| figure.sample(CLIP, TIME));
    let floats: Vec<FloatMesh> = model.meshes().map(|id| FloatMesh::new(model, id, &figures[0])).collect();
    let meshes: Vec<PosedMesh<'_>> = figures.iter_mut().zip(model.meshes()).filter_map(|(f, id)| f.mesh(id)).collect();
    floats.iter().zip(&meshes).for_each(|(floats, mesh)| floats.assert_agrees_with(mesh));

    let count: usize = meshes.iter().map(|mesh| mesh.mesh().vertex_count()).sum();
    let [mut fast, mut portable] = [(); 2].map(|()| vec![Vertex::default(); count]);
    let [mut exact, mut rough] = [(); 2].map(|()| vec![Default::default(); count]);
    let times = race(
        2000,
        [
            &mut || meshes.iter().for_each(|mesh| _ = black_box(mesh.skin(0, &mut fast))),
            &mut || meshes.iter().for_each(|mesh| _ = black_box(mesh.skin_portable(0, &mut portable))),
            &mut || floats.iter().for_each(|mesh| mesh.skin::<true>(black_box(&mut exact))),
            &mut || floats.iter().for_each(|mesh| mesh.skin::<false>(black_box(&mut rough))),
        ],
    );
    let [fast, portable, exact, rough] = times.map(|time| time * 1e9 / count as f64);
    println!("{count} vertices, ns for each: skin {fast:.1}, skin_portable {portable:.1}, f32 {exact:.1}");
    println!("  f32 with normals that are wrong under uneven scale: {rough:.1}, so {:.2} times", fast / rough);
    if !has_avx2() {
        println!("  this processor has no AVX2, so the ratios of speed WERE NOT CHECKED");
        return true;
    }
    check("AVX2's speed against scalar", portable / fast, 2.5, f64::INFINITY)
        & check("AVX2's time against f32", fast / exact, 0.0, 2.0)
}

/// One frame: the clip is sampled, and each mesh gets its palette and is skinned.
fn frame(loaded: &Loaded) -> impl FnMut() {
    let model = loaded.model().unwrap();
    let (mut figure, mut out) = (Figure::new(model), vec![Vertex::default(); counts(loaded)[0]]);
    move || {
        figure.sample(CLIP, TIME);
        model.meshes().for_each(|id| _ = black_box(figure.mesh(id).map(|mesh| mesh.skin(0, &mut out))));
    }
}

/// Its vertices, keys and bytes.
fn counts(loaded: &Loaded) -> [usize; 3] {
    let model = loaded.model().unwrap();
    let vertices = model.meshes().filter_map(|id| model.mesh(id)).map(|mesh| mesh.vertex_count()).sum();
    let keys = model.clips().filter_map(|id| model.clip(id)).map(|clip| clip.key_count()).sum();
    [vertices, keys, loaded.image.as_bytes().len()]
}

fn growth(path: &str) -> bool {
    let grown = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    std::fs::write(&grown, tenfold::grow(&std::fs::read(path).unwrap())).unwrap();
    let paths = [path, grown.path().to_str().unwrap()];
    let [(small, small_peak), (large, large_peak)] = paths.map(|path| {
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        (open(path), HEAP.peak_usage() - before)
    });
    let [[vertices, keys, bytes], more] = [&small, &large].map(counts);
    assert_eq!([more[0], more[1]], [10 * vertices, 10 * keys]);
    let loads = race(10, [&mut || drop(open(paths[0])), &mut || drop(open(paths[1]))]);
    let frames = race(300, [&mut frame(&small), &mut frame(&large)]);

    println!("{} vertices and {} keys, against a tenth of each", more[0], more[1]);
    let rows = [
        ("import and compile", "ms", loads.map(|time| time * 1e3)),
        ("the most heap while doing so", "MB", [small_peak, large_peak].map(|bytes| bytes as f64 / 1e6)),
        ("rig image", "MB", [bytes, more[2]].map(|bytes| bytes as f64 / 1e6)),
        ("sample and skin a frame", "ms", frames.map(|time| time * 1e3)),
    ];
    let results = rows.map(|(title, unit, [small, large])| {
        check(&format!("{title}, {large:.2} against {small:.2} {unit}"), large / small, 0.0, GROWTH_MAX)
    });
    !results.contains(&false)
}

fn main() -> ExitCode {
    let path = std::env::args().nth(1).expect("give the path of a skinned .glb with at least two clips");
    if kernels(&open(&path)) & growth(&path) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

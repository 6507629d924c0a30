mod rapier;
use sinew_scenes::*;
fn main() {
    for name in ["a", "b"] {
        let scene = Scene::named(name).unwrap();
        let q = Quality::of(&mut rapier::Rapier::new(scene));
        println!("{name} rapier {} {} {}", q.gap, q.violation, q.tracking);
        for n in 1..=4 {
            let q = Quality::of(&mut Sinew::new(scene, n));
            println!("{name} sinew {n} {} {} {}", q.gap, q.violation, q.tracking);
        }
    }
}

//! Two peers in lockstep over UDP. It only has to build.

use std::{fs, net::SocketAddr, thread, time::Duration};

use sinew_core::{BodyId, Command, Real, RigImage, Simulation};
use sinew_ggrs::{Game, Mode, Peer, Settings, Udp, sync_test};

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
const LAST_TICK: u32 = 90;

#[derive(Clone)]
struct Shoving;

impl Game for Shoving {
    type Input = i8; // a stick, in newtons

    fn tick(&mut self, _: &Simulation<'_>, sticks: &[Option<i8>], commands: &mut Vec<Command>) {
        for (player, stick) in (0..).zip(sticks) {
            let push = [Real::from_parts(stick.unwrap_or(0).into(), 0), Real::ZERO, Real::ZERO];
            commands.push(Command::Force(BodyId::new(player), push, [Real::ZERO; 3]));
        }
    }

    fn checksum(&self) -> u64 {
        0 // it has no state of its own
    }
}

/// Read a real stick here. Blue pushes harder.
fn stick(_tick: u32, player: usize) -> i8 {
    [9, -2][player]
}

/// One machine's part in the match.
fn play(image: &RigImage, player: usize, socket: Udp, other: SocketAddr) -> Fallible<String> {
    let mut settings = Settings::new(Mode::Lockstep, vec![Some(other); 2]);
    settings.players[player] = None;
    settings.last_tick = Some(LAST_TICK);
    let mut peer = Peer::new(Simulation::new(image.rig()), Shoving, settings, socket)?;
    peer.record(fs::File::create(format!("player{player}.trace"))?)?;

    let mut farewell = 30; // go on a little, since the other may still need our last inputs
    while farewell > 0 {
        peer.advance(stick(peer.simulation().tick(), player))?;
        // Draw peer.simulation() here.
        farewell -= u32::from(peer.confirmed().0 == LAST_TICK);
        thread::sleep(Duration::from_secs(1) / 60);
    }
    peer.finish_recording()?;
    let yellow = peer.simulation().body(BodyId::new(1)).ok_or("the rink has no second ball")?;
    Ok(format!("player {player} sees yellow at x = {:.1} m", yellow.center_of_mass.x))
}

fn main() -> Fallible<()> {
    let image = RigImage::from_bytes(&fs::read("rink.rig")?)?;
    // Goes back 7 ticks on every tick, and fails if the rules come out otherwise.
    sync_test(Simulation::new(image.rig()), Shoving, 2, LAST_TICK, stick)?;

    // Two threads stand for two machines.
    let (blue, yellow) = (Udp::bind("127.0.0.1:0".parse()?)?, Udp::bind("127.0.0.1:0".parse()?)?);
    let (at_blue, at_yellow) = (blue.address()?, yellow.address()?);
    thread::scope(|scope| {
        let second = scope.spawn(|| play(&image, 1, yellow, at_blue));
        println!("{}", play(&image, 0, blue, at_yellow)?);
        println!("{}", second.join().unwrap()?);
        Ok(())
    })
}

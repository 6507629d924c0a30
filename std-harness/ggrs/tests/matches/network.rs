//! A network whose time is counted in ticks, and whose faults are drawn from a seed.

use std::sync::{Arc, Mutex, MutexGuard};

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use sinew_ggrs::ggrs::{Message, NonBlockingSocket};

#[derive(Default)]
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap()
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// The way from one player to another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    pub delay: u32,
    /// Up to this many more ticks, so that packets overtake each other.
    pub jitter: u32,
    pub loss_percent: u32,
    pub doubling_percent: u32,
}

impl Route {
    pub const fn sound(delay: u32) -> Self {
        Self { delay, jitter: 0, loss_percent: 0, doubling_percent: 0 }
    }
}

pub struct Network {
    pub clock: u32,
    /// By sender, then by receiver.
    pub routes: Vec<Vec<Route>>,
    /// Bytes: the largest message so far, as a UDP socket would send it.
    pub largest: u64,
    /// Of messages, of which one byte is changed.
    pub damage_percent: u32,
    chance: StdRng,
    /// By receiver: when each is due, and who sent it.
    on_the_way: Vec<Vec<(u32, usize, Message)>>,
}

impl Network {
    pub fn new(players: usize, route: Route, seed: u64) -> Shared<Self> {
        let (routes, on_the_way) = (vec![vec![route; players]; players], vec![Vec::new(); players]);
        let network =
            Self { clock: 0, routes, largest: 0, damage_percent: 0, chance: StdRng::seed_from_u64(seed), on_the_way };
        Shared(Arc::new(Mutex::new(network)))
    }

    /// One more address, with this route to and from each other.
    pub fn add(&mut self, route: Route) -> usize {
        for routes in &mut self.routes {
            routes.push(route);
        }
        self.routes.push(vec![route; self.routes.len() + 1]);
        self.on_the_way.push(Vec::new());
        self.routes.len() - 1
    }

    fn damage(&mut self, message: &Message) -> Option<Message> {
        (self.damage_percent > 0 && self.chance.gen_ratio(self.damage_percent, 100)).then_some(())?;
        let mut bytes = bincode::serialize(message).unwrap();
        let at = self.chance.gen_range(0..bytes.len());
        // From 251 on, a byte starts a longer number.
        let values = [0, 1, 251, 252, 253, bytes[at].wrapping_add(1), bytes[at].wrapping_sub(1), self.chance.r#gen()];
        bytes[at] = values[self.chance.gen_range(0..values.len())];
        bincode::deserialize(&bytes).ok()
    }

    /// Sets the loss of all that goes to or from an address.
    pub fn set_loss(&mut self, address: usize, loss_percent: u32) {
        for other in 0..self.routes.len() {
            self.routes[address][other].loss_percent = loss_percent;
            self.routes[other][address].loss_percent = loss_percent;
        }
    }
}

/// A machine's socket. An address is its number.
pub struct Socket(pub Shared<Network>, pub usize);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let network = &mut *self.0.lock();
        let Some(&route) = network.routes[self.1].get(to) else { return };
        network.largest = network.largest.max(bincode::serialized_size(message).unwrap());
        let damaged = network.damage(message);
        let message = damaged.as_ref().unwrap_or(message);
        for _ in 0..1 + u32::from(network.chance.gen_ratio(route.doubling_percent, 100)) {
            if !network.chance.gen_ratio(route.loss_percent, 100) {
                let due = network.clock + route.delay + network.chance.gen_range(0..=route.jitter);
                network.on_the_way[to].push((due, self.1, message.clone()));
            }
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let network = &mut *self.0.lock();
        let due = network.on_the_way[self.1].extract_if(.., |sent| sent.0 <= network.clock);
        due.map(|(_, from, message)| (from, message)).collect()
    }
}

//! Sockets for GGRS: UDP on an address of the caller's choice, and a bad link to test over.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::exclusive::Exclusive;
use crate::packet::{self, Body, Header, Received};

/// What an address must be.
pub(crate) trait Address: Clone + Eq + Hash + Debug + 'static {}

impl<A: Clone + Eq + Hash + Debug + 'static> Address for A {}

/// The caller's socket, carrying our packets.
pub(crate) struct Socket<A>(Exclusive<Box<dyn NonBlockingSocket<A> + Send>>);

impl<A: Address> Socket<A> {
    pub fn new(socket: impl NonBlockingSocket<A> + Send + 'static) -> Self {
        Self(Exclusive::new(Box::new(socket)))
    }

    pub fn send<I: Serialize>(&mut self, header: &Header, body: Option<&Body<I>>, address: &A) -> Result<(), Error> {
        let message = packet::seal(header, body).map_err(|error| Error::Session(error))?;
        self.0.get().send_to(&message, address);
        Ok(())
    }

    pub fn send_notice(&mut self, address: &A) {
        _ = packet::notice().map(|message| self.0.get().send_to(&message, address));
    }

    pub fn receive<I: DeserializeOwned>(&mut self) -> impl Iterator<Item = (A, Received<I>)> + use<A, I> {
        let messages = self.0.get().receive_all_messages();
        messages.into_iter().filter_map(|(address, message)| Some((address, packet::open(&message)?)))
    }
}

/// A UDP socket on one address. GGRS's own listens on every interface.
#[derive(Debug)]
pub struct Udp(UdpSocket);

impl Udp {
    /// Listens on `address`. Port 0 is any that is free.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true).map(|()| Self(socket))
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

impl NonBlockingSocket<SocketAddr> for Udp {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        // What cannot be sent is one more lost packet, and the next one makes up for it.
        _ = bincode::serialize(message).map(|bytes| self.0.send_to(&bytes, address));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut messages, mut buffer) = (Vec::new(), [0; 8192]);
        loop {
            match self.0.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    messages.extend(bincode::deserialize(&buffer[..length]).map(|message| (from, message)))
                }
                // This is how Windows says that an earlier packet found nobody listening.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                Err(_) => return messages,
            }
        }
    }
}

/// Loses some of what a socket sends, and holds up the rest.
#[derive(Debug)]
pub struct Lossy<S, A = SocketAddr> {
    socket: S,
    loss_percent: u32,
    delay: Duration,
    chance: StdRng,
    held: VecDeque<(Instant, Message, A)>,
}

impl<S, A> Lossy<S, A> {
    /// `seed` settles which packets are lost, by their number. `delay` is one way.
    pub fn new(socket: S, loss_percent: u32, delay: Duration, seed: u64) -> Self {
        Self { socket, loss_percent, delay, chance: StdRng::seed_from_u64(seed), held: VecDeque::new() }
    }
}

impl<S: NonBlockingSocket<A>, A: Clone + Eq + Hash> NonBlockingSocket<A> for Lossy<S, A> {
    fn send_to(&mut self, message: &Message, address: &A) {
        if self.chance.gen_range(0..100) >= self.loss_percent {
            self.held.push_back((Instant::now(), message.clone(), address.clone()));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(A, Message)> {
        let due = self.held.partition_point(|(since, ..)| since.elapsed() >= self.delay);
        self.held.drain(..due).for_each(|(_, message, address)| self.socket.send_to(&message, &address));
        self.socket.receive_all_messages()
    }
}

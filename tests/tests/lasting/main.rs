//! What has to stay true from one release to the next.

mod frozen;
mod layers;
mod links;

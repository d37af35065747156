//! What the user of an asset holds.

use std::fmt;
use std::sync::Arc;

use super::Request;
use super::slot::{Entry, Slot};
use crate::{Error, Result};

/// An asset that is loading or loaded. It stays in memory while any clone of its handle does.
pub struct Handle<R: Request>(pub(super) Arc<Slot<R>>);

/// How far a [`Handle`] has come.
#[derive(Debug, PartialEq, Eq)]
pub enum State<T> {
    /// It has not been taken in yet.
    Loading,
    /// Its last good value.
    Ready(Arc<T>),
    /// Why it has never had a value.
    Failed(Error),
}

impl<R: Request> Handle<R> {
    /// What was asked for.
    pub fn request(&self) -> &R {
        &self.0.request
    }

    /// Its state, which changes only in [`Loader::update`](super::Loader::update) and [`wait`](Self::wait).
    pub fn state(&self) -> State<R::Output> {
        self.0.state()
    }

    /// Its value, if it is ready.
    pub fn get(&self) -> Option<Arc<R::Output>> {
        self.0.value()
    }

    /// Blocks until it is no longer loading. For whatever the simulation needs, so that no tick depends on timing.
    pub fn wait(&self) -> Result<Arc<R::Output>> {
        loop {
            match self.state() {
                State::Ready(value) => return Ok(value),
                State::Failed(error) => return Err(error),
                State::Loading => {
                    self.0.finish();
                    self.0.take_in();
                }
            }
        }
    }

    /// How many values it has had: 0 while it loads, then one more for each reload.
    pub fn version(&self) -> u32 {
        self.0.version()
    }
}

impl<R: Request> Clone for Handle<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<R: Request + fmt::Debug> fmt::Debug for Handle<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(self.request()).finish()
    }
}

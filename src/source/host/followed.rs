//! A value that was computed from the host's files, and is computed again when they change.

use parking_lot::Mutex;

use super::observer::Observer;
use crate::cache::Weigh;
use crate::error::Result;

/// `T` should be cheap to clone, as an `Arc` is.
pub struct Followed<T>(Mutex<Option<(T, Observer)>>);

impl<T> Default for Followed<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone> Followed<T> {
    /// The current value, on which `user` then depends. If there is none or it is out of date,
    /// `load` gets a fresh observer and the outdated value. Other callers wait for that one load.
    pub fn get(
        &self,
        user: &Observer,
        load: impl FnOnce(&Observer, Option<&T>) -> Result<T>,
    ) -> Result<T> {
        let mut current = self.0.lock();
        let (result, observer) =
            match current.as_ref().filter(|(_, observer)| !observer.has_changed()) {
                Some((value, observer)) => (Ok(value.clone()), observer.clone()),
                None => {
                    let observer = user.fresh();
                    let result = load(&observer, current.as_ref().map(|(value, _)| value));
                    observer.finish_load();
                    if let Ok(value) = &result {
                        *current = Some((value.clone(), observer.clone()));
                    }
                    (result, observer)
                }
            };
        drop(current);
        // A failure depends on what was seen too: a missing file may appear.
        user.depend_on(&observer);
        result
    }

    /// The value that was loaded last, whether or not it is out of date.
    pub fn last(&self) -> Option<T> {
        self.0.lock().as_ref().map(|(value, _)| value.clone())
    }

    pub fn observer(&self) -> Option<Observer> {
        self.0.lock().as_ref().map(|(_, observer)| observer.clone())
    }

    /// Removes the value if it is out of date, and leaves loading to the next [`Self::get`].
    pub fn take_if_changed(&self) -> Option<T> {
        self.0.lock().take_if(|(_, observer)| observer.has_changed()).map(|(value, _)| value)
    }
}

impl<T: Weigh> Weigh for Followed<std::sync::Arc<T>> {
    fn weight(&self) -> usize {
        self.last().map_or(0, |value| value.weight())
    }
}

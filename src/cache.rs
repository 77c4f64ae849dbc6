//! A least-recently-used cache that is bounded in bytes and shared by all threads.

use std::any::{Any, TypeId};
use std::sync::{Arc, Weak};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use lru::LruCache;
use parking_lot::Mutex;

use crate::memory;

pub trait Weigh: Any + Send + Sync {
    /// Whether other values make room for this kind, up to [`PREFERRED_SHARE`]. Making one text can
    /// load models of ten times its size, which would otherwise push out the text before it is read.
    const IS_PREFERRED: bool = false;

    /// The bytes of memory that the value holds.
    fn weight(&self) -> usize;
}

impl Weigh for Vec<u8> {
    fn weight(&self) -> usize {
        self.capacity()
    }
}

/// Each type of value has keys of its own.
type Key = (TypeId, u64);
type Value = Arc<dyn Any + Send + Sync>;

fn typed<T: Weigh>(value: &Value) -> Arc<T> {
    Arc::clone(value).downcast().expect("the key names the type")
}

/// Stands for the file that values were derived from. Once its last clone is gone, nobody can ask
/// for those values again.
#[derive(Clone, Default)]
pub struct Owner(Arc<()>);

struct Cached {
    value: Value,
    weight: usize,
    owner: Option<Weak<()>>,
    kept_until: Option<Instant>,
    loaded_by: ThreadId,
}

/// The cache's own memory for one value.
const OVERHEAD: usize = 128;

/// Giving memory back walks every heap, so a small cache does it no more often than this.
const LEAST_TURNOVER: usize = 16 << 20;

/// How far an eviction looks for a value of its own thread.
const MOST_SEARCHED: usize = 256;

/// The part of a full cache that preferred values may take.
const PREFERRED_SHARE: f64 = 0.75;

pub struct Cache {
    capacity: usize,
    always_kept: usize,
    grace: Option<Duration>,
    state: Mutex<State>,
}

struct State {
    /// The ordinary values, and then the preferred ones.
    queues: [Queue; 2],
    /// The bytes added to a well-filled cache since free memory was last given back.
    turnover: usize,
    /// Whoever holds one of these locks is loading that key, and leaves the value behind it.
    loading: HashMap<Key, Arc<Mutex<Option<Value>>>>,
}

struct Queue {
    values: LruCache<Key, Cached>,
    weight: usize,
}

impl Queue {
    fn remove(&mut self, key: &Key) -> Option<Cached> {
        self.values.pop(key).inspect(|cached| self.weight -= cached.weight)
    }

    /// Among the oldest values, one that this thread has loaded comes first. Freeing another thread's
    /// memory locks that thread's heap, once for each small allocation.
    fn next_to_leave(&self) -> Option<(&Key, &Cached)> {
        let (own, count) = (thread::current().id(), (self.values.len() / 16).min(MOST_SEARCHED));
        let mut oldest = self.values.iter().rev().take(count);
        oldest.find(|(_, cached)| cached.loaded_by == own).or_else(|| self.values.peek_lru())
    }
}

impl State {
    fn queue<T: Weigh>(&mut self) -> &mut Queue {
        &mut self.queues[usize::from(T::IS_PREFERRED)]
    }

    fn weight(&self) -> usize {
        self.queues.iter().map(|queue| queue.weight).sum()
    }
}

impl Cache {
    /// The `always_kept` values used last stay whatever they weigh: one that is read in many small
    /// parts would otherwise be loaded again for each.
    pub fn new(capacity: usize, always_kept: usize) -> Self {
        let state = State {
            queues: [(); 2].map(|()| Queue { values: LruCache::unbounded(), weight: 0 }),
            turnover: 0,
            loading: HashMap::default(),
        };
        Self { capacity, always_kept, grace: None, state: Mutex::new(state) }
    }

    /// Also keeps every value that was used this recently. Readers that take turns then never evict
    /// each other's values, however many of them there are.
    pub fn with_grace(self, grace: Duration) -> Self {
        Self { grace: Some(grace), ..self }
    }

    fn end_of_grace(&self) -> Option<Instant> {
        self.grace.map(|grace| Instant::now() + grace)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn weight(&self) -> usize {
        self.state.lock().weight()
    }

    pub fn get<T: Weigh>(&self, key: u64) -> Option<Arc<T>> {
        self.find(&mut self.state.lock(), &(TypeId::of::<T>(), key))
    }

    fn find<T: Weigh>(&self, state: &mut State, key: &Key) -> Option<Arc<T>> {
        let cached = state.queue::<T>().values.get_mut(key)?;
        cached.kept_until = self.end_of_grace();
        Some(typed(&cached.value))
    }

    /// Readers that ask for the same key at once share one call of `load`. A failure is not kept.
    pub fn get_or_load<T: Weigh, E>(
        &self,
        key: u64,
        load: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        self.get_or_insert(None, key, load)
    }

    /// Like [`Self::get_or_load`], for a value that [`Self::drop_orphans`] frees after its owner.
    pub fn get_or_load_for<T: Weigh, E>(
        &self,
        owner: &Owner,
        key: u64,
        load: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        self.get_or_insert(Some(owner), key, load)
    }

    fn get_or_insert<T: Weigh, E>(
        &self,
        owner: Option<&Owner>,
        key: u64,
        load: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let key = (TypeId::of::<T>(), key);
        let turn = {
            let mut state = self.state.lock();
            if let Some(value) = self.find(&mut state, &key) {
                return Ok(value);
            }
            Arc::clone(state.loading.entry(key).or_default())
        };
        let mut loaded = turn.lock();
        if let Some(value) = &*loaded {
            return Ok(typed(value));
        }
        let result = load().map(|value| (value.weight() + OVERHEAD, Arc::new(value)));
        let mut state = self.state.lock();
        state.loading.remove(&key);
        let (weight, value) = result?;
        *loaded = Some(value.clone());
        let owner = owner.map(|owner| Arc::downgrade(&owner.0));
        let (kept_until, loaded_by) = (self.end_of_grace(), thread::current().id());
        let cached = Cached { value: value.clone(), weight, owner, kept_until, loaded_by };
        let evicted = self.insert::<T>(&mut state, key, cached);
        let has_turned_over = state.turnover > (self.capacity / 8).max(LEAST_TURNOVER);
        if has_turned_over {
            state.turnover = 0;
        }
        // Freeing takes time, which the other threads need not wait for.
        drop(state);
        drop(evicted);
        if has_turned_over {
            memory::give_back();
        }
        Ok(value)
    }

    /// Drops a value that is wrong now, or that nobody will ask for again.
    pub fn remove<T: Weigh>(&self, key: u64) {
        let mut state = self.state.lock();
        let removed = state.queue::<T>().remove(&(TypeId::of::<T>(), key));
        drop(state);
        drop(removed);
    }

    /// Drops the values whose owners are gone.
    pub fn drop_orphans(&self) {
        let mut state = self.state.lock();
        let is_orphan =
            |cached: &Cached| cached.owner.as_ref().is_some_and(|owner| owner.strong_count() == 0);
        let mut orphans = Vec::new();
        for queue in &mut state.queues {
            let found = queue.values.iter().filter(|(_, cached)| is_orphan(cached));
            let keys: Vec<_> = found.map(|(key, _)| *key).collect();
            orphans.extend(keys.iter().filter_map(|key| queue.remove(key)));
        }
        drop(state);
    }

    /// Returns the values that were evicted to make room.
    fn insert<T: Weigh>(&self, state: &mut State, key: Key, cached: Cached) -> Vec<Cached> {
        let is_well_filled = state.weight() + cached.weight > self.capacity / 4;
        state.turnover += if is_well_filled { cached.weight } else { 0 };
        let queue = state.queue::<T>();
        let mut evicted = Vec::from_iter(queue.remove(&key));
        queue.weight += cached.weight;
        queue.values.put(key, cached);
        while state.weight() > self.capacity {
            let [ordinary, preferred] = &mut state.queues;
            let is_past_share = preferred.weight as f64 > PREFERRED_SHARE * self.capacity as f64;
            let order = if is_past_share { [preferred, ordinary] } else { [ordinary, preferred] };
            let Some(oldest) = order.into_iter().find_map(|queue| self.evict_from(queue)) else {
                break;
            };
            evicted.push(oldest);
        }
        evicted
    }

    fn evict_from(&self, queue: &mut Queue) -> Option<Cached> {
        let (&key, oldest) = queue.next_to_leave()?;
        let is_in_use = oldest.kept_until.is_some_and(|until| until > Instant::now());
        if is_in_use || queue.values.len() <= self.always_kept { None } else { queue.remove(&key) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    /// Whether the value had to be loaded.
    fn touch(cache: &Cache, key: u64, size: usize) -> bool {
        let mut loaded = false;
        let load = || {
            loaded = true;
            Ok::<_, ()>(vec![0u8; size])
        };
        assert_eq!(cache.get_or_load(key, load).unwrap().len(), size);
        loaded
    }

    #[test]
    fn evicts_the_least_recently_used_within_its_bound() {
        let cache = Cache::new(3 * (1000 + OVERHEAD), 1);
        for key in [1, 2, 3, 1, 4] {
            touch(&cache, key, 1000);
            assert!(cache.weight() <= cache.capacity());
        }
        assert_eq!([1, 3, 4, 2].map(|key| touch(&cache, key, 1000)), [false, false, false, true]);
    }

    #[test]
    fn keeps_a_value_larger_than_itself_only_until_the_next() {
        let cache = Cache::new(2000, 1);
        assert_eq!([1, 1].map(|key| touch(&cache, key, 5000)), [true, false]);
        touch(&cache, 2, 10);
        assert_eq!(cache.weight(), 10 + OVERHEAD);
    }

    #[test]
    fn preferred_values_outlast_others_up_to_their_share() {
        struct Text;
        impl Weigh for Text {
            const IS_PREFERRED: bool = true;

            fn weight(&self) -> usize {
                1000
            }
        }
        let cache = Cache::new(8 * (1000 + OVERHEAD), 1);
        for key in 0..7 {
            cache.get_or_load(key, || Ok::<_, ()>(Text)).unwrap();
        }
        (0..100).for_each(|key| _ = touch(&cache, key, 1000));
        let kept = (0..7).filter(|&key| cache.get_or_load::<Text, _>(key, || Err(())).is_ok());
        assert_eq!(kept.collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
        assert_eq!([98, 99].map(|key| touch(&cache, key, 1000)), [false; 2]);
    }

    #[test]
    fn loads_once_for_concurrent_readers() {
        let (cache, loads, start) = (Cache::new(1 << 20, 1), AtomicUsize::new(0), Barrier::new(8));
        let load = || {
            loads.fetch_add(1, Ordering::SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(50));
            Ok::<_, ()>(vec![7u8])
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    start.wait();
                    assert_eq!(*cache.get_or_load(1, load).unwrap(), [7]);
                });
            }
        });
        assert_eq!(loads.into_inner(), 1);
    }

    #[test]
    fn drops_only_the_values_whose_owner_is_gone() {
        let (cache, owners) = (Cache::new(1 << 20, 1), [Owner::default(), Owner::default()]);
        for (key, owner) in (1..).zip(&owners) {
            cache.get_or_load_for(owner, key, || Ok::<_, ()>(vec![0u8; 10])).unwrap();
        }
        touch(&cache, 3, 10);
        let [_kept, gone] = owners;
        drop(gone);
        cache.drop_orphans();
        assert_eq!(cache.weight(), 2 * (10 + OVERHEAD));
        assert_eq!([1, 2, 3].map(|key| touch(&cache, key, 10)), [false, true, false]);
    }

    #[test]
    fn readers_that_take_turns_keep_their_values_within_the_grace() {
        for (grace, loads) in [(Duration::from_secs(600), 100), (Duration::ZERO, 300)] {
            let cache = Cache::new(0, 32).with_grace(grace);
            assert_eq!((0..300).filter(|turn| touch(&cache, turn % 100, 10)).count(), loads);
        }
    }

    #[test]
    fn a_failure_is_tried_again() {
        let cache = Cache::new(1000, 1);
        assert_eq!(cache.get_or_load::<Vec<u8>, _>(1, || Err("no")), Err("no"));
        assert!(touch(&cache, 1, 10));
    }
}

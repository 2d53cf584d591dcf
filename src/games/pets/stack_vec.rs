//! A short list stored on the stack, so that battles do not allocate.

use std::ops::{Deref, DerefMut};

/// Most lists are no longer than this.
const USUAL_LEN: usize = 5;

/// A list of at most `N` items. An item that does not fit is dropped.
#[derive(Debug, Clone, Copy)]
pub struct StackVec<T, const N: usize> {
    items: [T; N],
    len: u8,
}

impl<T: Copy + Default, const N: usize> Default for StackVec<T, N> {
    fn default() -> Self {
        Self {
            items: [T::default(); N],
            len: 0,
        }
    }
}

impl<T: Copy, const N: usize> StackVec<T, N> {
    pub fn is_full(&self) -> bool {
        usize::from(self.len) == N
    }

    pub fn push(&mut self, item: T) {
        if let Some(slot) = self.items.get_mut(usize::from(self.len)) {
            *slot = item;
            self.len += 1;
        }
    }

    /// Replaces the items.
    pub fn refill(&mut self, items: impl IntoIterator<Item = T>) {
        let mut len = 0;
        for item in items.into_iter().take(N) {
            self.items[len] = item;
            len += 1;
        }
        self.len = len as u8;
    }

    pub fn insert(&mut self, at: usize, item: T) {
        if !self.is_full() {
            self.len += 1;
            let mut carried = item;
            for slot in &mut self[at..] {
                carried = std::mem::replace(slot, carried);
            }
        }
    }

    pub fn remove(&mut self, at: usize) -> T {
        let removed = self[at];
        // A loop of fixed length has no branch to mispredict.
        for next in 1..N {
            let source = next - usize::from(next <= at);
            self.items[next - 1] = self.items[source];
        }
        self.len -= 1;
        removed
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = usize::from(self.len).min(len) as u8;
    }

    /// Maps and filters in one pass. `sift` returns whether to keep an item, and its new value.
    pub fn sift(&mut self, sift: impl Fn(T) -> (bool, T)) {
        let len = self.len();
        let mut kept = 0;
        // Looping past the end of a short list is cheaper than mispredicting where the loop ends.
        for index in 0..len.max(USUAL_LEN).min(N) {
            let (mut keep, item) = sift(self.items[index]);
            keep &= index < len;
            self.items[kept] = item;
            kept += usize::from(keep);
        }
        self.len = kept as u8;
    }
}

impl<T: Copy + Default, const N: usize> FromIterator<T> for StackVec<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        list.refill(items);
        list
    }
}

impl<T, const N: usize> Deref for StackVec<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len).min(N)]
    }
}

impl<T, const N: usize> DerefMut for StackVec<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..usize::from(self.len).min(N)]
    }
}

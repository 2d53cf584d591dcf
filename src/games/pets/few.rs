//! A short list that lives on the stack, because a battle has no time to allocate.

use std::ops::{Deref, DerefMut};

const USUAL_LEN: usize = 5;

/// At most `N` items. One that does not fit is dropped.
#[derive(Debug, Clone, Copy)]
pub struct Few<T, const N: usize> {
    items: [T; N],
    len: u8,
}

impl<T: Copy + Default, const N: usize> Default for Few<T, N> {
    fn default() -> Self {
        Self {
            items: [T::default(); N],
            len: 0,
        }
    }
}

impl<T: Copy, const N: usize> Few<T, N> {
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
            self[at..]
                .iter_mut()
                .fold(item, |carried, slot| std::mem::replace(slot, carried));
        }
    }

    pub fn remove(&mut self, at: usize) -> T {
        let removed = self[at];
        // A loop of fixed length has no branch to mispredict.
        (1..N).for_each(|next| self.items[next - 1] = self.items[next - usize::from(next <= at)]);
        self.len -= 1;
        removed
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = usize::from(self.len).min(len) as u8;
    }

    /// Replaces each item with what `sift` makes of it, and keeps it only if `sift` says so.
    pub fn sift(&mut self, sift: impl Fn(T) -> (bool, T)) {
        let len = self.len();
        let mut kept = 0;
        // Running on past a short list is cheaper than mispredicting where the loop ends.
        for index in 0..len.max(USUAL_LEN).min(N) {
            let (keep, item) = sift(self.items[index]);
            self.items[kept] = item;
            kept += usize::from(keep & (index < len));
        }
        self.len = kept as u8;
    }
}

impl<T: Copy + Default, const N: usize> FromIterator<T> for Few<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Self::default();
        few.refill(items);
        few
    }
}

impl<T, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len).min(N)]
    }
}

impl<T, const N: usize> DerefMut for Few<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..usize::from(self.len).min(N)]
    }
}

//! What is kept of a solid archive's unpacked files: the most recently used, within a fixed number of bytes.

use std::collections::{BTreeMap, HashMap};

use crate::source::blob::Blob;

/// How much of one archive is kept in the temporary folder, and how much in memory where that has no room.
const DISK_BYTES: u64 = 256 << 20;
const MEMORY_BYTES: u64 = 32 << 20;
/// However large they are, the file being read and its neighbours stay.
const FEWEST_FILES: usize = 3;

/// Unpacked files by their index in the archive.
pub struct Cache {
    files: HashMap<usize, (Blob, u64)>,
    disk: Pool,
    memory: Pool,
    /// Whether the last file was left in memory, as the next one then will be.
    is_out_of_disk: bool,
    clock: u64,
}

struct Pool {
    capacity_bytes: u64,
    used_bytes: u64,
    /// Each file under the time of its last use.
    by_use: BTreeMap<u64, usize>,
}

impl Default for Cache {
    fn default() -> Self {
        let pool = |capacity_bytes| Pool { capacity_bytes, used_bytes: 0, by_use: BTreeMap::new() };
        Self {
            files: HashMap::new(),
            disk: pool(DISK_BYTES),
            memory: pool(MEMORY_BYTES),
            is_out_of_disk: false,
            clock: 0,
        }
    }
}

impl Cache {
    fn pool_of(&mut self, blob: &Blob) -> &mut Pool {
        if blob.is_in_memory() { &mut self.memory } else { &mut self.disk }
    }

    fn next_pool(&self) -> &Pool {
        if self.is_out_of_disk { &self.memory } else { &self.disk }
    }

    pub fn contains(&self, entry: usize) -> bool {
        self.files.contains_key(&entry)
    }

    /// Whether a file of this size would push out no other.
    pub fn has_room(&self, bytes: u64) -> bool {
        let pool = self.next_pool();
        pool.used_bytes + bytes <= pool.capacity_bytes
    }

    /// How much is worth keeping on either side of the file that is being read.
    pub fn reach_bytes(&self) -> u64 {
        self.next_pool().capacity_bytes / 3
    }

    pub fn get(&mut self, entry: usize) -> Option<Blob> {
        let blob = self.remove(entry)?;
        self.add(entry, blob.clone());
        Some(blob)
    }

    /// Makes room by dropping the files that were used longest ago, except those that are `awaited`.
    pub fn insert(&mut self, entry: usize, blob: Blob, awaited: &[usize]) {
        self.is_out_of_disk = blob.is_in_memory();
        self.remove(entry);
        self.add(entry, blob);
        while !self.has_room(0) && self.next_pool().by_use.len() > FEWEST_FILES {
            let Some(&oldest) = self.next_pool().by_use.values().find(|entry| !awaited.contains(entry)) else { break };
            self.remove(oldest);
        }
    }

    fn add(&mut self, entry: usize, blob: Blob) {
        self.clock += 1;
        let now = self.clock;
        let pool = self.pool_of(&blob);
        pool.used_bytes += blob.len();
        pool.by_use.insert(now, entry);
        self.files.insert(entry, (blob, now));
    }

    fn remove(&mut self, entry: usize) -> Option<Blob> {
        let (blob, used) = self.files.remove(&entry)?;
        let pool = self.pool_of(&blob);
        pool.used_bytes -= blob.len();
        pool.by_use.remove(&used);
        Some(blob)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_file_goes_unless_it_is_awaited() {
        let file = Blob::from(vec![0; MEMORY_BYTES as usize / 4]);
        let mut cache = Cache::default();
        for entry in 0..4 {
            cache.insert(entry, file.clone(), &[]);
        }
        cache.get(1);
        cache.insert(4, file, &[0]);
        assert_eq!([0, 1, 2, 3, 4].map(|entry| cache.contains(entry)), [true, true, false, true, true]);
        assert!(!cache.has_room(1));
    }
}

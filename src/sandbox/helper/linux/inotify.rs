//! Uses inotify to learn which files were changed, or opened for writing.

use std::collections::HashSet;
use std::ffi::CString;
use std::fs::File;
use std::io::Read;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use libc::*;

use super::pass;
use crate::sandbox::helper::checked;

/// The watch descriptor of the event that reports lost events.
const QUEUE_OVERFLOW: i32 = -1;

pub struct FileWatcher(File);

impl FileWatcher {
    /// `None` if this user has reached the limit on inotify instances.
    pub fn new() -> Option<Self> {
        // SAFETY: the call takes no pointer.
        let descriptor = checked(unsafe { inotify_init1(IN_NONBLOCK | IN_CLOEXEC) }).ok()?;
        // SAFETY: the descriptor is new, and nothing else owns it.
        Some(Self(unsafe { File::from_raw_fd(descriptor) }))
    }

    /// Starts watching a file or folder, and returns its watch descriptor.
    pub fn watch(&self, path: &Path) -> Option<i32> {
        let of_itself = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_MOVE_SELF | IN_DELETE_SELF;
        let events = of_itself | IN_CREATE | IN_DELETE | IN_MOVE | IN_DONT_FOLLOW;
        let path = CString::new(path.as_os_str().as_bytes()).ok()?;
        let arguments = [
            self.0.as_raw_fd().into(),
            path.as_ptr() as c_long,
            events.into(),
            0,
        ];
        pass::call(SYS_inotify_add_watch, arguments)
            .ok()
            .map(|number| number as i32)
    }

    /// Adds the watch descriptors that report a change to `touched`. Returns false if the kernel's
    /// queue overflowed.
    pub fn report(&self, touched: &mut HashSet<i32>) -> bool {
        let mut events = [0; 4096];
        while let Ok(length @ 1..) = (&self.0).read(&mut events) {
            // An event is four 32-bit numbers and then a name. The first number is the watch
            // descriptor, and the last is the length of the name.
            let mut rest = &events[..length];
            while let Some((header, after)) = rest.split_first_chunk::<16>() {
                let (numbers, _) = header.as_chunks::<4>();
                touched.insert(i32::from_ne_bytes(numbers[0]));
                let name_length = u32::from_ne_bytes(numbers[3]) as usize;
                rest = after.get(name_length..).unwrap_or_default();
            }
        }
        !touched.contains(&QUEUE_OVERFLOW)
    }
}

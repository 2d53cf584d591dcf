//! Having the kernel say which files were changed, or opened so that they could be.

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

pub struct Watcher(File);

impl Watcher {
    /// `None` if this user has all that they may have.
    pub fn new() -> Option<Self> {
        // SAFETY: the call takes no pointer, and the descriptor that it returns is ours alone.
        unsafe {
            checked(inotify_init1(IN_NONBLOCK | IN_CLOEXEC))
                .ok()
                .map(|it| Self(File::from_raw_fd(it)))
        }
    }

    /// The number under which changes to this file or folder will be reported.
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

    /// Adds what has changed to `touched`. False if there was more than the kernel could keep.
    pub fn report(&self, touched: &mut HashSet<i32>) -> bool {
        let mut events = [0; 4096];
        while let Ok(length @ 1..) = (&self.0).read(&mut events) {
            // Each is four numbers, the watch's first and the length of a name last, and then that name.
            let mut rest = &events[..length];
            while let Some((&[a, b, c, d, .., w, x, y, z], after)) = rest.split_first_chunk::<16>()
            {
                touched.insert(i32::from_ne_bytes([a, b, c, d]));
                rest = after
                    .get(u32::from_ne_bytes([w, x, y, z]) as usize..)
                    .unwrap_or_default();
            }
        }
        !touched.contains(&-1)
    }
}

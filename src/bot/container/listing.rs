//! Choosing which files of a folder or an archive to read, before any of them is read.

use crate::bot::files::kinds::{is_archive, is_litter, is_paperwork};
use crate::bot::files::paths::shared_folders;
use crate::bot::files::quota::Quota;
use crate::bot::files::roles::{FileRole, Landmarks};
use crate::error::{Error, Rejection, Result};
use crate::units::Size;

/// Files that are left out do not count against the quota, but listing them needs a limit too.
pub const MAX_LISTED: usize = 200_000;

/// The roles to read besides a submission's own files. The first set that fits within the quota is
/// used.
const EXTRAS: [&[FileRole]; 5] = [
    &[FileRole::Package, FileRole::Built, FileRole::Optional],
    &[FileRole::Package, FileRole::Built],
    &[FileRole::Package],
    &[FileRole::Built],
    &[],
];

/// A file that has been listed but not read. Its container locates it by `place`.
#[derive(Debug, Clone)]
pub struct ListedFile<P> {
    pub path: String,
    pub size: u64,
    pub place: P,
}

/// The members to read, with their roles. An archive that has only paperwork beside it is exempt
/// from the size quota, up to `archive_room`.
pub fn choose<P>(
    members: Vec<ListedFile<P>>,
    archive_room: Size,
    quota: Quota,
) -> Result<Vec<(ListedFile<P>, FileRole)>> {
    let mut landmarks = Landmarks::default();
    for member in &members {
        landmarks.note(&member.path);
    }
    let paths = || {
        members
            .iter()
            .map(|it| it.path.as_str())
            .filter(|path| !path.split('/').any(is_litter))
    };
    let wrappers = shared_folders(
        paths().min().unwrap_or_default(),
        paths().max().unwrap_or_default(),
    );
    let with_role = |member: ListedFile<P>| {
        let role = landmarks.role(&member.path, wrappers);
        (member, role)
    };
    let mut members: Vec<_> = members.into_iter().map(with_role).collect();
    let mut refusal = None;
    for extras in EXTRAS {
        let is_taken = |role: &FileRole| *role == FileRole::Own || extras.contains(role);
        let taken = || {
            members
                .iter()
                .filter(|(_, role)| is_taken(role))
                .map(|(member, _)| member)
        };
        if refusal.is_some() && taken().all(|member| is_paperwork(&member.path)) {
            continue;
        }
        let packed = only_program(taken().map(|member| member.path.as_str()))
            .filter(|path| is_archive(path));
        let is_free = |member: &ListedFile<P>| {
            Some(member.path.as_str()) == packed && member.size <= archive_room.0
        };
        let sizes = taken().map(|member| if is_free(member) { 0 } else { member.size });
        match quota.require_room_for(sizes) {
            Err(error) => refusal = Some(error),
            Ok(()) => {
                members.retain(|(_, role)| is_taken(role));
                return Ok(members);
            }
        }
    }
    refusal.map_or(Ok(Vec::new()), Err)
}

/// The one of `paths` that is not paperwork, if there is just one.
pub fn only_program<'a>(paths: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut programs = paths.filter(|path| !is_paperwork(path));
    programs.next().filter(|_| programs.next().is_none())
}

pub fn too_many_listed() -> Error {
    Error::input(format!("it lists more than {MAX_LISTED} files"))
        .rejecting(Rejection::TooLarge)
        .remedy("submit only what the bot needs")
}

pub fn escaping_link(name: &str) -> Error {
    Error::input(format!(
        "`{name}` is a link that is broken or leads out of the submission"
    ))
    .remedy("replace the link with the file itself")
}

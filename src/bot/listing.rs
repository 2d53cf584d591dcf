//! Choosing what to take of a folder or an archive, before any of it is read.

use super::Quota;
use super::files::shared_folders;
use super::kinds::{Landmarks, Role, is_archive, is_paperwork};
use crate::error::{Error, Result};
use crate::units::Size;

/// What is left out does not count against the limits, but even listing it has to end somewhere.
pub const MOST_LISTED: usize = 200_000;

/// What is taken beside a submission's own files: the first of these that fits within the limits.
const EXTRAS: [&[Role]; 5] = [
    &[Role::Package, Role::Built, Role::Scrap],
    &[Role::Package, Role::Built],
    &[Role::Package],
    &[Role::Built],
    &[],
];

/// A file that is not read yet. Its container finds it again by `place`.
#[derive(Debug, Clone)]
pub struct Member<P> {
    pub path: String,
    pub size: u64,
    pub place: P,
}

/// The members to read, with their roles. An archive with only paperwork beside it may be `archive_room` large.
pub fn choose<P>(
    members: Vec<Member<P>>,
    archive_room: Size,
    quota: Quota,
) -> Result<Vec<(Member<P>, Role)>> {
    let mut landmarks = Landmarks::default();
    members
        .iter()
        .for_each(|member| landmarks.note(&member.path));
    let paths = || {
        members
            .iter()
            .map(|it| it.path.as_str())
            .filter(|path| !path.split('/').any(super::is_litter))
    };
    let wrappers = shared_folders(
        paths().min().unwrap_or_default(),
        paths().max().unwrap_or_default(),
    );
    let with_role = |member: Member<P>| {
        let role = landmarks.role(&member.path, wrappers);
        (member, role)
    };
    let mut members: Vec<_> = members.into_iter().map(with_role).collect();
    let mut refusal = None;
    for extras in EXTRAS {
        let is_taken = |role: &Role| *role == Role::Own || extras.contains(role);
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
        let is_free = |member: &Member<P>| {
            Some(member.path.as_str()) == packed && member.size <= archive_room.0
        };
        let mut allowance = quota.allowance();
        match taken()
            .try_for_each(|member| allowance.take(if is_free(member) { 0 } else { member.size }))
        {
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

pub fn too_long_a_list() -> Error {
    Error::input(format!("it lists more than {MOST_LISTED} files"))
        .remedy("hand in only what the bot needs")
}

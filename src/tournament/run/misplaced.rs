//! Finds a run's own submissions inside its frozen game. Botbout 0.2 and earlier froze everything
//! in the game's folder.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::Run;
use crate::bot::{Entry, Export, Files, Kit, Quota};
use crate::error::Result;

impl Run {
    /// The files of the frozen game that are submissions, a course site's download or a roster.
    /// Paths are relative to the game's folder.
    pub fn misplaced_in_game(&self, kit: &Kit) -> Result<Vec<String>> {
        let predates_layout_check = ["0.1.", "0.2."]
            .iter()
            .any(|version| self.plan.botbout.starts_with(version));
        if self.plan.settings.own_game.is_none() || !predates_layout_check {
            return Ok(Vec::new());
        }

        let game = Files::of_frozen(&self.game_folder())?.under("src");
        let is_for_bots = |path: &str| path.starts_with("kit/") || path.starts_with("starters/");
        let paths = Vec::from_iter(game.paths().filter(|path| !is_for_bots(path)));
        let submissions = self.submissions_among(&paths, kit);

        let playing = self.plan.bots.iter().map(|it| (&it.name, &it.owner));
        let absent = self.plan.not_playing.iter().map(|it| (&it.name, &it.owner));
        let students: Vec<&String> = playing
            .chain(absent)
            .filter(|(_, owner)| owner.is_some())
            .map(|(name, _)| name)
            .collect();
        let is_misplaced = |path: &&str| {
            submissions
                .iter()
                .any(|place| Path::new(path).starts_with(place))
                || is_course_data(path, game.get(path).unwrap_or_default(), &students)
        };
        Ok(paths
            .into_iter()
            .filter(is_misplaced)
            .map(String::from)
            .collect())
    }

    /// Finds the submissions among `paths` and their ancestors by hash. For each, it returns the
    /// folder that holds it, or the submission itself if that is at the top.
    fn submissions_among<'a>(&self, paths: &[&'a str], kit: &Kit) -> Vec<&'a Path> {
        let playing = self.plan.bots.iter().map(|it| &it.submission);
        let rejected = self.plan.rejected().map(|it| &it.submission);
        let hashes: HashSet<&String> = playing.chain(rejected).collect();
        let is_below_top = |path: &&Path| !path.as_os_str().is_empty();
        let places: BTreeSet<&Path> = paths
            .iter()
            .flat_map(|&path| Path::new(path).ancestors())
            .filter(is_below_top)
            .collect();
        let is_submission = |place: &&Path| {
            let entry = Entry::of_path(&self.game_folder().join("src").join(place));
            entry
                .files(kit, Quota::default())
                .is_ok_and(|files| hashes.contains(&entry.fingerprint(&files)))
        };
        // Anything in the same folder as a submission is assumed to be a submission too.
        places
            .into_iter()
            .filter(is_submission)
            .map(|place| place.parent().filter(is_below_top).unwrap_or(place))
            .collect()
    }
}

/// Whether a file is a download, a part of one, or a table that names one of the `students`.
fn is_course_data(path: &str, bytes: &[u8], students: &[&String]) -> bool {
    let names_a_student = |text: &str| students.iter().any(|name| text.contains(name.as_str()));
    let lower_case = path.to_lowercase();
    if lower_case.ends_with(".zip") || lower_case.ends_with(".csv") {
        // A ZIP file holds its members' names uncompressed.
        return names_a_student(&crate::input::decode(bytes));
    }
    path.split('/')
        .any(|part| Export::is_label(part) && names_a_student(part))
}

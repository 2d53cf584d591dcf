//! Links students to bots by their teams in a roster.

use std::collections::{BTreeMap, BTreeSet};

use super::StudentMatcher;
use crate::bot::{CanvasOwner, CourseSite, OwnerId};
use crate::marks::gradebook::rostered::RosterTeams;
use crate::marks::names::group_key;
use crate::marks::sheet::plain;
use crate::text;

/// A name in one of the forms in which it is compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NameSpelling {
    Plain(String),
    InDownload(CourseSite, String),
}

impl NameSpelling {
    fn in_download(site: CourseSite, name: &str) -> Option<Self> {
        let key = group_key(site, name);
        (!key.is_empty()).then_some(Self::InDownload(site, key))
    }
}

impl StudentMatcher<'_> {
    pub(super) fn link_by_roster(&mut self, teams: &RosterTeams) {
        let bots_of_teams = self.bots_of_teams(teams);
        let mut teams_of_student: BTreeMap<usize, Vec<&String>> = BTreeMap::new();
        for (team, members) in teams {
            for &member in members {
                teams_of_student.entry(member).or_default().push(team);
            }
        }
        for (&student, teams) in teams_of_student.iter().filter(|(_, teams)| teams.len() > 1) {
            let teams = text::list(teams, 5);
            self.evidence[student].conflict =
                Some(format!("the roster has them in several teams: {teams}"));
        }

        for (team, members) in teams {
            let members = Vec::from_iter(
                members
                    .iter()
                    .copied()
                    .filter(|&at| self.evidence[at].conflict.is_none()),
            );
            let named = &bots_of_teams[team];
            let submitted = BTreeSet::from_iter(
                members
                    .iter()
                    .flat_map(|&at| self.evidence[at].bots.iter().copied()),
            );
            for &member in &members {
                let evidence = &mut self.evidence[member];
                if !named.is_empty() {
                    evidence.bots.extend(named);
                } else if evidence.bots.is_empty() {
                    evidence.bots.extend(&submitted);
                }
                evidence.absence = Some(format!(
                    "no bot is called `{team}`, and no member submitted one"
                ));
            }
        }
    }

    /// For each team, the bots that have its name, either as written or as a course site spells it.
    fn bots_with_team_name<'t>(
        &self,
        teams: &'t RosterTeams,
    ) -> BTreeMap<&'t String, BTreeSet<usize>> {
        let mut bots: BTreeMap<NameSpelling, Vec<usize>> = BTreeMap::new();
        for bot in 0..self.bots.len() {
            let mut spellings = vec![NameSpelling::Plain(plain(&self.bots[bot].name))];
            if let Some(id) = self.owner_id(bot)
                && let Some(spelling) = NameSpelling::in_download(id.site(), self.owner_name(bot))
            {
                spellings.push(spelling);
            }
            if let Some(OwnerId::Canvas(CanvasOwner::Anonymous { anonymous })) = self.owner_id(bot)
            {
                spellings.push(NameSpelling::Plain(plain(&anonymous.0)));
            }
            for spelling in spellings {
                bots.entry(spelling).or_default().push(bot);
            }
        }

        let called = |team: &'t String| {
            let in_downloads = [CourseSite::Moodle, CourseSite::Canvas]
                .map(|site| NameSpelling::in_download(site, team));
            let spellings = in_downloads
                .into_iter()
                .flatten()
                .chain([NameSpelling::Plain(team.clone())]);
            let found = spellings.filter_map(|spelling| bots.get(&spelling));
            (team, found.flatten().copied().collect())
        };
        teams.keys().map(called).collect()
    }

    /// For each team, the bots that belong to it by name. If the name is ambiguous, a member's id
    /// must match too.
    fn bots_of_teams<'t>(&self, teams: &'t RosterTeams) -> BTreeMap<&'t String, BTreeSet<usize>> {
        let mut named = self.bots_with_team_name(teams);
        let mut teams_of_bot = vec![0; self.bots.len()];
        for &bot in named.values().flatten() {
            teams_of_bot[bot] += 1;
        }
        let with_id_of = |student: usize| {
            self.evidence[student]
                .bots
                .union(&self.evidence[student].same_id)
                .copied()
        };
        let with_known_id = BTreeSet::from_iter((0..self.evidence.len()).flat_map(with_id_of));
        for (&team, bots) in &mut named {
            let with_members_id =
                BTreeSet::from_iter(teams[team].iter().copied().flat_map(with_id_of));
            let has_namesakes = bots.len() > 1;
            bots.retain(|&bot| {
                let has_known_members = self.lists_members(bot) && with_known_id.contains(&bot);
                let is_doubtful = has_namesakes || teams_of_bot[bot] > 1 || has_known_members;
                let has_a_members_id =
                    with_members_id.contains(&bot) && !self.may_have_group_id(bot);
                !is_doubtful || has_a_members_id || self.owner_id(bot).is_none()
            });
        }
        named
    }
}

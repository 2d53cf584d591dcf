//! Assigns each team its alias: the one in the roster, or else its own choice, or else a generated
//! one.
//!
//! Rounds are processed in order, and a later round never undoes an earlier one. A generated alias
//! therefore lasts all season, and no team can take an alias that another has had.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::generated;
use crate::bot::STARTER_PREFIX;
use crate::chance::Seed;
use crate::text;
use crate::tournament::enrol::folder_name;
use crate::tournament::mask::PublicName;
use crate::tournament::redact::{Redactor, folded};

const LONGEST_ALIAS: usize = 40;

/// The facts about a team that its alias depends on.
#[derive(Default)]
pub struct AliasCandidate {
    /// The names that it has played under, the latest last.
    pub bot_names: Vec<String>,
    /// Everything else that identifies it: its students' names and ids.
    pub identifiers: Vec<String>,
    /// Whether it has come from a course download.
    pub is_private: bool,
    pub first_draw: Option<FirstDraw>,
    pub from_roster: Option<String>,
    /// The alias that it requested in each round, by the round's index.
    pub choices: BTreeMap<usize, String>,
}

/// The round in which a team gets its generated alias, and the seed for it.
pub struct FirstDraw {
    pub round: usize,
    /// Its index in that round's plan, which a later admission does not change.
    pub entry: usize,
    pub seed: Seed,
}

impl AliasCandidate {
    fn needs_alias(&self) -> bool {
        self.is_private || self.from_roster.is_some()
    }

    pub fn real_names(&self) -> impl Iterator<Item = &String> {
        self.bot_names.iter().chain(&self.identifiers)
    }
}

pub struct AssignedAliases {
    /// By candidate index. A candidate that needs no alias is absent.
    pub names: BTreeMap<usize, PublicName>,
    /// The roster's aliases that cannot be used, each with the reason.
    pub roster_problems: Vec<String>,
}

struct AliasAssigner<'a> {
    candidates: &'a [AliasCandidate],
    assigned: AssignedAliases,
    /// Maps each normalised alias or bot name to the candidate that has it, or once had it.
    used_by: HashMap<String, usize>,
    /// Finds real names in a text. Each is labelled with the index of its candidate.
    real_names: Redactor,
}

pub fn assign(candidates: &[AliasCandidate]) -> AssignedAliases {
    let assigned = AssignedAliases {
        names: BTreeMap::new(),
        roster_problems: Vec::new(),
    };
    let mut assigner = AliasAssigner {
        candidates,
        assigned,
        used_by: HashMap::new(),
        real_names: Redactor::default(),
    };
    for (team, candidate) in candidates.iter().enumerate() {
        if candidate.needs_alias() {
            for name in candidate.real_names() {
                assigner.real_names.add(name, Some(&team.to_string()));
            }
        } else {
            for name in &candidate.bot_names {
                assigner.used_by.insert(folded(name), team);
            }
        }
    }

    assigner.generate();
    assigner.take_from_roster();
    assigner.take_choices();
    assigner.assigned
}

impl AliasAssigner<'_> {
    fn generate(&mut self) {
        let mut first_requested: HashMap<String, usize> = HashMap::new();
        for (&round, alias) in self
            .candidates
            .iter()
            .flat_map(|candidate| &candidate.choices)
        {
            let first = first_requested.entry(folded(alias)).or_insert(round);
            *first = round.min(*first);
        }

        let mut order = Vec::new();
        for (team, candidate) in self.candidates.iter().enumerate() {
            if candidate.needs_alias()
                && let Some(draw) = &candidate.first_draw
            {
                order.push((team, draw));
            }
        }
        // A roster can change at any time, so teams that have an alias only because of the roster
        // draw last.
        order.sort_by_key(|(team, draw)| {
            (!self.candidates[*team].is_private, draw.round, draw.entry)
        });
        for (team, draw) in order {
            let is_free = |alias: &String| {
                let key = folded(alias);
                let was_requested_earlier = first_requested
                    .get(&key)
                    .is_some_and(|&round| round < draw.round);
                !self.used_by.contains_key(&key) && !was_requested_earlier
            };
            let alias = generated::draws(draw.seed)
                .find(is_free)
                .expect("the sequence of aliases is endless");
            self.used_by.insert(folded(&alias), team);
            self.assigned.names.insert(
                team,
                PublicName {
                    slug: folder_name(&alias, 1),
                    alias,
                    declined: None,
                },
            );
        }
    }

    fn take_from_roster(&mut self) {
        let mut given = Vec::new();
        for (team, candidate) in self.candidates.iter().enumerate() {
            if let Some(alias) = &candidate.from_roster {
                given.push((team, alias));
            }
        }
        let shared = shared_aliases(&given);
        for (team, alias) in given {
            match self.objection(team, alias, &shared) {
                None => self.give(team, alias),
                Some(objection) => {
                    let name = self.candidates[team]
                        .bot_names
                        .last()
                        .map_or("", String::as_str);
                    self.assigned.roster_problems.push(format!(
                        "`{}` for {name} {objection}",
                        text::clip(alias, 2 * LONGEST_ALIAS)
                    ));
                }
            }
        }
    }

    fn take_choices(&mut self) {
        let mut by_round: BTreeMap<usize, Vec<(usize, &String)>> = BTreeMap::new();
        for (team, candidate) in self.candidates.iter().enumerate() {
            if !candidate.is_private {
                continue;
            }
            for (&round, alias) in &candidate.choices {
                by_round.entry(round).or_default().push((team, alias));
            }
        }
        for choices in by_round.into_values() {
            let shared = shared_aliases(&choices);
            for (team, alias) in choices {
                match self.objection_to_choice(team, alias, &shared) {
                    None => self.give(team, alias),
                    Some(objection) => {
                        // The choice is not quoted, since it may be another student's name.
                        if let Some(name) = self.assigned.names.get_mut(&team) {
                            name.declined = Some(format!("The chosen alias {objection}"));
                        }
                    }
                }
            }
        }
    }

    fn objection_to_choice(
        &self,
        team: usize,
        alias: &str,
        shared: &HashSet<String>,
    ) -> Option<String> {
        let from_roster = self.candidates[team].from_roster.as_ref();
        if from_roster.is_some_and(|given| folded(given) != folded(alias)) {
            return Some("is not the one that the organiser has given".into());
        }
        let owners = self.real_names.found_in(alias);
        if owners.iter().any(|owner| *owner != team.to_string()) {
            return Some("has another entrant's name in it".into());
        }
        self.objection(team, alias, shared)
    }

    /// Why `team` cannot have `alias`, as the rest of a sentence about the alias.
    fn objection(&self, team: usize, alias: &str, shared: &HashSet<String>) -> Option<String> {
        let key = folded(alias);
        if key.is_empty()
            || alias.chars().count() > LONGEST_ALIAS
            || text::printable(alias) != alias
        {
            return Some(format!(
                "is not one line of at most {LONGEST_ALIAS} characters with a letter or a digit"
            ));
        }
        if let Some((prefix, _)) = alias.split_once(':')
            && folded(prefix) == folded(STARTER_PREFIX)
        {
            return Some("looks like the name of a starter bot".into());
        }
        match self.used_by.get(&key) {
            Some(&user) if user == team => None,
            Some(_) => Some("is too similar to the name of another bot".into()),
            None if shared.contains(&key) => Some("is wanted by several teams at once".into()),
            None => None,
        }
    }

    fn give(&mut self, team: usize, alias: &str) {
        self.used_by.insert(folded(alias), team);
        if let Some(name) = self.assigned.names.get_mut(&team) {
            name.alias = alias.into();
            name.declined = None;
        }
    }
}

/// The normalised aliases that more than one team requests.
fn shared_aliases(requests: &[(usize, &String)]) -> HashSet<String> {
    let mut seen = HashSet::new();
    requests
        .iter()
        .map(|(_, alias)| folded(alias))
        .filter(|key| !seen.insert(key.clone()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn student(name: &str, round: usize, choices: &[(usize, &str)]) -> AliasCandidate {
        AliasCandidate {
            bot_names: vec![name.into()],
            is_private: true,
            first_draw: Some(FirstDraw {
                round,
                entry: 0,
                seed: Seed::from_text(name),
            }),
            choices: choices
                .iter()
                .map(|&(round, alias)| (round, alias.into()))
                .collect(),
            ..AliasCandidate::default()
        }
    }

    fn aliases(candidates: &[AliasCandidate]) -> Vec<String> {
        assign(candidates)
            .names
            .into_values()
            .map(|name| name.alias)
            .collect()
    }

    #[test]
    fn the_largest_class_gets_distinct_aliases_that_later_rounds_do_not_change() {
        let class =
            Vec::from_iter((0..2000).map(|n| student(&format!("student {n}"), n / 1000, &[])));
        let all = aliases(&class);
        assert_eq!(HashSet::<&String>::from_iter(&all).len(), 2000);
        assert_eq!(aliases(&class[..1000]), all[..1000]);
    }

    #[test]
    fn a_choice_that_could_impersonate_another_team_is_declined() {
        let anns_generated = aliases(&[student("Ann Ash", 0, &[])]).remove(0);
        let too_long = "x".repeat(41);
        let taken = [
            "night 0wls",
            "First Choice",
            &anns_generated,
            "Ash, Ann",
            "not ann_ash!",
            "Reference",
        ];
        let invalid = ["Starter: new", "?!", "a\nb", "a\u{202e}b", &too_long];
        for choice in taken.into_iter().chain(invalid) {
            let reference = AliasCandidate {
                bot_names: vec!["reference".into()],
                ..AliasCandidate::default()
            };
            let ann = student(
                "Ann Ash",
                0,
                &[(0, "First Choice"), (1, "Night Owls"), (2, "Night Owls")],
            );
            let names = assign(&[
                ann,
                student("Bob Birch", 0, &[(0, "Larks"), (2, choice)]),
                reference,
            ])
            .names;
            assert_eq!(
                [&*names[&0].alias, &*names[&1].alias],
                ["Night Owls", "Larks"],
                "{choice}"
            );
            assert!(
                names[&0].declined.is_none() && names[&1].declined.is_some(),
                "{choice}"
            );
        }
    }

    #[test]
    fn an_alias_requested_by_two_teams_goes_to_neither_until_one_withdraws() {
        let ann = student("Ann Ash", 0, &[(0, "Owls")]);
        assert!(
            !aliases(&[ann, student("Bob Birch", 0, &[(0, "OWLS")])])
                .concat()
                .to_lowercase()
                .contains("owls")
        );
        let ann = student("Ann Ash", 0, &[(0, "Owls"), (1, "Owls")]);
        assert_eq!(
            aliases(&[
                ann,
                student("Bob Birch", 0, &[(0, "OWLS"), (1, "Bob Birch")])
            ]),
            ["Owls", "Bob Birch"]
        );
    }

    #[test]
    fn the_roster_overrules_a_choice() {
        let ann = AliasCandidate {
            from_roster: Some("Owls".into()),
            ..student("Ann Ash", 0, &[(0, "Rude")])
        };
        let all = aliases(&[ann, student("Bob Birch", 0, &[(0, "Owls")])]);
        assert!(all[0] == "Owls" && all[1] != "Owls");
    }
}

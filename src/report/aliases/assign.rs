//! Giving each team its alias: the roster's, or else its own choice, or else a generated one.
//!
//! Rounds are taken in order, and what was settled in one is never undone by a later one. So a generated alias lasts
//! all season, and nobody can take an alias that another team has had.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::generated;
use crate::bot::STARTER_PREFIX;
use crate::chance::Seed;
use crate::text;
use crate::tournament::enrol::folder_name;
use crate::tournament::mask::PublicName;
use crate::tournament::redact::{Redactor, folded};

const LONGEST: usize = 40;

/// A team, as far as its alias depends on it.
#[derive(Default)]
pub struct Candidate {
    /// The names that it has played under, the latest last.
    pub bot_names: Vec<String>,
    /// All else that would identify it: its students' names, and ids.
    pub identifiers: Vec<String>,
    /// Whether it has come from a course download.
    pub is_private: bool,
    pub first_draw: Option<FirstDraw>,
    pub from_roster: Option<String>,
    /// The alias that it asked for in each round, by that round's place in the season.
    pub choices: BTreeMap<usize, String>,
}

/// When a team gets its generated alias, and from what.
pub struct FirstDraw {
    pub round: usize,
    /// Its place in that round's plan, which a later admission does not change.
    pub entry: usize,
    pub seed: Seed,
}

impl Candidate {
    fn needs_alias(&self) -> bool {
        self.is_private || self.from_roster.is_some()
    }

    pub fn real_names(&self) -> impl Iterator<Item = &String> {
        self.bot_names.iter().chain(&self.identifiers)
    }
}

pub struct Assigned {
    /// For each candidate that has an alias.
    pub names: BTreeMap<usize, PublicName>,
    /// The roster's aliases that cannot be used, each with the reason.
    pub roster_problems: Vec<String>,
}

struct Assigner<'a> {
    candidates: &'a [Candidate],
    assigned: Assigned,
    /// Who has or has had each folded alias, or plays under that name.
    holders: HashMap<String, usize>,
    /// Finds real names, and gives the number of the candidate that each belongs to.
    real_names: Redactor,
}

pub fn assign(candidates: &[Candidate]) -> Assigned {
    let assigned = Assigned {
        names: BTreeMap::new(),
        roster_problems: Vec::new(),
    };
    let mut assigner = Assigner {
        candidates,
        assigned,
        holders: HashMap::new(),
        real_names: Redactor::default(),
    };
    for (team, candidate) in candidates.iter().enumerate() {
        if candidate.needs_alias() {
            for name in candidate.real_names() {
                assigner.real_names.add(name, Some(&team.to_string()));
            }
        } else {
            assigner
                .holders
                .extend(candidate.bot_names.iter().map(|name| (folded(name), team)));
        }
    }
    assigner.generate();
    assigner.take_from_roster();
    assigner.take_choices();
    assigner.assigned
}

impl Assigner<'_> {
    fn generate(&mut self) {
        let mut first_asked: HashMap<String, usize> = HashMap::new();
        for (&round, alias) in self.candidates.iter().flat_map(|it| &it.choices) {
            let first = first_asked.entry(folded(alias)).or_insert(round);
            *first = round.min(*first);
        }
        let in_need = self
            .candidates
            .iter()
            .enumerate()
            .filter(|(_, it)| it.needs_alias());
        let mut order =
            Vec::from_iter(in_need.filter_map(|(team, it)| Some((team, it.first_draw.as_ref()?))));
        // A roster may change at any time, so the teams that only it gives an alias draw last.
        order.sort_by_key(|(team, draw)| {
            (!self.candidates[*team].is_private, draw.round, draw.entry)
        });
        for (team, draw) in order {
            let is_free = |alias: &String| {
                let key = folded(alias);
                !self.holders.contains_key(&key)
                    && first_asked
                        .get(&key)
                        .is_none_or(|&round| round >= draw.round)
            };
            let alias = generated::draws(draw.seed)
                .find(is_free)
                .expect("there is no end to them");
            self.holders.insert(folded(&alias), team);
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
        let given = self
            .candidates
            .iter()
            .enumerate()
            .filter_map(|(team, it)| Some((team, it.from_roster.as_ref()?)));
        let given = Vec::from_iter(given);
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
                        text::clip(alias, 2 * LONGEST)
                    ));
                }
            }
        }
    }

    fn take_choices(&mut self) {
        let mut by_round: BTreeMap<usize, Vec<(usize, &String)>> = BTreeMap::new();
        for (team, candidate) in self
            .candidates
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_private)
        {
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
                        let declined = Some(format!("The chosen alias {objection}"));
                        self.assigned
                            .names
                            .entry(team)
                            .and_modify(|name| name.declined = declined);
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
        if self.candidates[team]
            .from_roster
            .as_ref()
            .is_some_and(|given| folded(given) != folded(alias))
        {
            return Some("is not the one that the organiser has given".into());
        }
        if self
            .real_names
            .found_in(alias)
            .iter()
            .any(|owner| *owner != team.to_string())
        {
            return Some("has another entrant's name in it".into());
        }
        self.objection(team, alias, shared)
    }

    fn objection(&self, team: usize, alias: &str, shared: &HashSet<String>) -> Option<String> {
        let key = folded(alias);
        if key.is_empty() || alias.chars().count() > LONGEST || text::printable(alias) != alias {
            return Some(format!(
                "is not one line of at most {LONGEST} characters with a letter or a digit"
            ));
        }
        if alias
            .split_once(':')
            .is_some_and(|(start, _)| folded(start) == folded(STARTER_PREFIX))
        {
            return Some("looks like the name of a starter bot".into());
        }
        match self.holders.get(&key) {
            Some(&holder) if holder == team => None,
            Some(_) => Some("is too like the name of another bot".into()),
            None if shared.contains(&key) => Some("is wanted by several teams at once".into()),
            None => None,
        }
    }

    fn give(&mut self, team: usize, alias: &str) {
        self.holders.insert(folded(alias), team);
        if let Some(name) = self.assigned.names.get_mut(&team) {
            name.alias = alias.into();
            name.declined = None;
        }
    }
}

/// The folded aliases that several teams ask for.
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

    fn student(name: &str, round: usize, choices: &[(usize, &str)]) -> Candidate {
        Candidate {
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
            ..Candidate::default()
        }
    }

    fn aliases(candidates: &[Candidate]) -> Vec<String> {
        assign(candidates)
            .names
            .into_values()
            .map(|name| name.alias)
            .collect()
    }

    #[test]
    fn the_largest_class_gets_distinct_aliases_which_later_rounds_leave_alone() {
        let class =
            Vec::from_iter((0..2000).map(|n| student(&format!("student {n}"), n / 1000, &[])));
        let all = aliases(&class);
        assert_eq!(HashSet::<&String>::from_iter(&all).len(), 2000);
        assert_eq!(aliases(&class[..1000]), all[..1000]);
    }

    #[test]
    fn a_choice_that_could_pass_for_someone_else_is_declined() {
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
        for choice in
            taken
                .into_iter()
                .chain(["Starter: new", "?!", "a\nb", "a\u{202e}b", &too_long])
        {
            let reference = Candidate {
                bot_names: vec!["reference".into()],
                ..Candidate::default()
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
    fn an_alias_that_two_ask_for_at_once_goes_to_neither_until_one_gives_way() {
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
        let ann = Candidate {
            from_roster: Some("Owls".into()),
            ..student("Ann Ash", 0, &[(0, "Rude")])
        };
        let all = aliases(&[ann, student("Bob Birch", 0, &[(0, "Owls")])]);
        assert!(all[0] == "Owls" && all[1] != "Owls");
    }
}

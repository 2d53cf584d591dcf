//! A random class over two weeks, with namesakes, groups, colliding ids, joiners and leavers.

use botbout::Rng;

/// Few enough that namesakes are common.
const NAMES: [(&str, &str); 9] = [
    ("Ann", "Ash"),
    ("Anne-Marie", "Roy"),
    ("Anne-Sophie", "Roy"),
    ("Bob", "O'Birch"),
    ("Zoë", "van Dam"),
    ("雷", "李"),
    ("Иван", "Петров"),
    ("Cy", "Dale-Elm"),
    ("Ann", "Ashton"),
];
const GROUPS: [&str; 9] = [
    "Red",
    "Red-2",
    "Team 1",
    "Team 11",
    "owls_2026",
    "hawks_2026",
    "R&D",
    "红队",
    "7",
];

pub struct Person {
    pub given: &'static str,
    pub family: &'static str,
    pub id: usize,
    /// The index of their team.
    pub team: usize,
}

/// A student who works alone, or a group.
pub struct Team {
    pub group: Option<&'static str>,
    /// From the same small range as the students' ids.
    pub group_id: usize,
    pub weeks: [Upload; 2],
    /// A team that has left is not in the gradebook.
    pub has_left: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Upload {
    Nothing,
    Broken,
    /// A bot that plays this card. No other team's bot plays the same one.
    Plays(usize),
}

pub struct Class {
    pub people: Vec<Person>,
    pub teams: Vec<Team>,
}

impl Class {
    pub fn random(rng: &mut Rng, in_groups: bool) -> Self {
        let mut ids = Vec::from_iter(101..125);
        rng.shuffle(&mut ids);
        let mut groups = GROUPS;
        rng.shuffle(&mut groups);
        let mut class = Self {
            people: Vec::new(),
            teams: Vec::new(),
        };
        let team_count = if in_groups { 6 } else { 8 };
        for (team, group) in groups.into_iter().take(team_count).enumerate() {
            let old = Upload::Plays(2 * team + 1);
            let new = Upload::Plays(2 * team + 2);
            // The first two always play, so that there is a tournament.
            let history = if team < 2 { 0 } else { rng.below(7) };
            let (weeks, has_left) = match history {
                0 => ([old, old], false),
                1 => ([old, new], false),
                2 => ([old, Upload::Broken], false),
                3 => ([Upload::Nothing, new], false),
                4 => ([Upload::Nothing, Upload::Broken], false),
                5 => ([Upload::Nothing, Upload::Nothing], false),
                _ => ([old, Upload::Nothing], true),
            };
            class.teams.push(Team {
                group: in_groups.then_some(group),
                group_id: 101 + team,
                weeks,
                has_left,
            });
            let size = if in_groups {
                1 + usize::from(team == 0) + rng.below(2)
            } else {
                1
            };
            let leaver = class
                .people
                .iter()
                .find(|it| class.teams[it.team].has_left)
                .map(|it| (it.given, it.family));
            for _ in 0..size {
                let is_namesake_of_leaver = weeks[0] == Upload::Nothing && rng.below(2) == 0;
                let (given, family) = leaver
                    .filter(|_| is_namesake_of_leaver)
                    .unwrap_or(NAMES[rng.below(NAMES.len())]);
                class.people.push(Person {
                    given,
                    family,
                    id: ids.pop().unwrap(),
                    team,
                });
            }
        }
        class
    }

    pub fn members(&self, team: usize) -> Vec<&Person> {
        self.people
            .iter()
            .filter(|person| person.team == team)
            .collect()
    }

    /// The students who are in the gradebook.
    pub fn enrolled(&self) -> impl Iterator<Item = &Person> {
        self.people
            .iter()
            .filter(|person| !self.teams[person.team].has_left)
    }
}

impl Team {
    /// The card of the team's newest working bot.
    pub fn card(&self) -> Option<usize> {
        match self.weeks {
            [_, Upload::Plays(card)] | [Upload::Plays(card), Upload::Broken] => Some(card),
            _ => None,
        }
    }
}

//! Finds, without playing, the terminations that can never hold.

use super::language::Notes;
use super::limits;
use super::rules::{Behaviour, Effect, Kind, Level, Rules, Termination, Test};

/// What can ever happen to the number of sprites of each type. It errs towards "can".
struct Fates<'a> {
    rules: &'a Rules,
    grows: Vec<bool>,
    shrinks: Vec<bool>,
}

impl<'a> Fates<'a> {
    fn of(rules: &'a Rules) -> Self {
        let mut fates = Self {
            rules,
            grows: vec![false; rules.types.len()],
            shrinks: vec![false; rules.types.len()],
        };
        for (kind, it) in rules.kinds().zip(&rules.types) {
            it.offspring()
                .into_iter()
                .for_each(|child| fates.grows[child.index()] = true);
            fates.shrinks[kind.index()] = it.time_to_live >= 0
                || matches!(
                    it.behaviour,
                    Behaviour::Flicker { .. } | Behaviour::Spreader { .. }
                )
                || matches!(&it.behaviour, Behaviour::Spawner(spawner) if spawner.total > 0);
        }
        for pair in &rules.pairs {
            pair.rules
                .iter()
                .for_each(|&rule| fates.note(&rules[rule].effect, pair.a, Some(pair.b)));
        }
        for (kind, it) in rules.kinds().zip(&rules.types) {
            it.edge_rules
                .iter()
                .for_each(|&rule| fates.note(&rules[rule].effect, kind, None));
        }
        for timer in &rules.timers {
            timer
                .subject
                .into_iter()
                .for_each(|kind| fates.note(&rules[timer.rule].effect, kind, None));
        }
        fates
    }

    fn note(&mut self, effect: &Effect, a: Kind, b: Option<Kind>) {
        effect
            .offspring()
            .into_iter()
            .for_each(|child| self.grows[child.index()] = true);
        let second_if = |removed: bool| b.filter(|_| removed);
        let removed = match *effect.eventual() {
            Effect::Kill(_) | Effect::TeleportToExit => [Some(a), None],
            Effect::Collect { consume } | Effect::CollectIfHeld { consume, .. } => {
                [consume.then_some(a), None]
            }
            Effect::KillBoth => [Some(a), b],
            Effect::KillAll(kind) => [Some(kind), None],
            Effect::Hurt { victim, .. } => [Some(a), victim],
            Effect::TransformAll { from, how, .. } => [Some(from), second_if(how.kill_second)],
            Effect::TransformToSingleton { into, .. } => [Some(a), Some(into)],
            Effect::Transform { how, .. }
            | Effect::TransformIfCount { how, .. }
            | Effect::TransformToOneOf { how, .. } => [Some(a), second_if(how.kill_second)],
            Effect::ChangeResource {
                consume: kill_second,
                ..
            }
            | Effect::Heal { kill_second, .. }
            | Effect::RemoveScore { kill_second, .. } => [None, second_if(kill_second)],
            Effect::Clone => {
                return self.rules[a]
                    .family
                    .kinds
                    .iter()
                    .for_each(|it| self.grows[it.index()] = true);
            }
            _ => return,
        };
        for kind in removed.into_iter().flatten() {
            self.rules[kind]
                .family
                .kinds
                .iter()
                .for_each(|it| self.shrinks[it.index()] = true);
        }
    }

    /// Whether a termination may hold in a level that starts with this many sprites of each type.
    fn may_hold(&self, termination: &Termination, census: &[i32]) -> bool {
        let range = |counted: &[Kind]| {
            let kinds = counted
                .iter()
                .flat_map(|&kind| &self.rules[kind].family.kinds);
            kinds.fold((0, 0), |(least, most): (i32, i32), &kind| {
                let start = census[kind.index()];
                // Singletons and spare avatars may never come to exist.
                let unsure = !self.rules[kind].singleton_rivals.is_empty()
                    || self.rules[kind].avatar().is_some() && start > 1;
                let least = least
                    + if self.shrinks[kind.index()] || unsure {
                        0
                    } else {
                        start
                    };
                (
                    least,
                    most + if self.grows[kind.index()] {
                        limits::SPRITES as i32
                    } else {
                        start
                    },
                )
            })
        };
        let within = |(least, most)| (least..=most).contains(&termination.limit);
        match &termination.test {
            Test::AtMost(counted) => range(counted).0 <= termination.limit,
            Test::AtLeast(counted) => range(counted).1 >= termination.limit,
            Test::Exactly(counted) => within(range(counted)),
            Test::Variety(kind, _) => within(range(&[*kind])),
            Test::Timeout => termination.limit < limits::TICKS as i32,
            Test::Gate { .. } => false,
        }
    }
}

/// Warns of a game that only the tick limit can end, and of each termination that never holds.
pub fn check_endings(rules: &Rules, levels: &[Level], notes: &mut Notes) {
    let fates = Fates::of(rules);
    let census = |level: &Level| {
        let mut census = vec![0; rules.types.len()];
        level
            .sprites
            .iter()
            .for_each(|(kind, ..)| census[kind.index()] += 1);
        census
    };
    let censuses: Vec<Vec<i32>> = levels.iter().map(census).collect();
    let mut can_end = false;
    for termination in rules
        .terminations
        .iter()
        .filter(|it| !matches!(it.test, Test::Gate { .. }))
    {
        if censuses
            .iter()
            .any(|census| fates.may_hold(termination, census))
        {
            can_end = true;
            continue;
        }
        let remedy = match termination.test {
            Test::Timeout => format!(
                "choose a limit under {}, where every match stops",
                limits::TICKS
            ),
            _ => "add a rule that removes or creates the sprites that it counts".into(),
        };
        notes.warn(&termination.span, "this termination can never hold", remedy);
    }
    if !can_end {
        let cause = format!(
            "the game cannot end: every match runs for {} ticks, and nobody wins",
            limits::TICKS
        );
        notes.warn(
            &rules.heading,
            cause,
            "add a line such as `Timeout limit=300 win=True` to the TerminationSet",
        );
    }
}

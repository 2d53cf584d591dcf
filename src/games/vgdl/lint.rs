//! Static analysis that finds termination conditions that can never be true.

use std::ops::RangeInclusive;

use super::language::FileReporter;
use super::limits;
use super::rules::{
    Behaviour, RuleEffect, SpriteKind, Termination, TerminationTest, VgdlLevel, VgdlRules,
};

/// Whether the number of sprites of each type can ever grow or shrink. If in doubt, it can.
struct CountChanges<'a> {
    rules: &'a VgdlRules,
    grows: Vec<bool>,
    shrinks: Vec<bool>,
}

impl<'a> CountChanges<'a> {
    fn of(rules: &'a VgdlRules) -> Self {
        let mut changes = Self {
            rules,
            grows: vec![false; rules.types.len()],
            shrinks: vec![false; rules.types.len()],
        };
        for (kind, sprite_type) in rules.kinds().zip(&rules.types) {
            changes.mark_growing(&sprite_type.offspring());
            let expires = match &sprite_type.behaviour {
                Behaviour::Flicker { .. } | Behaviour::Spreader { .. } => true,
                Behaviour::Spawner(spawner) => spawner.total > 0,
                _ => false,
            };
            changes.shrinks[kind.index()] = expires || sprite_type.time_to_live >= 0;
        }

        for pair in &rules.pairs {
            for &rule in &pair.rules {
                changes.add_effect(&rules[rule].effect, pair.a, Some(pair.b));
            }
        }
        for kind in rules.kinds() {
            for &rule in &rules[kind].edge_rules {
                changes.add_effect(&rules[rule].effect, kind, None);
            }
        }
        for timer in &rules.timers {
            if let Some(kind) = timer.subject {
                changes.add_effect(&rules[timer.rule].effect, kind, None);
            }
        }
        changes
    }

    fn mark_growing(&mut self, kinds: &[SpriteKind]) {
        for kind in kinds {
            self.grows[kind.index()] = true;
        }
    }

    /// Records what `effect` can create and remove when it runs on sprites of types `a` and `b`.
    fn add_effect(&mut self, effect: &RuleEffect, a: SpriteKind, b: Option<SpriteKind>) {
        let rules = self.rules;
        self.mark_growing(&effect.offspring());

        let second_if = |removed: bool| if removed { b } else { None };
        let removed = match *effect.eventual() {
            RuleEffect::Kill(_) | RuleEffect::TeleportToExit => [Some(a), None],
            RuleEffect::Collect { consume } | RuleEffect::CollectIfHeld { consume, .. } => {
                [consume.then_some(a), None]
            }
            RuleEffect::KillBoth => [Some(a), b],
            RuleEffect::KillAll(kind) => [Some(kind), None],
            RuleEffect::Hurt { victim, .. } => [Some(a), victim],
            RuleEffect::TransformAll { from, flags, .. } => {
                [Some(from), second_if(flags.kill_second)]
            }
            RuleEffect::TransformToSingleton { into, .. } => [Some(a), Some(into)],
            RuleEffect::Transform { flags, .. }
            | RuleEffect::TransformIfCount { flags, .. }
            | RuleEffect::TransformToOneOf { flags, .. } => [Some(a), second_if(flags.kill_second)],
            RuleEffect::ChangeResource {
                consume: kill_second,
                ..
            }
            | RuleEffect::Heal { kill_second, .. }
            | RuleEffect::RemoveScore { kill_second, .. } => [None, second_if(kill_second)],
            RuleEffect::Clone => {
                self.mark_growing(&rules[a].match_set.kinds);
                return;
            }
            _ => return,
        };
        for kind in removed.into_iter().flatten() {
            for member in &rules[kind].match_set.kinds {
                self.shrinks[member.index()] = true;
            }
        }
    }

    /// The possible totals of the `counted` types, given each type's count at the start.
    fn possible_totals(&self, counted: &[SpriteKind], census: &[i32]) -> RangeInclusive<i32> {
        let rules = self.rules;
        let mut least = 0;
        let mut most = 0;
        for kind in rules.matched_by(counted) {
            let start = census[kind.index()];
            // Singletons and surplus avatars may never be created.
            let is_singleton = !rules[kind].singleton_rivals.is_empty();
            let has_surplus_avatars = rules[kind].avatar().is_some() && start > 1;
            let may_reach_zero = self.shrinks[kind.index()] || is_singleton || has_surplus_avatars;
            if !may_reach_zero {
                least += start;
            }
            if self.grows[kind.index()] {
                most += limits::SPRITES as i32;
            } else {
                most += start;
            }
        }
        least..=most
    }

    /// Whether a termination can be true in a level that starts with `census` sprites of each type.
    fn may_hold(&self, termination: &Termination, census: &[i32]) -> bool {
        let limit = termination.limit;
        let totals = |counted: &[SpriteKind]| self.possible_totals(counted, census);
        match &termination.test {
            TerminationTest::AtMost(counted) => *totals(counted).start() <= limit,
            TerminationTest::AtLeast(counted) => *totals(counted).end() >= limit,
            TerminationTest::Exactly(counted) => totals(counted).contains(&limit),
            TerminationTest::Variety(kind, _) => totals(&[*kind]).contains(&limit),
            TerminationTest::Timeout => limit < limits::TICKS as i32,
            TerminationTest::Gate { .. } => false,
        }
    }
}

/// The number of sprites of each type that a level starts with.
fn census(rules: &VgdlRules, level: &VgdlLevel) -> Vec<i32> {
    let mut census = vec![0; rules.types.len()];
    for (kind, ..) in &level.sprites {
        census[kind.index()] += 1;
    }
    census
}

/// Warns about each termination that is never true, and about a game that only the tick limit can
/// end.
pub fn check_endings(rules: &VgdlRules, levels: &[VgdlLevel], reporter: &mut FileReporter) {
    let changes = CountChanges::of(rules);
    let censuses: Vec<Vec<i32>> = levels.iter().map(|level| census(rules, level)).collect();

    let mut can_end = false;
    for termination in &rules.terminations {
        if matches!(termination.test, TerminationTest::Gate { .. }) {
            continue;
        }
        let may_hold = censuses
            .iter()
            .any(|census| changes.may_hold(termination, census));
        if may_hold {
            can_end = true;
            continue;
        }
        let remedy = match termination.test {
            TerminationTest::Timeout => format!(
                "choose a limit under {}, where every match stops",
                limits::TICKS
            ),
            _ => "add a rule that removes or creates the sprites that it counts".into(),
        };
        reporter.warn(
            &termination.span,
            "this termination condition can never be met",
            remedy,
        );
    }

    if !can_end {
        let cause = format!(
            "the game cannot end: every match runs for {} ticks, and nobody wins",
            limits::TICKS
        );
        reporter.warn(
            &rules.heading,
            cause,
            "add a line such as `Timeout limit=300 win=True` to the TerminationSet",
        );
    }
}

//! Derives from the rules what each sprite type does to a seat's avatar, so that a bot can play a
//! game that it has never seen.

use serde::{Deserialize, Serialize};

use super::engine::{SpriteId, SpriteWorld};
use super::rules::{
    CollisionPair, EffectCondition, InteractionRule, Resource, RuleEffect, SpriteKind,
    TerminationTest, WinRule,
};

/// What touching a sprite would do now. If several rules apply, the later variant wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Touch {
    #[default]
    Nothing,
    Blocks,
    Rewards,
    Harms,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Hint {
    pub touch: Touch,
    /// Whether the avatar can shoot now, and a hit would score or remove something harmful.
    pub target: bool,
}

/// Which of a rule's two sprites is the seat's avatar or shot.
#[derive(Clone, Copy, PartialEq)]
enum RuleRole {
    First,
    Second,
}

struct HintReader<'a> {
    world: &'a SpriteWorld,
    seat: usize,
    avatar: SpriteId,
    /// The types of shot that the avatar could fire now.
    shots: Vec<SpriteKind>,
    /// For each type, whether the seat wins by removing its sprites.
    wanted: Vec<bool>,
}

/// A hint for each type.
pub fn for_seat(world: &SpriteWorld, seat: usize) -> Vec<Hint> {
    let rules = &*world.rules;
    let reader = HintReader {
        world,
        seat,
        avatar: world.avatars[seat],
        shots: world.shots(seat),
        wanted: wanted(world, seat),
    };

    let mut hints = vec![Hint::default(); rules.types.len()];
    let mut shot_down = vec![false; rules.types.len()];
    for pair in &rules.pairs {
        for role in [RuleRole::First, RuleRole::Second] {
            reader.add_pair(pair, role, &mut hints, &mut shot_down);
        }
    }

    for (hint, shot_down) in hints.iter_mut().zip(shot_down) {
        hint.target |= shot_down && hint.touch == Touch::Harms;
    }
    hints
}

fn wanted(world: &SpriteWorld, seat: usize) -> Vec<bool> {
    let rules = &world.rules;
    let mut wanted = vec![false; rules.types.len()];
    for termination in &rules.terminations {
        if let TerminationTest::AtMost(counted) | TerminationTest::Exactly(counted) =
            &termination.test
            && let WinRule::Fixed(winners) = termination.win_rule
        {
            for kind in rules.matched_by(counted) {
                wanted[kind.index()] |= winners[seat];
            }
        }
    }
    wanted
}

impl HintReader<'_> {
    /// Updates the hints with the rules of one pair, and marks the types that a shot would kill.
    fn add_pair(
        &self,
        pair: &CollisionPair,
        role: RuleRole,
        hints: &mut [Hint],
        shot_down: &mut [bool],
    ) {
        let rules = &*self.world.rules;
        let (mine, theirs) = match role {
            RuleRole::First => (pair.a, pair.b),
            RuleRole::Second => (pair.b, pair.a),
        };
        let match_set = &rules[mine].match_set;
        let touches = match_set.contains(self.world[self.avatar].kind);
        let shoots = self.shots.iter().any(|&shot| match_set.contains(shot));
        if !touches && !shoots {
            return;
        }

        for &id in &pair.rules {
            let rule = &rules[id];
            let kills = matches!(
                (&rule.effect, role),
                (RuleEffect::KillBoth, _) | (RuleEffect::Kill(_), RuleRole::Second)
            );
            for &kind in &rules[theirs].match_set.kinds {
                let hint = &mut hints[kind.index()];
                if touches {
                    hint.touch = hint.touch.max(self.touch(rule, kind, role));
                }
                hint.target |= shoots && self.gain(rule) > 0;
                shot_down[kind.index()] |= shoots && kills;
            }
        }
    }

    /// The rule's score for this seat. The rival's score is subtracted, unless the two are equal.
    fn gain(&self, rule: &InteractionRule) -> i64 {
        let own = i64::from(rule.score[self.seat]);
        let rival = i64::from(rule.score[1 - self.seat]);
        if own == rival || self.world.rules.seats == 1 {
            own
        } else {
            own - rival
        }
    }

    fn held(&self, resource: Resource) -> i32 {
        self.world.held(self.avatar, resource)
    }

    fn has_room(&self, resource: Resource, amount: i32) -> bool {
        self.held(resource).saturating_add(amount) <= self.world.rules.resources[resource.0].cap
    }

    /// Whether the avatar's resources make a condition false.
    fn fails(&self, condition: EffectCondition, role: RuleRole) -> bool {
        let is_first = role == RuleRole::First;
        match condition {
            EffectCondition::HasMore {
                resource, limit, ..
            } => is_first && self.held(resource) < limit,
            EffectCondition::OtherHasMore {
                resource, limit, ..
            } => !is_first && self.held(resource) < limit,
            EffectCondition::HasLess { resource, limit } => is_first && self.held(resource) > limit,
            _ => false,
        }
    }

    /// What one rule does when the avatar, in the given `role`, touches a sprite of type `other`.
    fn touch(&self, rule: &InteractionRule, other: SpriteKind, role: RuleRole) -> Touch {
        use RuleRole::{First, Second};

        if let RuleEffect::Kill(condition) | RuleEffect::Spawn { condition, .. } = rule.effect
            && self.fails(condition, role)
        {
            return Touch::Nothing;
        }

        // The arms that return early decide the hint regardless of the rule's score.
        let without_score = match (&rule.effect, role) {
            (RuleEffect::KillBoth, _)
            | (RuleEffect::Kill(_) | RuleEffect::Hurt { victim: None, .. }, First) => {
                return Touch::Harms;
            }
            (RuleEffect::UndoAll { .. }, _)
            | (RuleEffect::StepBack { .. } | RuleEffect::WallStop, First) => Touch::Blocks,
            (&RuleEffect::ChangeResource { resource, by, .. }, First) => match by {
                ..0 => Touch::Harms,
                _ if self.has_room(resource, by) => Touch::Rewards,
                _ => return Touch::Nothing,
            },
            (RuleEffect::Collect { .. }, Second) => match self.world.rules[other].gives {
                Some((resource, _)) if self.has_room(resource, 1) => Touch::Rewards,
                Some(_) => return Touch::Nothing,
                None => Touch::Nothing,
            },
            (RuleEffect::Heal { kill_second, .. }, First) if *kill_second => Touch::Rewards,
            (RuleEffect::Transform { flags, .. }, First) if flags.kill_second => Touch::Rewards,
            (RuleEffect::Kill(EffectCondition::OtherHasMore { .. }), Second) => Touch::Rewards,
            (RuleEffect::Kill(_), Second) if self.wanted[other.index()] => Touch::Rewards,
            _ => Touch::Nothing,
        };
        match self.gain(rule) {
            ..0 => Touch::Harms,
            0 => without_score,
            1.. => Touch::Rewards,
        }
    }
}

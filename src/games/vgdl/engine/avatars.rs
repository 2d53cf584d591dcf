//! What an avatar does with its seat's action.

use super::sprite::Id;
use super::world::World;
use crate::games::vgdl::action::AvatarAction;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Avatar, Kind, Rules, Steering, Weapon};

/// The actions that fire a turret's weapons, in their order.
const TRIGGERS: [AvatarAction; 5] = [
    AvatarAction::Left,
    AvatarAction::Up,
    AvatarAction::Right,
    AvatarAction::Down,
    AvatarAction::Use,
];

impl World {
    /// The actions that a seat's avatar offers now.
    pub fn actions(&self, seat: usize) -> &'static [AvatarAction] {
        self.rules[self[self.avatars[seat]].kind]
            .avatar()
            .map_or(&[AvatarAction::Nil], |avatar| avatar.actions)
    }

    pub(super) fn act(&mut self, rules: &Rules, id: Id, action: AvatarAction) {
        let it = &rules[self[id].kind];
        let Some(avatar) = it.avatar().filter(|_| !self[id].dead) else {
            return;
        };
        // Avatars are prepared one by one, because those without a seat never are.
        self.set_previous(id, self[id].rect);
        self[id].waiting_since = self[id].waiting_since.saturating_sub(1);
        let action = if avatar.actions.contains(&action) {
            action
        } else {
            AvatarAction::Nil
        };
        self.steer(
            id,
            avatar.steering,
            action.direction(),
            it.inertia.is_some(),
        );
        if let Some(weapon) = self.weapon_for(id, avatar, action) {
            self.shoot(id, weapon, avatar.steering != Steering::Sliding);
        }
    }

    fn steer(&mut self, id: Id, steering: Steering, direction: Vector, coasts: bool) {
        match steering {
            Steering::Turret => {}
            Steering::Sliding | Steering::Facing => {
                if coasts {
                    self.move_passively(id);
                }
                if self.move_actively(id, direction, self[id].speed) && steering == Steering::Facing
                {
                    self[id].facing = self.heading(id);
                }
            }
            Steering::Drifting => self.move_passively(id),
            Steering::Ongoing => {
                if direction != Vector::ZERO {
                    self[id].facing = direction;
                }
                self.move_passively(id);
            }
            Steering::Turning { .. } => {
                let facing = self[id].facing;
                if direction != Vector::ZERO
                    && direction.x * facing.x + direction.y * facing.y == 0.0
                {
                    self[id].facing = direction;
                }
                self.move_passively(id);
                if let Some(behind) = self.vacated(id) {
                    self.create(self[id].child, behind);
                }
            }
        }
    }

    fn is_loaded(&self, id: Id, weapon: &Weapon) -> bool {
        weapon
            .ammo
            .is_none_or(|ammo| self.held(id, ammo) > weapon.reserve)
    }

    /// The types of shot that a seat's avatar could fire now.
    pub fn shots(&self, seat: usize) -> Vec<Kind> {
        let id = self.avatars[seat];
        let weapons = self.rules[self[id].kind]
            .avatar()
            .into_iter()
            .flat_map(|avatar| &avatar.weapons);
        let loaded = weapons
            .filter(|weapon| self.is_loaded(id, weapon))
            .map(|weapon| weapon.shot);
        loaded.filter(|&shot| !self.has_rival(shot)).collect()
    }

    fn weapon_for(&self, id: Id, avatar: &Avatar, action: AvatarAction) -> Option<Weapon> {
        let loaded = |weapon: &&Weapon| self.is_loaded(id, weapon);
        match avatar.steering {
            Steering::Turret => avatar
                .weapons
                .get(TRIGGERS.iter().position(|&it| it == action)?)
                .filter(loaded),
            _ if action == AvatarAction::Use => avatar.weapons.iter().find(loaded),
            _ => None,
        }
        .copied()
    }

    fn shoot(&mut self, id: Id, weapon: Weapon, aimed: bool) {
        let aim = if aimed {
            self[id].facing.unit()
        } else {
            Vector::ZERO
        };
        let Some(shot) = self.create(weapon.shot, self[id].rect.beside(aim)) else {
            return;
        };
        if aimed && self[shot].oriented {
            self[shot].facing = aim;
        }
        if let Some(ammo) = weapon.ammo {
            self.hold(id, ammo, self.held(id, ammo).saturating_sub(weapon.cost));
        }
    }
}

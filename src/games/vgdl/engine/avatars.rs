//! What an avatar does with its seat's action.

use super::sprite::SpriteId;
use super::world::SpriteWorld;
use crate::games::vgdl::action::AvatarAction;
use crate::games::vgdl::geometry::Vector;
use crate::games::vgdl::rules::{Avatar, SpriteKind, Steering, VgdlRules, Weapon};

/// The actions that fire a turret's weapons, in their order.
const TRIGGERS: [AvatarAction; 5] = [
    AvatarAction::Left,
    AvatarAction::Up,
    AvatarAction::Right,
    AvatarAction::Down,
    AvatarAction::Use,
];

impl SpriteWorld {
    /// The actions that a seat's avatar has now.
    pub fn actions(&self, seat: usize) -> &'static [AvatarAction] {
        self.rules[self[self.avatars[seat]].kind]
            .avatar()
            .map_or(&[AvatarAction::Nil], |avatar| avatar.actions)
    }

    pub(super) fn act(&mut self, rules: &VgdlRules, id: SpriteId, action: AvatarAction) {
        let sprite_type = &rules[self[id].kind];
        let Some(avatar) = sprite_type.avatar() else {
            return;
        };
        if self[id].dead {
            return;
        }

        // Avatars are prepared individually, because an avatar without a seat is never prepared.
        self.set_previous(id, self[id].rect);
        self[id].waiting_since = self[id].waiting_since.saturating_sub(1);

        let action = if avatar.actions.contains(&action) {
            action
        } else {
            AvatarAction::Nil
        };
        let has_inertia = sprite_type.inertia.is_some();
        self.steer(id, avatar.steering, action.direction(), has_inertia);
        if let Some(weapon) = self.weapon_for(id, avatar, action) {
            self.shoot(id, weapon, avatar.steering);
        }
    }

    fn steer(&mut self, id: SpriteId, steering: Steering, direction: Vector, has_inertia: bool) {
        match steering {
            Steering::Turret => {}
            Steering::Sliding | Steering::Facing => {
                if has_inertia {
                    self.move_passively(id);
                }
                let moved = self.move_actively(id, direction, self[id].speed);
                if moved && steering == Steering::Facing {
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
                let is_right_angle = direction.x * facing.x + direction.y * facing.y == 0.0;
                if direction != Vector::ZERO && is_right_angle {
                    self[id].facing = direction;
                }
                self.move_passively(id);
                if let Some(behind) = self.vacated(id) {
                    self.create(self[id].child, behind);
                }
            }
        }
    }

    fn is_loaded(&self, id: SpriteId, weapon: &Weapon) -> bool {
        weapon
            .ammo
            .is_none_or(|ammo| self.held(id, ammo) > weapon.reserve)
    }

    /// The types of shot that a seat's avatar could fire now.
    pub fn shots(&self, seat: usize) -> Vec<SpriteKind> {
        let id = self.avatars[seat];
        let Some(avatar) = self.rules[self[id].kind].avatar() else {
            return Vec::new();
        };
        avatar
            .weapons
            .iter()
            .filter(|weapon| self.is_loaded(id, weapon) && !self.has_rival(weapon.shot))
            .map(|weapon| weapon.shot)
            .collect()
    }

    /// The loaded weapon that `action` fires, if any.
    fn weapon_for(&self, id: SpriteId, avatar: &Avatar, action: AvatarAction) -> Option<Weapon> {
        let is_loaded = |weapon: &&Weapon| self.is_loaded(id, weapon);
        if avatar.steering == Steering::Turret {
            let index = TRIGGERS.iter().position(|&trigger| trigger == action)?;
            avatar.weapons.get(index).filter(is_loaded).copied()
        } else if action == AvatarAction::Use {
            avatar.weapons.iter().find(is_loaded).copied()
        } else {
            None
        }
    }

    fn shoot(&mut self, id: SpriteId, weapon: Weapon, steering: Steering) {
        let aimed = steering != Steering::Sliding;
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
            self.set_held(id, ammo, self.held(id, ammo).saturating_sub(weapon.cost));
            self.unseen_shots[usize::from(self[id].seat)] = Some((shot, weapon));
        }
    }
}

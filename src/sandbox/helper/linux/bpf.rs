//! An assembler for the small part of classic BPF that a seccomp filter needs. Jumps go forward, to
//! labels.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

/// A 32-bit word of the kernel's `seccomp_data`, on a little-endian machine.
pub enum SeccompField {
    CallNumber,
    Architecture,
    /// The low half of the argument with this index.
    Argument(u32),
    ArgumentHighHalf(u32),
}

#[derive(Clone, Copy)]
pub struct JumpLabel(usize);

/// Where a jump goes if its test is true, and if it is false. `None` is the next instruction.
#[derive(Default)]
struct JumpTargets {
    if_true: Option<JumpLabel>,
    if_false: Option<JumpLabel>,
}

impl JumpTargets {
    fn when_true(to: JumpLabel) -> Self {
        Self {
            if_true: Some(to),
            if_false: None,
        }
    }

    fn when_false(to: JumpLabel) -> Self {
        Self {
            if_true: None,
            if_false: Some(to),
        }
    }
}

#[derive(Default)]
pub struct BpfAssembler {
    instructions: Vec<(sock_filter, JumpTargets)>,
    /// The index of the instruction at each label, once it is placed.
    labels: Vec<Option<usize>>,
}

impl BpfAssembler {
    pub fn new_label(&mut self) -> JumpLabel {
        self.labels.push(None);
        JumpLabel(self.labels.len() - 1)
    }

    /// Places `label` at the next instruction.
    pub fn place(&mut self, label: JumpLabel) {
        self.labels[label.0] = Some(self.instructions.len());
    }

    fn push(&mut self, code: u32, k: u32, targets: JumpTargets) {
        let instruction = sock_filter {
            code: code as u16,
            jt: 0,
            jf: 0,
            k,
        };
        self.instructions.push((instruction, targets));
    }

    /// Loads the accumulator.
    pub fn load(&mut self, field: SeccompField) {
        let offset = match field {
            SeccompField::CallNumber => 0,
            SeccompField::Architecture => 4,
            SeccompField::Argument(index) => 16 + 8 * index,
            SeccompField::ArgumentHighHalf(index) => 20 + 8 * index,
        };
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, JumpTargets::default());
    }

    pub fn keep_bits(&mut self, mask: u32) {
        self.push(BPF_ALU | BPF_AND | BPF_K, mask, JumpTargets::default());
    }

    pub fn jump_if_equal(&mut self, value: u32, to: JumpLabel) {
        self.push(BPF_JMP | BPF_JEQ | BPF_K, value, JumpTargets::when_true(to));
    }

    pub fn jump_unless_equal(&mut self, value: u32, to: JumpLabel) {
        self.push(
            BPF_JMP | BPF_JEQ | BPF_K,
            value,
            JumpTargets::when_false(to),
        );
    }

    pub fn jump_if_below(&mut self, value: u32, to: JumpLabel) {
        self.push(
            BPF_JMP | BPF_JGE | BPF_K,
            value,
            JumpTargets::when_false(to),
        );
    }

    pub fn answer(&mut self, action: u32) {
        self.push(BPF_RET | BPF_K, action, JumpTargets::default());
    }

    pub fn answer_if_equal(&mut self, value: u32, action: u32) {
        let other_value = self.new_label();
        self.jump_unless_equal(value, other_value);
        self.answer(action);
        self.place(other_value);
    }

    /// Turns each label into the number of instructions to skip.
    pub fn finish(self) -> Vec<sock_filter> {
        let mut code = Vec::new();
        for (instruction, targets) in &self.instructions {
            let next = code.len() + 1;
            let skip = |target: Option<JumpLabel>| {
                let index = target.map_or(next, |label| {
                    self.labels[label.0].expect("every label is placed")
                });
                u8::try_from(index - next).expect("a jump goes a short way forward")
            };
            code.push(sock_filter {
                jt: skip(targets.if_true),
                jf: skip(targets.if_false),
                ..*instruction
            });
        }
        code
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_skips_the_instructions_before_its_label() {
        let mut code = BpfAssembler::default();
        let end = code.new_label();
        code.jump_if_equal(1, end);
        code.answer_if_equal(2, 20);
        code.place(end);
        code.answer(10);
        let jumps: Vec<_> = code
            .finish()
            .iter()
            .map(|it| (it.k, it.jt, it.jf))
            .collect();
        assert_eq!(jumps, [(1, 2, 0), (2, 0, 1), (20, 0, 0), (10, 0, 0)]);
    }
}

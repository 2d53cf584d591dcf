//! Storing a view's scenes as what changed from one to the next.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::games::Scene;

/// A change of more bytes is stored as edits. Deflate would find what a shorter one shares with the last.
const LONG: usize = 8192;

/// The scene that one view of a match showed last.
#[derive(Default)]
pub struct Track {
    scene: String,
    members: Vec<Member>,
    /// Kept for its allocation: a site has millions of scenes.
    spare: Vec<Member>,
    /// Whether the viewer has the text of the scene, and can edit it.
    is_text: bool,
}

/// Where one `"key":value` lies in a scene's text, and where its key ends.
struct Member {
    whole: Range<usize>,
    colon: usize,
}

impl Track {
    /// Appends a JSON list with an item for each scene: an object of the members that changed, or else, if the
    /// keys are others than before, the whole scene in a list of its own. If that would be long, it is a list of edits.
    pub fn append(&mut self, scenes: Vec<Scene>, out: &mut String) {
        out.push('[');
        for Scene(scene) in scenes {
            let start = out.len();
            split(&scene, &mut self.spare);
            let pairs = || self.spare.iter().zip(&self.members);
            let same_key = |(now, old): (&Member, &Member)| {
                scene[now.whole.start..now.colon] == self.scene[old.whole.start..old.colon]
            };
            if self.spare.len() == self.members.len() && pairs().all(same_key) {
                out.push('{');
                for (now, _) in pairs()
                    .filter(|(now, old)| scene[now.whole.clone()] != self.scene[old.whole.clone()])
                {
                    out.extend([&scene[now.whole.clone()], ","]);
                }
                close(out, '}');
            } else {
                out.extend(["[", &scene, "]"]);
            }
            if scene != self.scene {
                let was_text = std::mem::replace(&mut self.is_text, out.len() - start > LONG);
                if self.is_text || (was_text && scene.len() > LONG) {
                    self.is_text = true;
                    out.truncate(start);
                    append_edits(if was_text { &self.scene } else { "" }, &scene, out);
                }
            }
            out.push(',');
            self.scene = scene;
            std::mem::swap(&mut self.members, &mut self.spare);
        }
        close(out, ']');
    }
}

/// Appends a list that has, for each edit, how much to keep and how much to drop in UTF-16 units, and what to put in.
fn append_edits(old: &str, new: &str, out: &mut String) {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive([',', ' ', '\\'])));
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let units = |words: &[&str]| {
        words
            .iter()
            .map(|it| {
                if it.is_ascii() {
                    it.len()
                } else {
                    it.encode_utf16().count()
                }
            })
            .sum::<usize>()
    };
    let mut done = 0;
    out.push('[');
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let [from, to, first, last] = [
            hunk.before.start,
            hunk.before.end,
            hunk.after.start,
            hunk.after.end,
        ]
        .map(|it| it as usize);
        let added = serde_json::Value::from(new[first..last].concat());
        out.push_str(&format!(
            "{},{},{added},",
            units(&old[done..from]),
            units(&old[from..to])
        ));
        done = to;
    }
    close(out, ']');
}

/// Ends a list or an object whose items were each followed by a comma.
pub fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

/// Finds the members of a JSON object. A `Scene` is known to be valid, so this does not parse it again.
fn split(object: &str, members: &mut Vec<Member>) {
    members.clear();
    let mut depth = 0;
    let mut start = 1;
    let mut colon = 0;
    let mut bytes = object.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => {
                while let Some((_, inner)) =
                    bytes.find(|&(_, inner)| inner == b'"' || inner == b'\\')
                {
                    if inner == b'"' {
                        break;
                    }
                    bytes.next();
                }
            }
            b':' if depth == 1 => colon = at,
            b',' | b'}' if depth == 1 && colon > start => {
                members.push(Member {
                    whole: start..at,
                    colon,
                });
                start = at + 1;
            }
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn stored(scenes: &[Value]) -> Value {
        let mut out = String::new();
        Track::default().append(
            scenes
                .iter()
                .map(|scene| Scene::new(scene).unwrap())
                .collect(),
            &mut out,
        );
        serde_json::from_str(&out).unwrap()
    }

    #[test]
    fn only_what_changed_is_stored_whatever_the_strings_hold() {
        let first = json!({"a": "\\\",}:[", "b": {"c": [1, {"d": 2}]}, "é\"": 1});
        let second = json!({"a": "\\\",}:[", "b": {"c": [1, {"d": 3}]}, "é\"": null});
        let changed = json!({"b": {"c": [1, {"d": 3}]}, "é\"": null});
        assert_eq!(
            stored(&[first.clone(), second.clone(), second]),
            json!([[first], changed, {}])
        );
    }

    #[test]
    fn a_long_scene_is_stored_as_edits() {
        let page = |first: &str, last: &str| json!({"text": format!("🦉 {first} {}{last}", "word ".repeat(40_000))});
        let stored = stored(&[page("a", "b"), page("a", "b"), page("cc", "d")]);
        assert_eq!(
            json!([stored[0][0], stored[0][1], stored[1]]),
            json!([0, 0, {}])
        );
        assert_eq!(stored[2], json!([12, 2, "cc ", 200_000, 3, "d\"}"]));
    }

    #[test]
    fn a_scene_with_other_keys_is_stored_whole() {
        let scenes = [
            json!({"a": 1, "b": 2}),
            json!({"a": 1}),
            json!({"c": 1}),
            json!({}),
        ];
        assert_eq!(stored(&scenes), json!(scenes.map(|scene| [scene])));
    }
}

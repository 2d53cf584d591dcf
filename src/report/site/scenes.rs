//! Stores a view's scenes as the differences between consecutive scenes.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::games::Scene;

/// A change longer than this many bytes is stored as text edits. For a shorter one, deflate finds
/// what it shares with the previous scene.
const LONG_CHANGE: usize = 8192;

/// The encoder for one view of a match. It remembers the previous scene.
#[derive(Default)]
pub struct SceneEncoder {
    scene: String,
    members: Vec<JsonMember>,
    /// The members of the scene being appended. The allocation is reused, because a site has
    /// millions of scenes.
    next_members: Vec<JsonMember>,
    /// Whether the viewer has the text of the scene, and can edit it.
    viewer_has_text: bool,
}

/// The position of one `"key":value` pair in a scene's text, and of its colon.
struct JsonMember {
    whole: Range<usize>,
    colon: usize,
}

impl SceneEncoder {
    /// Appends a JSON list with one item for each scene. The item is an object of the members that
    /// changed. If the set of keys changed, it is the whole scene wrapped in a list. If either
    /// would be long, it is a list of text edits.
    pub fn append(&mut self, scenes: Vec<Scene>, out: &mut String) {
        out.push('[');
        for Scene(scene) in scenes {
            let start = out.len();
            find_members(&scene, &mut self.next_members);
            let pairs = || self.next_members.iter().zip(&self.members);
            let same_key = |(now, old): (&JsonMember, &JsonMember)| {
                scene[now.whole.start..now.colon] == self.scene[old.whole.start..old.colon]
            };
            if self.next_members.len() == self.members.len() && pairs().all(same_key) {
                out.push('{');
                for (now, old) in pairs() {
                    let member = &scene[now.whole.clone()];
                    if member != &self.scene[old.whole.clone()] {
                        out.extend([member, ","]);
                    }
                }
                close(out, '}');
            } else {
                out.extend(["[", &scene, "]"]);
            }
            if scene != self.scene {
                let viewer_had_text = self.viewer_has_text;
                let is_long_change = out.len() - start > LONG_CHANGE;
                self.viewer_has_text =
                    is_long_change || (viewer_had_text && scene.len() > LONG_CHANGE);
                if self.viewer_has_text {
                    out.truncate(start);
                    append_edits(if viewer_had_text { &self.scene } else { "" }, &scene, out);
                }
            }
            out.push(',');
            self.scene = scene;
            std::mem::swap(&mut self.members, &mut self.next_members);
        }
        close(out, ']');
    }
}

/// Appends a flat list with three items for each edit: the length to keep, the length to delete,
/// and the text to insert. Lengths are in UTF-16 units.
fn append_edits(old: &str, new: &str, out: &mut String) {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive([',', ' ', '\\'])));
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());

    let mut done = 0;
    out.push('[');
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let from = hunk.before.start as usize;
        let to = hunk.before.end as usize;
        let inserted = &new[hunk.after.start as usize..hunk.after.end as usize];
        let added = serde_json::Value::from(inserted.concat());
        out.push_str(&format!(
            "{},{},{added},",
            utf16_length(&old[done..from]),
            utf16_length(&old[from..to])
        ));
        done = to;
    }
    close(out, ']');
}

fn utf16_length(words: &[&str]) -> usize {
    let length = |word: &&str| {
        if word.is_ascii() {
            word.len()
        } else {
            word.encode_utf16().count()
        }
    };
    words.iter().map(length).sum()
}

/// Ends a list or an object whose items were each followed by a comma.
pub fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

/// Finds the members of a JSON object. A `Scene` is known to be valid, so this does not parse it
/// again.
fn find_members(object: &str, members: &mut Vec<JsonMember>) {
    members.clear();
    let mut depth = 0;
    let mut start = 1;
    let mut colon = 0;
    let mut bytes = object.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => {
                // Skips to the closing quote.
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
                members.push(JsonMember {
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
        SceneEncoder::default().append(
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
        let words = "word ".repeat(40_000);
        let page = |first: &str, last: &str| json!({"text": format!("🦉 {first} {words}{last}")});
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

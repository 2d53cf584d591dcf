//! The SpriteSet: the tree of types, what each inherits, and the type order.

use std::collections::BTreeSet;

use super::classes;
use super::findings::{FileReporter, Severity};
use super::outline::{OutlineLine, SourceWord};
use super::params::{self, NameTable, Params};
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{
    MatchSet, Resource, ResourceType, SpriteKind, SpriteType, VgdlRules,
};

/// The name and class of each predefined type.
const BUILT_IN_TYPES: [(&str, &str); 2] = [("wall", "Immovable"), ("avatar", "MovingAvatar")];

/// One line of the SpriteSet, or a built-in type.
struct SpriteDefinition<'a> {
    name: SourceWord<'a>,
    kind: SpriteKind,
    ancestors: Vec<SpriteKind>,
    /// The class of the nearest ancestor that names one, or else its own.
    class: Option<SourceWord<'a>>,
    /// The words after `>`, those of its ancestors first.
    words: Vec<SourceWord<'a>>,
    /// How many of `words` are inherited.
    inherited: usize,
    /// The index past its last descendant.
    end: usize,
}

impl<'a> SpriteDefinition<'a> {
    /// The parameters on its own line, as keys and values.
    fn own_parameters(&self) -> impl Iterator<Item = (SourceWord<'a>, SourceWord<'a>)> {
        self.words[self.inherited..]
            .iter()
            .filter_map(SourceWord::as_parameter)
    }
}

#[derive(Default)]
struct SpriteTree<'a> {
    names: NameTable<'a>,
    definitions: Vec<SpriteDefinition<'a>>,
    order: Vec<SpriteKind>,
    singletons: BTreeSet<SpriteKind>,
}

pub fn read<'a>(
    sections: impl Iterator<Item = &'a OutlineLine<'a>>,
    rules: &mut VgdlRules,
    reporter: &mut FileReporter,
) -> NameTable<'a> {
    let mut tree = SpriteTree::default();
    for (name, class) in BUILT_IN_TYPES {
        let [name, class] = [name, class].map(|text| SourceWord { text, start: 0 });
        tree.define(name, Some(class), None, &[]);
    }
    tree.order.push(SpriteKind::WALL);
    for section in sections {
        tree.read_children(section, None, None, reporter);
    }
    tree.order.retain(|&kind| kind != SpriteKind::AVATAR);
    tree.order.push(SpriteKind::AVATAR);
    tree.build(rules, reporter);
    tree.names
}

/// Every word in a file that could name a type to create: anything to the right of a `>`.
fn mentions(text: &str) -> BTreeSet<&str> {
    let tails = text
        .lines()
        .filter_map(|line| Some(line.split_once('>')?.1));
    tails
        .flat_map(|tail| tail.split(|c: char| c.is_whitespace() || "=,#".contains(c)))
        .collect()
}

impl<'a> SpriteTree<'a> {
    fn read_children(
        &mut self,
        of: &OutlineLine<'a>,
        parent: Option<usize>,
        class: Option<SourceWord<'a>>,
        reporter: &mut FileReporter,
    ) {
        for line in &of.children {
            if line.words.get(1).is_none_or(|word| word.text != ">") {
                let cause = "this line has no `>` after its name, \
                             so it and the rest of its list are ignored";
                let remedy = "write it like `gem > Resource limit=5`";
                reporter.warn(&line.span(), cause, remedy);
                return;
            }
            self.read_line(line, parent, class, reporter);
        }
    }

    fn read_line(
        &mut self,
        line: &OutlineLine<'a>,
        parent: Option<usize>,
        class: Option<SourceWord<'a>>,
        reporter: &mut FileReporter,
    ) {
        let name = line.words[0];
        let right = &line.words[2..];
        if name.text.chars().count() > limits::NAME {
            let cause = format!("a sprite's name has at most {} characters", limits::NAME);
            reporter.error(&name.span(), cause, "rename it");
            return;
        }
        if self.definitions.len() >= limits::TYPES + BUILT_IN_TYPES.len() {
            let cause = format!("the game has more than {} sprite types", limits::TYPES);
            reporter.error(&name.span(), cause, "use fewer");
            return;
        }

        let mut bare = params::bare_words(right);
        let own = bare.pop();
        for word in bare {
            reporter.warn(
                &word.span(),
                "this word is ignored",
                "name one class, and write parameters as `key=value`",
            );
        }
        if let Some(own) = own
            && let Some(class) = class
            && own.text != class.text
        {
            let cause = format!(
                "`{}` is ignored: `{}` takes the class {} from above",
                own.text, name.text, class.text
            );
            reporter.warn(
                &own.span(),
                cause,
                "remove it, or move the line out from under its parent",
            );
        }
        let earlier = &self.definitions[BUILT_IN_TYPES.len()..];
        if earlier.iter().any(|other| other.name.text == name.text) {
            reporter.warn(
                &name.span(),
                format!(
                    "`{}` is defined again, and this definition is used",
                    name.text
                ),
                "remove one",
            );
        }

        let index = self.define(name, class.or(own), parent, right);
        let kind = self.definitions[index].kind;
        if Params::new(name, right, &self.names, reporter).flag("singleton") {
            self.singletons.insert(kind);
        }
        if line.children.is_empty() {
            self.order.retain(|&other| other != kind);
            self.order.push(kind);
        }
        self.read_children(line, Some(index), own.or(class), reporter);
        self.definitions[index].end = self.definitions.len();
    }

    /// Adds a definition, and returns its index.
    fn define(
        &mut self,
        name: SourceWord<'a>,
        class: Option<SourceWord<'a>>,
        parent: Option<usize>,
        own: &[SourceWord<'a>],
    ) -> usize {
        let next = SpriteKind(self.names.kinds.len() as u16);
        let kind = *self.names.kinds.entry(name.text).or_insert(next);

        let mut ancestors = Vec::new();
        let mut words = Vec::new();
        if let Some(parent) = parent {
            let parent = &self.definitions[parent];
            ancestors.extend(&parent.ancestors);
            ancestors.push(parent.kind);
            words.extend(&parent.words);
        }
        let inherited = words.len();
        let index = self.definitions.len();
        words.extend(own);
        self.definitions.push(SpriteDefinition {
            name,
            kind,
            ancestors,
            class,
            words,
            inherited,
            end: index + 1,
        });
        index
    }

    /// Registers the resource names: every type's name, and every `resource_name` value.
    fn name_resources(&mut self, rules: &mut VgdlRules) {
        rules.resources.push(ResourceType {
            name: "unknown".into(),
            cap: 0,
        });
        for definition in &self.definitions {
            let aliases = definition
                .own_parameters()
                .filter(|(key, _)| key.text == "resource_name")
                .map(|(_, value)| value);
            for name in aliases.chain([definition.name]) {
                if self.names.resources.contains_key(name.text) {
                    continue;
                }
                let resource = Resource(rules.resources.len());
                self.names.resources.insert(name.text, resource);
                rules.resources.push(ResourceType {
                    name: name.text.into(),
                    cap: 0,
                });
            }
        }
    }

    /// The types that the game file might create: the built-in ones, and any that it mentions.
    fn creatable_kinds(&self, text: &str) -> BTreeSet<SpriteKind> {
        let mentioned = mentions(text);
        let mut creatable = BTreeSet::from([SpriteKind::WALL, SpriteKind::AVATAR]);
        for (name, &kind) in &self.names.kinds {
            if mentioned.contains(name) {
                creatable.insert(kind);
            }
        }
        creatable
    }

    fn build(&mut self, rules: &mut VgdlRules, reporter: &mut FileReporter) {
        self.name_resources(rules);
        let count = self.names.kinds.len();
        rules.types.resize_with(count, SpriteType::default);
        let creatable = self.creatable_kinds(&reporter.source.text);

        let mut asked = Vec::new();
        for (index, definition) in self.definitions.iter().enumerate() {
            let SpriteDefinition {
                name,
                kind,
                ancestors,
                class,
                words,
                end,
                ..
            } = definition;
            let mut params = Params::new(*name, words, &self.names, reporter);
            // An unused type that nothing can create is harmless, and GVGAI accepts it.
            let can_be_created = creatable.contains(kind)
                || ancestors
                    .iter()
                    .any(|ancestor| creatable.contains(ancestor));
            if !can_be_created {
                params.required = Severity::Warning;
            }
            // A type with children need not be complete: they may add what its class requires.
            let is_group = *end > index + 1;
            let class =
                class.filter(|class| !is_group || classes::is_complete(class.text, &mut params));
            let mut sprite_type =
                classes::read(*name, *kind, class, &mut params, &mut rules.resources);
            asked.push(params.into_asked());

            let below = self.definitions[index..*end].iter().map(|below| below.kind);
            sprite_type.match_set = MatchSet::new(ancestors.iter().copied().chain(below), count);
            sprite_type.ancestors = ancestors.clone();
            sprite_type.ordered = self.order.contains(kind);
            rules.types[kind.index()] = sprite_type;
        }

        for kind in rules.kinds() {
            let marked = rules[kind]
                .ancestors
                .iter()
                .chain([&kind])
                .filter(|kind| self.singletons.contains(kind));
            let rivals = marked.flat_map(|&marked| rules[marked].match_set.kinds.iter().copied());
            rules.types[kind.index()].singleton_rivals = MatchSet::new(rivals, count).kinds;
        }

        rules.order = self.order.clone();
        self.warn_of_unused(&asked, reporter);
    }

    /// Warns about unused parameters. A parameter is used if its own type or any descendant read
    /// it.
    fn warn_of_unused(&self, asked: &[Vec<&'static str>], reporter: &mut FileReporter) {
        for (index, definition) in self.definitions.iter().enumerate() {
            let known: BTreeSet<&str> = asked[index..definition.end]
                .iter()
                .flatten()
                .copied()
                .collect();
            let known = Vec::from_iter(known);
            for (key, _) in definition.own_parameters() {
                if key.text == "gravity" {
                    reporter.add(Severity::Error, &key.span(), || {
                        classes::continuous_physics("gravity")
                    });
                } else if !known.contains(&key.text) {
                    params::warn_unused(key, definition.name.text, &known, reporter);
                }
            }
        }
    }
}

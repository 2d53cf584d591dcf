//! The SpriteSet: the tree of types, what each inherits, and the type order.

use std::collections::BTreeSet;

use super::classes;
use super::findings::{Notes, Severity};
use super::outline::{Line, Word};
use super::params::{self, Names, Params};
use crate::games::vgdl::limits;
use crate::games::vgdl::rules::{Family, Kind, Resource, ResourceType, Rules, SpriteType};

/// One line of the SpriteSet, or a built-in type.
struct Definition<'a> {
    name: Word<'a>,
    kind: Kind,
    ancestors: Vec<Kind>,
    /// The class of the nearest ancestor that writes one, or else its own.
    class: Option<Word<'a>>,
    /// The words after `>`, those of its ancestors first.
    words: Vec<Word<'a>>,
    /// How many of `words` are inherited.
    inherited: usize,
    /// The index past its last descendant.
    end: usize,
}

#[derive(Default)]
struct Tree<'a> {
    names: Names<'a>,
    definitions: Vec<Definition<'a>>,
    order: Vec<Kind>,
    singletons: BTreeSet<Kind>,
}

pub fn read<'a>(
    sections: impl Iterator<Item = &'a Line<'a>>,
    rules: &mut Rules,
    notes: &mut Notes,
) -> Names<'a> {
    let mut tree = Tree::default();
    for (name, class) in [("wall", "Immovable"), ("avatar", "MovingAvatar")] {
        let [name, class] = [name, class].map(|text| Word { text, start: 0 });
        tree.define(name, Some(class), None, &[]);
    }
    tree.order.push(Kind::WALL);
    for section in sections {
        tree.read_children(section, None, None, notes);
    }
    tree.order.retain(|&kind| kind != Kind::AVATAR);
    tree.order.push(Kind::AVATAR);
    tree.build(rules, notes);
    tree.names
}

/// Every word of a file that could make a sprite: a parameter's value, or a word after `>`.
fn mentions(text: &str) -> BTreeSet<&str> {
    let tails = text
        .lines()
        .filter_map(|line| Some(line.split_once('>')?.1));
    tails
        .flat_map(|tail| tail.split(|c: char| c.is_whitespace() || "=,#".contains(c)))
        .collect()
}

impl<'a> Tree<'a> {
    fn read_children(
        &mut self,
        of: &Line<'a>,
        parent: Option<usize>,
        class: Option<Word<'a>>,
        notes: &mut Notes,
    ) {
        for line in &of.children {
            if line.words.get(1).is_none_or(|word| word.text != ">") {
                let cause = "this line has no `>` after its name, so it and those that follow beside it are ignored";
                return notes.warn(
                    &line.span(),
                    cause,
                    "write it like `gem > Resource limit=5`",
                );
            }
            self.read_line(line, parent, class, notes);
        }
    }

    fn read_line(
        &mut self,
        line: &Line<'a>,
        parent: Option<usize>,
        class: Option<Word<'a>>,
        notes: &mut Notes,
    ) {
        let name = line.words[0];
        let right = &line.words[2..];
        if name.text.chars().count() > limits::NAME {
            let cause = format!("a sprite's name has at most {} characters", limits::NAME);
            return notes.error(&name.span(), cause, "rename it");
        }
        if self.definitions.len() >= limits::TYPES + 2 {
            let cause = format!("the game has more than {} sprite types", limits::TYPES);
            return notes.error(&name.span(), cause, "use fewer");
        }
        let mut bare = params::bare_words(right);
        let own = bare.pop();
        for word in bare {
            notes.warn(
                &word.span(),
                "this word is ignored",
                "name one class, and write parameters as `key=value`",
            );
        }
        if let Some((own, class)) = own.zip(class).filter(|(own, class)| own.text != class.text) {
            let cause = format!(
                "`{}` is ignored: `{}` takes the class {} from above",
                own.text, name.text, class.text
            );
            notes.warn(
                &own.span(),
                cause,
                "remove it, or move the line out from under its parent",
            );
        }
        if self
            .names
            .kinds
            .get(name.text)
            .is_some_and(|&kind| self.definitions[2..].iter().any(|it| it.kind == kind))
        {
            notes.warn(
                &name.span(),
                format!("`{}` is defined again, and this one counts", name.text),
                "remove one",
            );
        }
        let index = self.define(name, class.or(own), parent, right);
        let kind = self.definitions[index].kind;
        if Params::new(name, right, &self.names, notes).flag("singleton") {
            self.singletons.insert(kind);
        }
        if line.children.is_empty() {
            self.order.retain(|&other| other != kind);
            self.order.push(kind);
        }
        self.read_children(line, Some(index), own.or(class), notes);
        self.definitions[index].end = self.definitions.len();
    }

    fn define(
        &mut self,
        name: Word<'a>,
        class: Option<Word<'a>>,
        parent: Option<usize>,
        own: &[Word<'a>],
    ) -> usize {
        let next = Kind(self.names.kinds.len() as u16);
        let kind = *self.names.kinds.entry(name.text).or_insert(next);
        let (ancestors, mut words) = parent
            .map(|parent| &self.definitions[parent])
            .map_or_else(Default::default, |it| {
                ([&it.ancestors[..], &[it.kind]].concat(), it.words.clone())
            });
        let inherited = words.len();
        let index = self.definitions.len();
        words.extend(own);
        self.definitions.push(Definition {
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

    /// Any type's name can stand for a resource, and so can a `resource_name`.
    fn name_resources(&mut self, rules: &mut Rules) {
        rules.resources.push(ResourceType {
            name: "unknown".into(),
            cap: 0,
        });
        for definition in &self.definitions {
            let own = definition.words[definition.inherited..]
                .iter()
                .filter_map(Word::as_parameter);
            let aliases = own
                .filter(|(key, _)| key.text == "resource_name")
                .map(|(_, value)| value);
            for name in aliases.chain([definition.name]) {
                self.names.resources.entry(name.text).or_insert_with(|| {
                    rules.resources.push(ResourceType {
                        name: name.text.into(),
                        cap: 0,
                    });
                    Resource(rules.resources.len() - 1)
                });
            }
        }
    }

    fn build(&mut self, rules: &mut Rules, notes: &mut Notes) {
        self.name_resources(rules);
        let count = self.names.kinds.len();
        rules.types.resize_with(count, SpriteType::default);
        let mut asked = Vec::new();
        let source = notes.source;
        let mentioned = mentions(&source.text);
        let named = self
            .names
            .kinds
            .iter()
            .filter(|(name, _)| mentioned.contains(*name))
            .map(|(_, &kind)| kind);
        let creatable: BTreeSet<Kind> = named.chain([Kind::WALL, Kind::AVATAR]).collect();
        for (index, definition) in self.definitions.iter().enumerate() {
            let Definition {
                name,
                kind,
                ancestors,
                class,
                words,
                end,
                ..
            } = definition;
            let mut params = Params::new(*name, words, &self.names, notes);
            // A leftover type that nothing can create does no harm, and GVGAI accepts it.
            if !ancestors
                .iter()
                .chain([kind])
                .any(|kind| creatable.contains(kind))
            {
                params.required = Severity::Warning;
            }
            // A type with children need not be complete: they may add what its class requires.
            let is_group = *end > index + 1;
            let class =
                class.filter(|class| !is_group || classes::is_complete(class.text, &mut params));
            let mut it = classes::read(*name, *kind, class, &mut params, &mut rules.resources);
            asked.push(params.into_asked());
            let below = self.definitions[index..*end].iter().map(|it| it.kind);
            it.family = Family::new(ancestors.iter().copied().chain(below), count);
            it.ancestors = ancestors.clone();
            it.ordered = self.order.contains(kind);
            rules.types[kind.index()] = it;
        }
        for kind in rules.kinds() {
            let marked = rules[kind]
                .ancestors
                .iter()
                .chain([&kind])
                .filter(|it| self.singletons.contains(it));
            let rivals = marked.flat_map(|&marked| rules[marked].family.kinds.iter().copied());
            rules.types[kind.index()].singleton_rivals = Family::new(rivals, count).kinds;
        }
        rules.order = self.order.clone();
        self.warn_of_unused(&asked, notes);
    }

    /// A parameter is in use if the type that it is written on, or any type below, asked for it.
    fn warn_of_unused(&self, asked: &[Vec<&'static str>], notes: &mut Notes) {
        for (index, definition) in self.definitions.iter().enumerate() {
            let known: BTreeSet<&str> = asked[index..definition.end]
                .iter()
                .flatten()
                .copied()
                .collect();
            let known = Vec::from_iter(known);
            for (key, _) in definition.words[definition.inherited..]
                .iter()
                .filter_map(Word::as_parameter)
            {
                if key.text == "gravity" {
                    notes.add(Severity::Error, &key.span(), || {
                        classes::continuous_physics("gravity")
                    });
                } else if !known.contains(&key.text) {
                    params::warn_unused(key, definition.name.text, &known, notes);
                }
            }
        }
    }
}

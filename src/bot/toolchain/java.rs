//! Java source, loose or in Maven's or Gradle's layout. Those tools download even their own
//! plugins, so the build always uses `javac`.

use std::borrow::Cow;

use super::interface::{SampleBot, Toolchain};
use super::java_project::JavaProject;
use super::plan::BuildPlan;
use super::recipe::{EntryRole, Recipe};
use super::sources::{nearest_file, sources};
use super::tokens::{self, Tokens};
use crate::bot::build::{Build, Downloads};
use crate::bot::files::paths::{extension_of, file_name, folder_of};
use crate::bot::files::{Files, names};
use crate::bot::frozen::{Bot, BotManifest, Language};
use crate::bot::runner::program::lossy;
use crate::bot::runner::{BotRunner, tool_limits};
use crate::bot::runtime::tools::{JAVA, JAVAC};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, StackDump, Start};
use crate::text;
use crate::units::Size;

const PROJECT_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
/// The jars that every bot has on its class path.
const USUAL_JARS: [&str; 3] = ["src/*", "src/lib/*", "kit/*"];

pub struct JavaToolchain;

impl Toolchain for JavaToolchain {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, Cow<'_, str>)| {
            let project = nearest_file(files, path, &PROJECT_FILES);
            let class = JavaOutline::of(path, &text).main_class;
            let is_declared = |project: &String| {
                class.is_some() && JavaProject::of(files, project).main_class == class
            };
            let role = if project.as_ref().is_some_and(is_declared) {
                EntryRole::Declared
            } else {
                EntryRole::main_if(class.is_some())
            };
            Recipe::new(Language::Java, path, role).within(project)
        };
        sources(files, &["java"]).map(recipe).collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, mut plan: BuildPlan) -> Result<Vec<BuildPlan>> {
        let outline = JavaOutline::of(&recipe.entry, &plan.text(&recipe.entry));
        let (entry, compiled) = name_files(&mut plan.sources, &recipe.entry);
        let root = folder_of(&entry)
            .strip_suffix(&outline.package.replace('.', "/"))
            .unwrap_or(folder_of(&entry));
        plan.manifest.libraries = libraries(&plan.sources, root);
        plan.manifest.entry = outline
            .main_class
            .unwrap_or(outline.package + &outline.class);

        let mut class_path = Vec::from(USUAL_JARS.map(String::from));
        for library in &plan.manifest.libraries {
            class_path.push(format!("src/{library}"));
        }
        let class_path = class_path.join(":");
        let source_path = format!("src/{root}:kit");
        let fixed = [
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-cp",
            &class_path,
            "-sourcepath",
            &source_path,
            "-Xprefer:source",
            "-d",
            "build",
        ];
        let downloads = recipe.project.as_ref().map(|project| Downloads {
            names: JavaProject::of(&plan.sources, project).dependencies,
            remedy: "also submit their jars, in a `lib` folder",
        });
        let compiling = |paths: &[String]| {
            let mut words = Vec::from(fixed.map(String::from));
            words.extend(options(&tool_limits()).iter().map(|it| format!("-J{it}")));
            words.extend(paths.iter().map(|path| format!("src/{path}")));
            plan.with(Build {
                downloads: downloads.clone(),
                ..Build::by(&JAVAC, words)
            })
        };

        let mut plans = vec![compiling(&compiled)];
        // If some file does not compile, try only the entry point and what it uses.
        if compiled.len() > 1 {
            plans.push(compiling(std::slice::from_ref(&entry)));
        }
        Ok(plans)
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, limits: &Limits, _: Start) -> Result<Program> {
        let usual = ["build"]
            .into_iter()
            .chain(USUAL_JARS)
            .map(|part| lossy(&bot.folder().join(part)));
        let class_path = usual.chain(bot.libraries()).collect::<Vec<_>>().join(":");
        let rest = ["-cp".into(), class_path, bot.manifest.entry.clone()];
        runner.installed(JAVA.name(), options(limits).into_iter().chain(rest))
    }

    fn stack_dump(&self, _: &Bot) -> Option<StackDump> {
        Some(thread_dump())
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &BotManifest) -> String {
        format!(
            "java {}, compiled by javac",
            text::shell_word(&manifest.entry)
        )
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&JAVA)
    }

    fn sample(&self) -> Option<SampleBot> {
        Some(SampleBot {
            language: Language::Java,
            title: "Java",
            name: "Echo.java",
            source: include_str!("samples/Echo.java"),
            tool: &JAVA,
        })
    }

    fn kit(&self) -> &'static [&'static str] {
        &["java", "jar"]
    }
}

/// A JVM sizes its heap and its thread pools by the machine unless it is told otherwise.
pub fn options(limits: &Limits) -> Vec<String> {
    // The JVM's own memory counts against the limit too, and is a larger share of a small limit.
    let heap_percent = if limits.memory < Size::mib(250) {
        50
    } else {
        70
    };
    let memory_mib = limits.memory.0 >> 20;
    let largest_heap_mib = memory_mib * heap_percent / 100;
    let initial_heap_mib = (memory_mib / 64).max(8);
    vec![
        format!("-Xmx{largest_heap_mib}m"),
        format!("-Xms{initial_heap_mib}m"),
        "-XX:+UseSerialGC".into(),
        "-XX:ActiveProcessorCount=1".into(),
        "-XX:-UsePerfData".into(),
        "-Djava.io.tmpdir=.".into(),
    ]
}

/// A JVM prints the stacks of its threads when it gets SIGQUIT, and keeps running.
pub fn thread_dump() -> StackDump {
    StackDump {
        signal: libc::SIGQUIT,
        ends_with: Some("JNI global ref".into()),
    }
}

/// The full name of each class in the sources that has a `main`.
pub fn main_classes(files: &Files) -> Vec<String> {
    sources(files, &["java"])
        .filter_map(|(path, text)| JavaOutline::of(path, &text).main_class)
        .collect()
}

/// Gives each Java file the name of its public class, as javac insists. Returns the new path of
/// `entry`, and of all that are to be compiled.
fn name_files(files: &mut Files, entry: &str) -> (String, Vec<String>) {
    let outlines: Vec<_> = sources(files, &["java"])
        .map(|(path, text)| (path.to_owned(), JavaOutline::of(path, &text)))
        .collect();
    let mut new_entry = entry.to_owned();
    let mut compiled = Vec::new();
    for (path, outline) in outlines {
        let renamed = format!("{}{}.java", folder_of(&path), outline.class);
        // A spare copy, such as `Bot (1).java`, does not take the place of the file that has the
        // name.
        let is_name_taken = files.get(&renamed).is_some() || renamed == new_entry;
        if path != renamed && path != entry && is_name_taken {
            continue;
        }
        let bytes = files.remove(&path).unwrap_or_default();
        if path == entry {
            new_entry.clone_from(&renamed);
        } else if outline.class == "module-info" {
            // With a module descriptor, javac would ignore the class path.
            continue;
        }
        let is_test = outline.is_test || names::is_test(&path);
        if (path == entry || !is_test) && !compiled.contains(&renamed) {
            compiled.push(renamed.clone());
        }
        files.insert(renamed, bytes);
    }
    (new_entry, compiled)
}

/// The rest of the class path: resources, and the jars that lie elsewhere than usual.
fn libraries(files: &Files, root: &str) -> Vec<String> {
    let outer = folder_of(root.trim_end_matches('/'));
    let is_resource = |path: &str| !["java", "class", "jar"].contains(&extension_of(path).as_str());
    let folders = [
        root.to_owned(),
        format!("{outer}resources/"),
        format!("{outer}res/"),
    ];
    let folders = folders.into_iter().filter(|it| {
        files
            .paths()
            .any(|path| path.starts_with(it) && is_resource(path))
    });
    let jars = files.paths().filter(|path| {
        extension_of(path) == "jar"
            && !["", "lib/"].contains(&folder_of(path))
            && !names::is_output(path)
    });
    folders
        .map(|folder| folder.trim_end_matches('/').into())
        .chain(jars.map(String::from))
        .collect()
}

/// The top level of a Java file.
struct JavaOutline {
    /// The package with a trailing dot, or empty.
    package: String,
    /// The public class, or else the file's name.
    class: String,
    /// The fully qualified name of the class that has a `main`.
    main_class: Option<String>,
    is_test: bool,
}

impl JavaOutline {
    fn of(path: &str, source: &str) -> Self {
        let tokens = Tokens::of(source, &tokens::C);
        let package = tokens
            .after(&["package"])
            .next()
            .map(|rest| tokens::dotted(rest) + ".")
            .unwrap_or_default();
        let name = file_name(path)
            .rsplit_once('.')
            .map_or(path, |(stem, _)| stem);
        let mut depth = 0;
        let mut public = false;
        let mut class = name;
        let mut public_class = None;
        let mut main = None;
        for (previous, &token) in [""].iter().chain(&tokens.0).zip(&tokens.0) {
            match (*previous, token) {
                (_, "{") => depth += 1,
                (_, "}") => {
                    depth -= 1;
                    public = false;
                }
                (_, "public") if depth == 0 => public = true,
                ("class" | "interface" | "enum" | "record", name)
                    if depth == 0 && tokens::is_name(name) =>
                {
                    class = name;
                    if public && public_class.is_none() {
                        public_class = Some(name);
                    }
                }
                ("void", "main") if depth <= 1 => main = main.or(Some(class)),
                _ => {}
            }
        }
        Self {
            main_class: main.map(|class| format!("{package}{class}")),
            package,
            class: public_class.unwrap_or(name).into(),
            is_test: tokens.has(&["org", ".", "junit"]) || tokens.has(&["org", ".", "testng"]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_file_is_named_after_its_public_class() {
        let source = r#"package a.b; /* public class No { */
                        class Aid { String s = "\"{"; char c = '{'; }
                        public final class Owl { static class In {}
                            public static void main(String[] a) {} }"#;
        let mut files = Files::from_iter([("x/Team Owl.JAVA".to_owned(), source.into())]);
        assert_eq!(main_classes(&files), ["a.b.Owl"]);
        assert_eq!(name_files(&mut files, "x/Team Owl.JAVA").0, "x/Owl.java");
        assert_eq!(files.paths().collect::<Vec<_>>(), ["x/Owl.java"]);
    }
}

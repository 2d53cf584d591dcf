//! Java source, loose or in the layout of Maven and Gradle. Those two download even their own plugins, so it is
//! always `javac` that builds.

use super::tokens::{self, Tokens};
use super::{Language, Plan, Probe, Toolchain, folder_of, nearest, probe, sources, text_of};
use crate::bot::build::Build;
use crate::bot::files::{file_name, stem_and_extension};
use crate::bot::names;
use crate::bot::recipe::{Recipe, Role};
use crate::bot::runner::{lossy, tool_limits};
use crate::bot::runtime::{Floor, Tool};
use crate::bot::{Bot, BotRunner, Files, Manifest};
use crate::error::Result;
use crate::limits::Limits;
use crate::sandbox::{Program, Start};
use crate::text;
use crate::units::Size;

pub static JAVA: Tool = Tool {
    parts: &["conf", "release", "jre"],
    settings: &["/etc/java*"],
    version: &["-version"],
    floor: Floor::Accepts(
        &["-XX:ActiveProcessorCount=1", "-Xmx64m", "-version"],
        "Java 8u191",
    ),
    ..Tool::new("java", &["java"])
};
static JAVAC: Tool = Tool {
    beside: Some(&JAVA),
    version: &["-version"],
    ..Tool::new("java", &["javac"])
};

const PROJECT_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
/// The jars that every bot has on its class path.
const USUAL_JARS: [&str; 3] = ["src/*", "src/lib/*", "kit/*"];

pub struct Java;

impl Toolchain for Java {
    fn recognise(&self, files: &Files) -> Vec<Recipe> {
        let recipe = |(path, text): (&str, std::borrow::Cow<'_, str>)| {
            let project = nearest(files, path, &PROJECT_FILES);
            let class = Outline::of(path, &text).main_class;
            let is_declared = |project: &String| {
                class.is_some() && Project::of(files, project).main_class == class
            };
            let role = if project.as_ref().is_some_and(is_declared) {
                Role::Declared
            } else {
                Role::main_if(class.is_some())
            };
            Recipe::new(Language::Java, path, role).within(project)
        };
        sources(files, &["java"]).map(recipe).collect()
    }

    fn build(&self, _: &BotRunner, recipe: &Recipe, mut plan: Plan) -> Result<Vec<Plan>> {
        let outline = Outline::of(&recipe.entry, &plan.text(&recipe.entry));
        let (entry, compiled) = name_files(&mut plan.sources, &recipe.entry);
        let root = folder_of(&entry)
            .strip_suffix(&outline.package.replace('.', "/"))
            .unwrap_or(folder_of(&entry));
        plan.manifest.libraries = libraries(&plan.sources, root);
        plan.manifest.entry = outline
            .main_class
            .unwrap_or(outline.package + &outline.class);
        let own_jars = plan
            .manifest
            .libraries
            .iter()
            .map(|path| format!("src/{path}"));
        let class_path = USUAL_JARS
            .map(String::from)
            .into_iter()
            .chain(own_jars)
            .collect::<Vec<_>>()
            .join(":");
        let build = |paths: &[String]| {
            let for_the_jvm = options(&tool_limits())
                .into_iter()
                .map(|option| format!("-J{option}"));
            let source_path = format!("src/{root}:kit");
            let fixed = [
                "-encoding",
                "UTF-8",
                "-proc:none",
                "-cp",
                &class_path,
                "-sourcepath",
                &source_path,
            ];
            let fixed = fixed
                .into_iter()
                .chain(["-Xprefer:source", "-d", "build"])
                .map(String::from);
            let words = fixed
                .chain(for_the_jvm)
                .chain(paths.iter().map(|path| format!("src/{path}")));
            let wanted = recipe
                .project
                .as_ref()
                .map(|project| Project::of(&plan.sources, project).dependencies);
            let downloads =
                wanted.map(|names| (names, "hand in their jars too, in a folder `lib`"));
            plan.with(Build {
                downloads,
                ..Build::by(&JAVAC, words)
            })
        };
        // Failing all of them, the entry point and what it uses.
        let alone = (compiled.len() > 1).then(|| build(std::slice::from_ref(&entry)));
        Ok([build(&compiled)].into_iter().chain(alone).collect())
    }

    fn launch(&self, runner: &BotRunner, bot: &Bot, limits: &Limits, _: Start) -> Result<Program> {
        let usual = ["build"]
            .into_iter()
            .chain(USUAL_JARS)
            .map(|part| lossy(&bot.folder.join(part)));
        let class_path = usual.chain(bot.libraries()).collect::<Vec<_>>().join(":");
        let rest = ["-cp".into(), class_path, bot.manifest.entry.clone()];
        runner.installed(JAVA.name(), options(limits).into_iter().chain(rest))
    }

    fn buffers_a_pipe(&self, _: &Bot) -> bool {
        false
    }

    fn describe(&self, manifest: &Manifest) -> String {
        format!(
            "java {}, compiled by javac",
            text::shell_word(&manifest.entry)
        )
    }

    fn runtime(&self, runner: &BotRunner, _: &Bot) -> Result<String> {
        runner.version(&JAVA)
    }

    fn probe(&self) -> Probe {
        probe!(Java, "Java", "Echo.java", [JAVA, JAVAC])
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

/// The full name of each class in the sources that has a `main`.
pub fn main_classes(files: &Files) -> Vec<String> {
    sources(files, &["java"])
        .filter_map(|(path, text)| Outline::of(path, &text).main_class)
        .collect()
}

/// Gives each Java file the name of its public class, as javac insists. Returns the new path of `entry`, and of all
/// that are to be compiled.
fn name_files(files: &mut Files, entry: &str) -> (String, Vec<String>) {
    let outlines: Vec<_> = sources(files, &["java"])
        .map(|(path, text)| (path.to_owned(), Outline::of(path, &text)))
        .collect();
    let mut new_entry = entry.to_owned();
    let mut compiled = Vec::new();
    for (path, outline) in outlines {
        let renamed = format!("{}{}.java", folder_of(&path), outline.class);
        // A spare copy, such as `Bot (1).java`, does not take the place of the file that has the name.
        if path != renamed
            && path != entry
            && (files.get(&renamed).is_some() || renamed == new_entry)
        {
            continue;
        }
        let bytes = files.remove(&path).unwrap_or_default();
        if path == entry {
            new_entry.clone_from(&renamed);
        } else if outline.class == "module-info" {
            // With it, javac would not look at the class path.
            continue;
        }
        if (path == entry || !(outline.is_test || names::is_test(&path)))
            && !compiled.contains(&renamed)
        {
            compiled.push(renamed.clone());
        }
        files.insert(renamed, bytes);
    }
    (new_entry, compiled)
}

/// The rest of the class path: resources, and the jars that lie elsewhere than usual.
fn libraries(files: &Files, root: &str) -> Vec<String> {
    let outer = folder_of(root.trim_end_matches('/'));
    let is_resource =
        |path: &str| !["java", "class", "jar"].contains(&stem_and_extension(path).1.as_str());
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
        stem_and_extension(path).1 == "jar"
            && !["", "lib/"].contains(&folder_of(path))
            && !names::is_output(path)
    });
    folders
        .map(|folder| folder.trim_end_matches('/').into())
        .chain(jars.map(String::from))
        .collect()
}

/// The top level of a Java file.
struct Outline {
    /// With its final dot, or empty.
    package: String,
    /// The public class, or else the file's name.
    class: String,
    /// With its package.
    main_class: Option<String>,
    is_test: bool,
}

impl Outline {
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
                (_, "}") => (depth, public) = (depth - 1, false),
                (_, "public") if depth == 0 => public = true,
                ("class" | "interface" | "enum" | "record", name)
                    if depth == 0 && tokens::is_name(name) =>
                {
                    (class, public_class) = (name, public_class.or(public.then_some(name)))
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

/// What a `pom.xml` or a Gradle script says.
struct Project {
    main_class: Option<String>,
    /// Those of the program, and not only of its tests.
    dependencies: Vec<String>,
}

impl Project {
    fn of(files: &Files, path: &str) -> Self {
        let text = text_of(files, path);
        if path.ends_with(".xml") {
            Self::of_maven(&text)
        } else {
            Self::of_gradle(&text)
        }
    }

    fn of_maven(pom: &str) -> Self {
        let plain = Tokens::of(pom, &tokens::XML).0.concat();
        let value = |text: &str, tag: &str| {
            let end_of_tag = format!("{tag}>");
            let values = text
                .split(&end_of_tag)
                .skip(1)
                .filter_map(|it| Some(it.split_once("</")?.0.to_owned()));
            values.into_iter().find(|value| !value.contains(['$', '<']))
        };
        let dependencies = plain
            .split("<dependency>")
            .skip(1)
            .filter_map(|it| it.split("</dependency>").next());
        let dependencies = dependencies.filter(|it| value(it, "scope").as_deref() != Some("test"));
        Self {
            main_class: value(&plain, "mainClass"),
            dependencies: dependencies
                .filter_map(|it| value(it, "artifactId"))
                .collect(),
        }
    }

    fn of_gradle(script: &str) -> Self {
        let tokens = Tokens::of(script, &tokens::JAVASCRIPT);
        // The literal that follows each of `keys`, past the `=`, `(` or `.set(` between them.
        let values = |keys: &[&str]| {
            let is_key = |token: &str| keys.contains(&tokens::literal(token).unwrap_or(token));
            let places = (0..tokens.0.len()).filter(|&at| is_key(tokens.0[at]));
            let value = |at: usize| {
                let mut rest = tokens.0[at + 1..].iter();
                tokens::literal(
                    rest.find(|it| !["=", "(", ".", "set", ":", "to", "]"].contains(it))?,
                )
            };
            places
                .filter_map(value)
                .map(String::from)
                .collect::<Vec<_>>()
        };
        Self {
            main_class: values(&["mainClass", "mainClassName", "Main-Class"])
                .into_iter()
                .next(),
            dependencies: values(&["implementation", "api", "compile", "compileOnly"]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_file_is_named_after_its_public_class() {
        let source = r#"package a.b; /* public class No { */ class Aid { String s = "\"{"; char c = '{'; }
                        public final class Owl { static class In {} public static void main(String[] a) {} }"#;
        let mut files = Files::from_iter([("x/Team Owl.JAVA".to_owned(), source.into())]);
        assert_eq!(main_classes(&files), ["a.b.Owl"]);
        assert_eq!(name_files(&mut files, "x/Team Owl.JAVA").0, "x/Owl.java");
        assert_eq!(files.paths().collect::<Vec<_>>(), ["x/Owl.java"]);
    }

    #[test]
    fn a_project_names_its_main_class_and_what_it_needs_outside_tests() {
        let maven = Project::of_maven(
            "<properties><exec.mainClass>a.Owl</exec.mainClass></properties> <mainClass>${exec.mainClass}</mainClass>
             <!-- <dependency><artifactId>old</artifactId></dependency> -->
             <dependency><artifactId>junit</artifactId><scope>test</scope></dependency>
             <dependency> <artifactId> jackson-core </artifactId> </dependency>",
        );
        assert_eq!(
            (maven.main_class.unwrap(), maven.dependencies),
            ("a.Owl".into(), vec!["jackson-core".into()])
        );
        let gradle = Project::of_gradle(
            "testImplementation 'j:j:4'\nimplementation(\"g:gson:2\")\nmainClass.set(\"Owl\")",
        );
        assert_eq!(
            (gradle.main_class.unwrap(), gradle.dependencies),
            ("Owl".into(), vec!["g:gson:2".into()])
        );
    }
}

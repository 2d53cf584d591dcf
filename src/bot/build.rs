//! Compiling a bot in the sandbox, once: the result is cached under the hash of all that went into it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{Files, file_name};
use super::launch::{java_options, tool_limits};
use super::recipe::{self, Recipe};
use super::{Bot, Host, Language};
use crate::disk::{Folder, IN_OUR_FOLDER};
use crate::error::{Error, IoContext, Result};
use crate::sandbox::{Ending, Launch, has_room};
use crate::text;

/// The command that compiles `sources` into `build/`, from the bot's folder. Empty if there is nothing to compile.
pub fn command(recipe: &Recipe, sources: &Files) -> Vec<String> {
    let of_language = |wanted: &'static [Language]| {
        sources.iter().filter_map(move |(path, bytes)| {
            Some((path, bytes, recipe::language(path, bytes).filter(|it| wanted.contains(it))?))
        })
    };
    let mut words: Vec<String> = Vec::new();
    match recipe.language {
        Language::C | Language::Cpp => {
            let included: HashSet<&str> = sources.iter().flat_map(|(_, bytes)| included_files(bytes)).collect();
            let compiler: &[&str] =
                if recipe.language == Language::C { &["cc", "-O2"] } else { &["c++", "-O2", "-std=gnu++20"] };
            words.extend(
                compiler
                    .iter()
                    .chain(&["-Isrc", "-Isrc/include", "-Ikit", "-o", "build/bot"])
                    .map(|word| word.to_string()),
            );
            let parts = if recipe.language == Language::C { &[Language::C][..] } else { &[Language::C, Language::Cpp] };
            for (path, bytes, language) in of_language(parts) {
                if path == recipe.entry || !(recipe::has_main(language, bytes) || included.contains(file_name(path))) {
                    // Said outright, because compilers read `.C` and `.CPP` in their own ways.
                    words.extend([if language == Language::C { "-xc" } else { "-xc++" }.into(), format!("src/{path}")]);
                }
            }
            words.extend(["-lm", "-pthread"].map(String::from));
        }
        Language::Java => {
            words.extend(
                [
                    "javac",
                    "-encoding",
                    "UTF-8",
                    "-proc:none",
                    "-cp",
                    "src/*:src/lib/*:kit/*",
                    "-sourcepath",
                    "kit",
                    "-d",
                    "build",
                ]
                .map(String::from),
            );
            let wanted = of_language(&[Language::Java])
                .filter(|(path, ..)| *path == recipe.entry || !path.to_lowercase().contains("test"));
            words.extend(wanted.map(|(path, ..)| format!("src/{path}")));
        }
        Language::Rust => {
            words.extend(
                ["rustc", "--edition=2021", "-O", "-Cstrip=debuginfo", "--crate-name=bot", "-o", "build/bot"]
                    .map(String::from),
            );
            words.push(format!("src/{}", recipe.entry));
        }
        _ => {}
    }
    words
}

/// The names of the files that C source includes in quotes.
fn included_files(source: &[u8]) -> impl Iterator<Item = &str> {
    let lines = std::str::from_utf8(source).unwrap_or_default().lines();
    lines.filter_map(|line| line.trim_start().strip_prefix("#include")?.split('"').nth(1)).map(file_name)
}

/// What the manifest's build command makes of a staged bot.
pub fn compile(host: &Host, bot: &Bot) -> Result<Files> {
    let (compiler, arguments) = (&bot.manifest.build[0], &bot.manifest.build[1..]);
    let key = blake3::hash(format!("{} {} {}", bot.hash, host.version(compiler)?, std::env::consts::ARCH).as_bytes());
    let cached = cache_folder().map(|cache| cache.join(key.to_hex().as_str()));
    if let Some(files) = cached.as_deref().and_then(read_cache) {
        return Ok(files);
    }
    let for_the_jvm =
        java_options(&tool_limits()).into_iter().filter(|_| compiler == "javac").map(|option| format!("-J{option}"));
    let mut program = host.installed(compiler, for_the_jvm.chain(arguments.iter().cloned()))?;
    (program.files, program.results) = (Some(bot.folder.clone()), vec!["build/".into()]);
    let launch = host.run_tool(program)?;
    require_success(&launch, "it does not compile", bot)?;
    let files = Files::from_iter(launch.results).under("build");
    if let Some(place) = cached {
        // A cache that cannot be written costs only time.
        let _ = write_cache(&files, &place);
    }
    Ok(files)
}

/// Turns the failure of a compiler or syntax check into the reason why a bot cannot play.
pub fn require_success(launch: &Launch, failure: &str, bot: &Bot) -> Result<()> {
    let limits = tool_limits();
    let printed = bot.without_its_folder(&[&launch.stderr[..], &launch.stdout].concat());
    let why = match &launch.ending {
        Ending::Exited(0) => return Ok(()),
        _ if printed.contains("No space left on device") && !has_room(&std::env::temp_dir(), limits.disk) => {
            return Err(Error::host("the disk filled up while compiling").remedy("free some disk space"));
        }
        Ending::Timeout => format!(" that takes more than the limit of {}", limits.move_time),
        Ending::Memory => format!(" that takes more than the limit of {} of memory", limits.memory),
        Ending::Disk => format!(" that writes more than the limit of {}", limits.disk),
        Ending::NotStarted(why) => format!(" {why}"),
        _ => printed
            .lines()
            .filter(|line| !line.trim().is_empty())
            .take(12)
            .map(|line| format!("\n    {}", text::clip(line, 200)))
            .collect(),
    };
    Err(Error::input(format!("{failure}:{why}")))
}

fn cache_folder() -> Option<PathBuf> {
    let base = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(base.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("botbout/builds"))
}

/// A cached build is a folder named after its own hash, so a damaged one is passed over.
fn read_cache(place: &Path) -> Option<Files> {
    let mut builds = fs::read_dir(place).ok()?.flatten();
    builds.find_map(|build| Files::of_frozen_with(&build.path(), &build.file_name().to_string_lossy()).ok())
}

fn write_cache(files: &Files, place: &Path) -> Result<()> {
    // A folder of this name is there only if it is damaged.
    let (cache, key) = Folder::around(place).doing("create", place)?;
    let (folder, hash) = (cache.make(key).doing("create", place)?, files.hash(""));
    folder.remove(&hash, IN_OUR_FOLDER).doing("remove", place)?;
    files.write(&place.join(hash))
}

/// Gives each Java file the name of its public class, as javac insists, and returns the entry's main class.
pub fn name_java_files(sources: &mut Files, entry: &mut String) -> String {
    let mut main_class = String::new();
    let java: Vec<String> = sources
        .iter()
        .filter(|(path, bytes)| recipe::language(path, bytes) == Some(Language::Java))
        .map(|(path, _)| path.into())
        .collect();
    for path in java {
        let bytes = sources.remove(&path).unwrap_or_default();
        let outline = JavaOutline::of(&String::from_utf8_lossy(&bytes));
        let name = file_name(&path);
        let class = outline.public_class.unwrap_or_else(|| name.rsplit_once('.').map_or(name, |(stem, _)| stem).into());
        let renamed = format!("{}{class}.java", &path[..path.len() - name.len()]);
        if path == *entry {
            main_class = format!("{}{}", outline.package, outline.main_class.unwrap_or(class));
            entry.clone_from(&renamed);
        }
        sources.insert(renamed, bytes);
    }
    main_class
}

/// The top level of a Java file.
#[derive(Default)]
struct JavaOutline {
    /// With its final dot, or empty.
    package: String,
    public_class: Option<String>,
    main_class: Option<String>,
}

impl JavaOutline {
    fn of(source: &str) -> Self {
        let mut outline = Self::default();
        let (mut depth, mut public, mut class, mut previous) = (0, false, None, "");
        for token in java_tokens(source) {
            match (previous, token) {
                (_, "{") => depth += 1,
                (_, "}") => (depth, public) = (depth - 1, false),
                (_, "public") if depth == 0 => public = true,
                ("package", name) if depth == 0 => outline.package = format!("{name}."),
                ("class" | "interface" | "enum" | "record", name) if depth == 0 => {
                    class = Some(name.to_owned());
                    outline.public_class = outline.public_class.take().or(class.clone().filter(|_| public));
                }
                ("void", "main") if depth == 1 => outline.main_class = outline.main_class.take().or(class.clone()),
                _ => {}
            }
            previous = token;
        }
        outline
    }
}

/// The names and braces of Java source, without its comments and literals.
fn java_tokens(mut rest: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")]
            .into_iter()
            .find(|(open, _)| rest.starts_with(open));
        if let Some((open, close)) = skipped {
            let body = &rest[open.len()..];
            let escaped = |at: usize| {
                !open.starts_with('/') && body[..at].chars().rev().take_while(|&c| c == '\\').count() % 2 == 1
            };
            rest =
                body.match_indices(close).find(|(at, _)| !escaped(*at)).map_or("", |(at, _)| &body[at + close.len()..]);
            continue;
        }
        let (token, after) = rest.split_at(if is_name(first) {
            rest.find(|c| !is_name(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        });
        tokens.extend((is_name(first) || "{}".contains(first)).then_some(token));
        rest = after;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_file_is_named_after_its_public_class() {
        let source = r#"package a.b; /* public class No { */ class Aid { String s = "\"{"; char c = '{'; }
                        public final class Owl { static class In {} public static void main(String[] a) {} }"#;
        let mut entry = "x/Team Owl.JAVA".to_owned();
        let mut files = Files::from_iter([(entry.clone(), source.into())]);
        assert_eq!(name_java_files(&mut files, &mut entry), "a.b.Owl");
        assert_eq!(files.paths().collect::<Vec<_>>(), ["x/Owl.java"]);
    }
}

//! Runs a Java bot under jdb, through `BotboutDebug.java`, which gives it its turns.

use std::path::Path;
use std::process::ExitStatus;

use super::unconfined::{self, UnconfinedBot};
use crate::bot::BotRunner;
use crate::error::Result;
use crate::referee::TurnInput;

const CLASS: &str = "BotboutDebug";
const SOURCE: &str = include_str!("BotboutDebug.java");

pub fn run(
    bot: &UnconfinedBot<'_>,
    turns: &[TurnInput],
    options: &[String],
    runner: &BotRunner,
) -> Result<ExitStatus> {
    let java = bot.argv(turns)?;
    let is_path_option = |word: &String| word == "-cp" || word == "-jar";
    let option = java.iter().position(is_path_option);
    let option = option.expect("a Java bot has a class path or a jar");
    let class_path = &java[option + 1];
    // The main class or the jar, and then the bot's arguments.
    let words = match java[option].as_str() {
        "-cp" => &java[option + 2..],
        _ => &java[option + 1..],
    };

    let (earlier, last) = turns.split_at(turns.len() - 1);
    let mut files = runner.compile_java(CLASS, SOURCE)?;
    for (name, text) in [
        ("BotboutDebug.java", SOURCE.into()),
        ("jdb.ini", format!("stop in {CLASS}.turnBegins\nrun\n")),
        ("words", words.join("\0")),
        ("earlier", unconfined::stdin_text(earlier)),
        ("last", unconfined::stdin_text(last)),
    ] {
        files.insert(name.into(), text.into());
    }
    let folder = bot.new_folder()?;
    files.write(&folder)?;

    let mut source_folders = bot.bot.all_folders()?;
    source_folders.insert(folder.clone());
    let source_path = Vec::from_iter(source_folders.iter().map(|it| it.to_string_lossy()));
    let mut argv = vec![
        Path::new(&java[0])
            .with_file_name("jdb")
            .display()
            .to_string(),
        // jdb runs the commands of the jdb.ini in its home folder.
        format!("-J-Duser.home={}", folder.display()),
        "-sourcepath".into(),
        source_path.join(":"),
    ];
    argv.extend_from_slice(options);
    argv.push(CLASS.into());
    let mut command = bot.command(&argv, turns)?;
    command
        .env("CLASSPATH", format!("{}:{class_path}", folder.display()))
        .env("BOTBOUT_DEBUG", &folder);
    unconfined::run(&mut command)
}

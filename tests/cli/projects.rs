//! Projects are built as their own build files say. Each real bot here plays the card 7, and every
//! other program plays another.

use crate::common::*;

const C: &str = "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n";
const C_CARD: &str =
    "#include <stdio.h>\n#include \"card.h\"\nint main(void) { printf(\"%d\", CARD); }\n";

fn solo(files: &[(&str, &str)]) -> Place {
    let place = Place::high_card(
        &[("plain", "7")],
        "[limits]\nmove_time = '20s'\n[[stage]]\nformat = 'solo'\nmatches = 1",
    );
    for (name, text) in files {
        place.write(&format!("bots/{name}"), text);
    }
    place
}

/// Requires that each entry plays 7, except those that are `refused` with the given words.
#[track_caller]
fn play(place: &Place, refused: &[(&str, &[&str])]) {
    let absent = &place.ok("run cup.toml --json").json()["not_playing"];
    assert_eq!(
        column(absent, "name"),
        refused.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
        "{absent:#}"
    );
    for (reason, (_, words)) in column(absent, "reason").iter().zip(refused) {
        assert!(words.iter().all(|word| reason.contains(word)), "{reason}");
    }
    let records = place.records("runs/cup");
    assert!(
        records.len() + refused.len() >= std::fs::read_dir(place.path("bots")).unwrap().count()
    );
    for record in records {
        let turn = &record["turns"][0];
        assert_eq!(turn["move"], 7, "{}: {turn}", record["players"][0]["name"]);
        assert!(
            turn["fault"].is_null(),
            "{}: {turn}",
            record["players"][0]["name"]
        );
    }
}

fn java(class: &str, card: &str) -> String {
    format!(
        "public class {class} {{ public static void main(String[] a) throws Exception {{ \
         System.out.println({card}); }} }}"
    )
}

#[test]
fn c_is_built_by_its_makefile_or_cmake_and_never_from_what_is_stale() {
    needs!("python3", "cc", "make", "cmake");
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(owl C)\n";
    let place = solo(&[
        (
            "make/Makefile",
            "all: owl tests\n\
             owl: src/a.o\n\
             \t$(CC) $< -o $@\n\
             tests: t.c\n\
             \t$(CC) $< -o $@\n\
             CFLAGS = -Iinc -DOK\n",
        ),
        ("make/src/a.c", C_CARD),
        ("make/src/a.o", "stale"),
        ("make/t.c", "int main(void) { return 1; }"),
        ("make/inc/card.h", "#ifdef OK\n#define CARD 7\n#endif"),
        (
            "cmake/CMakeLists.txt",
            &format!("{lists}add_compile_definitions(CARD=7)\nadd_executable(owl main.c)"),
        ),
        ("cmake/main.c", C_CARD),
        ("cmake/card.h", ""),
        (
            "cmake/CMakeCache.txt",
            "CMAKE_HOME_DIRECTORY:INTERNAL=/Users/owl",
        ),
        (
            "cmake/Makefile",
            "# CMAKE generated file: DO NOT EDIT!\nall:\n\tfalse",
        ),
        ("wrapped/run.sh", "exec ./owl"),
        ("wrapped/Makefile", "owl: owl.c"),
        ("wrapped/owl.c", C),
        ("unusable-makefile/Makefile", "all:\n\tcl.exe bot.c"),
        ("unusable-makefile/bot.c", C),
        ("loose/src/bot.c", C_CARD),
        ("loose/headers/card.h", "int aim(void);\n#define CARD aim()"),
        (
            "loose/src/aim.c",
            "/* see main (in bot.c) */ int aim(void) { return 7; }\n\
             #ifdef TRY\n\
             int main() {}\n\
             #endif",
        ),
        ("loose/old/aim.c", "int aim(void) { return 1; }"),
        (
            "fetches/CMakeLists.txt",
            &format!("{lists}FetchContent_Declare(cjson URL none)"),
        ),
        ("fetches/main.c", "#include <cjson.h>\nint main() {}"),
    ]);
    place.write("stale.c", C.replace('7', "1"));
    let stale = "cc stale.c -o bots/make/owl; mkdir bots/cmake/cmake-build-debug; \
                 cp bots/make/owl bots/cmake/cmake-build-debug; \
                 cp bots/make/owl bots/loose/game-engine";
    place.shell(stale).exits(0);
    play(
        &place,
        &[("fetches", &["depends on cjson", "submit their sources"])],
    );
}

#[test]
fn java_gets_its_resources_and_libraries_and_no_other_jar_outranks_it() {
    needs!("python3", "javac", "jar");
    let resource = "new String(Owl.class.getResourceAsStream(\"/card.txt\").readAllBytes())";
    let place = solo(&[
        (
            "maven/pom.xml",
            "<project><mainClass>a.Owl</mainClass></project>",
        ),
        (
            "maven/src/main/java/a/Owl.java",
            &format!("package a;\n{}", java("Owl", resource)),
        ),
        (
            "maven/src/main/java/a/Main.java",
            &format!("package a;\n{}", java("Main", "1")),
        ),
        ("maven/src/main/java/module-info.java", "module a {}"),
        ("maven/src/main/resources/card.txt", "7"),
        (
            "maven/src/test/java/a/Checks.java",
            "package a;\nimport org.junit.Test;\nclass Checks {}",
        ),
        (
            "gradle/build.gradle",
            "dependencies { implementation files('libs/words.jar') }",
        ),
        ("gradle/gradlew", "#!/bin/sh\necho 1"),
        (
            "gradle/src/main/java/Owl.java",
            &java("Owl", "ShortestPath.card()"),
        ),
        (
            "gradle/src/main/java/ShortestPath.java",
            "class ShortestPath { static int card() { return Words.CARD; } }",
        ),
        (
            "needy/pom.xml",
            "<dependency><artifactId>gson</artifactId></dependency>",
        ),
        (
            "needy/Owl.java",
            &format!("import com.google.gson.Gson;\n{}", java("Owl", "7")),
        ),
    ]);
    place.write(
        "work/Words.java",
        "public class Words { public static int CARD = 7; }",
    );
    place.write("work/Game.java", java("Game", "1"));
    let jars = "cd work; javac *.java; mkdir -p ../bots/gradle/{libs,gradle/wrapper} \
                ../bots/maven/target; jar cf ../bots/gradle/libs/words.jar Words.class; \
                jar cfe game.jar Game Game.class; for to in \
                gradle/gradle/wrapper/gradle-wrapper.jar gradle/ needy/ maven/target/bot.jar; \
                do cp game.jar ../bots/$to; done";
    place.shell(jars).exits(0);
    play(&place, &[("needy", &["depends on gson", "`lib` folder"])]);
}

#[test]
fn javas_heap_follows_the_memory_limit_and_not_the_machine() {
    needs!("javac");
    let place = Place::new();
    place.write(
        "Owl.java",
        java("Owl", "Runtime.getRuntime().maxMemory() >> 20"),
    );
    for (limit, heap) in [("200MiB", 90..=100), ("1000MiB", 650..=700)] {
        let limits = format!("memory = '{limit}'\nmove_time = '20s'");
        let turn = Ran::of(&mut place.one_turn("Owl.java", &limits, "")).json();
        assert!(
            heap.contains(&turn["stdout"].as_str().unwrap().trim().parse().unwrap()),
            "{turn}"
        );
        assert_eq!(turn["stderr"], "");
    }
}

#[test]
fn python_packages_and_node_projects_start_as_they_say() {
    needs!("python3", "node");
    let place = solo(&[
        ("relative/owl/__init__.py", ""),
        (
            "relative/owl/__main__.py",
            "from .book import CARD\nprint(CARD)",
        ),
        ("relative/owl/book.py", "CARD = 7"),
        ("absolute/owl/__init__.py", "CARD = 7"),
        (
            "absolute/owl/owl.py",
            "import owl, random\nif __name__ == '__main__': print(random.choice([owl.CARD]))",
        ),
        ("absolute/owl/random.py", "from . import nothing"),
        (
            "itself/__main__.py",
            "from itself.book import CARD\nprint(CARD)",
        ),
        ("itself/book.py", "CARD = 7"),
        (
            "src-layout/bot.py",
            "from owl.book import CARD\nprint(CARD)",
        ),
        ("src-layout/src/owl/book.py", "CARD = 7"),
        (
            "declared/pyproject.toml",
            "[project.scripts]\nowl = 'owl.cli:play'",
        ),
        ("declared/src/owl/__init__.py", ""),
        ("declared/src/owl/cli.py", "def play(): print(7)"),
        ("declared/main.py", "if __name__ == '__main__': print(1)"),
        ("needs-pip/requirements.txt", "no-such-package"),
        ("needs-pip/bot.py", "import no_such_package"),
        (
            "npm/package.json",
            r#"{"type": "module", "scripts": {"start": "node src/owl.js"}, "dependencies": {"card": "1"}}"#,
        ),
        ("npm/index.js", "console.log(1, process.argv)"),
        (
            "npm/src/owl.js",
            "import card from 'card'; console.log(card)",
        ),
        ("npm/node_modules/card/index.js", "module.exports = 7"),
        (
            "needs-npm/package.json",
            r#"{"dependencies": {"no-such-package": "1"}}"#,
        ),
        ("needs-npm/bot.js", "require('no-such-package')"),
    ]);
    play(
        &place,
        &[
            ("needs-npm", &["no-such-package", "npm install"]),
            ("needs-pip", &["no_such_package", "install it"]),
        ],
    );
    place
        .ok("run cup.toml --dry-run --cold")
        .says(&["python3 -m owl.owl"]);
}

#[test]
#[allow(clippy::too_many_lines, reason = "a flat table of files")]
fn rust_go_and_csharp_projects_are_built_offline() {
    needs!("python3", "cargo", "go", "mcs");
    let package = "[package]\nname = 'owl'\nversion = '0.1.0'\nedition = '2021'\n";
    let go_main =
        "package main\nimport (\"fmt\"; \"a.b/book\")\nfunc main() { fmt.Println(book.Card) }";
    let csharp = "class Program { static void Main() { System.Console.WriteLine(Book.Card); } }";
    let place = solo(&[
        (
            "cargo/Cargo.toml",
            &format!(
                "{package}[dependencies]\nbook.path = 'book'\n[dev-dependencies]\ncriterion = '1'"
            ),
        ),
        (
            "cargo/build.rs",
            "fn main() { println!(\"cargo:rustc-env=MORE=\"); }",
        ),
        (
            "cargo/src/main.rs",
            "fn main() { println!(\"{}{}\", book::CARD, env!(\"MORE\")); }",
        ),
        ("cargo/book/Cargo.toml", &package.replace("owl", "book")),
        ("cargo/book/src/lib.rs", "pub const CARD: u8 = 7;"),
        (
            "cargo/rust-toolchain.toml",
            "[toolchain]\nchannel = '1.1.0'",
        ),
        (
            "workspace/Cargo.toml",
            "[workspace]\nmembers = ['*/']\n[workspace.dependencies]\nbook.path = 'book'",
        ),
        (
            "workspace/bot/Cargo.toml",
            &format!("{package}[dependencies]\nbook.workspace = true"),
        ),
        (
            "workspace/bot/src/main.rs",
            "fn main() { println!(\"{}\", book::CARD); }",
        ),
        (
            "workspace/book/Cargo.toml",
            &format!(
                "{}[dev-dependencies]\ncriterion = '1'",
                package.replace("owl", "book")
            ),
        ),
        ("workspace/book/src/lib.rs", "pub const CARD: u8 = 7;"),
        (
            "workspace/plots/Cargo.toml",
            &format!(
                "{}[dependencies]\nplotters = '1'",
                package.replace("owl", "plots")
            ),
        ),
        ("workspace/plots/src/lib.rs", ""),
        (
            "needs-crate/Cargo.toml",
            &format!("{package}[dependencies]\nserde_json = '1'"),
        ),
        (
            "needs-crate/src/main.rs",
            "fn main() { serde_json::json!(7); }",
        ),
        (
            "module/go.mod",
            "module example.com/owl\n\ngo 1.99.1\n\ntoolchain go1.99.2\n",
        ),
        (
            "module/cmd/bot/main.go",
            "package main\n\
             import (\"fmt\"; \"example.com/owl/book\")\n\
             func main() { fmt.Println(book.Card) }",
        ),
        ("module/cmd/train/main.go", "package main\nfunc main() {}"),
        ("module/book/book.go", "package book\nconst Card = 7"),
        (
            "replaced/go.mod",
            "module owl\ngo 1.99.0\nrequire a.b/book v0.0.0\nreplace a.b/book => ./book",
        ),
        ("replaced/main.go", go_main),
        ("replaced/book/go.mod", "module a.b/book\ngo 1.99.0"),
        ("replaced/book/book.go", "package book\nconst Card = 7"),
        (
            "work/go.work",
            "go 1.99.0\ntoolchain go1.99.2\nuse (\n./owl\n./book\n)",
        ),
        ("work/owl/go.mod", "module owl\ngo 1.99.0"),
        ("work/owl/main.go", go_main),
        ("work/book/go.mod", "module a.b/book\ngo 1.99.0"),
        ("work/book/book.go", "package book\nconst Card = 7"),
        ("no-module/main.go", &go_main.replace("a.b/", "./")),
        ("no-module/book/book.go", "package book\nconst Card = 7"),
        (
            "needs-module/go.mod",
            "module owl\ngo 1.16\nrequire example.com/far v1.0.0\n",
        ),
        (
            "needs-module/main.go",
            "package main\nimport _ \"example.com/far\"\nfunc main() {}",
        ),
        (
            "solution/Owl/Owl.csproj",
            "<Project Sdk=\"Microsoft.NET.Sdk\"/>",
        ),
        ("solution/Owl/Program.cs", csharp),
        (
            "solution/Owl/Book.cs",
            "class Book { public const int Card = 7; }",
        ),
        ("solution/Owl/obj/Debug/Made.cs", "not C#"),
        ("solution/Owl.Tests/Checks.cs", "using Xunit;"),
        (
            "needs-nuget/Owl.csproj",
            "<PackageReference Include=\"Far.Book\" Version=\"1\" />",
        ),
        ("needs-nuget/Program.cs", csharp),
    ]);
    // Each Go build compiles the standard library again, so outside CI only one project stays.
    let go_projects = ["module", "replaced", "work", "no-module"];
    let kept = sampled(go_projects, 0);
    for project in go_projects.iter().filter(|it| !kept.contains(it)) {
        std::fs::remove_dir_all(place.path("bots").join(project)).unwrap();
    }
    let refused: [(&str, &[&str]); 3] = [
        ("needs-crate", &["depends on serde_json", "cargo vendor"]),
        (
            "needs-module",
            &["depends on example.com/far", "go mod vendor"],
        ),
        ("needs-nuget", &["depends on Far.Book", ".dll"]),
    ];
    play(&place, &refused);
}

#[test]
fn an_ambiguous_entry_point_is_resolved_by_which_program_makes_a_valid_move() {
    needs!("python3", "node", "cc", "make");
    let chatter = "import sys\nif __name__ == '__main__': print('epoch', sys.argv)";
    let place = solo(&[
        ("beside-training/agent.py", "print(7)"),
        ("beside-training/main.py", chatter),
        ("beside-training/plots/draw.py", "import no_such_package"),
        ("beside-a-script/src/owl.c", C),
        ("beside-a-script/run.sh", "./halite --width 32"),
        ("called-engine/engine.js", "console.log(7)"),
        ("called-engine/jest.config.js", "console.log(1)"),
        (
            "called-engine/report.js",
            "console.log('wins', process.argv)",
        ),
        ("two-made/Makefile", "all: alpha beta"),
        ("two-made/alpha.c", &C.replace('7', "usage")),
        ("two-made/beta.c", C),
        ("x-both-move/alpha.py", "print(1)"),
        ("x-both-move/beta.py", "print(2)"),
        ("x-broken/MyBot.py", "print(7"),
        ("x-broken/v1/MyBot.py", "print(1)"),
        ("x-broken/random_player.py", "print(1)"),
        ("x-neither-moves/alpha.py", chatter),
        ("x-neither-moves/beta.py", chatter),
    ]);
    let refused: [(&str, &[&str]); 3] = [
        (
            "x-both-move",
            &["each of alpha.py, beta.py makes a valid move", "bot.toml"],
        ),
        ("x-broken", &["syntax error", "MyBot.py"]),
        ("x-neither-moves", &["alpha.py: ", "beta.py: ", "bot.toml"]),
    ];
    play(&place, &refused);
    assert!(
        place
            .read("runs/cup/run.json")
            .contains("python3 agent.py, chosen by trial")
    );
}

#[test]
fn a_project_that_cannot_be_built_is_refused_by_its_language() {
    needs!("python3", "node");
    let place = solo(&[
        (
            "compiled/src/index.ts",
            "const card: number = 7; console.log(card);",
        ),
        ("compiled/dist/index.js", "console.log(7)"),
        ("with-analysis/agent.py", "print(7)"),
        ("with-analysis/ratings.R", "plot(read.csv('results.csv'))"),
        ("x-haskell/src/Owl.hs", "main = print 7"),
        ("x-kotlin/src/MyBot.kt", "fun main() = println(7)"),
        (
            "x-kotlin/src/hlt/Log.java",
            "class Log { /* A long library in another language. */ }",
        ),
        ("x-kotlin/run_game.sh", "./halite"),
        ("x-named/bot.toml", "entry = 'Owl.scala'"),
        ("x-named/Owl.scala", ""),
        (
            "x-typescript/src/owl.ts",
            "const card: number = 7; console.log(card);",
        ),
        ("x-typescript/jest.config.js", "module.exports = {}"),
    ]);
    let refused: [(&str, &[&str]); 4] = [
        ("x-haskell", &["written in Haskell"]),
        ("x-kotlin", &["written in Kotlin", "jar"]),
        ("x-named", &["written in Scala"]),
        ("x-typescript", &["written in TypeScript", "tsc"]),
    ];
    play(&place, &refused);
}

#[test]
fn a_new_bots_bot_toml_applies_until_the_bot_is_replaced() {
    needs!("python3");
    let place = Place::new();
    place.write(
        "cup.toml",
        "game = 'turf'\nbots = ['my-bot', 'starter:random']\nrules.max_ticks = 1",
    );
    let launched = || {
        column(
            &place.ok("run cup.toml --dry-run --json").json()["bots"],
            "launch",
        )
        .remove(0)
    };
    place.ok("new turf");
    let written: toml::Table = place.read("my-bot/bot.toml").parse().unwrap();
    assert_eq!(written.to_string(), "entry = \"vgdl_bot.py\"\n");
    assert_eq!(launched(), "python3 vgdl_bot.py");
    place
        .shell("cd my-bot; (cat vgdl_bot.py; echo '# mine') >my_bot.py")
        .exits(0);
    assert_eq!(launched(), "python3 my_bot.py");
    place
        .shell(
            "echo '# edited' >>my-bot/vgdl_bot.py; mkdir my-bot/src; \
             cp my-bot/my_bot.py my-bot/src/bot.py",
        )
        .exits(0);
    assert_eq!(launched(), "python3 vgdl_bot.py");
    place
        .shell(
            "mkdir all; mv my-bot/my_bot.py all; botbout new turf all/kit; mv my-bot edited; \
             mv all my-bot",
        )
        .exits(0);
    assert_eq!(launched(), "python3 my_bot.py");
    place.ok("new battleship edited");
    assert!(!place.path("edited/bot.toml").exists());
}

#[test]
fn a_bot_toml_resolves_any_ambiguity_and_the_organiser_can_override_it() {
    needs!("python3", "cc");
    // Only an interpreter that has stayed warm has frozen its objects.
    let echo = "import gc, sys\n\
                assert gc.get_freeze_count() and sys.argv[-1].endswith('state.json')\n\
                print(sys.argv[1])";
    let place = solo(&[
        ("entry/bot.toml", "\u{feff}entry = 'b.py'\r\nargs = ['7']"),
        ("entry/main.py", "print(1) # __main__"),
        ("entry/b.py", echo),
        ("run/code/Bot.TOML", "run = 'python3 ./b.py 7'"),
        ("run/code/b.py", echo),
        ("run/notes.txt", ""),
        (
            "build/bot.toml",
            "build = 'echo \"#define CARD 7\" >card.h && cc *.c -o owl'",
        ),
        ("build/bot.c", C_CARD),
        (
            "both/bot.toml",
            "build = ['cc', '-xc', 'owl.txt', '-o', 'it']\nrun = './it | cat; :'",
        ),
        ("both/owl.txt", C),
        ("overruled/bot.toml", "run = 'false'\nargs = '1'"),
        ("overruled/b.py", echo),
        ("x-failing/bot.toml", "build = 'echo no such luck; false'"),
        ("x-misspelt/bot.toml", "entyr = 'b.py'"),
        ("x-twice/bot.toml", "entry = 'b.py'\nrun = 'b'"),
    ]);
    let tables = "[[bot]]\n\
                  path = 'bots/overruled'\n\
                  entry = 'b.py'\n\
                  args = '7'\n\
                  [[bot]]\n\
                  name = 'command'\n\
                  command = 'python3 bots/entry/b.py'\n\
                  args = ['7']\n\
                  [limits]";
    place.edit("cup.toml", "[limits]", tables);
    let refused: [(&str, &[&str]); 3] = [
        ("x-failing", &["no such luck"]),
        ("x-misspelt", &["bot.toml", "`entry`?"]),
        ("x-twice", &["both"]),
    ];
    play(&place, &refused);
}

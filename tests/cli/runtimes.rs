//! Which of the machine's programs a bot gets, and what it may read with them.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::*;

fn executable(place: &Place, name: &str, script: &str) -> String {
    // Another process writes it, so that no fork of this one holds it open for writing.
    place.write("draft", script);
    place
        .shell(&format!("mkdir -p $(dirname {name}); cp draft {name}"))
        .exits(0);
    std::fs::set_permissions(place.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    place.path(name).display().to_string()
}

/// A shell called `mysh` in a prefix of its own, and a script that prints 2 if it can read the rest
/// of that prefix.
fn private_prefix(place: &Place) -> (String, String) {
    place.write("tools/lib/secret", "2");
    let pry = format!(
        "cat {} 2>/dev/null || echo 1\n",
        place.path("tools/lib/secret").display()
    );
    (
        executable(place, "tools/bin/mysh", "#!/bin/sh\n. \"$1\"\n"),
        pry,
    )
}

fn first_on_path<'a>(command: &'a mut Command, folder: &std::path::Path) -> &'a mut Command {
    command.env("PATH", search_path_with(folder))
}

fn cards(place: &Place, run: &str) -> Vec<String> {
    place
        .records(run)
        .iter()
        .map(|record| record["turns"][0]["move"].to_string())
        .collect()
}

#[test]
fn a_shebang_line_only_chooses_among_installed_programs() {
    needs!("python3");
    let place = Place::new();
    let (shell, pry) = private_prefix(&place);
    place.write("tools/a/file", "");
    for line in [
        shell.clone(),
        shell.replace("/bin/", "/a/../bin/"),
        format!("/usr/bin/../..{shell}"),
    ] {
        place.write("bot.sh", format!("#!{line}\n{pry}"));
        Ran::of(&mut place.one_turn("bot.sh", "", "")).says(&["this machine has no `mysh`"]);
        let installed = Ran::of(first_on_path(
            &mut place.one_turn("bot.sh", "", ""),
            &place.path("tools/bin"),
        ));
        assert_eq!(installed.json()["stdout"], "2");
    }
    // An installed program's name means that program, whatever path the `#!` line gives.
    place.write(
        "bot.sh",
        format!(
            "#!{}\n{pry}",
            executable(&place, "tools/bin/bash", "#!/bin/sh\necho 3\n")
        ),
    );
    assert_eq!(
        Ran::of(&mut place.one_turn("bot.sh", "", "")).json()["stdout"],
        "1\n"
    );
    place.write("own/bot.toml", format!("run = '{shell} bot.sh'"));
    place.write("own/bot.sh", pry);
    Ran::of(&mut place.one_turn("own", "", "")).says(&["this machine has no `mysh`"]);
    assert!(place.read("tools/bin/mysh").starts_with("#!/bin/sh"));
}

#[test]
fn a_mailed_run_gets_no_program_that_only_its_sender_named() {
    needs!("python3");
    let place = Place::high_card(&[("plain", "1")], "[[stage]]\nformat = 'solo'\nmatches = 1");
    let (shell, pry) = private_prefix(&place);
    place.write("pry.sh", &pry);
    place.write("bots/script.sh", format!("#!{shell}\n{pry}"));
    place.edit(
        "cup.toml",
        "[[stage]]",
        &format!("[[bot]]\nname = 'command'\ncommand = ['{shell}', 'pry.sh']\n[[stage]]"),
    );
    Ran::of(first_on_path(
        &mut place.command("run cup.toml"),
        &place.path("tools/bin"),
    ))
    .exits(0);
    let record_of = |name: &str| {
        place
            .files("runs/cup/matches")
            .into_iter()
            .find(|it| place.json(it)["players"][0]["name"] == name)
            .unwrap()
    };
    let as_judge = |line: String| {
        Ran::of(
            place
                .command(&line)
                .env("XDG_CACHE_HOME", place.path("judge")),
        )
    };
    place.ok(&format!("rerun {}", record_of("command")));
    for name in ["command", "script"] {
        as_judge(format!("rerun {}", record_of(name)))
            .exits(3)
            .says(&["tools/bin/mysh", "not on your PATH"]);
    }

    // The run's `[runtimes]` cannot get access to a folder by calling it a runtime's either.
    let python = crate::support::python();
    place.write("notes/secret", "2");
    place.write("notes/libx.so", "");
    let paths = ["tools/lib/secret", "notes/secret"].map(|it| place.path(it));
    place.write(
        "bots/py.py",
        format!("import os\nprint(1 + sum(os.system(f'cat {{it}} >&2') == 0 for it in {paths:?}))"),
    );
    place.ok("run cup.toml --out mailed");
    let record = place
        .files("mailed/matches")
        .into_iter()
        .find(|it| place.json(it)["players"][0]["name"] == "py");
    let folders = [place.path("notes"), place.path("tools/lib")];
    let with_folders =
        serde_json::json!({"path": python, "libraries": folders, "packages": folders});
    for (claim, exit) in [(serde_json::json!(shell), 3), (with_folders, 0)] {
        let mut plan = place.json("mailed/run.json");
        plan["runtimes"]["python"] = claim;
        place.write("mailed/run.json", plan.to_string());
        as_judge(format!("rerun {}", record.as_ref().unwrap())).exits(exit);
    }
}

#[test]
fn a_runtime_may_be_named_through_dots_and_a_virtual_environment_stays_one() {
    needs!("python3", "javac");
    let place = Place::new();
    place
        .shell(
            "python3 -m venv --without-pip env; ln -s $(dirname $(dirname $(realpath $(which \
             javac)))) jdk",
        )
        .exits(0);
    place
        .shell("echo 'CARD = 7' >$(echo env/lib/*/site-packages)/only_here.py")
        .exits(0);
    place.write(
        "event/bots/py.py",
        "import only_here\nprint(only_here.CARD)",
    );
    place.write(
        "event/bots/J.java",
        "class J { public static void main(String[] a) { System.out.println(7); } }",
    );
    place.write(
        "event/cup.toml",
        format!(
            "game = {:?}\n\
             bots = ['bots/*']\n\
             [runtimes]\n\
             python = '../env/bin/python'\n\
             java = '../jdk/bin/java'\n\
             [[stage]]\n\
             format = 'solo'\n\
             matches = 1",
            repository("tests/cli/high-card")
        ),
    );
    place.ok("run event/cup.toml --out run");
    assert_eq!(cards(&place, "run"), ["7", "7"]);
    assert!(
        !place.json("run/run.json")["runtimes"]
            .to_string()
            .contains("..")
    );
}

#[test]
fn a_runtime_from_a_module_finds_its_sibling_tools_even_after_the_module_is_unloaded() {
    needs!("python3", "cc");
    let place = Place::high_card(
        &[],
        "[runtimes]\nlua = 'apps/Lua/bin/lua'\n[[stage]]\nformat = 'solo'\nmatches = 1",
    );
    place.write("card.c", "int card(void) { return 7; }");
    place.write(
        "lua.c",
        "#include <stdio.h>\nint card(void);\nint main(void) { printf(\"%d\", card()); }",
    );
    place.write("bots/bot.lua", "print(7)");
    let build = "mkdir -p apps/Core/lib apps/Lua/bin; cc -shared -fPIC card.c -o \
                 apps/Core/lib/libcard.so; cc lua.c -Lapps/Core/lib -lcard -o apps/Lua/bin/lua";
    place.shell(build).exits(0);
    place
        .run("run cup.toml --out bare")
        .exits(2)
        .says(&["libcard.so"]);
    Ran::of(
        place
            .command("run cup.toml --out loaded")
            .env("LD_LIBRARY_PATH", place.path("apps/Core/lib")),
    )
    .exits(0);
    place.ok(&format!("rerun {}", place.files("loaded/matches")[0]));
    place
        .shell(&format!("{build} -Wl,-rpath,$PWD/apps/Core/lib"))
        .exits(0);
    place.ok("run cup.toml --out linked");
    place.shell(build).exits(0);
    place.edit(
        "cup.toml",
        "'apps/Lua/bin/lua'",
        "{ path = 'apps/Lua/bin/lua', libraries = ['apps/Core/lib'] }",
    );
    place.ok("run cup.toml --out spelt");
    assert_eq!(
        ["loaded", "linked", "spelt"].map(|run| cards(&place, run)),
        [["7"]; 3]
    );
    place.edit("cup.toml", "Core/lib", "Core");
    place
        .run("run cup.toml --out wrong")
        .exits(2)
        .says(&["not a folder of shared libraries", "cup.toml:5"]);
}

#[test]
fn a_python_or_compiler_that_is_too_old_is_reported_once_as_a_host_problem() {
    needs!("python3", "c++");
    let old_compiler = "#!/bin/sh\ncase \"$*\" in *++20*) exit 1;; esac\necho 'g++ (GCC) 8.5.0'\n";
    let old_python = "#!/bin/sh\nif [ $1 = --version ]; then echo Python 3.6.8; else echo $0; fi\n";
    for (key, name, script, file) in [
        ("cpp", "g++", old_compiler, "cpp"),
        ("python", "python3", old_python, "py"),
    ] {
        let place = Place::new();
        let path = executable(&place, &format!("old/bin/{name}"), script);
        for bot in ["a", "b", "c"] {
            place.write(&format!("bots/{bot}.{file}"), "int main() {}");
        }
        place.write(
            "cup.toml",
            format!("game = 'battleship'\nbots = ['bots/*']\n[runtimes]\n{key} = '{path}'"),
        );
        let said = place
            .run("run cup.toml")
            .exits(3)
            .says(&["no bot's fault", "[runtimes]"])
            .stderr;
        assert_eq!(said.matches("too old").count(), 1, "{said}");
        assert!(!said.contains("not playing"), "{said}");
    }
}

#[test]
fn numeric_libraries_are_told_to_use_one_thread() {
    needs!("sh");
    let place = Place::new();
    place.write(
        "bot.sh",
        "echo $OMP_NUM_THREADS $OPENBLAS_NUM_THREADS $MKL_NUM_THREADS $RAYON_NUM_THREADS \
         $GOMAXPROCS",
    );
    assert_eq!(
        Ran::of(
            place
                .one_turn("bot.sh", "", "")
                .env("OMP_NUM_THREADS", "64")
        )
        .json()["stdout"],
        "1 1 1 1 1\n"
    );
}

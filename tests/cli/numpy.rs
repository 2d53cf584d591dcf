//! Installed packages in a warm interpreter: they are preloaded only if no bot could notice, and
//! they are seeded.

use std::collections::HashSet;

use crate::common::*;

/// Debian's Python, which has the packages that CI installs.
const PYTHON: &str = "/usr/bin/python3";

#[test]
fn numpy_is_seeded_alike_warm_and_cold() {
    needs!();
    let has_numpy = std::process::Command::new(PYTHON)
        .args(["-c", "import numpy"])
        .output();
    if !available("NumPy", has_numpy.is_ok_and(|it| it.status.success())) {
        return;
    }
    let place = Place::high_card(
        &[],
        &format!("runtimes.python = '{PYTHON}'\n[[stage]]\nformat = 'solo'\nmatches = 3"),
    );
    let source = "import sys\n\
                  was_there = 'numpy' in sys.modules\n\
                  import numpy as np, random\n\
                  generators = [np.random, np.random.default_rng(), np.random.default_rng(), \
                  np.random.RandomState(), random]\n\
                  print(was_there, *[it.random() for it in generators], \
                  np.random.default_rng(5).random(), file=sys.stderr)";
    place.write("bots/bot.py", source);
    let [warm, cold] = [("warm", ""), ("cold", "--cold")].map(|(out, flag)| {
        place.ok(&format!("run cup.toml --out {out} {flag}"));
        place
            .records(out)
            .iter()
            .map(|it| {
                it["turns"][0]["fault"]["stderr"]
                    .as_str()
                    .unwrap()
                    .to_owned()
            })
            .collect::<String>()
    });
    assert_eq!(warm.replace("True", "False"), cold);
    let words: HashSet<&str> = warm.split_whitespace().collect();
    assert!(
        words.contains("True") == cfg!(target_os = "linux"),
        "{warm}"
    );
    assert!(words.len() == 3 * 5 + 2, "{warm}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_package_is_imported_early_only_if_it_is_listed_and_cannot_affect_a_turn() {
    needs!("python3");
    let place = Place::new();
    Ran::of(
        place
            .program("python3")
            .args(["-m", "venv", "--without-pip", "env"]),
    )
    .exits(0);
    let pattern = format!("{}/lib/*/site-packages", place.path("env").display());
    let packages = glob::glob(&pattern).unwrap().next().unwrap().unwrap();
    // Each case is the source of a stand-in for a package on the allow-list, the bot's imports, and
    // whether the package is preloaded.
    let cases = [
        ("import json\nVALUE = 1", "import networkx", true),
        ("VALUE = 1", "import helper\nimport networkx", true),
        ("VALUE = 1", "if True: import networkx", true),
        ("print('hello')\nVALUE = 1", "import networkx", false),
        (
            "import random\nVALUE = random.random()",
            "import networkx",
            false,
        ),
        (
            "import random\nVALUE = random.Random().random()",
            "import networkx",
            false,
        ),
        (
            "VALUE = open(__file__).fileno\nVALUE, KEPT = 1, VALUE",
            "import networkx",
            false,
        ),
        (
            "open('cache', 'w').close()\nVALUE = 1",
            "import networkx",
            false,
        ),
        (
            "import threading, time\n\
             threading.Thread(target=time.sleep, args=[9], daemon=True).start()\n\
             VALUE = 1",
            "import networkx",
            false,
        ),
        (
            "import os\nVALUE = os.environ.get('MODE')",
            "import os\nos.environ['MODE'] = 'fast'\nimport networkx",
            false,
        ),
        (
            "import numbers\nVALUE = dir(numbers)",
            "import networkx",
            false,
        ),
        ("raise SystemExit(4)", "import networkx", false),
    ];
    std::fs::write(packages.join("sortedcontainers.py"), "").unwrap();
    std::fs::write(packages.join("unlisted.py"), "").unwrap();
    place.write("empty.json", "{}");
    place.write("bot/helper.py", "import networkx");
    place.write("bot/numbers.py", "OWN = 1");
    for (package, imports, is_early) in cases {
        std::fs::write(packages.join("networkx.py"), package).unwrap();
        let report = "names = 'networkx', 'sortedcontainers', 'unlisted'\n\
                      print(*[name in sys.modules for name in names], file=sys.stderr)";
        place.write(
            "bot/bot.py",
            format!(
                "import sys\n{report}\n{imports}\n\
                 import sortedcontainers, unlisted\nprint(networkx.VALUE)"
            ),
        );
        let check = "check bot --game battleship --state empty.json --python env/bin/python --json";
        let [warm, cold] = ["", "--cold"].map(|flag| place.run(&format!("{check} {flag}")).json());
        assert_eq!(warm["stdout"], cold["stdout"], "{package}");
        assert_eq!(warm["fault"]["kind"], cold["fault"]["kind"], "{package}");
        let expected = [is_early, !imports.contains("environ"), false]
            .map(|it| if it { "True" } else { "False" })
            .join(" ");
        assert_eq!(
            warm["stderr"].as_str().unwrap().lines().next(),
            Some(&*expected),
            "{package}; {imports}"
        );
    }
}

//! `botbout report`, `serve` and `show --html`, as far as they can be tested without a browser.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use base64::Engine;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, kill};
use serde_json::Value;

/// Three faults end a match, which keeps these quick.
const TOURNAMENT: &str = r#"
name = "<b>Cup</b>"
game = "battleship"
bots = ["starter:random", "leaky.sh", "broken.py"]
limits = { max_faults = 3 }
stage = [{ format = "round-robin", matches = 2 }, { format = "knockout", matches = 1 }]
"#;
const FIRST: &str = "s1-r1-p1-m1-a1";

struct Cup(tempfile::TempDir);

impl Cup {
    /// A run in `cup`, played as far as its knockout.
    fn unfinished() -> Self {
        let cup = Self(tempfile::tempdir().unwrap());
        let leaky = "#!/bin/sh\n# HIDDEN_SOURCE\nprintf 'HIDDEN_%s' OUTPUT\n";
        for (name, text) in [
            ("cup.toml", TOURNAMENT),
            ("leaky.sh", leaky),
            ("broken.py", "HIDDEN_SOURCE ("),
        ] {
            fs::write(cup.path(name), text).unwrap();
        }
        cup.succeeds("run cup.toml --out cup --through-stage 1");
        cup
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_botbout"));
        command
            .args(words.split(' '))
            .arg("--sandbox=basic")
            .current_dir(&self.0);
        command
    }

    fn succeeds(&self, words: &str) -> Output {
        let done = self.command(words).output().unwrap();
        assert!(done.status.success(), "{done:?}");
        done
    }

    fn refuses(&self, words: &str, cause: &str) {
        let done = self.command(words).output().unwrap();
        assert_eq!(done.status.code(), Some(2), "{done:?}");
        assert!(
            String::from_utf8_lossy(&done.stderr).contains(cause),
            "{done:?}"
        );
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// All the text of the site, with its replays unpacked.
    fn site_text(&self) -> String {
        let mut all = String::new();
        for (path, text) in files(&self.path("cup/site")) {
            if path.parent().is_some_and(|it| it.ends_with("replays")) {
                all += &unpack(text.split('"').nth(3).unwrap());
            } else {
                all += &text;
            }
        }
        all
    }
}

fn unpack(packed: &str) -> String {
    let deflated = base64::engine::general_purpose::STANDARD
        .decode(packed)
        .unwrap();
    let mut text = String::new();
    flate2::read::ZlibDecoder::new(&deflated[..])
        .read_to_string(&mut text)
        .unwrap();
    text
}

fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path));
        } else {
            let bytes = fs::read(&path).unwrap();
            found.insert(path, String::from_utf8_lossy(&bytes).into());
        }
    }
    found
}

struct Served {
    server: Child,
    host: String,
}

impl Served {
    fn start(cup: &Cup) -> Self {
        let mut server = Command::new("sh");
        server.args([
            "-c",
            "ulimit -n 1024 && exec \"$0\" serve cup --port 0 --sandbox=basic",
            env!("CARGO_BIN_EXE_botbout"),
        ]);
        let mut server = server
            .current_dir(&cup.0)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let url = BufReader::new(server.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            server,
            host: url
                .trim_start_matches("http://")
                .trim_end_matches('/')
                .into(),
        }
    }

    /// The whole response to a request such as `GET /`.
    fn answer(&self, host: &str, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let mut answer = String::new();
        write!(
            stream,
            "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    /// The status and body of the response.
    fn ask_as(&self, host: &str, request: &str) -> (u16, String) {
        let answer = self.answer(host, request);
        (
            answer[9..12].parse().unwrap(),
            answer.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    fn ask(&self, request: &str) -> (u16, String) {
        self.ask_as(&self.host, request)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn source_output_and_an_unfinished_runs_seeds_are_hidden_by_default() {
    let cup = Cup::unfinished();
    let seed = |name: &str| {
        serde_json::from_str::<Value>(&cup.read(name)).unwrap()["seed"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let record = format!("cup/matches/stage-1/round-1/{FIRST}.json");
    let secrets = [
        "HIDDEN_SOURCE".into(),
        "HIDDEN_OUTPUT".into(),
        seed("cup/run.json"),
        seed(&record),
    ];
    let shown = |words: &str| {
        cup.succeeds(words);
        let text = cup.site_text();
        assert!(text.contains("bad_json"));
        assert!(text.contains("Not playing"));
        assert!(!text.contains("<b>Cup"));
        secrets.each_ref().map(|secret| text.contains(secret))
    };
    assert_eq!(
        shown("report cup --with-source"),
        [true, false, false, false]
    );
    assert_eq!(
        shown("report cup --with-output"),
        [false, true, false, false]
    );
    cup.succeeds("run cup");
    assert_eq!(shown("report cup"), [false, false, true, true]);

    for (flag, with_output) in [("", false), (" --with-output", true)] {
        cup.succeeds(&format!("show {record} --html match.html{flag}"));
        let page = cup.read("match.html");
        let (_, rest) = page.split_once("data-packed=\"").unwrap();
        let film = unpack(rest.split('"').next().unwrap());
        assert_eq!(
            secrets.each_ref().map(|secret| film.contains(secret)),
            [false, with_output, false, false]
        );
    }
}

#[test]
fn a_report_replaces_only_its_own_files() {
    let cup = Cup::unfinished();
    let before = files(cup.0.path());
    cup.refuses("report cup --to .", "is not a site that Botbout wrote");
    cup.refuses("report cup --to cup", "among the run's own files");
    cup.refuses(
        "report cup --to cup/matches/site",
        "among the run's own files",
    );
    cup.refuses("report cup --to cup.toml", "cannot write a site in");
    cup.refuses("report nowhere", "is not a run");
    assert_eq!(files(cup.0.path()), before);

    let written: Value =
        serde_json::from_slice(&cup.succeeds("report cup --to out/www --json").stdout).unwrap();
    assert_eq!(written["replays"], 2, "{written}");
    assert!(
        Path::new(written["front_page"].as_str().unwrap()).is_file(),
        "{written}"
    );
    let mut expected = files(&cup.path("out/www"));
    for name in ["CNAME", "bot-gone.html", "replays/s9-r9-p9-m9-a9.js"] {
        fs::write(cup.path("out/www").join(name), "mine").unwrap();
        expected.insert(cup.path("out/www").join(name), "mine".into());
    }
    fs::remove_file(cup.path("out/www/index.html")).unwrap();
    std::os::unix::fs::symlink(cup.path("cup.toml"), cup.path("out/www/index.html")).unwrap();
    cup.succeeds("report cup --to out/www");
    assert_eq!(files(&cup.path("out/www")), expected);
    assert_eq!(cup.read("cup.toml"), TOURNAMENT);
}

#[test]
fn a_record_that_does_not_replay_costs_only_its_own_replay() {
    let cup = Cup::unfinished();
    let name = format!("cup/matches/stage-1/round-1/{FIRST}.json");
    let edited = cup
        .read(&name)
        .replacen("\n{\"seat\":0", "\n{\"seat\":7", 1);
    let body = edited.split_once(",\"checksum\"").unwrap().0;
    fs::write(
        cup.path(&name),
        format!(
            "{body},\"checksum\":\"{}\"}}\n",
            blake3::hash(body.as_bytes())
        ),
    )
    .unwrap();
    let done = cup.succeeds("report cup");
    assert!(
        String::from_utf8_lossy(&done.stdout).contains("1 replay"),
        "{done:?}"
    );
    assert!(
        String::from_utf8_lossy(&done.stderr).contains("turn 1 is given to seat 7"),
        "{done:?}"
    );
    assert!(cup.site_text().contains("its record does not replay"));
}

#[test]
fn the_server_sends_the_site_and_nothing_else_and_writes_nothing() {
    let cup = Cup::unfinished();
    cup.succeeds("report cup --to www");
    let before = files(&cup.path("cup"));
    let served = Served::start(&cup);
    for name in ["site.js", &format!("replays/{FIRST}.js")] {
        assert_eq!(
            served.ask(&format!("GET /{name}?x")),
            (200, cup.read(&format!("www/{name}")))
        );
    }
    // A served run has a longer id, which tells it from a rehearsal with the same plan.
    let after_id = |script: &str| script.split_once("\"description\"").unwrap().1.to_owned();
    assert_eq!(
        after_id(&served.ask("GET /finals.js").1),
        after_id(&cup.read("www/finals.js"))
    );
    let (status, front) = served.ask("GET /");
    assert_eq!(status, 200);
    assert!(front.contains("Content-Security-Policy"));
    assert!(front.contains("data-version"));
    assert_eq!(served.ask("HEAD /"), (200, String::new()));
    let head = served.answer(&served.host, "HEAD /");
    for header in [
        "Content-Type: text/html; charset=utf-8",
        &format!("Content-Length: {}", front.len()),
        "Allow: GET, HEAD",
        "Cache-Control: no-store",
        "X-Content-Type-Options: nosniff",
        "Cross-Origin-Resource-Policy: same-origin",
        "Connection: close",
    ] {
        assert!(
            head.lines().any(|line| line == header),
            "no {header} in {head}"
        );
    }
    let strangers = [
        "run.json",
        "../cup.toml",
        "bots/leaky/src/leaky.sh",
        "stage-3.html",
        "stage-1-round-0.html",
    ];
    for path in strangers
        .into_iter()
        .chain(["bot-nobody.html", "replays/s1-r1-p1-m9-a1.js"])
    {
        assert_eq!(served.ask(&format!("GET /{path}")).0, 404, "{path}");
    }
    assert_eq!(served.ask("DELETE /").0, 405);
    assert_eq!(served.ask_as("elsewhere.example", "GET /").0, 403);
    assert_eq!(files(&cup.path("cup")), before);
    cup.refuses(
        &format!(
            "serve cup --port {}",
            served.host.rsplit(':').next().unwrap()
        ),
        "choose another --port",
    );
}

#[test]
fn the_server_answers_among_five_thousand_idle_connections_and_drops_them_in_time() {
    let most = getrlimit(Resource::RLIMIT_NOFILE).unwrap().1;
    if !support::available(
        "room for 6,000 descriptors",
        setrlimit(Resource::RLIMIT_NOFILE, 6000, most).is_ok(),
    ) {
        return;
    }
    let cup = Cup::unfinished();
    let mut served = Served::start(&cup);
    let mut idle = Vec::new();
    for _ in 0..5 {
        idle.extend((0..1000).map(|_| TcpStream::connect(&served.host).unwrap()));
        assert_eq!(served.ask(&format!("GET /replays/{FIRST}.js")).0, 200);
    }
    let mut last = idle.pop().unwrap();
    last.write_all(b"GET / HT").unwrap();
    last.set_read_timeout(Some(std::time::Duration::from_secs(120)))
        .unwrap();
    last.read_to_end(&mut Vec::new())
        .expect("the server hangs up");

    let _open = TcpStream::connect(&served.host).unwrap();
    assert_eq!(served.ask("GET /").0, 200);
    kill(
        nix::unistd::Pid::from_raw(served.server.id() as i32),
        Signal::SIGINT,
    )
    .unwrap();
    assert_eq!(served.server.wait().unwrap().code(), Some(0));
}

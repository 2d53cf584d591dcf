//! The table of installed programs that the toolchains use.

use super::tool::{MinimumVersion, Shim, ToolSpec};
use crate::error::{Error, Result};

static TOOLS: &[&ToolSpec] = &[
    &PYTHON, &CC, &MAKE, &CMAKE, &CXX, &JAVA, &JAVAC, &NODE, &RUSTC, &CARGO, &GO, &MONO, &MCS,
    &DOTNET, &BASH, &RUBY, &PERL, &LUA, &PHP,
];

pub fn all_tools() -> impl Iterator<Item = &'static ToolSpec> {
    TOOLS.iter().copied()
}

/// The tool that a command means by `word`. `gcc` means only itself, but `python` means whichever
/// Python is in use.
pub fn tool_called(word: &str) -> Option<&'static ToolSpec> {
    all_tools()
        .find(|tool| tool.name() == word || (tool.shim.is_some() && tool.names.contains(&word)))
}

/// The tools that have a key of their own in `[runtimes]`.
pub fn keyed_tools() -> impl Iterator<Item = &'static ToolSpec> {
    all_tools().filter(|tool| tool.beside.is_none())
}

/// The tool that has `key` in `[runtimes]`.
pub fn tool_with_key(key: &str) -> Result<&'static ToolSpec> {
    keyed_tools()
        .find(|tool| tool.key == key)
        .ok_or_else(|| Error::unknown("runtime", key, keyed_tools().map(|tool| tool.key)))
}

/// Refuses a name that is not a key of `[runtimes]`.
pub fn require_runtime_name(name: &str) -> Result<()> {
    tool_with_key(name).map(|_| ())
}

pub static PYTHON: ToolSpec = ToolSpec {
    alternatives: &["pypy"],
    // Not `-I`, so that Python 2 answers too, and can be told that it is too old.
    shim: Some(Shim {
        arguments: &["-E", "-s", "-c", "import sys; print(sys.executable)"],
        suffix: "",
        uses_current_folder: true,
    }),
    settings: &["/etc/python*", "/etc/pypy*"],
    packages: Some("PYTHONPATH"),
    minimum_version: MinimumVersion::Version(3, 8),
    ..ToolSpec::new("python", &["python3", "python"])
};

pub static CC: ToolSpec = ToolSpec {
    variable: Some("CC"),
    ..ToolSpec::new("c", &["cc", "gcc", "clang"])
};

pub static CXX: ToolSpec = ToolSpec {
    alternatives: &["clang"],
    variable: Some("CXX"),
    minimum_version: MinimumVersion::Accepts(
        &[CPP_STANDARD, "-fsyntax-only", "-xc++", "/dev/null"],
        "GCC 10 or Clang 10",
    ),
    ..ToolSpec::new("cpp", &["c++", "g++", "clang++"])
};

pub const CPP_STANDARD: &str = "-std=gnu++20";

pub static MAKE: ToolSpec = ToolSpec::new("make", &["make", "gmake"]);

pub static CMAKE: ToolSpec = ToolSpec {
    parts: &["share"],
    ..ToolSpec::new("cmake", &["cmake"])
};

pub static JAVA: ToolSpec = ToolSpec {
    parts: &["conf", "release", "jre"],
    settings: &["/etc/java*"],
    version: &["-version"],
    minimum_version: MinimumVersion::Accepts(
        &["-XX:ActiveProcessorCount=1", "-Xmx64m", "-version"],
        "Java 8u191",
    ),
    ..ToolSpec::new("java", &["java"])
};

pub static JAVAC: ToolSpec = ToolSpec {
    beside: Some(&JAVA),
    version: &["-version"],
    ..ToolSpec::new("java", &["javac"])
};

pub static NODE: ToolSpec = ToolSpec {
    shim: Some(Shim {
        arguments: &["-p", "process.execPath"],
        suffix: "",
        uses_current_folder: true,
    }),
    minimum_version: MinimumVersion::Version(12, 17),
    ..ToolSpec::new("node", &["node", "nodejs"])
};

pub static RUSTC: ToolSpec = ToolSpec {
    // A `rust-toolchain.toml` can name any folder as the toolchain.
    shim: Some(Shim {
        arguments: &["--print", "sysroot"],
        suffix: "/bin/rustc",
        uses_current_folder: false,
    }),
    variable: Some("RUSTC"),
    env: &[("RUSTUP_AUTO_INSTALL", "0")],
    minimum_version: MinimumVersion::Version(1, 58),
    ..ToolSpec::new("rust", &["rustc"])
};

pub static CARGO: ToolSpec = ToolSpec {
    beside: Some(&RUSTC),
    env: &[
        ("CARGO_NET_OFFLINE", "true"),
        ("CARGO_BUILD_JOBS", "1"),
        ("CARGO_PROFILE_RELEASE_STRIP", "debuginfo"),
    ],
    ..ToolSpec::new("rust", &["cargo"])
};

pub static GO: ToolSpec = ToolSpec {
    shim: Some(Shim {
        arguments: &["env", "GOROOT"],
        suffix: "/bin/go",
        uses_current_folder: false,
    }),
    parts: &["src", "pkg", "VERSION", "go.env"],
    env: &[
        ("GOPROXY", "off"),
        ("GOTOOLCHAIN", "local"),
        ("GO111MODULE", "auto"),
        ("CGO_ENABLED", "0"),
        ("GOMAXPROCS", "2"),
    ],
    version: &["version"],
    minimum_version: MinimumVersion::Version(1, 16),
    ..ToolSpec::new("go", &["go"])
};

pub static MONO: ToolSpec = ToolSpec {
    parts: &["etc/mono"],
    settings: &["/etc/mono"],
    env: &[("MONO_DISABLE_SHARED_AREA", "1")],
    reads_its_map: true,
    ..ToolSpec::new("mono", &["mono"])
};

pub static MCS: ToolSpec = ToolSpec {
    beside: Some(&MONO),
    env: MONO.env,
    reads_its_map: true,
    ..ToolSpec::new("mono", &["mcs"])
};

pub static DOTNET: ToolSpec = ToolSpec {
    parts: &["host", "sdk", "shared", "packs"],
    // No diagnostic socket, shared memory, ICU or thread for each core.
    env: &[
        ("DOTNET_EnableDiagnostics", "0"),
        ("DOTNET_EnableWriteXorExecute", "0"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ("DOTNET_PROCESSOR_COUNT", "1"),
        ("DOTNET_gcConcurrent", "0"),
    ],
    version: &["--list-sdks"],
    reads_its_map: true,
    ..ToolSpec::new("dotnet", &["dotnet"])
};

pub static BASH: ToolSpec = ToolSpec::new("bash", &["bash"]);

pub static RUBY: ToolSpec = ToolSpec {
    shim: Some(Shim {
        arguments: &["-e", "print RbConfig.ruby"],
        suffix: "",
        uses_current_folder: true,
    }),
    ..ToolSpec::new("ruby", &["ruby"])
};

pub static PERL: ToolSpec = ToolSpec {
    settings: &["/etc/perl"],
    ..ToolSpec::new("perl", &["perl"])
};

pub static LUA: ToolSpec = ToolSpec {
    alternatives: &["luajit"],
    version: &["-v"],
    ..ToolSpec::new("lua", &["lua"])
};

pub static PHP: ToolSpec = ToolSpec::new("php", &["php"]);

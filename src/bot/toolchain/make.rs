//! Projects that say how they are built: by a Makefile, by CMake, or by a command in `bot.toml`.

use super::interface::Toolchain;
use super::native::NativeToolchain;
use super::sources::text_of;
use super::tokens::{self, Tokens};
use crate::bot::build::{Build, BuildJob, BuildProduct, Downloads, is_intermediate};
use crate::bot::files::Files;
use crate::bot::files::paths::{file_name, folder_of, folders_around};
use crate::bot::runtime::tools::{CC, CMAKE, MAKE};

const CMAKE_LISTS: &str = "CMakeLists.txt";
const CMAKE_OUTPUT: &str = "cmake-out";

/// The outermost build file in the folders that contain `path`. Inner build files are parts of that
/// project.
pub fn project_of(files: &Files, path: &str) -> Option<String> {
    folders_around(path)
        .filter_map(|folder| build_files(files, folder).next())
        .last()
}

fn build_files<'a>(files: &'a Files, folder: &'a str) -> impl Iterator<Item = String> {
    let paths = ["GNUmakefile", "makefile", "Makefile", CMAKE_LISTS]
        .into_iter()
        .map(move |name| format!("{folder}{name}"));
    // A Makefile that CMake wrote holds the paths of the student's machine.
    paths.filter(|path| {
        files
            .get(path)
            .is_some_and(|bytes| !bytes.starts_with(b"# CMAKE generated file"))
    })
}

/// One build for each file beside `project` that describes one.
pub fn builds(files: &Files, project: &str) -> Vec<Build> {
    let folder = folder_of(project);
    let build = |path: String| {
        if file_name(&path) != CMAKE_LISTS {
            return Build {
                tools: vec![&MAKE, &CC],
                ..in_place(files, folder, vec![vec!["make".into()]])
            };
        }
        let configure = [
            "cmake",
            "-S.",
            "-B",
            CMAKE_OUTPUT,
            "-DCMAKE_BUILD_TYPE=Release",
            "-DBUILD_TESTING=OFF",
            "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON",
            "-DCMAKE_POLICY_VERSION_MINIMUM=3.5",
            "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
        ];
        let steps = [&configure[..], &["cmake", "--build", CMAKE_OUTPUT]];
        let steps = steps.map(|step| step.iter().map(|&word| word.into()).collect());
        let remedy = "submit their sources with the project, and use those in CMakeLists.txt";
        Build {
            tools: vec![&CMAKE, &MAKE, &CC],
            downloads: Some(Downloads {
                names: fetched(&text_of(files, &path)),
                remedy,
            }),
            ..in_place(files, folder, steps.into())
        }
    };
    build_files(files, folder).map(build).collect()
}

/// Runs `steps` in `folder` among the sources, as the student would.
pub fn in_place(files: &Files, folder: &str, steps: Vec<Vec<String>>) -> Build {
    let mut words = steps
        .iter()
        .flatten()
        .flat_map(|word| word.split([' ', ';', '&']));
    let mut stale = Vec::new();
    // Make and CMake rely on modification times, which a submission does not keep.
    if words.any(|word| MAKE.names.contains(&word) || CMAKE.names.contains(&word)) {
        let is_left_over =
            |path: &&str| is_intermediate(path) || file_name(path) == "CMakeCache.txt";
        stale.extend(files.paths().filter(is_left_over).map(String::from));
        let executables = NativeToolchain.recognise(files);
        stale.extend(executables.into_iter().map(|recipe| recipe.entry));
    }
    Build {
        job: BuildJob {
            folder: format!("src/{folder}"),
            steps,
            product: BuildProduct::InPlace,
        },
        stale,
        ..Build::default()
    }
}

/// What a `CMakeLists.txt` would download.
fn fetched(lists: &str) -> Vec<String> {
    let tokens = Tokens::of(lists, &tokens::PYTHON);
    let fetches = |name: &str| {
        ["fetchcontent_declare", "externalproject_add"].contains(&name.to_lowercase().as_str())
    };
    tokens
        .0
        .windows(3)
        .filter(|call| fetches(call[0]) && call[1] == "(")
        .map(|call| call[2].into())
        .collect()
}

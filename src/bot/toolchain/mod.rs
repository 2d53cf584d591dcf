//! The table of languages. Each has a module that says how its bots are recognised, built, launched
//! and checked.

mod c;
mod csharp;
mod executable;
mod go;
pub mod interface;
mod jar;
pub mod java;
mod java_project;
pub mod make;
pub mod native;
mod node;
pub mod plan;
pub mod python;
pub mod recipe;
mod rust;
mod script;
mod sources;
pub mod tokens;

use self::interface::{EntryForm, SampleBot, Toolchain};
use self::recipe::Recipe;
use super::frozen::Language;

/// Defines [`all`] and [`Language::toolchain`] from one table, so that neither can miss a language.
macro_rules! toolchains {
    ($($language:ident => $toolchain:expr,)*) => {
        const TABLE: &[&dyn Toolchain] = &[$(&$toolchain,)*];

        impl Language {
            pub fn toolchain(self) -> &'static dyn Toolchain {
                match self {
                    $(Self::$language => &$toolchain,)*
                }
            }
        }
    };
}

// A file that two toolchains recognise belongs to the earlier one.
toolchains! {
    Native => native::NativeToolchain,
    Jar => jar::JarToolchain,
    Python => python::PythonToolchain,
    C => c::C,
    Cpp => c::CPP,
    Java => java::JavaToolchain,
    Node => node::NodeToolchain,
    Rust => rust::RustToolchain,
    Go => go::GoToolchain,
    Mono => csharp::MonoToolchain,
    Dotnet => csharp::DotnetToolchain,
    Script => script::ScriptToolchain,
    Command => script::CommandToolchain,
    Starter => native::StarterToolchain,
}

pub fn all() -> impl Iterator<Item = &'static dyn Toolchain> {
    TABLE.iter().copied()
}

pub fn samples() -> Vec<SampleBot> {
    all().filter_map(Toolchain::sample).collect()
}

impl Recipe {
    pub fn form(&self) -> EntryForm {
        self.language.toolchain().form()
    }
}

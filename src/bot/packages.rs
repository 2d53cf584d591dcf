//! The Python packages that a game requires, and their installed versions.

use std::fmt;
use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifiers};

use super::build::require_tool_success;
use super::runner::program::{lossy, set_env};
use super::runner::{BotRunner, PROBE_SCRIPT};
use super::runtime::installed::PackageVersions;
use super::runtime::tools::PYTHON;
use crate::error::{Error, Result};
use crate::{json, text};

/// A package as pip names it, such as `numpy`, `pettingzoo[classic]` or `pelita>=2.7,<3`.
#[derive(Debug, Clone)]
pub struct Requirement {
    name: String,
    /// With their brackets. Only pip looks at them.
    extras: String,
    versions: VersionSpecifiers,
}

impl Requirement {
    pub fn parse(written: &str) -> Result<Self> {
        let invalid = || {
            Error::input(format!(
                "`{}` is not a package's name",
                text::printable(written)
            ))
            .remedy("write it as for pip, like \"numpy\" or \"numpy>=2\"")
        };
        let is_name_character = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let written = written.trim();
        let rest = written.trim_start_matches(is_name_character);
        let name = &written[..written.len() - rest.len()];
        let (extras, versions) = rest.split_at(rest.find(']').map_or(0, |end| end + 1));

        let extra_names = extras.trim().trim_start_matches('[').trim_end_matches(']');
        let has_valid_extras = extra_names
            .chars()
            .all(|c| is_name_character(c) || ", ".contains(c));
        if !name.starts_with(char::is_alphanumeric) || !has_valid_extras {
            return Err(invalid());
        }
        Ok(Self {
            name: name.into(),
            extras: extras.replace(' ', ""),
            versions: VersionSpecifiers::from_str(versions.trim()).map_err(|_| invalid())?,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A line of `requirements.txt` for exactly `version`. A local label, such as `+cpu`, is not on
    /// PyPI.
    pub fn pinned_to(&self, version: &str) -> String {
        let public_version = version.split('+').next().unwrap_or(version);
        format!("{}{}=={public_version}", self.name, self.extras)
    }

    fn allows(&self, version: &str) -> bool {
        self.versions.is_empty()
            || Version::from_str(version).is_ok_and(|parsed| self.versions.contains(&parsed))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let versions = self.versions.to_string().replace(' ', "");
        write!(f, "{}{}{versions}", self.name, self.extras)
    }
}

impl BotRunner {
    /// The versions that bots get of the required packages. If any is missing or unsuitable, that is
    /// a failure of the host.
    pub fn require_packages(&self, requirements: &[Requirement]) -> Result<PackageVersions> {
        if requirements.is_empty() {
            return Ok(PackageVersions::new());
        }
        let names: Vec<&str> = requirements.iter().map(Requirement::name).collect();
        let installed = self
            .packages
            .get(&names.join(" "), || self.installed_versions(&names))?;
        let mut problems = Vec::new();
        let mut to_install = Vec::new();
        for requirement in requirements {
            match installed.get(&requirement.name) {
                Some(version) if requirement.allows(version) => continue,
                Some(version) => problems.push(format!("{requirement} (it has {version})")),
                None => problems.push(requirement.to_string()),
            }
            to_install.push(requirement.to_string());
        }
        if problems.is_empty() {
            return Ok(installed);
        }

        let python = text::shell_word(&self.find(PYTHON.name())?.path);
        let cause = format!(
            "this machine's Python lacks {}, which the game requires; this is no bot's fault",
            problems.join(", ")
        );
        let remedy = format!(
            "run `{python} -m pip install {}`, or name another Python with --python. Bots cannot \
             use packages in your home folder's .local, so prefer a virtual environment",
            text::shell_command(&to_install)
        );
        Err(Error::host(cause).remedy(remedy))
    }

    /// Asks Python in the sandbox, where it sees the same packages as a bot does.
    fn installed_versions(&self, names: &[&str]) -> Result<PackageVersions> {
        let mut arguments = vec![lossy(&self.scripts.join(PROBE_SCRIPT))];
        arguments.extend(names.iter().map(ToString::to_string));
        let mut program = self.installed(PYTHON.name(), arguments)?;
        program.read.push(self.scripts.clone());
        set_env(&mut program, &[("PYTHONNOUSERSITE", "1")]);

        let launch = self.run_tool(program)?;
        let stderr = String::from_utf8_lossy(&launch.stderr);
        require_tool_success(&launch, "Python cannot list its packages", &stderr)
            .map_err(|error| Error::host(error.cause()).remedy("see `botbout doctor`"))?;
        json::parse(&launch.stdout, "a list of packages")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_is_read_as_pip_reads_it() {
        let zoo = Requirement::parse(" PettingZoo[classic, atari] >= 1.25, <2").unwrap();
        assert_eq!(zoo.to_string(), "PettingZoo[classic,atari]>=1.25,<2");
        assert_eq!(
            zoo.pinned_to("1.28.0+cpu"),
            "PettingZoo[classic,atari]==1.28.0"
        );
        assert!(zoo.allows("1.28.0"));
        assert!(!zoo.allows("1.9"));
        assert!(Requirement::parse("numpy").unwrap().allows("any version"));
    }

    #[test]
    fn options_and_addresses_are_not_requirements() {
        for written in [
            "",
            "-e .",
            "--index-url x",
            "numpy 2",
            "git+https://x/y",
            "a[`b`]",
        ] {
            assert!(Requirement::parse(written).is_err(), "{written}");
        }
    }
}

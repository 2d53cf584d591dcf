//! Reading the main class and the dependencies from a Maven or Gradle project.

use super::sources::text_of;
use super::tokens::{self, Tokens};
use crate::bot::files::Files;

/// What a `pom.xml` or a Gradle script says.
pub struct JavaProject {
    pub main_class: Option<String>,
    /// The program's dependencies, without those that only its tests need.
    pub dependencies: Vec<String>,
}

impl JavaProject {
    pub fn of(files: &Files, path: &str) -> Self {
        let text = text_of(files, path);
        if path.ends_with(".xml") {
            Self::of_maven(&text)
        } else {
            Self::of_gradle(&text)
        }
    }

    fn of_maven(pom: &str) -> Self {
        let plain = Tokens::of(pom, &tokens::XML).0.concat();
        let value = |text: &str, tag: &str| {
            let end_of_tag = format!("{tag}>");
            let values = text
                .split(&end_of_tag)
                .skip(1)
                .filter_map(|it| Some(it.split_once("</")?.0.to_owned()));
            values.into_iter().find(|value| !value.contains(['$', '<']))
        };
        let dependencies = plain
            .split("<dependency>")
            .skip(1)
            .filter_map(|it| it.split("</dependency>").next());
        let dependencies = dependencies.filter(|it| value(it, "scope").as_deref() != Some("test"));
        Self {
            main_class: value(&plain, "mainClass"),
            dependencies: dependencies
                .filter_map(|it| value(it, "artifactId"))
                .collect(),
        }
    }

    fn of_gradle(script: &str) -> Self {
        let tokens = Tokens::of(script, &tokens::JAVASCRIPT);
        // The literal that follows each of `keys`, past the `=`, `(` or `.set(` between them.
        let values = |keys: &[&str]| {
            let is_key = |token: &str| keys.contains(&tokens::literal(token).unwrap_or(token));
            let places = (0..tokens.0.len()).filter(|&at| is_key(tokens.0[at]));
            let value = |at: usize| {
                let mut rest = tokens.0[at + 1..].iter();
                tokens::literal(
                    rest.find(|it| !["=", "(", ".", "set", ":", "to", "]"].contains(it))?,
                )
            };
            places
                .filter_map(value)
                .map(String::from)
                .collect::<Vec<_>>()
        };
        Self {
            main_class: values(&["mainClass", "mainClassName", "Main-Class"])
                .into_iter()
                .next(),
            dependencies: values(&["implementation", "api", "compile", "compileOnly"]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_names_its_main_class_and_what_it_needs_outside_tests() {
        let maven = JavaProject::of_maven(
            "<properties><exec.mainClass>a.Owl</exec.mainClass></properties>
             <mainClass>${exec.mainClass}</mainClass>
             <!-- <dependency><artifactId>old</artifactId></dependency> -->
             <dependency><artifactId>junit</artifactId><scope>test</scope></dependency>
             <dependency> <artifactId> jackson-core </artifactId> </dependency>",
        );
        assert_eq!(maven.main_class.unwrap(), "a.Owl");
        assert_eq!(maven.dependencies, ["jackson-core"]);

        let gradle = JavaProject::of_gradle(
            "testImplementation 'j:j:4'\nimplementation(\"g:gson:2\")\nmainClass.set(\"Owl\")",
        );
        assert_eq!(gradle.main_class.unwrap(), "Owl");
        assert_eq!(gradle.dependencies, ["g:gson:2"]);
    }
}

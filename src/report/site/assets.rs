//! The style sheet and the script that every page shares, built into the binary.

macro_rules! bundle {
    ($($path:literal),* $(,)?) => { concat!($(include_str!(concat!("assets/", $path)), "\n"),*) };
}

pub const STYLE: &str = bundle!(
    "styles/base.css",
    "styles/blocks.css",
    "styles/badge.css",
    "styles/tables.css",
    "styles/series.css",
    "styles/bracket.css",
    "styles/field.css",
    "styles/career.css",
    "styles/season.css",
    "styles/feedback.css",
    "styles/replay.css",
    "styles/presenter.css",
    "painters/stage.css",
    "painters/plates.css",
    "painters/drawing.css",
    "painters/effects.css",
    "painters/generic.css",
    "painters/battleship.css",
    "painters/pets.css",
    "painters/tactics.css",
    "painters/vgdl.css",
);

/// These are classic scripts, because browsers do not load modules in a page opened from disk.
pub const SCRIPT: &str = bundle!(
    "scripts/page.js",
    "scripts/film.js",
    "scripts/pace.js",
    "scripts/timeline.js",
    "scripts/graph.js",
    "scripts/event-log.js",
    "scripts/json-layout.js",
    "scripts/match-display.js",
    "scripts/inspector.js",
    "scripts/viewer.js",
    "scripts/audience.js",
    "scripts/finals-show.js",
    "scripts/ruling-notices.js",
    "scripts/bracket.js",
    "scripts/replay-loader.js",
    "scripts/presenter-screen.js",
    "scripts/presenter.js",
    "scripts/patch.js",
    "scripts/live.js",
    "painters/drawing.js",
    "painters/effects.js",
    "painters/plates.js",
    "painters/registry.js",
    "painters/battleship.js",
    "painters/pets.js",
    "painters/tactics.js",
    "painters/vgdl-art.js",
    "painters/vgdl-changes.js",
    "painters/vgdl-story.js",
    "painters/vgdl.js",
    "painters/shapes.js",
    "painters/generic.js",
    "scripts/start.js",
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_assets_can_be_inlined_without_closing_their_element() {
        assert!(
            !SCRIPT.contains("</script") && !SCRIPT.contains("<!--") && !STYLE.contains("</style")
        );
    }
}

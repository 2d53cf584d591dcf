// Starts the script that this page needs.
"use strict";

// Before the first paint, so that the other theme never flashes.
Page.keepTheme();
// A pending URL must not overwrite one that the reader has chosen.
addEventListener("hashchange", () => (Page.address.wanted = undefined));

document.addEventListener("DOMContentLoaded", () => {
  const feedback = document.getElementById("feedback");
  if (feedback) {
    // A feedback page shows either its text or one of its replays.
    feedback.hidden = new URLSearchParams(location.search).has("match");
    if (!feedback.hidden) return;
  }

  if (document.getElementById("viewer")) {
    ReplayViewer.open();
  } else if (document.getElementById("presenter")) {
    Presenter.open();
  } else {
    document.addEventListener("input", Live.search);
    Live.follow(Live.refreshPage);
  }
});

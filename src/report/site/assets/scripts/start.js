// Starts whatever this page holds.
"use strict";

// Before the first paint, so that the other theme never flashes.
Page.keepTheme();
// An address that the reader has chosen is not overwritten by one that was still waiting.
addEventListener("hashchange", () => (Page.address.wanted = undefined));

document.addEventListener("DOMContentLoaded", () => {
  const feedback = document.getElementById("feedback");
  if (feedback && !(feedback.hidden = new URLSearchParams(location.search).has("match"))) return;
  if (document.getElementById("viewer")) ReplayViewer.open();
  else if (document.getElementById("presenter")) Presenter.open();
  else {
    document.addEventListener("input", Live.search);
    Live.follow(Live.refreshPage);
  }
});

// Shows a match's picture, caption, graph, log and banner, for both the viewer and the presenter.
/* exported MatchDisplay */
"use strict";

class MatchDisplay {
  static MOST_EVENTS = 100;
  /** The graph in the presenter is at least this many frames wide. */
  static SHORTEST_GRAPH = 60;

  /**
   * @param {Timeline} timeline
   * @param {((index: number) => void) | null} seek Null in the presenter, which must not reveal
   *   later frames.
   */
  constructor(timeline, seek) {
    this.timeline = timeline;
    this.seek = seek;
    this.at = -1;
    /** @type {FilmScene | null} */
    this.scene = null;
    this.events = [...timeline.frames.keys()].filter((index) => timeline.frames[index].notable);
    this.logged = -1;
    // The graph needs only the frames on either side of a change.
    const sameScores = (/** @type {number} */ a, /** @type {number} */ b) =>
      String(timeline.frames[a]?.scores) === String(timeline.frames[b]?.scores);
    this.corners = [...timeline.frames.keys()].filter(
      (at) => !sameScores(at - 1, at) || !sameScores(at, at + 1),
    );
  }

  /**
   * @param {number} index
   * @param {number} [ms] How long it will stay, if the match is playing.
   */
  show(index, ms) {
    const { timeline } = this;
    const { game, names } = timeline.film.about;
    const { scene, viewer } = timeline.picture(index);
    const isNextFrame = ms !== undefined || index === this.at + 1;
    const isAnimated = index > this.at && isNextFrame && viewer === timeline.viewer;
    const picture = Painters.paint(game, scene, {
      names,
      viewer,
      before: isAnimated ? this.scene : null,
    });
    picture.style.setProperty("--paint-time", `${Math.max(0, Math.min(ms ?? 250, 700))}ms`);
    Page.find("picture").replaceChildren(picture);
    Page.find("caption").textContent = timeline.frames[index].caption;
    if (!this.seek) this.plot(index, Math.max(index * 1.1, MatchDisplay.SHORTEST_GRAPH));
    else if (this.at < 0) this.plot(timeline.end, timeline.end);
    Page.find("graph").style.setProperty("--played", `${(100 * index) / timeline.end}%`);
    this.at = index;
    this.scene = scene;
    this.log();
  }

  /**
   * Draws each seat's score up to a frame.
   * @param {number} until
   * @param {number} span How many frames the graph's width represents.
   */
  plot(until, span) {
    const { svg, seatClass } = Drawing;
    const { frames, film } = this.timeline;
    const points = [...this.corners.filter((at) => at < until), until].filter(
      (at) => frames[at].scores,
    );
    const all = points.flatMap((at) => frames[at].scores ?? []);
    const low = all.reduce((a, b) => Math.min(a, b), 0);
    const high = all.reduce((a, b) => Math.max(a, b), 0);
    const line = (/** @type {number} */ seat) => {
      const height = (/** @type {number} */ at) =>
        ((frames[at].scores?.[seat] ?? 0) - low) / (high - low);
      // Offset each line slightly, so that equal scores do not overlap.
      const shift = (4 * seat) / film.about.names.length;
      const corners = points.map((at) => `${(100 * at) / span},${92 - 86 * height(at) + shift}`);
      return svg("polyline", seatClass(seat), { points: corners.join(" ") });
    };
    const lines = high > low ? [...film.about.names.keys()].map(line) : [];
    const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
    Page.find("graph").replaceChildren(svg("svg", "", frame, ...lines));
  }

  /** Lists what has happened so far, the latest first. */
  log() {
    const count = this.events.findLastIndex((index) => index <= this.at) + 1;
    if (count === this.logged) return;
    this.logged = count;
    const line = (/** @type {number} */ index) => {
      const { tick, caption } = this.timeline.frames[index];
      const words = Page.make(
        this.seek ? "button" : "p",
        "",
        Page.make("small", "", String(tick)),
        caption,
      );
      words.onclick = () => this.seek?.(index);
      return Page.make("li", "", words);
    };
    const latest = this.events.slice(Math.max(0, count - MatchDisplay.MOST_EVENTS), count);
    Page.find("log").replaceChildren(...latest.reverse().map(line));
  }

  /**
   * Shows the result banner, or hides it if `words` is empty.
   * @param {string} words
   * @param {number} [seat] The winner, whose colour it has.
   * @param {(Node | string)[]} [lines]
   */
  static banner(words, seat = -1, lines = []) {
    Object.assign(Page.find("banner"), { hidden: !words, className: `seat-${seat}` });
    Page.find("verdict").textContent = words;
    Page.find("seats").replaceChildren(...lines.map((line) => Page.make("li", "", line)));
  }

  /** Clears the previous match from the screen. */
  static clear() {
    for (const id of ["picture", "caption", "graph", "log"]) Page.find(id).replaceChildren();
    MatchDisplay.banner("");
  }
}

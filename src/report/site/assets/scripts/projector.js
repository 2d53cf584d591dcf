// What the viewer and the presenter both show of a match: its picture, caption, graph, log and banner.
/* exported Projector */
"use strict";

class Projector {
  static MOST_EVENTS = 100;
  /** The graph in the presenter is at least so many frames wide. */
  static SHORTEST_GRAPH = 60;

  /**
   * @param {Reel} reel
   * @param {((index: number) => void) | null} seek Without it there is an audience, and nothing looks ahead.
   */
  constructor(reel, seek) {
    this.reel = reel;
    this.seek = seek;
    this.at = -1;
    /** @type {FilmScene | null} */
    this.scene = null;
    this.events = [...reel.frames.keys()].filter((index) => reel.frames[index].notable);
    this.logged = -1;
    // The graph needs only the frames on either side of a change.
    const level = (/** @type {number} */ a, /** @type {number} */ b) =>
      String(reel.frames[a]?.scores) === String(reel.frames[b]?.scores);
    this.corners = [...reel.frames.keys()].filter((at) => !level(at - 1, at) || !level(at, at + 1));
  }

  /**
   * @param {number} index
   * @param {number} [ms] How long it will stay, if the match is playing.
   */
  show(index, ms) {
    const { reel } = this;
    const { game, names } = reel.film.about;
    const { scene, viewer } = reel.picture(index);
    const follows = index > this.at && (ms !== undefined || index === this.at + 1) && viewer === reel.viewer;
    const picture = Painters.paint(game, scene, { names, viewer, before: follows ? this.scene : null });
    picture.style.setProperty("--paint-time", `${Math.max(0, Math.min(ms ?? 250, 700))}ms`);
    Page.find("picture").replaceChildren(picture);
    Page.find("caption").textContent = reel.frames[index].caption;
    if (!this.seek) this.plot(index, Math.max(index * 1.1, Projector.SHORTEST_GRAPH));
    else if (this.at < 0) this.plot(reel.end, reel.end);
    Page.find("graph").style.setProperty("--played", `${(100 * index) / reel.end}%`);
    [this.at, this.scene] = [index, scene];
    this.log();
  }

  /**
   * Draws each seat's score up to a frame.
   * @param {number} until
   * @param {number} span How many frames the width stands for.
   */
  plot(until, span) {
    const { svg, seatClass } = Painters.tools;
    const { frames, film } = this.reel;
    const points = [...this.corners.filter((at) => at < until), until].filter((at) => frames[at].scores);
    const all = points.flatMap((at) => frames[at].scores ?? []);
    const [low, high] = [all.reduce((a, b) => Math.min(a, b), 0), all.reduce((a, b) => Math.max(a, b), 0)];
    const line = (/** @type {number} */ seat) => {
      const height = (/** @type {number} */ at) => ((frames[at].scores?.[seat] ?? 0) - low) / (high - low);
      // Level seats lie side by side, not on each other.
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
      const { tick, caption } = this.reel.frames[index];
      const words = Page.make(this.seek ? "button" : "p", "", Page.make("small", "", String(tick)), caption);
      words.onclick = () => this.seek?.(index);
      return Page.make("li", "", words);
    };
    const latest = this.events.slice(Math.max(0, count - Projector.MOST_EVENTS), count);
    Page.find("log").replaceChildren(...latest.reverse().map(line));
  }

  /**
   * Puts up the result, or with no words takes it down.
   * @param {string} words
   * @param {number} [seat] The winner, whose colour it has.
   * @param {(Node | string)[]} [lines]
   */
  static banner(words, seat = -1, lines = []) {
    Object.assign(Page.find("banner"), { hidden: !words, className: `seat-${seat}` });
    Page.find("verdict").textContent = words;
    Page.find("seats").replaceChildren(...lines.map((line) => Page.make("li", "", line)));
  }

  /** Takes the last match off the screen. */
  static clear() {
    for (const id of ["picture", "caption", "graph", "log"]) Page.find(id).replaceChildren();
    Projector.banner("");
  }
}

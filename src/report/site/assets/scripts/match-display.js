// Shows a match's picture, caption, graph, log and banner, for both the viewer and the presenter.
/* exported MatchDisplay */
"use strict";

class MatchDisplay {
  /** The graph in the presenter is at least this many frames wide. */
  static SHORTEST_GRAPH = 60;
  /** A caption with more letters than this does not fit on a phone at the usual size. */
  static LONG_CAPTION = 100;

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
    this.graph = new ScoreGraph(timeline);
    this.log = new EventLog(timeline, seek);
  }

  /**
   * @param {number} index
   * @param {number} [ms] How long it will stay, if the match is playing.
   */
  show(index, ms) {
    const { timeline } = this;
    const { game, names } = timeline.film.about;
    const { scene, viewer } = timeline.picture(index);
    const frame = timeline.frames[index];
    const isNextFrame = ms !== undefined || index === this.at + 1;
    const isAnimated = index > this.at && isNextFrame && viewer === timeline.viewer;
    const picture = Painters.paint(game, scene, {
      names,
      viewer,
      forfeited: timeline.forfeitedBy(index),
      // The position before a fault is a seat's view, which may hide what the spectator's showed.
      impacts: frame.part === 0 ? [] : frame.impacts,
      before: isAnimated ? this.scene : null,
    });
    picture.style.setProperty("--paint-time", `${Math.max(0, Math.min(ms ?? 250, 700))}ms`);
    Page.find("picture").replaceChildren(picture);
    const caption = ms === undefined ? frame.caption : timeline.pace.captions[index];
    Page.find("caption").textContent = caption;
    Page.find("caption").classList.toggle("long", caption.length > MatchDisplay.LONG_CAPTION);
    if (!this.seek) this.graph.plot(index, Math.max(index * 1.1, MatchDisplay.SHORTEST_GRAPH));
    else if (this.at < 0) this.graph.plot(timeline.end, timeline.end);
    Page.find("graph").style.setProperty("--played", `${(100 * index) / timeline.end}%`);
    this.at = index;
    this.scene = scene;
    this.log.show(index);
  }

  /**
   * Shows the result banner, or hides it if `words` is empty.
   * @param {string} words
   * @param {number} [seat] The winner, whose colour it has.
   * @param {(Node | string)[]} [lines]
   */
  static banner(words, seat = -1, lines = []) {
    Object.assign(Page.find("banner"), { hidden: !words, className: `seat-${seat}` });
    Page.find("verdict").replaceChildren(...(words ? Plates.wrappable(words) : []));
    Page.find("seats").replaceChildren(...lines.map((line) => Page.make("li", "", line)));
  }

  /** Clears the previous match from the screen. */
  static clear() {
    for (const id of ["picture", "caption", "graph", "log"]) Page.find(id).replaceChildren();
    MatchDisplay.banner("");
  }
}

// The graph of each seat's score through a match.
/* exported ScoreGraph */
"use strict";

class ScoreGraph {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    const { frames } = timeline;
    const sameScores = (/** @type {number} */ a, /** @type {number} */ b) =>
      String(frames[a]?.scores) === String(frames[b]?.scores);
    /** The graph needs only the frames on either side of a change. */
    this.corners = [...frames.keys()].filter(
      (at) => !sameScores(at - 1, at) || !sameScores(at, at + 1),
    );
  }

  /**
   * Draws the scores up to a frame. Nothing in the graph depends on later frames.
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
    const seats = high > low ? [...film.about.names.keys()] : [];

    /** @type {(seat: number, at: number) => number[]} */
    const position = (seat, at) => {
      const height = ((frames[at].scores?.[seat] ?? 0) - low) / (high - low);
      // Offset each line slightly, so that equal scores do not overlap.
      return [(100 * at) / span, 86 - 76 * height + (4 * seat) / seats.length];
    };
    const line = (/** @type {number} */ seat) =>
      svg("polyline", seatClass(seat), { points: points.map((at) => position(seat, at)).join(" ") });
    // Lines can end at the same height, so each has its seat's number at another point in time.
    const badge = (/** @type {number} */ seat) => {
      const wanted = Math.round(until * (0.25 + (0.6 * (seat + 0.5)) / seats.length));
      const [x, y] = position(seat, frames[wanted].scores ? wanted : points[0]);
      const element = Page.make("b", `seat-number seat-${seat}`, String(seat));
      element.title = film.about.names[seat];
      Object.assign(element.style, { left: `${x}%`, top: `${y}%` });
      return element;
    };

    const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
    const parts = [svg("svg", "", box, ...seats.map(line)), ...seats.map(badge)];
    if (seats.length) {
      const { measure } = frames[points[points.length - 1]];
      parts.push(
        Page.make("small", "highest", `${measure} ${Plates.figure(high)}`),
        Page.make("small", "lowest", Plates.figure(low)),
      );
    }
    parts.push(Page.make("small", "latest", `${film.unit} ${frames[until].tick}`));
    Page.find("graph").replaceChildren(...parts);
  }
}

// The bracket between two series of the presenter, with no more in it than the audience has seen.
/* exported Bracket */
"use strict";

/** @typedef {{name: string, rounds: number[]}} FinalsColumn */

class Bracket {
  static MOST_COLUMNS = 4;

  /**
   * @param {Programme} programme
   * @param {Place} place
   */
  constructor(programme, place) {
    this.programme = programme;
    this.finals = programme.finals;
    this.place = place;
  }

  show() {
    const ladder = Page.find("ladder");
    ladder.classList.toggle("tree", this.finals.tree);
    ladder.replaceChildren(...this.columns());
    Bracket.fit();
  }

  /** Makes the type as large as lets the whole bracket be seen, and scrolls only if that would be too small to read. */
  static fit() {
    const ladder = Page.find("ladder");
    for (let size = Math.max(14, innerWidth / 58); size >= 10; size -= 1) {
      ladder.style.fontSize = `${size}px`;
      if (ladder.scrollHeight <= ladder.clientHeight && ladder.scrollWidth <= ladder.clientWidth) break;
    }
    ladder.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * What is on screen during a round: the rounds near it on its side of the bracket.
   * @param {number} now
   * @returns {FinalsColumn[]}
   */
  layout(now) {
    const { rounds } = this.finals;
    const on = (/** @type {string} */ side) => [...rounds.keys()].filter((round) => rounds[round].side === side);
    const alone = (/** @type {number} */ round) => ({ name: rounds[round].name, rounds: [round] });
    const own = on(rounds[now]?.side);
    if (rounds[now]?.side === "finals") {
      const feeders = ["winners", "losers"].flatMap((side) => on(side).slice(-1));
      const name = feeders.map((round) => rounds[round].name).join(" and ");
      // A column for the reset would tell who wins the grand final.
      return [{ name, rounds: feeders }, ...own.filter((round) => round <= now).map(alone)];
    }
    const first = Math.max(0, Math.min(own.indexOf(now), own.length - Bracket.MOST_COLUMNS));
    return own.slice(first, first + Bracket.MOST_COLUMNS).map(alone);
  }

  columns() {
    const latest = this.programme.steps.findLast((it) => it.series && Programme.compare(it.place, this.place) <= 0);
    const layout = this.layout((latest?.place[0] ?? 1) - 1);
    const heights = layout.map(({ rounds }) => rounds.flatMap((round) => this.finals.rounds[round].slots).length);
    return layout.map(({ name, rounds }, at) => {
      const slots = rounds.flatMap((round) => this.slots(round));
      return Page.make("section", heights[at] === heights[at + 1] ? "straight" : "", Page.make("h3", "", name), ...slots);
    });
  }

  /** @param {number} round */
  slots(round) {
    const { slots, series: all } = this.finals.rounds[round];
    const waiting = all.filter((series) => !series.third_place);
    const filled = (/** @type {string} */ kind, /** @type {FinalsSeries | undefined} */ series) =>
      Page.make("div", kind, this.card(series, round));
    return [
      ...slots.map((used) => (used ? filled("slot", waiting.shift()) : Page.make("div", "slot gap"))),
      ...all.filter((series) => series.third_place).map((series) => filled("third", series)),
    ];
  }

  /**
   * @param {FinalsSeries | undefined} series
   * @param {number} round
   */
  card(series, round) {
    const { programme, place } = this;
    // The known come first: a gap above one would tell that a higher seed is to join it.
    const known = [...(series?.names.keys() ?? [])].filter((at) => programme.isKnown(series?.names[at] ?? "", round, place));
    if (!series || known.length === 0) {
      return Page.make("div", "series undrawn", series?.third_place ? "Third place" : "To be decided");
    }
    const points = programme.shown(series, place).at(-1)?.points ?? [];
    const isOver = programme.isOver(series, place);
    const card = Page.make("div", programme.at(place).series === series ? "series current" : "series");
    for (const at of known) {
      const won = isOver && series.winners.includes(at);
      const name = Page.make("span", "name", series.names[at]);
      const parts = [Page.make("small", "", String(series.seeds[at] ?? "")), name, won ? Page.make("i", "", "✓") : ""];
      card.append(Page.make("div", won ? "entrant won" : "entrant", ...parts, Page.make("b", "", points[at] ?? "")));
    }
    if (known.length < series.names.length) card.append(Page.make("div", "entrant fine", "To be decided"));
    const notes = {
      bye: series.names.length === 1,
      "third place": series.third_place,
      "level: won on seed": isOver && series.on_seed,
      "under a ruling": programme.shown(series, place).some((match) => match.ruling),
      "⚑ flagged": series.flagged && known.length === series.names.length,
    };
    const tags = Object.entries(notes).flatMap(([note, applies]) => (applies ? [Page.make("span", "tag", note)] : []));
    if (tags.length) card.append(Page.make("div", "foot", ...tags));
    return card;
  }
}

// The bracket that the presenter shows between series. It holds only results that the audience has
// seen.
/* exported Bracket */
"use strict";

/** @typedef {{name: string, rounds: number[]}} FinalsColumn */

class Bracket {
  static MOST_COLUMNS = 4;

  /** @param {FinalsShow} show */
  constructor(show) {
    this.show = show;
    this.finals = show.finals;
  }

  draw() {
    const ladder = Page.find("ladder");
    ladder.classList.toggle("tree", this.finals.tree);
    ladder.replaceChildren(...this.columns());
    Bracket.fit();
  }

  /**
   * Picks the largest font that fits the whole bracket. It scrolls only if that would be
   * unreadable.
   */
  static fit() {
    const ladder = Page.find("ladder");
    for (let size = Math.max(14, innerWidth / 58); size >= 10; size -= 1) {
      ladder.style.fontSize = `${size}px`;
      const fits =
        ladder.scrollHeight <= ladder.clientHeight && ladder.scrollWidth <= ladder.clientWidth;
      if (fits) break;
    }
    ladder.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * The columns shown during a round: the nearby rounds on the same side of the bracket.
   * @param {number} currentRound
   * @returns {FinalsColumn[]}
   */
  layout(currentRound) {
    const { rounds } = this.finals;
    const roundsOn = (/** @type {string} */ side) =>
      [...rounds.keys()].filter((round) => rounds[round].side === side);
    const ownColumn = (/** @type {number} */ round) => ({
      name: rounds[round].name,
      rounds: [round],
    });
    const own = roundsOn(rounds[currentRound]?.side);
    if (rounds[currentRound]?.side === "finals") {
      const feeders = ["winners", "losers"].flatMap((side) => roundsOn(side).slice(-1));
      const name = feeders.map((round) => rounds[round].name).join(" and ");
      // A column for the reset would reveal who wins the grand final.
      return [
        { name, rounds: feeders },
        ...own.filter((round) => round <= currentRound).map(ownColumn),
      ];
    }
    const first = Math.max(
      0,
      Math.min(own.indexOf(currentRound), own.length - Bracket.MOST_COLUMNS),
    );
    return own.slice(first, first + Bracket.MOST_COLUMNS).map(ownColumn);
  }

  columns() {
    const layout = this.layout(this.show.round());
    const heights = layout.map(
      ({ rounds }) => rounds.flatMap((round) => this.finals.rounds[round].slots).length,
    );
    return layout.map(({ name, rounds }, at) => {
      const slots = rounds.flatMap((round) => this.slots(round));
      const className = heights[at] === heights[at + 1] ? "straight" : "";
      return Page.make("section", className, Page.make("h3", "", name), ...slots);
    });
  }

  /** @param {number} round */
  slots(round) {
    const { slots, series: all } = this.finals.rounds[round];
    const waiting = all.filter((series) => !series.third_place);
    const filled = (/** @type {string} */ kind, /** @type {FinalsSeries | undefined} */ series) =>
      Page.make("div", kind, this.card(series));
    return [
      ...slots.map((used) =>
        used ? filled("slot", waiting.shift()) : Page.make("div", "slot gap"),
      ),
      ...all.filter((series) => series.third_place).map((series) => filled("third", series)),
    ];
  }

  /** @param {FinalsSeries | undefined} series */
  card(series) {
    const soFar = series && this.show.soFar(series);
    if (!series || !soFar?.names.length) {
      const words = series?.third_place ? "Third place" : "To be decided";
      return Page.make("div", "series undrawn", words);
    }
    const { names, isDrawn, isOver } = soFar;
    // That a series survived a redraw would give away the result of the one before it.
    const matches = isDrawn ? soFar.matches : [];
    const card = Page.make("div", this.show.step?.series === series ? "series current" : "series");
    // Known entrants come first, because a gap above one would reveal that a higher seed will join
    // it.
    for (const name of names) {
      const at = series.names.indexOf(name);
      const won = isOver && series.winners.includes(at);
      const parts = [
        Page.make("small", "", String(series.seeds[at] ?? "")),
        Page.make("span", "name", name),
        won ? Page.make("i", "", "✓") : "",
        Page.make("b", "", matches.at(-1)?.points[at] ?? ""),
      ];
      card.append(Page.make("div", won ? "entrant won" : "entrant", ...parts));
    }
    if (!isDrawn) card.append(Page.make("div", "entrant fine", "To be decided"));
    const notes = {
      bye: series.names.length === 1,
      "third place": series.third_place,
      "level: won on seed": isOver && series.on_seed,
      "under a ruling": matches.some((match) => match.ruling),
      "⚑ flagged": isDrawn && series.flagged_by,
    };
    const tags = [];
    for (const [note, applies] of Object.entries(notes)) {
      if (applies) tags.push(Page.make("span", "tag", note));
    }
    if (tags.length) card.append(Page.make("div", "foot", ...tags));
    return card;
  }
}

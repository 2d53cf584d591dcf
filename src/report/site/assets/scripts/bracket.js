// The bracket that the presenter shows between series. It holds only results that the audience has
// seen.
/* exported Bracket */
"use strict";

/** @typedef {{name: string, rounds: number[]}} FinalsColumn */

class Bracket {
  static MOST_COLUMNS = 4;

  /**
   * @param {FinalsSequence} sequence
   * @param {FinalsPlace} place
   */
  constructor(sequence, place) {
    this.sequence = sequence;
    this.finals = sequence.finals;
    this.place = place;
  }

  show() {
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
    const latest = this.sequence.steps.findLast(
      (step) => step.series && FinalsSequence.compare(step.place, this.place) <= 0,
    );
    const layout = this.layout((latest?.place[0] ?? 1) - 1);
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
      Page.make("div", kind, this.card(series, round));
    return [
      ...slots.map((used) =>
        used ? filled("slot", waiting.shift()) : Page.make("div", "slot gap"),
      ),
      ...all.filter((series) => series.third_place).map((series) => filled("third", series)),
    ];
  }

  /**
   * @param {FinalsSeries | undefined} series
   * @param {number} round
   */
  card(series, round) {
    const { sequence, place } = this;
    // Known entrants come first, because a gap above one would reveal that a higher seed will join
    // it.
    const known = [...(series?.names.keys() ?? [])].filter((at) =>
      sequence.isKnown(series?.names[at] ?? "", round, place),
    );
    if (!series || known.length === 0) {
      return Page.make(
        "div",
        "series undrawn",
        series?.third_place ? "Third place" : "To be decided",
      );
    }
    const points = sequence.shown(series, place).at(-1)?.points ?? [];
    const isOver = sequence.isOver(series, place);
    const card = Page.make(
      "div",
      sequence.at(place).series === series ? "series current" : "series",
    );
    for (const at of known) {
      const won = isOver && series.winners.includes(at);
      const name = Page.make("span", "name", series.names[at]);
      const parts = [
        Page.make("small", "", String(series.seeds[at] ?? "")),
        name,
        won ? Page.make("i", "", "✓") : "",
      ];
      card.append(
        Page.make(
          "div",
          won ? "entrant won" : "entrant",
          ...parts,
          Page.make("b", "", points[at] ?? ""),
        ),
      );
    }
    if (known.length < series.names.length) {
      card.append(Page.make("div", "entrant fine", "To be decided"));
    }
    const notes = {
      bye: series.names.length === 1,
      "third place": series.third_place,
      "level: won on seed": isOver && series.on_seed,
      "under a ruling": sequence.shown(series, place).some((match) => match.ruling),
      "⚑ flagged": series.flagged && known.length === series.names.length,
    };
    const tags = [];
    for (const [note, applies] of Object.entries(notes)) {
      if (applies) tags.push(Page.make("span", "tag", note));
    }
    if (tags.length) card.append(Page.make("div", "foot", ...tags));
    return card;
  }
}

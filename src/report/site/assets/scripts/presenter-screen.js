// Draws one moment of the show: a match with its scoreboard, or else the bracket.
/* exported PresenterScreen */
"use strict";

class PresenterScreen {
  static NO_SERVER = "Waiting for the server";

  constructor() {
    /** The replay on screen. @type {MatchDisplay | null} */
    this.display = null;
  }

  /**
   * @param {FinalsShow} show
   * @param {ReplayLoader | null} loader The replay of its match, if it has one.
   * @param {number} frame How far that replay has been played.
   */
  draw(show, loader, frame) {
    // A replay usually arrives at once, so the previous screen stays until it is late.
    if (loader?.state === "loading") return;
    const isLate = loader?.state === "late";
    const hasMatch = !isLate && (show.phase === "replay" || show.phase === "result");
    const isCrowned = show.phase === "end" && Boolean(show.finals.ending?.champion);
    Page.find("scoreboard").hidden = !hasMatch;
    Page.find("match").hidden = !hasMatch;
    Page.find("ladder").hidden = hasMatch;
    Page.find("give-up").hidden = !isLate;
    Page.find("presenter").classList.toggle("crowned", isCrowned);
    Page.showText("billing", PresenterScreen.heading(show, hasMatch));
    const problem = loader?.problem ?? null;
    Page.showText("problem", problem && `There is no replay to show: ${problem}.`);
    Page.showText("ruling", RulingNotices.of(show).join("\n"));
    PresenterScreen.announce(isLate ? PresenterScreen.NO_SERVER : PresenterScreen.headline(show));

    this.drawReplay(loader?.film ?? null, show.phase === "result" ? Infinity : frame);
    if (hasMatch && show.step) this.drawScore(show, show.step);
    else new Bracket(show).draw();
  }

  /**
   * @param {FinalsShow} show
   * @param {boolean} hasMatch
   */
  static heading({ step, finals }, hasMatch) {
    if (!step) return finals.description || "Finals";
    const round = step.series.third_place ? "Third place" : finals.rounds[step.round].name;
    return hasMatch ? `${round}, match ${step.number}` : round;
  }

  /** @param {FinalsShow} show */
  static headline({ phase, step, finals }) {
    const champion = finals.ending?.champion;
    switch (phase) {
      case "introduction":
        return `Next: ${step?.series.names.join(" v ")}`;
      case "unplayed":
        return "Waiting for the next match";
      case "replay":
        return "";
      case "result":
        return `Match ${step?.number}: ${step?.match?.outcome}`;
      case "undrawn":
        return "Waiting for the draw";
      case "end":
        return champion ? `Champion: ${champion}` : "No champion";
    }
  }

  /** @param {string} words */
  static announce(words) {
    const announcement = Page.find("announcement");
    // A screen reader would read the same words out again.
    if (announcement.textContent === words) return;
    announcement.textContent = words;
    announcement.className = words.length > 50 ? "long" : "";
  }

  /**
   * @param {Film | null} film
   * @param {number} frame
   */
  drawReplay(film, frame) {
    if (!film || film !== this.display?.timeline.film) {
      MatchDisplay.clear();
      Page.find("match").dataset.id = film?.about.id ?? "";
      this.display = film && new MatchDisplay(film.timeline(null), null);
    }
    if (!this.display) return;
    const wanted = Math.min(frame, this.display.timeline.end);
    if (wanted !== this.display.at) this.display.show(wanted);
  }

  /**
   * Draws the series' score, and the banner of a match that is over.
   * @param {FinalsShow} show
   * @param {FinalsStep} step
   */
  drawScore(show, { series, match }) {
    const film = this.display?.timeline.film;
    // In seat order, each name has the side and colour of its pieces in this match.
    const seating = film?.about.names ?? series.names;
    const { matches } = show.soFar(series);
    const side = (/** @type {string} */ name, /** @type {number} */ seat) => {
      const points = matches.at(-1)?.points[series.names.indexOf(name)] ?? "0";
      return Page.make("div", `seat-${seat}`, Plates.name(name), Page.make("b", "", points));
    };
    Page.find("scoreboard").replaceChildren(...seating.map(side));
    if (!match || show.phase !== "result") return MatchDisplay.banner("");

    // A ruling replaces the places that the match was played to.
    /** @type {(Node | string)[]} */
    const notes = match.ruling ? [match.ruling] : (film?.ranking() ?? []);
    if (matches.length === series.matches.length) {
      const winners = series.winners.map((at) => series.names[at]).join(" and ");
      notes.push(series.on_seed ?? `${winners || "Nobody"} won the series.`);
    }
    // Any other outcome begins with a name, which keeps its case.
    const { outcome, winner } = match;
    const words = winner ? outcome : outcome[0].toUpperCase() + outcome.slice(1);
    MatchDisplay.banner(words, seating.indexOf(winner ?? ""), notes);
  }
}

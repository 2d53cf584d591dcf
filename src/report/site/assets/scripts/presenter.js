// Presents the finals on a big screen. It never reveals a result early, and waits for missing data.
/* exported Presenter */
"use strict";

class Presenter {
  /** How long the bracket, and a match's result, stay up at normal speed. */
  static PAUSE_MS = 6000;
  static RULING_MS = 20_000;

  /** @param {FinalsSequence} sequence */
  constructor(sequence) {
    this.sequence = sequence;
    this.speed = Page.find("speed", HTMLSelectElement);
    this.place = sequence.steps[0].place;
    /** What is on screen. A ruling may since have taken it out of the sequence. */
    this.step = sequence.steps[0];
    this.playing = false;
    /** Null if no replay is on screen. @type {MatchDisplay | null} */
    this.display = null;
    /** Whether that match's result is being shown. */
    this.ended = false;
    /** Whether its replay failed to load, and will be requested again. */
    this.stalled = false;
    /** Where that replay is to begin. @type {number | undefined} */
    this.wantedFrame = undefined;
    /** Key presses and updates are handled in order, each after the previous one has been shown. */
    this.queue = Promise.resolve();
    /** Cancels the next automatic step. */
    this.cancel = () => {};
  }

  static async fetchSequence() {
    return new FinalsSequence(/** @type {Finals} */ (await Film.fetchData("finals.js")));
  }

  static async open() {
    const sequence = await Presenter.fetchSequence().catch(() => null);
    Page.showText("announcement", sequence ? " " : "Waiting for the server");
    if (!sequence) {
      setTimeout(Presenter.open, Live.INTERVAL_MS);
      return;
    }

    const presenter = new Presenter(sequence);
    presenter.bind();
    presenter.enqueue(() => presenter.followUrl());
    Live.follow(async ({ isAnotherRun }) => {
      if (isAnotherRun) return location.replace(location.pathname);
      const fresh = await Presenter.fetchSequence();
      presenter.enqueue(() => presenter.update(fresh));
    });
  }

  /** @param {() => Promise<void> | void} action */
  enqueue(action) {
    this.queue = this.queue.then(action).catch(reportError);
  }

  bind() {
    const toggle = () => {
      this.playing = !this.playing;
      this.enqueue(() => this.schedule());
    };
    // A key that was pressed while a replay was failing to load must not skip it later.
    const skip = () => {
      if (!this.stalled) this.enqueue(() => this.skip());
    };
    const back = () =>
      this.enqueue(() => this.enter((this.sequence.before(this.place) ?? this.step).place));
    Page.find("play").onclick = toggle;
    Page.find("skip").onclick = skip;
    Page.find("give-up").onclick = () => this.enqueue(() => this.showMatch(null));
    this.speed.onchange = () => this.updateUrl();
    addEventListener("hashchange", () => this.enqueue(() => this.followUrl()));
    addEventListener("resize", Bracket.fit);
    // Presentation remotes send Page Up and Page Down.
    const steps = { ArrowLeft: back, PageUp: back, ArrowRight: skip, PageDown: skip };
    const fullScreen = Page.fullScreen(document.documentElement);
    Page.bindKeys({
      " ": toggle,
      f: fullScreen,
      b: fullScreen,
      ...steps,
      ...Page.speedKeys(this.speed),
    });
  }

  async followUrl() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const number = (/** @type {string} */ key) =>
      Math.max(0, Math.floor(Number(wanted.get(key))) || 0);
    const { steps } = this.sequence;
    Page.chooseSpeed(this.speed, wanted.get("speed"));
    this.playing = wanted.has("playing");
    /** @type {FinalsPlace} */
    const place = [number("round"), number("series"), number("match")];
    const counted = steps[Math.min(number("step"), steps.length - 1)].place;
    await this.enter(wanted.has("round") ? place : counted, number("frame"));
  }

  updateUrl() {
    const [round, series, match] = this.place;
    const frame = this.display?.at ?? null;
    const playing = this.playing ? 1 : null;
    Page.updateUrl({ round, series, match, frame, speed: this.speed.value, playing });
  }

  /** @param {FinalsSequence} sequence */
  async update(sequence) {
    const through = /** @type {FinalsPlace} */ ([
      this.place[0],
      this.place[1],
      this.place[2] + Number(this.ended),
    ]);
    const known = this.sequence.rulings(through);
    this.showRulings(
      [...new Set(sequence.rulings(through))].filter((ruling) => !known.includes(ruling)),
    );
    this.sequence = sequence;
    const old = this.step;
    const step = sequence.at(this.place);
    const unplayed = sequence.steps.find((other) => other.match?.pending);
    // Do not name a champion on the basis of a match that the audience has not seen.
    if (!old.series && !step.series && unplayed) return this.enter(unplayed.place);
    const isSameSeries = String(step.series?.names) === String(old.series?.names);
    if (old.series && !isSameSeries) return this.enter([this.place[0], this.place[1], 0]);
    if (!old.match || old.match.pending || this.stalled) return this.enter(this.place);
    const stillExists = FinalsSequence.compare(step.place, this.place) === 0;
    if (stillExists && step.match?.id !== old.match.id) return this.enter(this.place);
    // The match on screen continues, even if a ruling has ended its series before it.
    this.step = { ...old, series: step.series, match: stillExists ? step.match : old.match };
    this.showScore();
    if (this.ended) this.showResult();
  }

  /** @param {string[]} rulings */
  showRulings(rulings) {
    if (rulings.length === 0) return;
    Page.showText("ruling", rulings.join(" "));
    clearTimeout(this.rulingTimer);
    this.rulingTimer = setTimeout(() => Page.showText("ruling", null), Presenter.RULING_MS);
  }

  /**
   * @param {FinalsPlace} place
   * @param {number} [frame]
   */
  async enter(place, frame = 0) {
    this.cancel();
    this.step = this.sequence.at(place);
    this.place = this.step.place;
    this.display = null;
    this.ended = false;
    const { match } = this.step;
    Page.showText("problem", null);
    if (!match || match.pending) return this.showBracket();
    const film = match.replay
      ? await Film.load(match.id).catch((/** @type {Error} */ error) => error)
      : null;
    if (film instanceof LoadError) return this.showBracket(frame);
    if (film instanceof Error) {
      Page.showText("problem", `There is no replay to show: ${film.message}.`);
    }
    this.showMatch(film instanceof Film ? film : null, frame);
  }

  schedule() {
    this.cancel();
    const { display, playing, place } = this;
    const playLabel = this.sequence.before(place) ? "Resume" : "Start";
    Page.find("play").textContent = playing ? "Pause" : playLabel;
    Page.find("presenter").classList.toggle("playing", playing);
    this.updateUrl();

    const speed = () => Number(this.speed.value);
    if (this.stalled) {
      const retry = () => this.enter(place, this.wantedFrame);
      this.cancel = this.after(() => Live.INTERVAL_MS, retry);
    } else if (playing && display && !this.ended) {
      this.cancel = display.timeline.play(display.at, speed, (at, ms) => this.showFrame(at, ms));
    } else if (playing) {
      const pause = () => Presenter.PAUSE_MS / speed();
      this.cancel = this.after(pause, () => this.skip());
    }
  }

  /**
   * Runs `action` after a delay that can change meanwhile. Returns a function that cancels it.
   * @param {() => number} delay
   * @param {() => Promise<void>} action
   */
  after(delay, action) {
    let isWanted = true;
    let begun = performance.now();
    const timer = setInterval(() => {
      if (performance.now() - begun < delay()) return;
      begun = Infinity;
      this.enqueue(() => (isWanted ? action() : undefined));
    }, 50);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }

  async skip() {
    if (this.stalled) return;
    if (this.display && !this.ended) return this.showFrame(this.display.timeline.end);
    const next = this.sequence.after(this.place);
    if (next) await this.enter(next.place);
    else this.schedule();
  }

  heading() {
    const { series, place } = this.step;
    const round = series?.third_place
      ? "Third place"
      : series && this.sequence.finals.rounds[place[0] - 1].name;
    if (!round) return this.sequence.finals.description || "Finals";
    return place[2] ? `${round}, match ${place[2]}` : round;
  }

  /** @param {number} [wantedFrame] The first frame to show of a replay that failed to load. */
  showBracket(wantedFrame) {
    const { series, match } = this.step;
    const { final } = this.sequence;
    this.stalled = wantedFrame !== undefined;
    this.wantedFrame = wantedFrame;
    Page.find("scoreboard").hidden = true;
    Page.find("match").hidden = true;
    Page.find("ladder").hidden = false;
    Page.find("give-up").hidden = !this.stalled;
    Page.showText("billing", this.heading());
    if (this.stalled) {
      this.announce("Waiting for the server");
    } else if (match) {
      this.announce("Waiting for the next match");
    } else if (series) {
      this.announce(`Next: ${series.names.join(" v ")}`);
    } else {
      this.announce(final ? `Champion: ${final.names[final.winners[0]]}` : "Waiting for the draw");
    }
    if (series?.flagged && !match) {
      this.showRulings([
        "A ruling has changed a result that this series was drawn from. It stands.",
      ]);
    }
    Page.find("presenter").classList.toggle("crowned", !series && Boolean(final));
    new Bracket(this.sequence, this.place).show();
    this.schedule();
  }

  /**
   * @param {Film | null} film Without one, as when a ruling decided the match, only the result is
   *   shown.
   * @param {number} [frame]
   */
  showMatch(film, frame = 0) {
    Page.find("scoreboard").hidden = false;
    Page.find("match").hidden = false;
    Page.find("ladder").hidden = true;
    Page.find("give-up").hidden = true;
    Page.find("presenter").classList.remove("crowned");
    Page.showText("billing", this.heading());
    this.announce("");
    MatchDisplay.clear();
    this.stalled = false;
    this.display = film && new MatchDisplay(film.timeline(null), null);
    this.showScore();
    this.showFrame(frame);
    this.schedule();
  }

  /**
   * @param {number} frame
   * @param {number} [ms]
   */
  showFrame(frame, ms) {
    const end = this.display?.timeline.end ?? 0;
    this.display?.show(Math.min(frame, end), ms);
    this.updateUrl();
    if (frame < end) return;
    this.ended = true;
    this.showScore();
    this.showResult();
    this.schedule();
  }

  /** The names in seat order, so that each has the side and colour of its pieces in this match. */
  seating() {
    return this.display?.timeline.film.about.names ?? this.step.series?.names ?? [];
  }

  showResult() {
    const { series, match, place } = this.step;
    if (!series || !match) return;
    const about = this.display?.timeline.film.about;
    const forfeits =
      about?.names.filter((_, seat) => about.forfeited[seat]).map((name) => `${name} forfeited.`) ??
      [];
    const counts = place[2] <= series.matches.length;
    const isLast = place[2] >= series.matches.length && series.winners.length > 0;
    const seriesResult = `${series.winners.map((at) => series.names[at]).join(" and ")} won the series.`;

    const notes = [...forfeits];
    if (match.ruling) notes.push(match.ruling);
    if (!counts) notes.push("After a ruling, this match does not count.");
    if (isLast) notes.push(series.on_seed ?? seriesResult);

    const words = match.outcome.replace(
      /^(a draw|void)$/,
      (word) => word[0].toUpperCase() + word.slice(1),
    );
    MatchDisplay.banner(words, this.seating().indexOf(match.winner ?? ""), notes);
    this.announce(`Match ${place[2]}: ${match.outcome}`);
  }

  showScore() {
    const { series, place } = this.step;
    const played = series?.matches.slice(0, place[2] - Number(!this.ended)).at(-1);
    const side = (/** @type {string} */ name, /** @type {number} */ seat) => {
      const points = played?.points[series?.names.indexOf(name) ?? 0] ?? "0";
      return Page.make(
        "div",
        `seat-${seat}`,
        Plates.name(name),
        Page.make("b", "", points),
      );
    };
    Page.find("scoreboard").replaceChildren(...this.seating().map(side));
  }

  /** @param {string} words */
  announce(words) {
    Object.assign(Page.find("announcement"), {
      textContent: words,
      className: words.length > 50 ? "long" : "",
    });
  }
}

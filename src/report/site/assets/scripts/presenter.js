// The finals on a big screen. Nothing on it is ahead of the moment, and it waits for whatever it lacks.
/* exported Presenter */
"use strict";

class Presenter {
  /** How long the bracket, and a match's result, stay up at normal speed. */
  static PAUSE_MS = 6000;
  static RULING_MS = 20_000;

  /** @param {Programme} programme */
  constructor(programme) {
    this.programme = programme;
    this.speed = Page.find("speed", HTMLSelectElement);
    this.place = programme.steps[0].place;
    /** What is on screen. A ruling may since have taken it out of the programme. */
    this.step = programme.steps[0];
    this.playing = false;
    /** Of the match on screen, unless it has no replay. @type {Projector | null} */
    this.projector = null;
    /** Whether that match's result is up. */
    this.ended = false;
    /** Whether its replay has failed to arrive, and is to be asked for again. */
    this.stalled = false;
    /** Where that replay is to begin. @type {number | undefined} */
    this.wantedFrame = undefined;
    /** Keys and news are dealt with one after the other, each when the last has been shown. */
    this.queue = Promise.resolve();
    /** Calls off whatever was to happen next by itself. */
    this.cancel = () => {};
  }

  static async fetchProgramme() {
    return new Programme(/** @type {Finals} */ (await Film.fetchData("finals.js")));
  }

  static async open() {
    const programme = await Presenter.fetchProgramme().catch(() => null);
    Page.tell("announcement", programme ? " " : "Waiting for the server");
    if (!programme) return void setTimeout(Presenter.open, Live.INTERVAL_MS);
    const presenter = new Presenter(programme);
    presenter.bind();
    presenter.later(() => presenter.followAddress());
    Live.follow(async ({ isAnotherRun }) => {
      if (isAnotherRun) return location.replace(location.pathname);
      const fresh = await Presenter.fetchProgramme();
      presenter.later(() => presenter.update(fresh));
    });
  }

  /** @param {() => Promise<void> | void} action */
  later(action) {
    this.queue = this.queue.then(action).catch(reportError);
  }

  bind() {
    const toggle = () => {
      this.playing = !this.playing;
      this.later(() => this.schedule());
    };
    // A key that was pressed while a replay failed to arrive must not skip it once it has.
    const skip = () => this.stalled || this.later(() => this.skip());
    const back = () => this.later(() => this.enter((this.programme.before(this.place) ?? this.step).place));
    Page.find("play").onclick = toggle;
    Page.find("skip").onclick = skip;
    Page.find("give-up").onclick = () => this.later(() => this.showMatch(null));
    this.speed.onchange = () => this.remember();
    addEventListener("hashchange", () => this.later(() => this.followAddress()));
    addEventListener("resize", Bracket.fit);
    // Page Up and Page Down are what a remote control for slides sends.
    const steps = { ArrowLeft: back, PageUp: back, ArrowRight: skip, PageDown: skip };
    const fullScreen = Page.fullScreen(document.documentElement);
    Page.bindKeys({ " ": toggle, f: fullScreen, b: fullScreen, ...steps, ...Page.speedKeys(this.speed) });
  }

  async followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const number = (/** @type {string} */ key) => Math.max(0, Math.floor(Number(wanted.get(key))) || 0);
    const { steps } = this.programme;
    Page.chooseSpeed(this.speed, wanted.get("speed"));
    this.playing = wanted.has("playing");
    /** @type {Place} */
    const place = [number("round"), number("series"), number("match")];
    const counted = steps[Math.min(number("step"), steps.length - 1)].place;
    await this.enter(wanted.has("round") ? place : counted, number("frame"));
  }

  remember() {
    const [round, series, match] = this.place;
    const [frame, playing] = [this.projector?.at ?? null, this.playing ? 1 : null];
    Page.remember({ round, series, match, frame, speed: this.speed.value, playing });
  }

  /** @param {Programme} programme */
  async update(programme) {
    const through = /** @type {Place} */ ([this.place[0], this.place[1], this.place[2] + Number(this.ended)]);
    const known = this.programme.rulings(through);
    this.explain([...new Set(programme.rulings(through))].filter((ruling) => !known.includes(ruling)));
    this.programme = programme;
    const [old, step] = [this.step, programme.at(this.place)];
    const unplayed = programme.steps.find((it) => it.match?.pending);
    // A champion is not named from a match that nobody has seen.
    if (!old.series && !step.series && unplayed) return this.enter(unplayed.place);
    const isSameSeries = String(step.series?.names) === String(old.series?.names);
    if (old.series && !isSameSeries) return this.enter([this.place[0], this.place[1], 0]);
    if (!old.match || old.match.pending || this.stalled) return this.enter(this.place);
    const isThere = Programme.compare(step.place, this.place) === 0;
    if (isThere && step.match?.id !== old.match.id) return this.enter(this.place);
    // The match on screen goes on, even if a ruling has ended its series before it.
    this.step = { ...old, series: step.series, match: isThere ? step.match : old.match };
    this.showScore();
    if (this.ended) this.showResult();
  }

  /** @param {string[]} rulings */
  explain(rulings) {
    if (rulings.length === 0) return;
    Page.tell("ruling", rulings.join(" "));
    clearTimeout(this.rulingTimer);
    this.rulingTimer = setTimeout(() => Page.tell("ruling", null), Presenter.RULING_MS);
  }

  /**
   * @param {Place} place
   * @param {number} [frame]
   */
  async enter(place, frame = 0) {
    this.cancel();
    this.step = this.programme.at(place);
    [this.place, this.projector, this.ended] = [this.step.place, null, false];
    const { match } = this.step;
    Page.tell("problem", null);
    if (!match || match.pending) return this.showBracket();
    const film = match.replay ? await Film.load(match.id).catch((/** @type {Error} */ error) => error) : null;
    if (film instanceof Unreachable) return this.showBracket(frame);
    if (film instanceof Error) Page.tell("problem", `There is no replay to show: ${film.message}.`);
    this.showMatch(film instanceof Film ? film : null, frame);
  }

  schedule() {
    this.cancel();
    const { projector, playing, place } = this;
    Page.find("play").textContent = playing ? "Pause" : this.programme.before(place) ? "Resume" : "Start";
    Page.find("presenter").classList.toggle("playing", playing);
    this.remember();
    if (this.stalled) this.cancel = this.after(() => Live.INTERVAL_MS, () => this.enter(place, this.wantedFrame));
    else if (playing && projector && !this.ended) {
      this.cancel = projector.reel.play(projector.at, () => Number(this.speed.value), (at, ms) => this.showFrame(at, ms));
    } else if (playing) this.cancel = this.after(() => Presenter.PAUSE_MS / Number(this.speed.value), () => this.skip());
  }

  /**
   * Does something after a delay, which may change meanwhile, and returns what calls it off.
   * @param {() => number} delay
   * @param {() => Promise<void>} action
   */
  after(delay, action) {
    let [isWanted, begun] = [true, performance.now()];
    const timer = setInterval(() => {
      if (performance.now() - begun < delay()) return;
      begun = Infinity;
      this.later(() => (isWanted ? action() : undefined));
    }, 50);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }

  async skip() {
    if (this.stalled) return;
    if (this.projector && !this.ended) return this.showFrame(this.projector.reel.end);
    const next = this.programme.after(this.place);
    await (next ? this.enter(next.place) : this.schedule());
  }

  billing() {
    const { series, place } = this.step;
    const round = series?.third_place ? "Third place" : series && this.programme.finals.rounds[place[0] - 1].name;
    return round ? `${round}${place[2] ? `, match ${place[2]}` : ""}` : this.programme.finals.description || "Finals";
  }

  /** @param {number} [wantedFrame] Where the replay that has not arrived is to begin. */
  showBracket(wantedFrame) {
    const { series, match } = this.step;
    const { final } = this.programme;
    [this.stalled, this.wantedFrame] = [wantedFrame !== undefined, wantedFrame];
    Page.find("scoreboard").hidden = Page.find("match").hidden = true;
    Page.find("ladder").hidden = false;
    Page.find("give-up").hidden = !this.stalled;
    Page.tell("billing", this.billing());
    if (this.stalled) this.announce("Waiting for the server");
    else if (match) this.announce("Waiting for the next match");
    else if (series) this.announce(`Next: ${series.names.join(" v ")}`);
    else this.announce(final ? `Champion: ${final.names[final.winners[0]]}` : "Waiting for the draw");
    if (series?.flagged && !match) this.explain(["A ruling has changed a result that this series was drawn from. It stands."]);
    Page.find("presenter").classList.toggle("crowned", !series && Boolean(final));
    new Bracket(this.programme, this.place).show();
    this.schedule();
  }

  /**
   * @param {Film | null} film Without one, as when a ruling decided the match, only the result is shown.
   * @param {number} [frame]
   */
  showMatch(film, frame = 0) {
    Page.find("scoreboard").hidden = Page.find("match").hidden = false;
    Page.find("ladder").hidden = Page.find("give-up").hidden = true;
    Page.find("presenter").classList.remove("crowned");
    Page.tell("billing", this.billing());
    this.announce("");
    Projector.clear();
    [this.stalled, this.projector] = [false, film && new Projector(film.reel(null), null)];
    this.showScore();
    this.showFrame(frame);
    this.schedule();
  }

  /**
   * @param {number} frame
   * @param {number} [ms]
   */
  showFrame(frame, ms) {
    const end = this.projector?.reel.end ?? 0;
    this.projector?.show(Math.min(frame, end), ms);
    this.remember();
    if (frame < end) return;
    this.ended = true;
    this.showScore();
    this.showResult();
    this.schedule();
  }

  /** Seats alternate, so the names follow them: each stays on the side, and in the colour, of its pieces. */
  seating() {
    return this.projector?.reel.film.about.names ?? this.step.series?.names ?? [];
  }

  showResult() {
    const { series, match, place } = this.step;
    if (!series || !match) return;
    const about = this.projector?.reel.film.about;
    const forfeits = about?.names.filter((_, seat) => about.forfeited[seat]).map((name) => `${name} forfeited.`) ?? [];
    const counts = place[2] <= series.matches.length;
    const isLast = place[2] >= series.matches.length && series.winners.length > 0;
    const takers = `${series.winners.map((at) => series.names[at]).join(" and ")} won the series.`;
    const notes = [...forfeits, match.ruling, !counts && "After a ruling, this match does not count.", isLast && (series.on_seed ?? takers)];
    const words = match.outcome.replace(/^(a draw|void)$/, (it) => it[0].toUpperCase() + it.slice(1));
    Projector.banner(words, this.seating().indexOf(match.winner ?? ""), notes.flatMap((note) => note || []));
    this.announce(`Match ${place[2]}: ${match.outcome}`);
  }

  showScore() {
    const { series, place } = this.step;
    const played = series?.matches.slice(0, place[2] - Number(!this.ended)).at(-1);
    const side = (/** @type {string} */ name, /** @type {number} */ seat) => {
      const points = played?.points[series?.names.indexOf(name) ?? 0] ?? "0";
      return Page.make("div", `seat-${seat}`, Painters.tools.name(name), Page.make("b", "", points));
    };
    Page.find("scoreboard").replaceChildren(...this.seating().map(side));
  }

  /** @param {string} words */
  announce(words) {
    Object.assign(Page.find("announcement"), { textContent: words, className: words.length > 50 ? "long" : "" });
  }
}

// The finals on a big screen. It has no time line, which would tell how soon a match ends.
/* exported Presenter */
"use strict";

class Presenter {
  /** How long the bracket, and a match's result, stay up at normal speed. */
  static PAUSE_MS = 5000;

  /** @param {Programme} programme */
  constructor(programme) {
    this.programme = programme;
    this.speed = Page.find("speed", HTMLSelectElement);
    this.step = 0;
    this.playing = false;
    /** Counts the steps entered, so that a match which loads late is not shown over a later step. */
    this.entries = 0;
    /** The match on screen, with the frames still to come. @type {{film: Film, frames: FilmFrame[]} | null} */
    this.reel = null;
    /** The names in the seats of that match. @type {string[]} */
    this.seating = [];
    /** @type {number | undefined} */
    this.timer = undefined;
  }

  static async fetchProgramme() {
    return new Programme(/** @type {Finals} */ (await Film.fetchData("finals.js")));
  }

  static async open() {
    const presenter = new Presenter(await Presenter.fetchProgramme());
    presenter.bind();
    presenter.followAddress();
    Live.follow(async () => presenter.update(await Presenter.fetchProgramme()));
  }

  bind() {
    const toggle = () => {
      this.playing = !this.playing;
      Page.find("play").textContent = this.playing ? "Pause" : "Resume";
      Page.find("presenter").classList.toggle("playing", this.playing);
      this.schedule();
    };
    const fullScreen = () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    Page.find("play").onclick = toggle;
    Page.find("skip").onclick = () => this.skip();
    Page.find("full-screen").onclick = fullScreen;
    Page.find("full-screen").hidden = !document.fullscreenEnabled;
    addEventListener("hashchange", () => this.followAddress());
    const [back, skip] = [() => this.enter(this.step - 1), () => this.skip()];
    // Page Up and Page Down are what a remote control for slides sends.
    const steps = { ArrowLeft: back, PageUp: back, ArrowRight: skip, PageDown: skip };
    Page.bindKeys({ " ": toggle, f: fullScreen, ...steps, ...Page.speedKeys(this.speed) });
  }

  followAddress() {
    this.enter(Math.floor(Number(new URLSearchParams(location.hash.slice(1)).get("step"))) || 0);
  }

  /** @param {Programme} programme */
  update(programme) {
    const cue = () => {
      const step = this.programme.steps[this.step];
      return step && JSON.stringify([step.series.names, step.match === null || step.series.matches[step.match]]);
    };
    const before = cue();
    this.programme = programme;
    if (!before || cue() !== before) this.enter(this.step);
  }

  /** @param {number} wanted */
  async enter(wanted) {
    clearTimeout(this.timer);
    this.step = Math.max(0, Math.min(this.programme.steps.length, wanted));
    this.reel = null;
    const entry = (this.entries += 1);
    history.replaceState(null, "", `#step=${this.step}`);
    Page.tell("problem", null);
    const step = this.programme.steps[this.step];
    if (!step || step.match === null) this.showBracket(step);
    else {
      const { id, replay } = step.series.matches[step.match];
      const film = replay ? await Film.load(id).catch((/** @type {Error} */ error) => error) : null;
      if (entry !== this.entries) return;
      if (film instanceof Error) Page.tell("problem", `There is no replay to show: ${film.message}.`);
      this.showMatch(step, film instanceof Film ? film : null);
    }
    this.schedule();
  }

  schedule() {
    clearTimeout(this.timer);
    if (!this.playing || this.step === this.programme.steps.length) return;
    const go = () => (this.reel ? this.showFrame(false) : this.enter(this.step + 1));
    this.timer = setTimeout(go, (this.reel?.film.pace ?? Presenter.PAUSE_MS) / Number(this.speed.value));
  }

  skip() {
    if (this.reel) this.showFrame(true);
    else this.enter(this.step + 1);
  }

  /** @param {FinalsStep} step */
  billing({ round, series }) {
    return series.third_place ? "Third place" : this.programme.finals.rounds[round].name;
  }

  /** @param {FinalsStep | undefined} step */
  showBracket(step) {
    const { finals, complete, steps } = this.programme;
    const ladder = Page.find("ladder");
    Page.find("scoreboard").hidden = Page.find("match").hidden = true;
    ladder.hidden = false;
    ladder.classList.toggle("tree", finals.tree);
    ladder.replaceChildren(...this.programme.columns(this.step));
    ladder.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    Page.tell("billing", step ? this.billing(step) : finals.description || "Finals");
    const final = steps.at(-1)?.series;
    const champion = !step && complete && final?.names[final.winners[0]];
    const waiting = `Waiting for the ${final ? "next match" : "draw"}`;
    this.announce(step ? `Next: ${step.series.names.join(" v ")}` : champion ? `Champion: ${champion}` : waiting);
  }

  /**
   * @param {FinalsStep} step
   * @param {Film | null} film Without one, as when a ruling decided the match, only the result is shown.
   */
  showMatch(step, film) {
    Page.find("scoreboard").hidden = Page.find("match").hidden = false;
    Page.find("ladder").hidden = true;
    Page.tell("billing", `${this.billing(step)}, match ${(step.match ?? 0) + 1}`);
    this.announce("");
    for (const id of ["picture", "caption"]) Page.find(id).replaceChildren();
    // Seats alternate, so the names follow them: each stays on the side, and in the colour, of its pieces.
    this.seating = film?.about.names ?? step.series.names;
    this.showScore(step.series, this.programme.shown(step.series, this.step));
    const frames = film?.frames(null).filter((frame, index) => index === 0 || !frame.idle) ?? [];
    this.reel = film && { film, frames };
    this.showFrame(false);
  }

  /** @param {boolean} last */
  showFrame(last) {
    const frame = last ? this.reel?.frames.splice(0).pop() : this.reel?.frames.shift();
    if (this.reel && frame) {
      const { film } = this.reel;
      film.project(frame, null);
      const fault = frame.remarks.find((remark) => remark.fault)?.fault;
      if (fault) Page.find("caption").prepend(Page.make("strong", "faulty", `Fault (${fault}), so a fallback: `));
    }
    const { series, match } = this.programme.steps[this.step];
    if (!this.reel?.frames.length && match !== null) {
      this.reel = null;
      this.showScore(series, match + 1);
      this.announce(`Match ${match + 1}: ${series.matches[match].outcome}`);
    }
    this.schedule();
  }

  /**
   * @param {FinalsSeries} series
   * @param {number} played
   */
  showScore(series, played) {
    const side = (/** @type {string} */ name, /** @type {number} */ seat) => {
      const points = series.matches[played - 1]?.points[series.names.indexOf(name)] ?? "0";
      return Page.make("div", `seat-${seat}`, Page.make("span", "", name), Page.make("b", "", points));
    };
    Page.find("scoreboard").replaceChildren(...this.seating.map(side));
  }

  /** @param {string} words */
  announce(words) {
    Object.assign(Page.find("announcement"), { textContent: words, className: words.length > 50 ? "long" : "" });
  }
}

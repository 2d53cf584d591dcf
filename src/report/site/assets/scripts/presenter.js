// Runs the show of the finals: moves it on by keys and timers, and gives it the run's updates.
/* exported Presenter */
"use strict";

class Presenter {
  /** How long the bracket, and a match's result, stay up at normal speed. */
  static PAUSE_MS = 6000;
  /** A new ruling stays up for this long, and then until the show moves on. */
  static NEWS_MS = 20_000;

  /** @param {Finals} finals */
  constructor(finals) {
    this.show = new FinalsShow(finals, Audience.fromUrl(new URLSearchParams(), finals));
    this.screen = new PresenterScreen();
    this.speed = Page.find("speed", HTMLSelectElement);
    this.playing = false;
    /** The replay of the match on screen, if it has one. @type {ReplayLoader | null} */
    this.loader = null;
    /** How far that replay has been played. */
    this.frame = 0;
    /** When the latest ruling arrived. */
    this.newsTime = performance.now();
    /** Stops the replay, or the timer of the next step. */
    this.stop = () => {};
  }

  static async fetchFinals() {
    return /** @type {Finals} */ (await Film.fetchData("finals.js"));
  }

  static async open() {
    const finals = await Presenter.fetchFinals().catch(() => null);
    if (!finals) {
      PresenterScreen.announce(PresenterScreen.NO_SERVER);
      setTimeout(Presenter.open, Live.INTERVAL_MS);
      return;
    }

    const presenter = new Presenter(finals);
    presenter.bind();
    presenter.followUrl();
    Live.follow(async () => presenter.update(await Presenter.fetchFinals()));
  }

  bind() {
    const toggle = () => {
      this.playing = !this.playing;
      this.schedule();
    };
    const skip = () => this.advance();
    const back = () => this.enter(this.show.previous());
    Page.find("play").onclick = toggle;
    Page.find("skip").onclick = skip;
    Page.find("give-up").onclick = () => {
      this.loader?.finish(null, "it could not be loaded");
      if (this.show.phase === "replay") this.advance();
    };
    this.speed.onchange = () => this.updateUrl();
    addEventListener("hashchange", () => this.followUrl());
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

  followUrl() {
    const { finals } = this.show;
    const keys = new URLSearchParams(location.hash.slice(1));
    const audience = Audience.fromUrl(keys, finals);
    const show = new FinalsShow(finals, audience);
    Page.chooseSpeed(this.speed, keys.get("speed"));
    this.playing = keys.has("playing") && keys.get("run") === finals.run;
    const frame = Math.max(0, Math.floor(Number(keys.get("frame"))) || 0);
    this.enter(show, show.step?.key === audience.watching ? frame : 0);
  }

  updateUrl() {
    Page.updateUrl({
      ...this.show.audience.urlKeys(),
      frame: this.frame || null,
      speed: this.speed.value,
      playing: this.playing ? 1 : null,
    });
  }

  /** @param {Finals} finals */
  update(finals) {
    const before = this.show;
    // The page's heading belongs to the run too.
    if (finals.run !== before.finals.run) return location.reload();
    if (finals.rulings.length > before.finals.rulings.length) this.newsTime = performance.now();
    this.show = new FinalsShow(finals, before.audience);
    if (this.show.isAt(before)) this.draw();
    else this.enter(this.show);
  }

  /** Moves on one step. While a replay loads, a key press is dropped, not kept for later. */
  advance() {
    if (this.loader?.isBusy()) return;
    const next = this.show.next();
    if (next === this.show) return;
    const isNewsOld = performance.now() - this.newsTime > Presenter.NEWS_MS;
    // A ruling that sends the show back stays up, as the explanation.
    const isNewsOver = isNewsOld && !next.hasToGoBack();
    const told = isNewsOver ? next.finals.rulings.length : next.audience.told;
    this.enter(new FinalsShow(next.finals, next.audience.with({ told })));
  }

  /**
   * @param {FinalsShow} show
   * @param {number} [frame] Where its replay begins.
   */
  enter(show, frame = 0) {
    this.show = show;
    this.frame = frame;
    const refresh = () => {
      this.draw();
      this.schedule();
    };
    const match = show.step?.match;
    const id = match?.replay ? match.id : undefined;
    if (id !== this.loader?.id) {
      this.loader?.cancel();
      this.loader = id ? new ReplayLoader(id, refresh) : null;
    }
    refresh();
  }

  draw() {
    this.screen.draw(this.show, this.loader, this.frame);
  }

  /** While the show is playing, plays the replay or starts the timer of the next step. */
  schedule() {
    this.stop();
    const { show, playing } = this;
    const startLabel = show.audience.seen.size > 0 ? "Resume" : "Start";
    Page.find("play").textContent = playing ? "Pause" : startLabel;
    Page.find("presenter").classList.toggle("playing", playing);
    this.updateUrl();
    if (!playing || this.loader?.isBusy()) return;

    const speed = () => Number(this.speed.value);
    const timeline = show.phase === "replay" && this.loader?.film?.timeline(null);
    if (!timeline) {
      const begun = performance.now();
      const isOver = () => performance.now() - begun >= Presenter.PAUSE_MS / speed();
      const timer = setInterval(() => isOver() && this.advance(), 50);
      this.stop = () => clearInterval(timer);
      return;
    }
    this.stop = timeline.play(Math.min(this.frame, timeline.end), speed, (frame, ms) => {
      this.frame = frame;
      this.screen.display?.show(frame, ms);
      if (frame === timeline.end) this.advance();
      else this.updateUrl();
    });
  }
}

// The replay of one match: its controls, slider and URL.
/* exported ReplayViewer */
"use strict";

class ReplayViewer {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.scrub = Page.find("scrub", HTMLInputElement);
    this.speed = Page.find("speed", HTMLSelectElement);
    this.view = Page.find("view", HTMLSelectElement);
    this.timeline = film.timeline(null);
    this.display = new MatchDisplay(this.timeline, null);
    this.at = 0;
    /**
     * The moment on screen, or the fault that the reader chose. Another seat's view shows the frame
     * before that fault, and the next view can return to it.
     * @type {{turn: number, part: number}}
     */
    this.moment = this.timeline.frames[0];
    /** Set while it plays. @type {(() => void) | null} */
    this.stop = null;
  }

  /** Shows the match that is embedded in the page, or that its URL names. */
  static async open() {
    const id = new URLSearchParams(location.search).get("match") ?? "";
    const packed = (document.getElementById(`film-${id}`) ?? document.body).dataset.packed;
    /** @type {ReplayViewer | undefined} */
    let replay;
    const load = async () => {
      try {
        const film = await (packed ? Film.unpack(packed) : Film.load(id));
        Page.showText("problem", null);
        // A hidden panel could not be scrolled into view.
        Page.find("viewer").hidden = false;
        if (replay) {
          replay.update(film);
        } else {
          replay = new ReplayViewer(film);
          replay.begin();
        }
      } catch (error) {
        Page.showText(
          "problem",
          `There is no replay to show: ${error instanceof Error ? error.message : error}.`,
        );
        Page.find("viewer").hidden = true;
      }
    };
    await load();
    // A record never changes, but a ruling can change how it counts, and the run can be replaced.
    Live.follow(async ({ isAnotherRun, hasRulings }) => {
      if (isAnotherRun) location.reload();
      else if (hasRulings) await load();
    });
  }

  begin() {
    const { about } = this.film;
    document.title = about.names.join(" v ");
    for (const [seat, name] of about.names.entries()) {
      const link = Page.make("a", `seat-${seat}`, Plates.wholeName(name));
      if (about.bot_pages[seat]) link.href = about.bot_pages[seat];
      Page.find("players").append(seat ? Page.make("span", "versus", " v ") : "", link);
      this.view.add(new Option(`Seat ${seat}: ${name}`, String(seat)));
    }
    this.update(this.film);
    this.bind();
    this.followUrl();
  }

  /**
   * Fills in the match's place in its tournament.
   * @param {Film} film
   */
  update({ about }) {
    if (String(about.turns) !== String(this.film.about.turns)) location.reload();
    this.film.about = about;
    Page.showText("setting", about.title ?? about.game);
    if (about.page) Page.find("setting", HTMLAnchorElement).href = about.page;
    Page.showText("note", about.note);
    Page.showText("match-id", about.id);
    Page.showText("seed", about.seed ?? "left out");
    for (const [id, match] of Object.entries({ previous: about.previous, next: about.next })) {
      Object.assign(Page.find(id), { href: `?match=${match}`, hidden: !match });
    }
    this.showResult();
  }

  bind() {
    const toggle = () => (this.stop ? this.seek(this.at) : this.play());
    const first = () => this.seek(0);
    const last = () => this.seek(Infinity);
    /** @type {(by: number) => (event: {shiftKey: boolean}) => void} */
    const step = (by) => (event) => {
      const { first, turn, part } = this.timeline.frames[this.at];
      const wanted = by < 0 ? first - 1 : turn + Math.min(part, 1);
      this.seek(event.shiftKey ? this.timeline.indexOf(wanted) : this.at + by);
    };
    const fullScreen = Page.fullScreen(Page.find("theatre"));
    for (const [id, action] of Object.entries({
      first,
      back: step(-1),
      play: toggle,
      forward: step(1),
      last,
    })) {
      Page.find(id).onclick = action;
    }
    this.scrub.oninput = () => this.seek(this.scrub.valueAsNumber);
    this.view.onchange = () => this.changeView();
    this.speed.onchange = () => this.updateUrl();
    addEventListener("hashchange", () => this.followUrl());
    Page.bindKeys({
      " ": toggle,
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      Home: first,
      End: last,
      ...Page.speedKeys(this.speed),
      b: fullScreen,
      v: () => {
        this.view.selectedIndex = (this.view.selectedIndex + 1) % this.view.length;
        this.changeView();
      },
      f: () => {
        const faults = this.faults();
        if (faults.length) this.inspect(faults.find((index) => index > this.at) ?? faults[0]);
      },
    });
  }

  /** The frames with the position before each fault that this view may know of. */
  faults() {
    return [...this.timeline.frames.keys()].filter(
      (index) => this.timeline.frames[index].part === 0,
    );
  }

  /** `#fault=KIND&by=SEAT` is that seat's first fault of the kind. */
  followUrl() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    this.view.value = wanted.get("seat") ?? "";
    Page.chooseSpeed(this.speed, wanted.get("speed"));
    this.loadView();
    const isWanted = (/** @type {FilmRemark} */ remark) =>
      remark.fault === wanted.get("fault") && String(this.film.seatOf(remark)) === wanted.get("by");
    const fault = this.film.faults.find(isWanted);
    const turn = Number(wanted.get("turn")) || 0;
    const part = Number(wanted.get("scene") ?? 1);
    this.seekMoment(fault ? { turn: fault.turn, part: 0 } : { turn, part });
    if (this.timeline.frames[this.at].part === 0) this.inspect(this.at);
  }

  /** @param {{turn: number, part: number}} moment */
  seekMoment(moment) {
    this.seek(this.timeline.indexOf(moment.turn, moment.part));
    if (moment.part === 0) {
      this.moment = moment;
      this.updateUrl();
    }
  }

  /**
   * Stops at the position before a fault, with its panel in view.
   * @param {number} index
   */
  inspect(index) {
    this.seek(index);
    Page.find("inspector").scrollIntoView({ block: "start" });
  }

  updateUrl() {
    const { turn, part } = this.moment;
    const speed = this.speed.value === "1" ? null : this.speed.value;
    const address = Page.updateUrl({
      turn,
      scene: part === 1 ? null : part,
      seat: this.timeline.viewer,
      speed,
    });
    Page.find("turn", HTMLAnchorElement).href = address;
  }

  changeView() {
    const ended = this.at === this.timeline.end;
    const playing = this.stop !== null;
    this.loadView();
    if (ended) this.seek(Infinity);
    else this.seekMoment(this.moment);
    if (playing) this.play();
  }

  /** Loads the selected view, which has its own frames and faults. */
  loadView() {
    const { film } = this;
    this.view.selectedIndex = Math.max(0, this.view.selectedIndex);
    this.timeline = film.timeline(this.view.value === "" ? null : Number(this.view.value));
    this.display = new MatchDisplay(this.timeline, (index) => this.seek(index));
    this.scrub.max = String(this.timeline.end);
    const marks = Page.find("marks");
    const list = Page.find("fault-list");
    const faults = this.faults();
    for (const part of [marks, list]) part.replaceChildren();
    Page.find("faults").hidden = faults.length === 0;
    Page.find("fault-count").textContent = String(faults.length);
    for (const index of faults) {
      const [fault] = this.timeline.frames[index].remarks;
      const mark = Page.make("button", `seat-${film.seatOf(fault)}`, "▼");
      const seat = film.seatOf(fault);
      mark.title =
        mark.ariaLabel = `${film.moment(fault.turn)}, ${film.about.names[seat]}: ${fault.fault}`;
      // Keyboard users have the list of faults instead.
      mark.tabIndex = -1;
      mark.style.left = `${(100 * index) / this.timeline.end}%`;
      const line = Page.make(
        "button",
        "",
        film.moment(fault.turn),
        Page.make("code", "", fault.fault ?? ""),
        film.label(seat),
      );
      mark.onclick = line.onclick = () => this.inspect(index);
      marks.append(mark);
      list.append(Page.make("li", "", line));
    }
  }

  play() {
    if (this.at === this.timeline.end) this.show(0);
    Page.find("play").textContent = "Pause";
    // A screen reader could not keep up.
    Page.find("caption").ariaLive = "off";
    const speed = () => Number(this.speed.value);
    this.stop = this.timeline.play(this.at, speed, (index, ms) => {
      if (index < this.timeline.end) this.show(index, ms);
      else this.seek(index);
    });
  }

  /**
   * Stops at a frame.
   * @param {number} index
   */
  seek(index) {
    this.stop?.();
    this.stop = null;
    Page.find("play").textContent = "Play";
    Page.find("caption").ariaLive = "polite";
    this.show(Math.max(0, Math.min(this.timeline.end, index)));
  }

  /**
   * @param {number} index
   * @param {number} [ms]
   */
  show(index, ms) {
    const { unit, ticks } = this.film;
    this.at = index;
    const frame = this.timeline.frames[index];
    this.moment = frame;
    this.display.show(index, ms);
    const when = `${frame.part ? unit : `Before ${unit.toLowerCase()}`} ${frame.tick} of ${ticks.length - 1}`;
    this.scrub.ariaValueText = when;
    Page.find("turn").textContent = when;
    this.scrub.value = String(index);
    this.updateUrl();
    this.showResult();
    Inspector.show(this.timeline, frame, this.stop !== null);
  }

  showResult() {
    const { places, verdict, note } = this.film.about;
    if (this.at < this.timeline.end) return MatchDisplay.banner("");
    const winner = places.indexOf(1) === places.lastIndexOf(1) ? places.indexOf(1) : -1;
    const lines = this.film.ranking();
    MatchDisplay.banner(
      note ? `As played: ${verdict}` : verdict,
      winner,
      note ? [...lines, note] : lines,
    );
  }
}

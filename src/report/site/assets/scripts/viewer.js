// The replay of one match: its controls, its time line and the panels beside it.
/* exported ReplayViewer */
"use strict";

class ReplayViewer {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.scrub = Page.find("scrub", HTMLInputElement);
    this.speed = Page.find("speed", HTMLSelectElement);
    this.view = Page.find("view", HTMLSelectElement);
    /** @type {number | null} */
    this.viewer = null;
    /** @type {FilmFrame[]} */
    this.frames = [];
    this.at = 0;
    /** Set while it plays. @type {number | undefined} */
    this.timer = undefined;
  }

  /** Shows the match that the page holds, or that its address names. */
  static async open() {
    try {
      const id = new URLSearchParams(location.search).get("match") ?? "";
      const packed = (document.getElementById(`film-${id}`) ?? document.body).dataset.packed;
      const replay = new ReplayViewer(await (packed ? Film.unpack(packed) : Film.load(id)));
      replay.introduce();
      replay.bind();
      Page.find("viewer").hidden = false;
      replay.followAddress();
    } catch (error) {
      Page.tell("problem", `There is no replay to show: ${error instanceof Error ? error.message : error}.`);
    }
  }

  /** Fills in what stays the same throughout. */
  introduce() {
    const { about, faults } = this.film;
    document.title = about.names.join(" v ");
    about.names.forEach((name, seat) => {
      const link = Page.make("a", "", name);
      if (about.bot_pages[seat]) link.href = about.bot_pages[seat];
      Page.find("players").append(seat ? Page.make("span", "versus", " v ") : "", link);
      this.view.add(new Option(`Seat ${seat}: ${name}`, String(seat)));
    });
    Page.tell("setting", about.title ?? about.game);
    if (about.page) Page.find("setting", HTMLAnchorElement).href = about.page;
    Page.tell("note", about.note);
    Page.tell("match-id", about.id);
    Page.tell("seed", about.seed ?? "left out");
    for (const [id, match] of Object.entries({ previous: about.previous, next: about.next })) {
      if (match) Object.assign(Page.find(id), { href: `?match=${match}`, hidden: false });
    }
    Page.find("faults").hidden = faults.length === 0;
    for (const fault of faults) {
      const button = Page.make("button", "", this.film.moment(fault.turn), Page.make("code", "", fault.fault ?? ""));
      button.append(this.film.label(about.turns[fault.turn - 1][0]));
      button.onclick = () => this.seek(this.indexOf(fault.turn));
      Page.find("fault-list").append(Page.make("li", "", button));
    }
  }

  bind() {
    const toggle = () => (this.timer === undefined ? this.play() : this.seek(this.at));
    const [first, last] = [() => this.seek(0), () => this.seek(Infinity)];
    /** @type {(by: number) => (event: {shiftKey: boolean}) => void} */
    const step = (by) => (event) => {
      const { first, turn } = this.frames[this.at];
      this.seek(event.shiftKey ? this.indexOf((by < 0 ? first : turn) + by) : this.at + by);
    };
    for (const [id, action] of Object.entries({ first, back: step(-1), play: toggle, forward: step(1), last })) {
      Page.find(id).onclick = action;
    }
    this.scrub.oninput = () => this.seek(this.scrub.valueAsNumber);
    this.view.onchange = () => this.changeView();
    addEventListener("hashchange", () => this.followAddress());
    Page.bindKeys({
      " ": toggle,
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      Home: first,
      End: last,
      ...Page.speedKeys(this.speed),
      v: () => {
        this.view.selectedIndex = (this.view.selectedIndex + 1) % this.view.length;
        this.changeView();
      },
      f: () => {
        const fault = this.film.faults.find(({ turn }) => turn > this.turn) ?? this.film.faults[0];
        if (fault) this.seek(this.indexOf(fault.turn));
      },
    });
  }

  get turn() {
    return this.frames[this.at].turn;
  }

  /**
   * The frame of a turn's scene, or the nearest that this view has.
   * @param {number} turn
   */
  indexOf(turn, part = 1) {
    const after = this.frames.findIndex((frame) => frame.first > turn || (frame.turn >= turn && frame.part > part));
    return Math.max(0, (after < 0 ? this.frames.length : after) - 1);
  }

  followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    this.view.value = wanted.get("seat") ?? "";
    this.loadView();
    this.seek(this.indexOf(Number(wanted.get("turn")) || 0, Number(wanted.get("scene")) || 1));
  }

  changeView() {
    const { turn, part } = this.frames[this.at];
    const ended = this.at === this.frames.length - 1;
    this.loadView();
    const index = ended ? Infinity : this.indexOf(turn, part);
    if (this.timer === undefined) this.seek(index);
    else this.show(index);
  }

  /** Takes up the chosen view, whose frames, and so whose places for the faults, are its own. */
  loadView() {
    this.view.selectedIndex = Math.max(0, this.view.selectedIndex);
    this.viewer = this.view.value === "" ? null : Number(this.view.value);
    this.frames = this.film.frames(this.viewer);
    this.scrub.max = String(this.frames.length - 1);
    const marks = Page.find("marks");
    marks.replaceChildren();
    this.frames.forEach(({ remarks, part }, index) => {
      const remark = remarks.find(({ fault }) => fault);
      if (!remark || part > 1) return;
      const name = this.film.about.names[this.film.about.turns[remark.turn - 1][0]];
      const mark = Page.make("button", "", "▼");
      mark.title = mark.ariaLabel = `${this.film.moment(remark.turn)}, ${name}, ${remark.fault}: ${remark.cause}`;
      // The list of faults serves the keyboard.
      mark.tabIndex = -1;
      mark.style.left = `${(100 * index) / (this.frames.length - 1)}%`;
      mark.onclick = () => this.seek(index);
      marks.append(mark);
    });
  }

  play() {
    if (this.at === this.frames.length - 1) this.show(0);
    Page.find("play").textContent = "Pause";
    // A screen reader could not keep up.
    Page.find("caption").ariaLive = "off";
    const tick = () => {
      let next = this.at + 1;
      while (this.frames[next]?.idle) next += 1;
      if (next >= this.frames.length - 1) return this.seek(next);
      this.timer = setTimeout(tick, this.film.pace / Number(this.speed.value));
      this.show(next);
    };
    tick();
  }

  /**
   * Stops at a frame, and makes the page's address a link to it.
   * @param {number} index
   */
  seek(index) {
    clearTimeout(this.timer);
    this.timer = undefined;
    Page.find("play").textContent = "Play";
    Page.find("caption").ariaLive = "polite";
    this.show(index);
    // Browsers refuse a flood of changes to the address, which a held key would make.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, "", Page.find("turn", HTMLAnchorElement).hash), 300);
  }

  /** @param {number} index */
  show(index) {
    this.at = Math.max(0, Math.min(this.frames.length - 1, index));
    const frame = this.frames[this.at];
    this.film.project(frame, this.viewer);
    const link = Page.find("turn", HTMLAnchorElement);
    const [scene, seat] = [frame.part > 1 ? `&scene=${frame.part}` : "", `&seat=${this.viewer}`];
    link.href = `#turn=${frame.turn}${scene}${this.viewer === null ? "" : seat}`;
    link.textContent = this.scrub.ariaValueText = `${this.film.unit} ${frame.tick} of ${this.film.ticks.length - 1}`;
    this.scrub.value = String(this.at);
    this.showSeats(this.at === this.frames.length - 1);
    this.showTick(frame);
  }

  /** @param {boolean} ended */
  showSeats(ended) {
    const { names, places, scores, forfeited, verdict } = this.film.about;
    const rows = names.map((_, seat) => {
      const result = `place ${places[seat]}, score ${scores[seat]}${forfeited[seat] ? ", forfeited" : ""}`;
      return Page.make("li", "", this.film.label(seat), ended ? Page.make("span", "result", result) : "");
    });
    Page.find("seats").replaceChildren(...rows);
    Page.find("verdict").textContent = ended ? verdict : "";
  }

  /** @param {FilmFrame} frame */
  showTick({ first, turn, remarks }) {
    const [mover, box] = [Page.find("mover"), Page.find("remark")];
    const { turns, allowed, limit, names } = this.film.about;
    box.replaceChildren();
    if (turn === 0) return mover.replaceChildren("Nobody has moved yet.");
    /** @type {(ms: number) => string} */
    const time = (ms) => (ms < 1000 ? `${ms.toFixed(ms < 10 ? 2 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`);
    const movers = turns.slice(first - 1, turn).map(([seat, ms], at) => {
      const of = allowed.length ? time(allowed[first - 1 + at]) : limit;
      return Page.make("span", "mover", this.film.label(seat), Page.make("span", "result", `${time(ms)} of ${of}`));
    });
    mover.replaceChildren(...movers);
    for (const remark of remarks) {
      const whose = first < turn ? ` of ${names[turns[remark.turn - 1][0]]}` : "";
      const heading = Page.make("strong", "", remark.fault ? `Fault (${remark.fault})${whose}: ` : `Note${whose}: `);
      const fallback = remark.fault ? " A fallback was played." : "";
      if (remark.cause) box.append(Page.make("p", remark.fault ? "notice bad" : "notice", heading, `${remark.cause}.${fallback}`));
      for (const [stream, printed] of Object.entries({ stdout: remark.stdout, stderr: remark.stderr })) {
        if (printed) box.append(Page.make("h3", "", stream), Page.make("pre", "printed", printed));
      }
    }
  }
}

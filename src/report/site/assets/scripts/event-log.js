// The list of what has happened in a match so far, the latest first.
/* exported EventLog */
"use strict";

class EventLog {
  /**
   * @param {Timeline} timeline
   * @param {((index: number) => void) | null} seek What a click on a line does, if anything.
   */
  constructor(timeline, seek) {
    this.timeline = timeline;
    this.seek = seek;
    const { frames, film } = timeline;
    this.events = [...frames.keys()].filter(
      (index) => frames[index].caption && (frames[index].notable || frames[index].logged),
    );
    /** How many of the events are listed. */
    this.count = 0;
    // One name can be the start of another, so the longest comes first.
    const names = film.about.names
      .toSorted((a, b) => b.length - a.length)
      .map((name) => name.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&"));
    const letter = "[\\p{L}\\p{N}]";
    this.namePattern = new RegExp(`(?<!${letter})(${names.join("|")})(?!${letter})`, "u");
  }

  /** @param {number} at The frame on screen. */
  show(at) {
    const log = Page.find("log");
    const count = this.events.findLastIndex((index) => index <= at) + 1;
    if (this.count === 0) log.replaceChildren();
    for (; this.count > count; this.count -= 1) log.firstChild?.remove();
    for (; this.count < count; this.count += 1) log.prepend(this.line(this.events[this.count]));
  }

  /** @param {number} index */
  line(index) {
    const { timeline } = this;
    const { film } = timeline;
    const frame = timeline.frames[index];
    /** @type {(seat: number, name: string) => HTMLElement} */
    const mention = (seat, name) => {
      const element = Page.make("span", `mention seat-${seat}`, Plates.wholeName(name));
      element.dataset.seat = String(seat);
      return element;
    };
    const parts = frame.caption
      .split(this.namePattern)
      .map((part, at) => (at % 2 ? mention(film.about.names.indexOf(part), part) : part));
    // A line that names nobody is about the seat that moved.
    const hasOneMover = frame.turn > 0 && frame.first === frame.turn;
    if (parts.length === 1 && hasOneMover && timeline.mayKnow(frame)) {
      parts.unshift(mention(film.seatOf(frame), ""));
    }
    const words = Page.make(
      this.seek ? "button" : "p",
      "",
      Page.make("small", "", String(frame.tick)),
      Page.make("span", "", ...parts),
    );
    words.onclick = () => this.seek?.(index);
    return Page.make("li", "", words);
  }
}

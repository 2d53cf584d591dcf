// Decides how long each frame of a replay stays on screen, and plays the frames.
/* exported Pace */
"use strict";

/**
 * A notable frame always gets its time, however long that makes the match. The routine frames in
 * between share what a match allows for them, and a long stretch of them is sped up.
 */
class Pace {
  /** A beat is the time of a frame of weight 1. Routine beats aim to add up to this. */
  static ROUTINE_MS = 60_000;
  static SHORTEST_BEAT_MS = 400;
  static LONGEST_BEAT_MS = 900;
  static NOTABLE_BEAT_MS = 800;
  /** A notable frame with a long caption stays this long for each letter, up to a limit. */
  static LETTER_MS = 22;
  static LONGEST_READING_MS = 4000;
  /** A routine stretch may take this long, or its share of `ROUTINE_MS` if that is more. */
  static STRETCH_MS = 10_000;
  /** A routine frame with less time than this gives its time to the next one. */
  static SHORTEST_FRAME_MS = 110;
  /** The real time that a notable frame stays, whatever the speed. */
  static SHORTEST_HOLD_MS = 200;
  /** A longer gap between timer ticks counts as this much, so a stall loses no part of a match. */
  static LONGEST_TICK_MS = 100;

  /**
   * @param {Frame[]} frames
   * @param {string} unit What a tick is called.
   */
  constructor(frames, unit) {
    this.frames = frames;
    this.unit = unit;
    const weights = Pace.routineWeights(frames);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const wanted = Math.max(Pace.ROUTINE_MS / total, Pace.SHORTEST_BEAT_MS);
    const beat = Math.min(wanted, Pace.LONGEST_BEAT_MS);
    /** Each frame's time at normal speed. With 0, only stepping reaches it. */
    this.durations = frames.map((frame, index) =>
      frame.notable ? Pace.notableTime(frame, beat) : weights[index] * beat,
    );
    /** Each frame's caption while the match plays. */
    this.captions = frames.map(({ notable, summary, caption }) => (!notable && summary) || caption);

    let start = 0;
    for (let end = 0; end <= frames.length; end += 1) {
      if (end < frames.length && !frames[end].notable) continue;
      this.fitStretch(start, end, total * beat);
      start = end + 1;
    }
  }

  /**
   * @param {Frame} frame
   * @param {number} beat
   */
  static notableTime({ weight, caption }, beat) {
    const byWeight = Math.max(1, weight) * Math.max(beat, Pace.NOTABLE_BEAT_MS);
    const toRead = Math.min(caption.length * Pace.LETTER_MS, Pace.LONGEST_READING_MS);
    return Math.max(byWeight, toRead);
  }

  /**
   * Each frame's weight as a routine frame. Of a run with one summary, only the last has any.
   * @param {Frame[]} frames
   */
  static routineWeights(frames) {
    const weights = frames.map(({ notable, weight }) => (notable ? 0 : weight));
    let previous = 0;
    for (const [index, { part, summary }] of frames.entries()) {
      if (index === 0 || part === 0) continue;
      if (summary && summary === frames[previous].summary) weights[previous] = 0;
      previous = index;
    }
    return weights;
  }

  /**
   * Speeds up the routine frames from `start` to just before `end` if they take too long, and drops
   * those that would only flash.
   * @param {number} start
   * @param {number} end
   * @param {number} routineMs The time of all the match's routine frames.
   */
  fitStretch(start, end, routineMs) {
    const { durations } = this;
    const length = durations.slice(start, end).reduce((sum, ms) => sum + ms, 0);
    if (length === 0) return;
    const scale = Math.min(1, Math.max(Pace.STRETCH_MS / length, Pace.ROUTINE_MS / routineMs));
    if (scale < 0.75) {
      const since = `${this.unit.toLowerCase()} ${this.frames[start].tick}`;
      this.captions.fill(`Routine play since ${since}, sped up.`, start, end);
    }
    let saved = 0;
    for (let index = start; index < end; index += 1) {
      saved += durations[index] * scale;
      durations[index] = saved < Pace.SHORTEST_FRAME_MS ? 0 : saved;
      saved -= durations[index];
    }
  }

  /**
   * Plays the frames after `from` at the current speed, until the last frame or until stopped.
   * @param {number} from
   * @param {() => number} speed
   * @param {(index: number, ms: number) => void} show is told how long the frame will stay
   * @returns {() => void} a function that stops it
   */
  play(from, speed, show) {
    const { frames, durations } = this;
    const end = frames.length - 1;
    let at = from;
    // What is left of the frame on screen: of its time at normal speed, and of its real time.
    let left = frames[at].notable ? Pace.NOTABLE_BEAT_MS : Pace.SHORTEST_FRAME_MS;
    let hold = frames[at].notable ? Pace.SHORTEST_HOLD_MS : 0;
    let lastTime = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      const spent = Math.min(now - lastTime, Pace.LONGEST_TICK_MS);
      lastTime = now;
      left -= spent * speed();
      hold -= spent;
      if (left > 0 || hold > 0) return;

      // The time for which a frame was held is not made up afterwards.
      if (frames[at].notable) left = 0;
      while (at < end && left <= 0) {
        at += 1;
        left = frames[at].notable ? durations[at] : left + durations[at];
      }
      hold = frames[at].notable ? Pace.SHORTEST_HOLD_MS : 0;
      if (at === end) clearInterval(timer);
      show(at, Math.max(hold, left / speed()));
      // Nor does the time that it takes to draw count as time on screen.
      if (frames[at].notable) lastTime = performance.now();
    }, 20);
    return () => clearInterval(timer);
  }
}

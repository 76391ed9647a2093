// One explorer's settings and its store of frames. It asks its source for the frames that it
// lacks, and is `waiting` whenever its `frame` is not that of its `settings`.

const MOST_FRAMES = 150;
// In milliseconds: between two lists of wishes, until a drag has paused, and until a picture rests.
const BETWEEN_WISHES = 40, PAUSED = 120, RESTED = 350;

class Session {
  views = new Set();
  narrow = false;
  waiting = false;
  #frames = new Map();
  #sharp = null;
  #motion = null;
  #attention = new Map(); // The slider with the pointer and the one with the focus, the later last.
  #timing = { fetch: 60, draw: 25 };
  #timers = {};
  #rested = false;
  #lastWish = { time: -Infinity, text: "" };

  // `explorer` is Python's description. `source.wish(settings, wishes)` has to answer through `receive`.
  constructor(explorer, source) {
    Object.assign(this, { explorer, source });
    // Only a slider comes back to a frame. The own-data form has none, and its files can change.
    this.capacity = explorer.controls.some((control) => control.stops?.length) ? MOST_FRAMES : 0;
  }

  // Go to a frame that nobody asked for: the first, or one that code has moved the controls to.
  open(frame) {
    this.settings = frame.settings;
    this.#motion = this.#sharp = null;
    this.#lastWish.text = "";
    this.#store(this.key(frame.settings, frame.narrow), frame);
    this.frame = frame;
    this.#moved();
  }

  change(changes) {
    this.settings = { ...this.settings, ...changes };
    this.#motion = null;
    this.#moved();
  }

  slide(control, index, dragged) {
    if (dragged && this.#motion?.dragged && this.#motion.index === index) return this.#show();
    this.#motion = new Motion(control, index, dragged, this.#motion);
    this.#moved();
  }

  release() {
    if (!this.#motion?.dragged) return;
    this.#motion = new Motion(this.#motion.control, this.#motion.index, false);
    this.#moved();
  }

  // Looking ahead goes on only while a slider has the pointer or the focus.
  attend(sign, control) {
    if (control && control !== this.#motion?.control && !this.#motion?.dragged) this.#motion = null;
    this.#attention.delete(sign);
    if (control) this.#attention.set(sign, control);
    this.#after("attention", control ? 80 : 0, () => this.#wish()); // A pointer may only be passing.
  }

  resize(narrow) {
    if (narrow === this.narrow) return;
    this.narrow = narrow;
    this.#moved();
  }

  key(settings, narrow = this.narrow) {
    const values = this.explorer.controls.map((control) => settings[control.name]);
    return JSON.stringify([narrow, settings.seed, values]);
  }

  // Take a frame whose `image` is decoded. `times` are in milliseconds, where they are known.
  receive(key, frame, times = {}) {
    if (frame.fault) frame = { ...this.frame, image: null, refusals: {}, lead: "", below: "", ...frame };
    const ownKey = this.key(frame.settings, frame.narrow); // It differs if a number was typed.
    if (frame.sharp) this.#sharp = { key: ownKey, frame };
    else {
      this.#store(key, frame);
      this.#store(ownKey, frame);
      for (const name in this.#timing) this.#timing[name] += 0.3 * (times[name] - this.#timing[name] || 0);
    }
    const [before, waited] = [this.key(this.settings), this.waiting];
    this.#show();
    if (!this.#motion && before !== this.key(this.settings)) this.#moved();
    else if (waited && key === before) this.#after("wish", 20, () => this.#wish(), false);
  }

  #store(key, frame) {
    this.#frames.delete(key);
    this.#frames.set(key, frame);
    if (this.#frames.size > (this.capacity || 2)) this.#frames.delete(this.#frames.keys().next().value);
  }

  #at(control, index) {
    return { ...this.settings, [control.name]: control.stops[index] };
  }

  #show() {
    if (this.#motion) {
      const { control, index } = this.#motion;
      const near = this.#motion.resting(this.#timing).map((stop) => this.#at(control, stop));
      this.settings = near.find((settings) => this.#frames.has(this.key(settings))) ?? this.#at(control, index);
    }
    const key = this.key(this.settings);
    const frame = this.#sharp?.key === key ? this.#sharp.frame : this.#frames.get(key);
    this.waiting = !frame;
    if (frame) [this.frame, this.settings] = [frame, frame.settings];
    for (const show of this.views) show();
  }

  #moved() {
    this.#rested = false;
    this.#show();
    if (!this.capacity && this.waiting) [this.#frames, this.#sharp] = [new Map(), null];
    const due = this.#lastWish.time + BETWEEN_WISHES - performance.now();
    if (this.waiting && due <= 0) this.#wish();
    else this.#after("wish", this.waiting ? due : Math.max(due, 20), () => this.#wish(), false);
    this.#after("pause", PAUSED, () => {
      if (!this.#motion?.dragged) return;
      this.#motion.speed = 0;
      this.#show();
      this.#wish();
    });
    this.#after("rest", RESTED, () => {
      this.#rested = true;
      this.#wish();
    });
  }

  #after(name, milliseconds, action, restart = true) {
    if (this.#timers[name] && !restart) return;
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(() => {
      this.#timers[name] = null;
      action();
    }, milliseconds);
  }

  // The frames to ask for, the most urgent first.
  #wishes() {
    const wish = (settings, spare, sharp = false) => {
      const key = this.key(settings) + (sharp ? " sharp" : "");
      return { key, settings, narrow: this.narrow, sharp, spare };
    };
    const motion = this.#rested ? null : this.#motion;
    const racing = Boolean(motion?.lead(this.#timing));
    const here = racing ? [] : [wish(this.settings, false)];
    const blurred = this.#rested && this.explorer.live && !this.waiting && this.frame.image && !this.frame.sharp;
    const sharp = blurred ? [wish(this.settings, true, true)] : [];

    const attended = [...this.#attention.values()];
    const control = attended.find((one) => one === this.#motion?.control) ?? attended.at(-1);
    let near = [];
    // After a jump, looking ahead would only compete with the frame that the student waits for.
    const jumped = this.waiting && !this.#motion?.continues;
    if (control && !jumped && typeof this.settings[control.name] === "number") {
      const own = motion?.control === control;
      const index = own ? motion.index : nearestStop(control.stops, this.settings[control.name]);
      const ahead = own ? motion.ahead(this.#timing) : [];
      const around = outwards(ahead.length ? 2 : STOPS_AROUND).map((offset) => index + offset);
      const stops = [...new Set([...ahead, ...around])].filter((stop) => stop in control.stops);
      near = stops.map((stop) => wish(this.#at(control, stop), !racing));
    }
    const all = [...here, ...near.slice(0, 5), ...sharp, ...near.slice(5)];
    return all.filter(({ key }, i) => !this.#frames.has(key) && all.findIndex((w) => w.key === key) === i);
  }

  #wish() {
    const wishes = this.#wishes();
    const text = JSON.stringify([this.key(this.settings), wishes.map(({ key }) => key)]);
    if (text === this.#lastWish.text) return;
    this.#lastWish = { time: performance.now(), text };
    this.source.wish(this.settings, wishes);
  }
}

// An image that can be shown at the very next refresh of the screen. One that is `awaited` is
// left for that refresh to decode, which is quicker.
async function readyImage(address, alt, awaited) {
  const image = element("img", { src: address, alt });
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  if (!awaited) await image.decode().catch(() => {}); // Short of memory, it is decoded when shown.
  return image;
}

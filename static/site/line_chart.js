// Reads out a line chart's values under the pointer, a finger or the arrow keys. The chart is whole without this.
// It is a custom element, so a chart that a script puts into the page later works too.
const MOST_LISTED = 3;
const GAP = 12;
const figures = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });
const written = (value) => (typeof value === "number" ? figures.format(value).replace("-", "−") : value);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function valuesAt(line, stop) {
  return line.filter(([at]) => at === stop).map(([, value]) => value).sort((a, b) => a - b);
}

function listed(values, words) {
  const texts = values.map((value) => (words ? words[value] : written(value)));
  return texts.length > MOST_LISTED ? `${texts[0]} … ${texts.at(-1)}` : texts.join("; ");
}

class LineChart extends HTMLElement {
  connectedCallback() {
    this.stops = JSON.parse(this.dataset.stops).map(([value, share, ...marks]) => ({ value, share, marks }));
    if (!this.stops.length) return;
    this.at = this.stops.length - 1;
    this.plots = [...this.querySelectorAll(".chart-plot")].map((box) => ({
      box,
      traces: box.querySelectorAll(".chart-trace"),
      ...JSON.parse(box.dataset.readings ?? '{"lines": []}'),
    }));
    this.listening = new AbortController();
    for (const plot of this.plots) this.listen(plot, this.listening);
    const on = (type, listener) => document.addEventListener(type, listener, { signal: this.listening.signal });
    on("keydown", (event) => event.key === "Escape" && this.clear());
    on("pointerdown", (event) => this.contains(event.target) || this.clear());
  }

  disconnectedCallback() {
    this.listening?.abort();
  }

  listen(plot, { signal }) {
    const on = (type, listener) => plot.box.addEventListener(type, listener, { signal });
    const point = (event) => this.show(plot, this.nearest(plot, event.clientX));
    on("pointerdown", point);
    on("pointermove", point);
    // What a finger chose stays after it lifts.
    on("pointerleave", (event) => event.pointerType === "touch" || this.clear());
    on("pointercancel", () => this.clear());
    if (!plot.lines.length) return;

    // As a slider, a plot gets the arrow keys from a screen reader, which then speaks its values.
    Object.assign(plot.box, { role: "slider", tabIndex: 0, ariaValueMin: 0, ariaValueMax: this.stops.length - 1 });
    this.describe(plot);
    on("focus", () => this.show(plot, this.at));
    on("blur", () => this.shown === plot && this.clear());
    on("keydown", (event) => {
      const all = this.stops.length;
      const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -all, End: all };
      if (!steps[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.show(plot, Math.max(0, Math.min(all - 1, this.at + steps[event.key])));
    });
  }

  nearest(plot, clientX) {
    const { left, width } = plot.box.getBoundingClientRect();
    const distances = this.stops.map(({ share }) => Math.abs(left + share * width - clientX));
    return distances.indexOf(Math.min(...distances));
  }

  clear() {
    for (const part of this.querySelectorAll(".chart-cursor, .chart-readout")) part.remove();
  }

  show(plot, at) {
    this.at = at;
    this.shown = plot;
    this.clear();
    for (const each of this.plots) each.box.append(this.cursor(each));
    const { heading, rows, marks } = this.describe(plot);
    const readout = element(
      "div",
      "chart-readout",
      element("b", "", heading),
      ...rows.map(({ trace, label, text }) => element("div", "", this.sample(trace), label, element("b", "", text))),
      ...marks.map((mark) => element("p", "", mark)),
    );
    plot.box.append(readout);
    this.place(readout, plot.box);
  }

  cursor({ lines, range, traces }) {
    const cursor = element("div", "chart-cursor");
    cursor.style.setProperty("--x", this.stops[this.at].share);
    for (const [at, line] of range ? lines.entries() : []) {
      for (const value of valuesAt(line, this.at)) {
        const dot = cursor.appendChild(element("div", "chart-dot"));
        dot.style.setProperty("--y", (value - range[0]) / (range[1] - range[0]));
        dot.style.color = traces[at].getAttribute("color");
      }
    }
    return cursor;
  }

  // Gives a screen reader the plot's values at the current stop, and returns them.
  describe({ box, lines, words, traces }) {
    const { value, marks } = this.stops[this.at];
    const heading = `${this.dataset.xLabel}${"scatter" in this.dataset ? ":" : ""} ${written(value)}`;
    const rows = lines
      .map((line, at) => ({ trace: traces[at], label: traces[at].dataset.label, text: listed(valuesAt(line, this.at), words) }))
      .filter(({ text }) => text);
    if (lines.length) {
      box.ariaValueNow = this.at;
      box.ariaValueText = [heading, ...rows.map(({ label, text }) => `${label}: ${text}`), ...marks].join(". ");
    }
    return { heading, rows, marks };
  }

  // A short piece of a line, as in the key.
  sample(trace) {
    const sample = document.createElementNS(trace.namespaceURI, "svg");
    sample.setAttribute("class", `chart-sample ${trace.classList[1]}`);
    sample.setAttribute("viewBox", "0 0 34 12");
    sample.setAttribute("color", trace.getAttribute("color"));
    const [line, symbol] = [".chart-line", "use"].map((part) => trace.querySelector(part)?.cloneNode());
    line?.setAttribute("d", "M1 6h32");
    symbol?.setAttribute("x", 17);
    symbol?.setAttribute("y", 6);
    sample.append(...[line, symbol].filter(Boolean));
    return sample;
  }

  // Beside the cursor, on the side with more room. Where neither has enough, above the plot.
  place(readout, box) {
    const { share } = this.stops[this.at];
    const x = share * box.clientWidth;
    const wanted = share < 0.5 ? x + GAP : x - GAP - readout.offsetWidth;
    const least = this.getBoundingClientRect().left - box.getBoundingClientRect().left;
    const left = Math.max(least, Math.min(wanted, box.clientWidth - readout.offsetWidth));
    readout.style.left = `${left}px`;
    if (left !== wanted) readout.style.top = `${-Math.min(readout.offsetHeight + GAP, Math.max(0, box.getBoundingClientRect().top))}px`;
  }
}

customElements.define("line-chart", LineChart);

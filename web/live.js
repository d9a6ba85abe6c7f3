// The page of `watch --serve`. It asks the server for news, and shows the present or one event.

const millisecondsBetweenPolls = 1000;
const grouped = (count) => count.toLocaleString("en");

/** Null if the server has gone. */
const ask = (path) =>
  fetch(path)
    .then((response) => response.json())
    .catch(() => null);

const scoreFigure = (status) => (chart) => {
  const { rows, times, scores, thresholds } = status.checks;
  // A table that is not in order of time is shown by its rows.
  const isTimed = times.length > 0 && times.every((time, i) => time > (times[i - 1] ?? ""));
  const x = isTimed ? times : rows;
  // One huge score would flatten the threshold against the floor, so the line stops at the top.
  const limit = Math.max(1, ...thresholds);
  const top = Math.max(1.5 * limit, Math.min(Math.max(...scores), 4 * limit));
  const heights = scores.map((score) => score && Math.min(score, top));
  const line = (name, values, y, style) => ({
    x,
    y,
    customdata: values.map((value, i) => [value, rows[i]]),
    mode: "lines",
    line: style,
    hovertemplate: `${name} %{customdata[0]:.3~g} at row %{customdata[1]:,}<extra></extra>`,
  });
  const alarms = status.events.filter((event) => event.kind === "change" && rows.includes(event.row));
  const traces = [
    line("threshold", thresholds, thresholds, { color: colour("alarm"), width: 1.25, dash: "5px,3px", shape: "hv" }),
    line("score", scores, heights, { color: colour("curve"), width: 1.5 }),
    {
      x: alarms.map((event) => x[rows.indexOf(event.row)]),
      y: alarms.map((event) => heights[rows.indexOf(event.row)]),
      customdata: alarms.map((event) => event.id),
      mode: "markers",
      marker: { color: colour("alarm"), size: 10 },
      hovertemplate: "A change: click to see it<extra></extra>",
    },
  ];
  const waiting = { text: "Learning what is usual", xref: "paper", yref: "paper", x: 0.5, y: 0.3 };
  const layout = {
    hovermode: "closest",
    xaxis: {
      ...baseAxis(),
      ...(chart.zoom.xaxis ? { range: [...chart.zoom.xaxis] } : { autorange: true }),
      type: isTimed ? "date" : "linear",
      showgrid: false,
      showline: true,
      title: { text: isTimed ? "time (UTC)" : "rows seen", standoff: 6 },
    },
    yaxis: { ...baseAxis(), range: [0, 1.06 * top], fixedrange: true, ticks: "", ticklabelstandoff: 4 },
    annotations: scores.some((score) => score !== null) ? [] : [{ ...waiting, showarrow: false }],
  };
  return { traces, layout };
};

class LiveView {
  #view;
  #scores;
  #events = new Map();
  /** The event on show, or null for the present; and the rows that the present was drawn at. */
  #event = null;
  #drawnAt = null;
  #loads = 0;

  constructor(view) {
    this.#view = view;
    this.#scores = new Chart(byId("scores"));
    this.#scores.onClick = (point) => this.#events.get(point.customdata)?.click();
    byId("live").hidden = byId("showing").hidden = false;
    byId("back").onclick = () => this.#choose(null);
    this.#choose(null);
    this.#poll();
  }

  async #poll() {
    // A tab that nobody is looking at costs the server nothing.
    const status = document.hidden ? undefined : await ask("status");
    setTimeout(() => this.#poll(), millisecondsBetweenPolls);
    byId("subtitle").classList.toggle("lost", status === null);
    if (status === null) byId("subtitle").textContent = "The watch has stopped answering.";
    if (status) this.#update(status);
  }

  #update(status) {
    const counts = `${grouped(status.rows)} rows · ${grouped(status.checksMade)} checks`;
    byId("subtitle").textContent = `${settings.subtitle} · ${counts}`;
    this.#scores.show(scoreFigure(status));
    this.#list(status.events);
    if (this.#event === null && this.#drawnAt !== status.rows && this.#loads === 0) this.#load();
  }

  #list(events) {
    byId("no-events").hidden = events.length > 0;
    for (const [id, button] of this.#events) {
      if (events.some((event) => event.id === id)) continue;
      button.parentElement.remove();
      this.#events.delete(id);
    }
    for (const event of events) {
      if (!this.#events.has(event.id)) {
        const place = element("span", { className: "quiet" }, event.place);
        const parts = [element("b", {}, event.kind), place, element("p", {}, event.text)];
        const button = element("button", { type: "button", onclick: () => this.#choose(event) }, ...parts);
        byId("events").prepend(element("li", { className: event.kind }, button));
        this.#events.set(event.id, button);
      }
      this.#events.get(event.id).disabled = !event.hasPicture;
    }
  }

  #choose(event) {
    this.#event = event;
    for (const [id, button] of this.#events) button.ariaPressed = id === event?.id;
    byId("back").hidden = event === null;
    const lead = element("b", {}, event ? `${event.place}: ` : "Now: ");
    byId("shown").replaceChildren(lead, event ? `${event.kind}, before and after` : "the latest rows");
    this.#view.clear();
    this.#load();
  }

  async #load() {
    const event = this.#event;
    this.#loads += 1;
    const reply = await ask(event ? `events/${event.id}` : "now");
    this.#loads -= 1;
    if (!reply?.scene || event !== this.#event) return;
    this.#drawnAt = reply.rows;
    this.#view.show(reply.scene);
  }
}


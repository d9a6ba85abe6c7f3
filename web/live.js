// The page of `watch --serve`. It asks the server for news, and shows the present or one event.

const millisecondsBetweenPolls = 1000;
const grouped = (count) => count.toLocaleString("en");

/** Null if the server has gone. */
const ask = (path) =>
  fetch(path)
    .then((response) => response.json())
    .catch(() => null);

const scoreFigure = (status) => (chart) => {
  const { rows, scores, thresholds } = status.checks;
  const line = (y, name, style) => ({
    x: rows,
    y,
    mode: "lines",
    line: style,
    hovertemplate: `${name} %{y:.3~g} at row %{x:,}<extra></extra>`,
  });
  const alarms = status.events.filter((event) => event.kind === "change" && event.row >= rows[0]);
  // One huge score would flatten the threshold against the floor, so the line stops at the top.
  const limit = Math.max(1, ...thresholds);
  const top = Math.max(1.5 * limit, Math.min(Math.max(...scores), 4 * limit));
  const scoreAt = (row) => scores[rows.findIndex((each) => each >= row)];
  const traces = [
    line(thresholds, "threshold", { color: colour("alarm"), width: 1.25, dash: "5px,3px", shape: "hv" }),
    {
      ...line(scores.map((score) => score && Math.min(score, top)), "", { color: colour("curve"), width: 1.5 }),
      customdata: scores,
      hovertemplate: "score %{customdata:.3~g} at row %{x:,}<extra></extra>",
    },
    {
      x: alarms.map((event) => event.row),
      y: alarms.map((event) => Math.min(scoreAt(event.row), top)),
      customdata: alarms.map((event) => event.id),
      mode: "markers",
      marker: { color: colour("alarm"), size: 10 },
      hovertemplate: "change at row %{x:,}: click to see it<extra></extra>",
    },
  ];
  const zoom = chart.zoom.xaxis ? { range: [...chart.zoom.xaxis] } : { autorange: true };
  const waiting = { text: "Learning what is usual", xref: "paper", yref: "paper", x: 0.5, y: 0.3 };
  const layout = {
    hovermode: "closest",
    xaxis: { ...baseAxis(), ...zoom, showgrid: false, showline: true, title: { text: "rows seen", standoff: 6 } },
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
    this.#scores = new Chart(byId("scores"), (point) => {
      if (point.data.mode === "markers") this.#events.get(point.customdata)?.click();
    });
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


// The scripts of this folder are joined into one module, in the order that page.cpp gives.
// Here: the theme, and a Plotly chart that is redrawn whenever its size, zoom or theme changes.

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);

/** Children that are strings become text, so users' names are never read as HTML. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Plotly reads some HTML in its text, and templates after a per cent sign. */
const plain = (text) => text.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const palette = () => settings[document.documentElement.dataset.theme];

function faded(hex, opacity) {
  const channel = (at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgba(${channel(1)},${channel(3)},${channel(5)},${opacity})`;
}

/** The pixels that a character and a line of a tick's label take. */
const characterWidth = 7;
const lineHeight = 16;

function baseLayout() {
  return {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("quiet") },
    hoverlabel: { bgcolor: colour("card"), bordercolor: colour("border"), font: { color: colour("text") } },
    margin: { l: 8, r: 14, t: 8, b: 26 },
    showlegend: false,
  };
}

function baseAxis() {
  return {
    automargin: true,
    ticklabeloverflow: "allow",
    zeroline: false,
    gridcolor: colour("grid"),
    linecolor: colour("border"),
    tickcolor: colour("border"),
    ticks: "outside",
    ticklen: 4,
  };
}

class Chart {
  /** `figure(chart)` gives the traces and the layout. */
  figure = null;
  zoom = {};
  /** The charts that zoom together. */
  group = [this];
  onClick = () => {};
  #isNear = false;
  #isWired = false;
  #observers;

  constructor(div) {
    this.div = div;
    // Of hundreds of charts, only those near the screen are drawn.
    const nearness = new IntersectionObserver(
      (entries) => {
        this.#isNear = entries.at(-1).isIntersecting;
        this.draw();
      },
      { rootMargin: "1500px" },
    );
    this.#observers = [nearness, new ResizeObserver(() => requestAnimationFrame(this.draw))];
    for (const observer of this.#observers) observer.observe(div);
    addEventListener("theme", this.draw);
  }

  show(figure) {
    this.figure = figure;
    this.draw();
  }

  draw = () => {
    if (!this.figure || !this.#isNear || this.div.clientWidth === 0) return;
    const { traces, layout } = this.figure(this);
    const size = { width: this.div.clientWidth, height: this.div.clientHeight };
    const config = { displayModeBar: false, doubleClick: false, showTips: false };
    Plotly.react(this.div, traces, { ...baseLayout(), ...size, ...layout }, config);
    if (!this.#isWired) this.#wire();
  };

  #wire() {
    this.#isWired = true;
    const zoomTo = (zoom) => {
      for (const chart of this.group) {
        chart.zoom = zoom;
        requestAnimationFrame(chart.draw);
      }
    };
    this.div.on("plotly_click", (event) => this.onClick(event.points[0]));
    this.div.on("plotly_doubleclick", () => zoomTo({}));
    this.div.on("plotly_relayout", (change) => {
      for (const name of ["xaxis", "yaxis"]) {
        if (!Object.keys(change).some((key) => key.startsWith(`${name}.range`))) continue;
        zoomTo({ ...this.zoom, [name]: [...this.div.layout[name].range] });
      }
    });
  }

  /** How many pixels the whole of an axis would take at the present zoom. */
  length(name) {
    const [low, high] = this.zoom[name] ?? [0, 1];
    const pixels = name === "xaxis" ? this.div.clientWidth - 70 : this.div.clientHeight - 60;
    return pixels / (high - low);
  }

  /** A column's axis, with the fullest set of its ticks that there is room for. */
  axis(name, column, length = this.length(name)) {
    const isStacked = name === "yaxis" || column.isSlanted;
    const room = length / (isStacked ? lineHeight : characterWidth);
    const sets = isStacked ? column.stacked : column.inLine;
    const { ticks } = sets.findLast((set) => set.room <= room) ?? sets[0];
    return {
      ...baseAxis(),
      range: [...(this.zoom[name] ?? [0, 1])],
      showgrid: false,
      showline: true,
      tickvals: ticks.positions,
      ticktext: ticks.labels,
      tickangle: name === "xaxis" && column.isSlanted ? -60 : 0,
    };
  }

  remove() {
    this.figure = null;
    for (const observer of this.#observers) observer.disconnect();
    removeEventListener("theme", this.draw);
    Plotly.purge(this.div);
  }
}


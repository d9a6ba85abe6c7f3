// Traces and layouts for a column's curve, a heat map and a surface. The program has already
// chosen the axes, ticks, smoothing and levels; see scene_json.cpp. Values come in thousandths.

const sideNames = ["before", "after"];
const middles = (cells) => Array.from({ length: cells }, (_, i) => (i + 0.5) / cells);
const digits = (value) => Number(value.toPrecision(3));
const colourScale = (colours) => colours.map((each, i) => [i / (colours.length - 1), each]);

function rowsOf(values) {
  const width = Math.sqrt(values.length);
  return Array.from({ length: width }, (_, row) => values.slice(row * width, (row + 1) * width));
}

/** Slashes across an axis where it is cut. */
function breakMarks(column, name) {
  const [along, across] = name === "xaxis" ? ["x", "y"] : ["y", "x"];
  return column.breaks.map((position) => ({
    [along]: position,
    [across]: 0,
    [`${across}ref`]: "paper",
    text: "//",
    textangle: along === "x" ? 0 : 90,
    xanchor: "center",
    yanchor: "middle",
    bgcolor: colour("card"),
    borderpad: 0,
    showarrow: false,
  }));
}

/** The outline of each finding's box. A column that is not in a box is spanned whole. */
function outlines(across, up) {
  // A box round a single value would be too thin to see.
  const widened = ([low, high]) => [Math.min(low, high - 0.012), Math.max(high, low + 0.012)];
  return across.sides.flatMap((side, k) => {
    if (!side && !up?.sides[k]) return [];
    const [x0, x1] = widened(side ?? [0, 1]);
    const [y0, y1] = widened(up?.sides[k] ?? [0, 1]);
    const line = { color: colour("alarm"), width: k === 0 ? 1.75 : 1, dash: "5px,3px" };
    return { type: "rect", x0, x1, y0, y1, yref: up ? "y" : "paper", line };
  });
}

function stemTraces(stems, ink, shift, name) {
  const shown = stems.filter((stem) => stem.height > 0);
  const x = shown.map((stem) => stem.position + shift);
  const heads = {
    x,
    y: shown.map((stem) => stem.height),
    text: shown.map((stem) => `${name}exactly ${stem.value}: ${digits(100 * stem.mass)}% of rows`),
    mode: "markers",
    marker: { color: ink, size: 7 },
    cliponaxis: false,
    hoverinfo: "text",
  };
  const lines = {
    x: x.flatMap((at) => [at, at, null]),
    y: shown.flatMap((stem) => [0, stem.height, null]),
    mode: "lines",
    line: { color: ink, width: 2 },
    hoverinfo: "skip",
  };
  return shown.length > 0 ? [lines, heads] : [];
}

function stemLabels(chart, column, ink) {
  const room = chart.length("xaxis") / characterWidth;
  const [low, high] = chart.zoom.xaxis ?? [0, 1];
  return column.curves.at(-1).stems.flatMap((stem, k) => {
    const all = column.curves.map((curve) => curve.stems[k]);
    const tallest = all.reduce((a, b) => (a.height > b.height ? a : b));
    const text = all.length > 1 ? `${all[0].label} → ${stem.label.split(": ").at(-1)}` : stem.label;
    if ((tallest.room * text.length) / stem.label.length > room) return [];
    const share = (stem.position - low) / (high - low);
    const reach = text.length / 2 / (room * (high - low));
    return {
      x: stem.position,
      y: tallest.height,
      text: plain(text),
      font: { color: ink },
      xanchor: share < reach ? "left" : share > 1 - reach ? "right" : "center",
      xshift: share < reach ? -6 : share > 1 - reach ? 6 : 0,
      yanchor: "bottom",
      yshift: 3,
      showarrow: false,
    };
  });
}

/** After less before, in a strip below the curves. */
function differenceTraces(column, x) {
  const [before, after] = column.curves;
  const change = after.heights.map((height, i) => (height - before.heights[i]) / 1000);
  const stems = after.stems.map((stem, k) => [stem.position, stem.height - before.stems[k].height]);
  const reach = Math.max(0.12, ...change.map(Math.abs), ...stems.map(([, y]) => Math.abs(y)));
  const traces = [Math.min, Math.max].flatMap((keep, side) => {
    const ink = colour(sideNames[side]);
    const common = { yaxis: "y2", mode: "lines", hoverinfo: "skip" };
    const area = { x, y: change.map((y) => keep(y, 0)), fill: "tozeroy", line: { width: 0 } };
    const lines = {
      x: stems.flatMap(([at]) => [at, at, null]),
      y: stems.flatMap(([, y]) => [0, keep(y, 0), null]),
      line: { color: ink, width: 3 },
    };
    return [{ ...common, ...area, fillcolor: faded(ink, 0.75) }, { ...common, ...lines }];
  });
  const axis = {
    ...baseAxis(),
    domain: [0, 0.24],
    range: [-1.1 * reach, 1.1 * reach],
    fixedrange: true,
    tickvals: [0],
    ticktext: ["change"],
    ticks: "",
    ticklabelstandoff: 4,
  };
  return { traces, axis };
}

const curveFigure = (column) => (chart) => {
  const isCompared = column.curves.length > 1;
  const x = middles(column.curveLabels.length);
  const hasCurve = column.curves.some((curve) => curve.heights.some((height) => height > 2));
  const traces = column.curves.flatMap((curve, side) => {
    const ink = colour(isCompared ? sideNames[side] : "curve");
    const name = isCompared ? `${sideNames[side]}, ` : "";
    const reading = (height) => (column.unit ? `<br>${column.unit} ${digits(height * column.top)}` : "");
    const y = curve.heights.map((height) => height / 1000);
    const area = {
      x,
      y,
      text: y.map((height, i) => name + column.curveLabels[i] + reading(height)),
      mode: "lines",
      line: { color: ink, width: 1.75, simplify: false },
      fill: "tozeroy",
      fillcolor: faded(ink, isCompared ? 0.12 : 0.2),
      hoverinfo: "text",
    };
    const shift = isCompared ? (8 * (side - 0.5)) / chart.length("xaxis") : 0;
    const stems = stemTraces(curve.stems, isCompared ? ink : colour("stem"), shift, name);
    return hasCurve ? [area, ...stems] : stems;
  });
  const hasStems = column.curves[0].stems.length > 0;
  const layout = {
    hovermode: "x",
    xaxis: { ...chart.axis("xaxis", column), anchor: isCompared ? "y2" : "y" },
    yaxis: {
      ...baseAxis(),
      domain: [isCompared ? 0.28 : 0, 1],
      range: [0, hasStems ? 1.2 : 1.05],
      fixedrange: true,
      visible: column.unit !== "",
      title: { text: plain(column.unit), font: { size: 11 }, standoff: 6 },
      tickvals: column.scale.positions,
      ticktext: column.scale.labels,
      ticks: "",
      ticklabelstandoff: 4,
    },
    annotations: [
      ...stemLabels(chart, column, colour(isCompared ? "text" : "stem")),
      ...breakMarks(column, "xaxis"),
    ],
    shapes: outlines(column),
  };
  if (!isCompared) return { traces, layout };
  const strip = differenceTraces(column, x);
  return { traces: [...traces, ...strip.traces], layout: { ...layout, yaxis2: strip.axis } };
};

/** The values of a pair's panel, and their colours. The third panel is the difference. */
function paint(pair, panel) {
  return panel < pair.maps.length
    ? { values: pair.maps[panel].shades, colours: palette().shades, low: 0 }
    : { values: pair.difference, colours: palette().differences, low: -1000 };
}

function cellTexts(pair, panel, across, up) {
  const map = pair.maps[panel];
  const reading = (value) => {
    if (!map) return Math.abs(value) < 100 ? "little change" : value > 0 ? "more rows" : "fewer rows";
    const percent = map.levels.findIndex((level) => level <= value);
    return value > 0 && percent >= 0 ? `in the densest ${Math.max(percent, 1)}% of rows` : "almost no rows";
  };
  const [x, y] = [across, up].map((column) => plain(column.name));
  return rowsOf(paint(pair, panel).values).map((row, j) =>
    row.map((value, i) => `${x} ${across.mapLabels[i]}<br>${y} ${up.mapLabels[j]}<br>${reading(value)}`),
  );
}

const contourDashes = ["solid", "6px,3px", "2px,3px"];

const heatFigure = (pair, panel, across, up) => (chart) => {
  const { values, colours, low } = paint(pair, panel);
  const z = rowsOf(values);
  const grid = { x: middles(z.length), y: middles(z.length), z, showscale: false };
  const heat = {
    ...grid,
    type: "heatmap",
    colorscale: colourScale(colours),
    zmin: low,
    zmax: 1000,
    zsmooth: pair.hasContours && "best",
    text: cellTexts(pair, panel, across, up),
    hoverinfo: "text",
  };
  const levels = pair.hasContours && pair.maps[panel]?.levels;
  const contours = (levels ? settings.contours : []).map((percent, k) => ({
    ...grid,
    type: "contour",
    contours: { coloring: "none", start: levels[percent], end: levels[percent], size: 1 },
    line: { color: faded(colour("text"), 0.6), width: 1, dash: contourDashes[k] },
    hoverinfo: "skip",
  }));
  const axis = (name, column) => ({
    ...chart.axis(name, column),
    mirror: true,
    title: { text: plain(column.title), standoff: 8 },
  });
  const layout = {
    xaxis: axis("xaxis", across),
    yaxis: axis("yaxis", up),
    annotations: [...breakMarks(across, "xaxis"), ...breakMarks(up, "yaxis")],
    shapes: outlines(across, up),
  };
  return { traces: [heat, ...contours], layout };
};

const surfaceFigure = (pair, panel, across, up) => (chart) => {
  const { values, colours, low } = paint(pair, panel);
  // A shade is the square root of a density, and a surface is as high as the density itself.
  const z = rowsOf(values.map((value) => (low < 0 ? value / 1000 : Math.min(value / 1000, 1.1) ** 2)));
  // The tower of a value at the edge needs a wall there.
  for (let i = 0; i < z.length && !pair.hasContours; ++i) {
    for (const edge of [0, z.length - 1]) z[i][edge] = z[edge][i] = 0;
  }
  const mesh = { show: true, start: 0.005, end: 1, size: 0.0495, width: 1, color: colour("border"), highlight: false };
  const surface = {
    type: "surface",
    x: middles(z.length),
    y: middles(z.length),
    z,
    surfacecolor: rowsOf(values),
    colorscale: colourScale(colours),
    cmin: low,
    cmax: 1000,
    showscale: false,
    text: cellTexts(pair, panel, across, up),
    hoverinfo: "text",
    lighting: { ambient: 0.72, diffuse: 0.3, specular: 0 },
    contours: { x: mesh, y: mesh, z: { highlight: false } },
  };
  const wall = { gridcolor: colour("border"), showbackground: false, showspikes: false, zeroline: false };
  const axis = (column) => {
    const length = chart.div.clientHeight * (column.isSlanted ? 0.3 : 0.55);
    const { tickvals, ticktext } = chart.axis("xaxis", column, length);
    const title = { text: (column.isSlanted ? "<br><br>" : "") + plain(column.title) };
    return { ...wall, tickvals, ticktext, title, tickfont: { size: column.isSlanted ? 10 : 12 } };
  };
  const scene = {
    xaxis: axis(across),
    yaxis: axis(up),
    zaxis: { ...wall, showticklabels: false, range: [low / 1000 - 0.01, 1.25], title: { text: "" } },
    aspectratio: { x: 1, y: 1, z: 0.55 },
    camera: { eye: { x: 0.75, y: -1.3, z: 0.7 }, center: { x: 0, y: 0, z: -0.2 } },
  };
  return { traces: [surface], layout: { scene, uirevision: "kept", margin: { l: 0, r: 0, t: 0, b: 0 } } };
};


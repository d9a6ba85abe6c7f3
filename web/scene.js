// Lays out a scene: a card for each column, one pair drawn large, and the others to choose from.

function swatch(background, className = "swatch") {
  const made = element("i", { className });
  made.style.background = background;
  return made;
}

/** The finding's text, and a bar for each side. */
function findingItem(finding, _, all) {
  // Shares are on one scale. A row rate has its own.
  const alike = all.filter((each) => each.isRate === finding.isRate);
  const most = Math.max(...alike.flatMap((each) => [each.before, each.after]));
  const bars = sideNames.map((name) => {
    const bar = swatch(`var(--${name})`, "share");
    bar.style.width = `${(100 * finding[name]) / most}%`;
    return bar;
  });
  return element("li", {}, element("span", { title: "before and after" }, ...bars), finding.text);
}

function paintThumbnail(canvas, pair) {
  const { values, colours, low } = paint(pair, pair.difference ? 2 : 0);
  const size = Math.sqrt(values.length);
  const image = new ImageData(size, size);
  const channels = colours.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  values.forEach((value, cell) => {
    const share = Math.min((value - low) / (1000 - low), 1);
    const pixel = (size - 1 - Math.floor(cell / size)) * size + (cell % size);
    image.data.set([...channels[Math.round(share * (colours.length - 1))], 255], 4 * pixel);
  });
  canvas.width = canvas.height = size;
  canvas.getContext("2d").putImageData(image, 0, 0);
}

class SceneView {
  #scene = null;
  #cards = [];
  #maps = [];
  /** The pairs that have a thumbnail, by key. They keep their places while a live page updates. */
  #thumbnails = new Map();
  #chosen = null;
  #isSurface = false;

  constructor() {
    for (const id of ["flat", "surface"]) {
      byId(id).onclick = () => {
        this.#isSurface = id === "surface";
        byId("flat").ariaPressed = !this.#isSurface;
        byId("surface").ariaPressed = this.#isSurface;
        this.#showPairs();
      };
    }
    addEventListener("theme", () => this.#scene && this.#showPairs());
  }

  /** Forgets the zoom and the chosen pair, for a scene that has nothing to do with the last. */
  clear() {
    for (const { chart } of this.#cards.splice(0)) chart.remove();
    for (const chart of this.#maps.splice(0)) chart.remove();
    for (const id of ["findings", "columns", "maps", "thumbnails"]) byId(id).replaceChildren();
    this.#thumbnails.clear();
    this.#chosen = this.#scene = null;
    document.querySelector("main").hidden = true;
  }

  show(scene) {
    byId("findings").replaceChildren(...scene.findings.map(findingItem));
    // A live stream's columns can come and go, when they have no values for a while.
    const names = (each) => JSON.stringify(each.columns.map((column) => column.name));
    if (this.#scene && names(this.#scene) !== names(scene)) this.clear();
    if (scene.columns.length === 0) return;
    this.#scene = scene;
    const isCompared = scene.columns[0].curves.length > 1;
    const main = document.querySelector("main");
    main.hidden = false;
    main.classList.toggle("one-pair", scene.columns.length === 2 && !isCompared);
    for (const id of ["columns", "pairs"]) byId(id).classList.toggle("compared", isCompared);
    const key = sideNames.flatMap((name) => [swatch(`var(--${name})`), `${name} `]);
    byId("sides").replaceChildren(...(isCompared ? key : []));
    // A change that takes two columns to describe is best seen in their pair.
    const isPairFirst = scene.columns.filter((column) => column.sides[0]).length > 1;
    const first = byId(isPairFirst ? "pairs-section" : "columns-section");
    if (main.firstElementChild !== first) main.prepend(first);

    scene.columns.forEach((column, i) => {
      const { heading, chart } = (this.#cards[i] ??= this.#addCard());
      const notes = [column.note, column.curves.at(-1).remark].filter(Boolean);
      heading.replaceChildren(column.name, element("span", { className: "quiet" }, notes.join(" · ")));
      heading.title = heading.textContent;
      chart.show(curveFigure(column));
    });
    this.#showPairs();
  }

  #addCard() {
    const heading = element("h3");
    const div = element("div", { className: "chart" });
    byId("columns").append(element("div", { className: "card" }, heading, div));
    return { heading, chart: new Chart(div) };
  }

  #showPairs() {
    const { columns, pairs } = this.#scene;
    byId("pairs-section").hidden = pairs.length === 0;
    byId("thumbnails").hidden = pairs.length < 2;
    if (pairs.length === 0) return;
    const possible = (columns.length * (columns.length - 1)) / 2;
    byId("pairs-note").textContent =
      pairs.length < possible ? `${pairs.length} of ${possible.toLocaleString("en")}` : "";

    const byKey = new Map(pairs.map((pair) => [`${pair.x},${pair.y}`, pair]));
    if (!byKey.has(this.#chosen)) [this.#chosen] = byKey.keys();
    for (const [key, button] of this.#thumbnails) button.hidden = !byKey.has(key);
    for (const [key, pair] of byKey) {
      const button = this.#thumbnails.get(key) ?? this.#addThumbnail(key, pair);
      button.ariaPressed = key === this.#chosen;
      paintThumbnail(button.firstChild, pair);
    }
    this.#showPair(byKey.get(this.#chosen));
  }

  #addThumbnail(key, pair) {
    const [x, y] = [pair.x, pair.y].map((i) => this.#scene.columns[i].name);
    const names = [element("span", {}, y), element("span", {}, `by ${x}`)];
    const button = element("button", { type: "button", title: `${y} by ${x}` }, element("canvas"), ...names);
    button.onclick = () => {
      this.#chosen = key;
      for (const chart of this.#maps) chart.zoom = {};
      this.#showPairs();
    };
    byId("thumbnails").append(button);
    this.#thumbnails.set(key, button);
    return button;
  }

  #showPair(pair) {
    const [across, up] = [pair.x, pair.y].map((i) => this.#scene.columns[i]);
    byId("pair-title").textContent = `${up.name} by ${across.name}`;
    const figure = this.#isSurface ? surfaceFigure : heatFigure;
    (pair.difference ? [...sideNames, "difference"] : [""]).forEach((name, panel) => {
      if (!this.#maps[panel]) {
        const div = element("div", { className: "chart" });
        byId("maps").append(element("div", {}, element("p", {}, name), div));
        this.#maps[panel] = Object.assign(new Chart(div), { group: this.#maps });
      }
      this.#maps[panel].show(figure(pair, panel, across, up));
    });

    const ramp = (low, colours, high) =>
      element("span", {}, low, swatch(`linear-gradient(to right, ${colours})`, "swatch wide"), high);
    const key = [ramp("sparse", palette().shades, "dense")];
    if (pair.hasContours && !this.#isSurface) {
      const [inner, middle, outer] = settings.contours;
      key.push(element("span", {}, `contours hold ${inner}%, ${middle}% and ${outer}% of rows`));
    }
    if (pair.difference) key.push(ramp("fewer rows", palette().differences, "more rows"));
    byId("key").replaceChildren(...key);
  }
}


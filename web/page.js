// Starts the page: a report has its scene within it, and a live page asks for one.

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(!isDark);
  dispatchEvent(new Event("theme"));
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
setTheme(prefersDark.matches);

document.title = `${settings.title} · densketch`;
byId("title").textContent = settings.title;
byId("subtitle").textContent = settings.subtitle;

const scene = JSON.parse(byId("scene").textContent);
const view = new SceneView();
if (scene) {
  view.show(scene);
} else {
  new LiveView(view);
}

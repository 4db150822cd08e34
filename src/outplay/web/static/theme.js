// Not a module: it must run before the first paint, or the other theme would flash.
{
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem("outplay.theme") ?? "";
  } catch {
    // Storage is blocked, so the system's theme stands.
  }
  addEventListener("click", (event) => {
    if (event.target.id !== "theme") return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    localStorage.setItem("outplay.theme", root.dataset.theme === system ? "" : root.dataset.theme);
  });
}

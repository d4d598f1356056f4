// One key press, one slide. jupyterlab-deck shows the slide that holds the active cell, but its
// own commands stop at every cell and jump over subslides, so this file moves the active cell.

const STOPS = ["slide", "subslide", "fragment"];
const STEPS = { PageDown: 1, PageUp: -1 };
// Editors and controls need these keys themselves.
const STEPS_WHEN_FREE = {
  ArrowRight: 1,
  ArrowDown: 1,
  " ": 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  End: Infinity,
  Home: -Infinity,
};
const TAKES_KEYS = "input, textarea, select, button, summary, [contenteditable], [role=slider]";

export function activate(app) {
  function presented() {
    const notebook = app.shell.currentWidget?.content;
    const presenting = document.body.dataset.jpDeckMode === "presenting";
    return presenting && notebook?.activeCell ? notebook : null;
  }

  function place(notebook) {
    const stops = notebook.widgets.flatMap((cell, index) =>
      index === 0 || STOPS.includes(cell.model.getMetadata("slideshow")?.slide_type) ? index : [],
    );
    return { stops, current: stops.findLastIndex((stop) => stop <= notebook.activeCellIndex) };
  }

  function showNumber() {
    const notebook = presented();
    if (!notebook) return;
    const { stops, current } = place(notebook);
    document.body.dataset.ttaSlide = `${current + 1} / ${stops.length}`;
  }

  function step(notebook, by) {
    const { stops, current } = place(notebook);
    notebook.mode = "command";
    notebook.activeCellIndex = stops[Math.max(0, Math.min(stops.length - 1, current + by))];
    notebook.deselectAll();
    notebook.activeCell.node.focus({ preventScroll: true });
  }

  function take(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function onKey(event) {
    const notebook = presented();
    if (!notebook || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target.closest(".jp-Dialog, .lm-Menu, .lm-CommandPalette")) return;
    const free = !event.target.closest(TAKES_KEYS);
    const by = STEPS[event.key] ?? (free ? STEPS_WHEN_FREE[event.key] : undefined);
    if (by) {
      take(event);
      step(notebook, event.shiftKey && event.key === " " ? -1 : by);
    } else if (free && event.key === "Escape") {
      take(event);
      app.commands.execute("deck:stop");
    }
  }

  function onClick(event) {
    const notebook = presented();
    const forward = event.target.closest(".jp-deck-mod-direction-forward");
    if (notebook && (forward || event.target.closest(".jp-deck-mod-direction-back"))) {
      take(event);
      step(notebook, forward ? 1 : -1);
    }
  }

  // On the way down, since a slider that has the focus would keep PageDown for itself.
  window.addEventListener("keydown", onKey, true);
  window.addEventListener("click", onClick, true);
  new MutationObserver(showNumber).observe(document.body, {
    attributeFilter: ["data-jp-deck-mode"],
  });
  app.shell.currentChanged?.connect(() => {
    app.shell.currentWidget?.content?.activeCellChanged?.connect(showNumber);
    showNumber();
  });
}

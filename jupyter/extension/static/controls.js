// Make the explorers and the folded answers usable without a mouse, or without sight.

// JupyterLab would take Enter from a button and the arrows from a menu, as notebook shortcuts.
function keepPlainKeys(event) {
  if (!event.target.closest?.(".tta-explorer, .tta-upload, .jp-RenderedMarkdown summary")) return;
  const plain = !(event.ctrlKey || event.altKey || event.metaKey || event.shiftKey);
  event.target.toggleAttribute("data-lm-suppress-shortcuts", plain && event.key !== "Escape");
}

// ipywidgets gives a slider no name, and announces the index of its value.
function describeSlider({ target: handle }) {
  if (!handle.matches?.(".tta-explorer [role=slider]")) return;
  const text = (part) => handle.closest(".widget-slider").querySelector(part).textContent;
  handle.setAttribute("aria-label", text(".widget-label"));
  handle.setAttribute("aria-valuetext", text(".widget-readout"));
}

export function activate() {
  window.addEventListener("keydown", keepPlainKeys, true);
  window.addEventListener("focusin", describeSlider);
  window.addEventListener("keyup", describeSlider);
}

// Give each explorer its controls. Frames are plain images, since file:// allows no fetch.
(() => {
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // `at` is an index into all the values of a control, and `step` one into its grid.
  function nearestStep({ grid }, at) {
    const distances = grid.map((index) => Math.abs(index - at));
    return distances.indexOf(Math.min(...distances));
  }

  function makeInput({ kind, grid, texts }) {
    if (kind === "toggle") return make("input", { type: "checkbox" });
    if (kind === "slider") return make("input", { type: "range", min: 0, max: grid.length - 1 });
    return make("select", {}, ...grid.map((at, step) => new Option(texts[at], step)));
  }

  function makeControl(control) {
    const { kind, label, grid, texts } = control;
    const input = makeInput(control);
    const shown = make("span", { className: "value", ariaHidden: "true" });
    const name = make("span", {}, label);
    const parts = { slider: [name, input, shown], choice: [name, input], toggle: [input, name] };
    input.disabled = grid.length === 1;
    return {
      element: make("label", { className: kind }, ...parts[kind]),
      get: () => grid[kind === "toggle" ? nearestStep(control, +input.checked) : input.value],
      set(at) {
        if (kind === "toggle") input.checked = at === 1;
        else input.value = nearestStep(control, at);
        if (kind === "slider") input.setAttribute("aria-valuetext", texts[at]);
        shown.textContent = texts[at];
      },
    };
  }

  // Each explorer's frames.js calls this, from its place in the page.
  window.showExplorer = (script, { description, controls, frames, buttons }) => {
    const figure = script.parentElement;
    const folder = script.src.replace(/\/frames\.js$/, "");
    const still = figure.querySelector(".still");
    const picture = make("img", { className: "frame" });
    for (const side of ["width", "height"]) picture.setAttribute(side, still.getAttribute(side));
    const readout = make("figcaption", { ariaLive: "polite" });
    const inputs = controls.map(makeControl);
    const numbers = new Map(frames.map(({ at }, number) => [at.join(), number]).reverse());
    let wanted;

    // One request at a time: on a slow line a drag would otherwise cancel every picture.
    let loading = false;
    function load() {
      const address = `${folder}/${wanted}.webp`;
      if (loading || picture.getAttribute("src") === address) return;
      loading = true;
      picture.src = address;
      picture.alt = `${description} ${frames[wanted].readout}`;
      readout.textContent = frames[wanted].readout;
    }
    picture.onload = picture.onerror = ({ type }) => {
      loading = false;
      if (type === "error") readout.textContent = "This picture could not be loaded.";
      load();
    };

    function show(number) {
      wanted = number;
      frames[number].at.forEach((at, index) => inputs[index].set(at));
      load();
    }

    const panel = make("div", { className: "controls" }, ...inputs.map(({ element }) => element));
    panel.oninput = () => show(numbers.get(inputs.map((input) => input.get()).join()));
    const row = buttons.map(([name, to]) => make("button", { onclick: () => show(to) }, name));
    picture.style.backgroundImage = `url("${folder}/background.png")`;
    figure.append(picture, panel, make("div", { className: "buttons" }, ...row), readout);
    figure.classList.add("live");
    show(buttons.at(-1)[1]);
  };
})();

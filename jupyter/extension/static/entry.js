// A prebuilt JupyterLab extension is an object with `init` and `get`. This one needs nothing
// from JupyterLab's packages, so it is written out here and has no build step.
(() => {
  const here = document.currentScript.src;

  async function plugin(name) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet" });
    link.href = new URL(`${name}.css`, here);
    document.head.append(link);
    const { activate } = await import(new URL(`${name}.js`, here));
    return { id: `tta-course:${name}`, autoStart: true, activate };
  }

  (window._JUPYTERLAB ??= {})["tta-course"] = {
    init() {},
    async get() {
      const plugins = await Promise.all(["controls", "slides"].map(plugin));
      return () => ({ __esModule: true, default: plugins });
    },
  };
})();

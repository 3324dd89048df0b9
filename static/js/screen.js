// Fits the board to a television, whatever its size, and keeps the screen awake.

(() => {
  const rules = document.documentElement.style;

  // The largest zoom at which nothing spills out. A board reflows as it is zoomed, so this has to search.
  function fit() {
    const field = document.getElementById("field");
    let fits = 0.15, spills = 1.8;
    for (let tries = 0; tries < 7; tries++) {
      const zoom = (fits + spills) / 2;
      rules.setProperty("--fit", zoom);
      if (field.scrollHeight > field.clientHeight || field.scrollWidth > field.clientWidth) spills = zoom;
      else fits = zoom;
    }
    rules.setProperty("--fit", fits);
  }

  document.addEventListener("live:update", fit);
  addEventListener("resize", fit);
  document.fonts.ready.then(fit);

  const button = document.getElementById("full-screen");
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", () => document.documentElement.requestFullscreen());

  // A browser may refuse, and the screen then sleeps as it always would.
  const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
})();

// Steps, scrubs and plays a replay without loading the page again. The server draws every moment.

(() => {
  const byId = (id) => document.getElementById(id);
  const scrub = byId("scrub"), warning = byId("stale");
  const shown = () => Number(byId("steps").dataset.seq);
  const last = () => Number(byId("steps").dataset.last);
  let wanted = shown(), loading = false, playing = false, nextMove, nextAddress;

  // One request at a time, always for the newest wish, so that a drag cannot build up a queue.
  async function go(seq) {
    scrub.value = wanted = Math.min(Math.max(seq, 1), last());
    if (loading) return;
    loading = true;
    try {
      while (wanted !== shown()) await show(wanted);
      warning.hidden = true;
    } catch (error) {
      warning.textContent = error.status === 404 ? "This is no longer open to you." : "That move did not load. Check your connection and try again.";
      warning.hidden = playing = false;
      scrub.value = wanted = shown();
    }
    loading = false;
    play(playing && shown() < last());
  }

  async function show(seq) {
    const response = await fetch(`?at=${seq}`, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(15_000) });
    if (!response.ok) throw response;
    const moment = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
    for (const part of [...moment.content.children]) {
      Idiomorph.morph(byId(part.id), part, {
        callbacks: {
          beforeNodeMorphed: (node) => !node.matches?.("#play-pause, #scrub, noscript"),
          beforeAttributeUpdated: (name) => name !== "open",
        },
      });
    }
    scrub.max = last();
    wanted = Math.min(wanted, last());
    // Browsers limit how often the address may change.
    clearTimeout(nextAddress);
    nextAddress = setTimeout(() => history.replaceState(null, "", `?at=${shown()}`), 300);
    offerLink();
  }

  function offerLink() {
    byId("copy-moment").dataset.copy = new URL(`?at=${shown()}`, location.href);
  }

  function play(on) {
    playing = on;
    byId("play-pause").textContent = on ? "Pause" : "Play";
    clearTimeout(nextMove);
    if (on) nextMove = setTimeout(() => go(wanted + 1), byId("pace").value);
  }

  function toggle() {
    play(!playing);
    if (playing) go(wanted < last() ? wanted + 1 : 1);
  }

  function jump(seq) {
    play(false);
    go(Number(seq));
  }

  const KEYS = {
    ArrowLeft: (far) => jump(far ? byId("change-back").dataset.at : wanted - 1),
    ArrowRight: (far) => jump(far ? byId("change-on").dataset.at : wanted + 1),
    Home: () => jump(1),
    End: () => jump(last()),
    " ": toggle,
  };

  document.addEventListener("keydown", (event) => {
    const keepsItsKeys = event.key === " " ? "select, button, summary" : "select";
    if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.target.closest(keepsItsKeys)) return;
    event.preventDefault();
    KEYS[event.key](event.shiftKey);
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-at], #play-pause");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.id === "play-pause") return toggle();
    const step = { "move-back": -1, "move-on": 1 }[link.id];
    jump(step ? wanted + step : link.dataset.at);
    if (link.closest(".moments")) scrollTo(0, 0);
  });

  scrub.addEventListener("input", () => jump(scrub.value));
  document.querySelector(".replay-extras").hidden = false;
  offerLink();
  play(new URLSearchParams(location.search).has("play") && shown() < last());
})();

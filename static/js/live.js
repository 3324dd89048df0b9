// Keeps the page's one [data-stream] element current, and says so when it is not.
// It reads the stream with fetch, as EventSource hides both the heartbeat and the reply's status.

(() => {
  const target = document.querySelector("[data-stream]");
  if (!target) return;
  const SILENCE = 35_000;
  const SLOW_POLL = 10_000;
  const warning = document.getElementById("stale");
  // A second part of the page can ride on the same stream.
  const rider = document.querySelector("[data-stream-with]");
  const address = target.dataset.stream + (rider ? `?with=${rider.dataset.streamWith}` : "");
  // A view that is shown to others watches as a stranger would, whoever is signed in.
  const anonymous = "anonymous" in target.dataset;
  const options = { cache: "no-store", credentials: anonymous ? "omit" : "same-origin" };
  let connection, retry, watchdog, failures = 0;

  function warn(text) {
    warning.hidden = !text;
    warning.textContent = text;
  }

  function show(html, seq) {
    // A reply to our own move can overtake the stream.
    if (seq < Number(target.querySelector("[data-seq]")?.dataset.seq)) return;
    Idiomorph.morph(target, html, {
      morphStyle: "innerHTML",
      callbacks: { beforeAttributeUpdated: (name) => name !== "open" },
    });
    htmx.process(target);
    target.dispatchEvent(new CustomEvent("live:update", { bubbles: true }));
  }

  async function read(response, alive) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "", first = true;
    for (let part; !(part = await reader.read()).done;) {
      alive();
      const events = (text + part.value).split("\n\n");
      text = events.pop();
      const newest = events.findLast((event) => event.startsWith("id:"))?.match(/^id: (\d+)\ndata: (.*)$/s);
      if (newest) show(newest[2], first ? Infinity : Number(newest[1]));
      first &&= !newest;
      const extra = events.findLast((event) => event.startsWith("event:"));
      if (extra) Idiomorph.morph(rider, extra.slice(extra.indexOf("\ndata: ") + 7), { morphStyle: "innerHTML" });
    }
  }

  async function connect() {
    disconnect();
    const { signal } = (connection = new AbortController());
    const expect = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(lost, SILENCE);
    };
    expect();
    try {
      const response = await fetch(address, { ...options, signal });
      if (response.ok) {
        await read(response, () => {
          failures = 0;
          warn("");
          expect();
        });
      } else if (response.status === 404) {
        disconnect();
        if (anonymous) target.replaceChildren();
        return warn("This is no longer open to you, so it has stopped updating.");
      } else if (response.status === 503) {
        const once = await fetch(`${target.dataset.stream}?once`, { ...options, signal });
        if (once.ok) {
          show(await once.text(), Infinity);
          warn("A great many are watching, so this page updates every 10 seconds.");
          return again(SLOW_POLL);
        }
      }
    } catch {
      // The network failed, or a newer connection took over.
    }
    if (!signal.aborted) lost();
  }

  function lost() {
    const since = new Date().toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
    if (!failures) warn(`Not live: the connection was lost at ${since}. Reconnecting…`);
    // A random wait keeps a crowd from coming back all at once.
    again(Math.min(500 * 2 ** failures++, 5000) * (0.5 + Math.random()));
  }

  function again(wait) {
    disconnect();
    if (!document.hidden) retry = setTimeout(connect, wait);
  }

  function disconnect() {
    connection?.abort();
    clearTimeout(retry);
    clearTimeout(watchdog);
  }

  // A browser has only six connections to a site, so a hidden tab gives its own back.
  const follow = () => (document.hidden ? disconnect() : connect());
  document.addEventListener("visibilitychange", follow);
  addEventListener("online", follow);
  addEventListener("offline", lost);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", follow);
})();

// Sends moves. A tap is kept on the device until the server has answered it, and the server counts a
// resent move once. Controls follow other people's moves without losing what is being entered here.

(() => {
  const play = document.getElementById("play");
  const [board, controls, waiting] = ["board", "controls", "waiting"].map((id) => document.getElementById(id));
  const actor = controls?.dataset.actor;
  if (!actor) return;
  const DOUBLE_TAP = 350;
  // Replies that sending the same tap again cannot change.
  const NEVER = [400, 413, 422];
  const outbox = `stormcourt:${play.dataset.match}:${actor}`;
  const entered = new Map();
  let pending = null, sending = false, tappedAt = -Infinity, retry, pressed;

  const seqOf = (part) => Number(part.querySelector("[data-seq]")?.dataset.seq ?? part.dataset.seq);
  const isChoice = (input) => input.type === "radio" || input.type === "checkbox";
  const keyOf = (input) => [input.form?.id, input.name, input.type === "checkbox" && input.value].join();
  // The first line of words, past any icon.
  const labelOf = (button) => button.innerText.match(/.*[\p{L}\p{N}].*/u)?.[0].trim() ?? "";

  function keep(tap) {
    const settled = JSON.stringify(pending);
    pending = tap;
    try {
      if (tap) localStorage.setItem(outbox, JSON.stringify(tap));
      // What is stored may by now be another tab's.
      else if (localStorage.getItem(outbox) === settled) localStorage.removeItem(outbox);
    } catch {
      // With storage switched off, the tap is still resent while this page stays open.
    }
    if (!tap) waiting.hidden = true;
    lock();
  }

  function lock() {
    const early = tappedAt + DOUBLE_TAP - performance.now();
    controls.setAttribute("aria-disabled", Boolean(pending) || early > 0);
    controls.classList.toggle("waiting", !waiting.hidden);
    if (early > 0) setTimeout(lock, early + 1);
  }

  function sayWaiting(why, signIn = false) {
    if (!pending) return;
    waiting.querySelector("span").textContent = `Waiting to send “${pending.label}”. ${why}`;
    waiting.querySelector("a").hidden = !signIn;
    waiting.hidden = false;
    lock();
  }

  function send() {
    clearTimeout(retry);
    if (!pending || sending) return;
    sending = true;
    const slow = setTimeout(() => waiting.hidden && sayWaiting("The signal is slow."), 1500);
    const csrfmiddlewaretoken = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
    const values = { ...pending.values, csrfmiddlewaretoken, acting_as: actor };
    const tap = pending;
    // A tap can be discarded on its way. Its reply then says nothing about the one made after it.
    const handler = (_, { xhr }) => tap === pending && answered(xhr);
    htmx.ajax("POST", tap.url, { source: play, values, handler })
      .catch(() => sayWaiting("There is no signal. It will be sent by itself."))
      .finally(() => {
        clearTimeout(slow);
        sending = false;
        if (pending) retry = setTimeout(send, tap === pending ? 2000 : 0);
        else catchUp();
      });
  }

  function answered(xhr) {
    const reply = parsed(xhr);
    if (reply.getElementById("controls")) {
      keep(null);
      if (xhr.status === 200) entered.clear();
      return apply(reply, xhr.status === 200, true);
    }
    const signedOut = [401, 403, 404].includes(xhr.status);
    const cause = reply.getElementById("cause")?.textContent ?? "The server did not take it.";
    if (NEVER.includes(xhr.status)) return giveUp(cause);
    sayWaiting(signedOut ? "You are signed out, or your link was revoked." : cause, signedOut);
  }

  function giveUp(cause) {
    const notice = Object.assign(document.createElement("p"), { className: "notice error" });
    notice.textContent = `“${pending.label}” was not entered. ${cause}`;
    document.getElementById("notice").replaceChildren(notice);
    keep(null);
  }

  const parsed = (xhr) => new DOMParser().parseFromString(xhr.response, "text/html");

  function apply(reply, fresh, own) {
    const morph = (part) =>
      Idiomorph.morph(part, reply.getElementById(part.id).innerHTML, { morphStyle: "innerHTML", ignoreActiveValue: !fresh });
    const seq = seqOf(reply.getElementById("controls"));
    if (seq > seqOf(board)) morph(board);
    if (own) morph(document.getElementById("notice"));
    if (!own && seq <= seqOf(controls)) return;
    controls.dataset.seq = seq;
    if (!own && controls.querySelector(".dice-prompt")) {
      return controls.querySelectorAll("[name=expected_seq]").forEach((input) => (input.value = seq));
    }
    const open = [...controls.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
    const focused = controls.contains(document.activeElement);
    morph(controls);
    if (!fresh) restore(open);
    htmx.process(controls);
    if (own) controls.querySelector("[autofocus]")?.focus();
    if (focused && !controls.contains(document.activeElement)) refocus(own && pressed);
  }

  // Someone at a keyboard stays on the button that they pressed, or else on the main one.
  function refocus(label) {
    const buttons = label ? [...controls.querySelectorAll("button:enabled")].filter(labelOf) : [];
    const next = buttons.find((button) => labelOf(button) === label) ?? buttons.find((button) => button.matches(".primary"));
    next?.focus();
    if (!controls.contains(document.activeElement)) controls.focus({ preventScroll: true });
  }

  function restore(open) {
    for (const summary of controls.querySelectorAll("summary")) {
      if (open.includes(summary.textContent)) summary.parentElement.open = true;
    }
    for (const input of controls.querySelectorAll("input:not([type=hidden]), select, textarea")) {
      const value = entered.get(keyOf(input));
      if (value === undefined) continue;
      if (input.type === "checkbox") input.checked = value !== null;
      else if (isChoice(input)) input.checked ||= input.value === value;
      else if (input.value !== value && (!input.options || [...input.options].some((o) => o.value === value))) input.value = value;
    }
  }

  function catchUp() {
    if (pending || seqOf(board) <= seqOf(controls)) return;
    const handler = (_, { xhr }) => xhr.status === 200 && !pending && apply(parsed(xhr), false, false);
    htmx.ajax("GET", play.dataset.page, { source: board, handler }).catch(() => setTimeout(catchUp, 2000));
  }

  controls.addEventListener("input", ({ target }) => {
    entered.set(keyOf(target), isChoice(target) && !target.checked ? null : target.value);
  });

  controls.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (!form.matches("[data-move]")) return;
    event.preventDefault();
    if (pending || performance.now() < tappedAt + DOUBLE_TAP) return;
    tappedAt = performance.now();
    const data = new FormData(form, submitter);
    const values = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
    const label = (submitter && labelOf(submitter)) || "your move";
    if (!form.matches(".dice-prompt")) pressed = submitter?.matches(":focus-visible") && label;
    keep({ url: form.getAttribute("action"), values, label });
    send();
  });

  // The box for faces takes several pasted lines, but Enter sends it as it would any other.
  controls.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || !event.target.matches("[data-enter-submits]")) return;
    event.preventDefault();
    event.target.form.querySelector("button").click();
  });

  waiting.querySelector("button").addEventListener("click", () => {
    keep(null);
    catchUp();
  });
  board.addEventListener("live:update", () => (pending ? send() : catchUp()));
  addEventListener("online", send);

  try {
    keep(JSON.parse(localStorage.getItem(outbox)));
  } catch {
    // Nothing was kept.
  }
  send();
})();

// The line to Python, which may break at any moment. Each action waits in an outbox until Python
// has answered it. It carries an id, so that Python does it once however often it is sent.
const MEMORY = "truetrack"; // In localStorage: the language and the shortlists.
const VISIT = "truetrack-visit"; // In sessionStorage: `visit`. In localStorage: the latest token.
const RETRY_MS = 700;
const PATIENCE_MS = 6000; // For a connection that went silent. Doubled at each try.
const PROBE_MS = 10_000;
const SLOWEST_BYTES_A_MS = 20;

// `place` is what Python needs to rebuild the visit if it has lost it; `memory` is as last seen.
const visit = { token: null, place: null, memory: null, outbox: [], ...stored("sessionStorage", VISIT) };
let shown = { drawing: 0 };
let opening, sending, following;

function act(name, args = {}, file = null) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  visit.outbox.push({ id, do: name, arguments: args, file });
  keep();
  sending ??= send().finally(() => (sending = null));
}

async function send() {
  while (visit.outbox.length) {
    const { file, ...call } = visit.outbox[0];
    root.toggleAttribute("data-uploading", Boolean(file));
    const reply = await inVisit(call, file);
    root.toggleAttribute("data-uploading", false);
    visit.outbox.shift();
    if (reply.download) save(...reply.download);
    show(reply);
  }
}

// Python sends only the lines that differ from the drawing that is on screen.
async function follow() {
  while (shown.busy) {
    const { token, drawing, html } = shown;
    const reply = await post({ do: "wait", token, has: drawing });
    if (reply.gone) {
      await openVisit();
      continue;
    }
    const [lines, [above, below]] = [html.split(/(?<=\n)/), reply.keep];
    show({ ...reply, html: [...lines.slice(0, above), reply.html, ...lines.slice(lines.length - below)].join("") });
  }
}

async function inVisit(call, file) {
  while (true) {
    await opening;
    const { token } = visit;
    const reply = await post({ ...call, token }, file);
    if (!reply.gone) return reply;
    if (token === visit.token) openVisit();
  }
}

function openVisit() {
  return (opening ??= (async () => {
    const language = navigator.language.startsWith("zh") ? "zh" : "en";
    const token = visit.token ?? (await abandonedToken());
    const memory = stored("localStorage", MEMORY);
    const memory_changed = JSON.stringify(memory) !== JSON.stringify(visit.memory);
    let reply;
    while ((reply = await post({ do: "open", token, language, memory, memory_changed, place: visit.place })).full) {
      draw(reply.html);
      await pause(10 * RETRY_MS);
    }
    const isNew = reply.token !== visit.token;
    if (isNew) shown = { drawing: 0 };
    visit.token = reply.token;
    if (memory_changed) visit.memory = reply.memory; // Written back, two tabs could echo for ever.
    hold(reply.token);
    show(reply, { keepFields: isNew });
  })().finally(() => (opening = null)));
}

async function post(call, file) {
  const text = JSON.stringify(call);
  const request = file
    ? { body: file, headers: { "Content-Type": "application/octet-stream", "Truetrack-Call": encodeURIComponent(text) } }
    : { body: text, headers: { "Content-Type": "application/json" } };
  for (let patience = PATIENCE_MS + (file?.size ?? 0) / SLOWEST_BYTES_A_MS; ; ) {
    try {
      const signal = AbortSignal.timeout(Math.ceil(patience));
      const response = await fetch(file ? "visit/file" : "visit", { method: "POST", signal, ...request });
      // Sent again it would be refused again, by us or by a proxy, and hold up all that follows.
      if ([400, 413, 422].includes(response.status) && call.id) return post({ token: call.token, do: "refused" });
      if (response.ok) {
        const reply = await response.json();
        root.toggleAttribute("data-offline", false);
        return reply;
      }
    } catch (error) {
      if (error.name === "TimeoutError") patience *= 2;
      else if (file && !(await isReadable(file))) return post({ token: call.token, do: "refused" });
    }
    root.toggleAttribute("data-offline", true);
    await pause(RETRY_MS);
  }
}

function show(reply, options) {
  // Replies can overtake each other.
  if (reply.token === visit.token && reply.drawing > shown.drawing) {
    if (JSON.stringify(reply.memory) !== JSON.stringify(visit.memory)) store("localStorage", MEMORY, reply.memory);
    Object.assign(visit, { memory: reply.memory, place: reply.place });
    shown = reply;
    draw(reply.html, options);
  }
  keep();
  if (shown.busy) following ??= follow().finally(() => (following = null));
}

// Each tab has a visit of its own, but a new tab takes up the visit of one that was closed.
let release = () => {};

function hold(token) {
  release();
  navigator.locks?.request(token, () => new Promise((done) => (release = done))).catch(() => {});
  store("localStorage", VISIT, token);
}

async function abandonedToken() {
  const token = stored("localStorage", VISIT);
  const locks = await navigator.locks?.query().catch(() => null);
  return locks && !locks.held.some(({ name }) => name === token) ? token : null;
}

function keep() {
  root.toggleAttribute("data-pending", visit.outbox.length > 0);
  const outbox = visit.outbox.map((call) => (call.file ? { id: call.id, do: "refused" } : call)); // A file cannot be stored.
  store("sessionStorage", VISIT, { ...visit, outbox });
}

// A browser may forbid storage, in a frame above all. The page then works without it.
function stored(storage, key) {
  try { return JSON.parse(window[storage].getItem(key)); } catch { return null; }
}

function store(storage, key, value) {
  try { window[storage].setItem(key, JSON.stringify(value)); } catch {}
}

function save(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const isReadable = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);
const pause = (ms) => new Promise((go) => setTimeout(go, ms));

// A page that has nothing to send would not notice a cut. This does not count as using the visit.
async function probe() {
  if (document.hidden || opening || sending || following) return;
  const response = await fetch(".", { method: "HEAD", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (!response?.ok) openVisit();
}

function connect() {
  setInterval(probe, PROBE_MS);
  openVisit();
  if (visit.outbox.length) sending = send().finally(() => (sending = null));
  window.addEventListener("storage", ({ key }) => key === MEMORY && openVisit());
  for (const type of ["offline", "online"]) window.addEventListener(type, openVisit);
}

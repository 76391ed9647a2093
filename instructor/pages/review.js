// Saves a comment as it is typed, and a mark once it is finished. Until the server has either, a
// draft stays in this browser, with the version of the work that it was typed for.
const { version, drafts, xsrf } = document.querySelector("main").dataset;
const boxes = [...document.querySelectorAll(".marks [name]")];
const unsaved = new Set();
const failures = new Map();
const NO_SERVER = "The review step does not answer. If you stopped it, start it again.";
let trouble = "";
let queue = Promise.resolve(); // One request at a time, so that the last one typed is the one kept.

const draftOf = (box) => [drafts, box.closest(".marks").id, box.name].join(" ");

async function send(change) {
  const response = await fetch(location.pathname, {
    method: "POST",
    headers: { "X-XSRFToken": xsrf },
    body: JSON.stringify({ version, ...change }),
    signal: AbortSignal.timeout(20000),
  }).catch(() => null);
  if (response?.status === 403) return { error: "Open the address in the terminal, to log in again." };
  return (await response?.json().catch(() => null)) ?? { error: NO_SERVER };
}

function show() {
  for (const panel of new Set([...failures.keys()].map((box) => box.closest(".marks")))) {
    const reasons = [...panel.querySelectorAll("[name]")].map((box) => failures.get(box));
    say(panel, `Not saved. ${reasons.find(Boolean)}`, true);
  }
  const failure = failures.size ? `Not saved. ${[...failures.values()][0]}` : "";
  document.querySelector("[role=alert]").textContent = failure || trouble;
}

function say(panel, words, failed = false) {
  Object.assign(panel.lastElementChild, { textContent: words, className: failed ? "failed" : "" });
}

async function save(box) {
  if (!unsaved.has(box) || box.halfTyped) return;
  const [panel, value] = [box.closest(".marks"), box.value];
  const change = { cell: panel.id, field: box.name, value, version: box.version };
  let reply = await send(change);
  if (reply.ask) reply = confirm(reply.ask) ? await send({ ...change, sure: true }) : { error: reply.ask, declined: true };
  box.declined = reply.declined;
  if (value !== box.value) return; // A newer save is on its way.
  if (reply.error) {
    failures.set(box, reply.error);
  } else {
    unsaved.delete(box);
    failures.delete(box);
    localStorage.removeItem(draftOf(box));
    panel.classList.toggle("awaits", reply.awaits);
    say(panel, reply.changed ? "Saved. It was written for an earlier answer, so it awaits your review." : "Saved.");
  }
  show();
}

function changed(box, delay = 0, typedFor = version) {
  unsaved.add(box);
  Object.assign(box, { version: typedFor, halfTyped: false });
  localStorage.setItem(draftOf(box), JSON.stringify([box.value, typedFor]));
  say(box.closest(".marks"), "Saving…");
  clearTimeout(box.timer);
  box.timer = setTimeout(() => (queue = queue.then(() => save(box))), delay);
}

async function keepWatch() {
  const reply = await send({});
  trouble = reply.error ?? reply.changed ?? "";
  if (!trouble) for (const box of failures.keys()) if (!box.declined) queue = queue.then(() => save(box));
  show();
  setTimeout(keepWatch, 3000);
}

for (const box of boxes) {
  const isComment = box.name === "comment";
  box.oninput = () => {
    if (isComment) return changed(box, 400);
    unsaved.add(Object.assign(box, { halfTyped: true, declined: false }));
    say(box.closest(".marks"), "Press Enter to save this mark.");
  };
  box.onblur = () => unsaved.has(box) && !box.declined && changed(box);
  box.onkeydown = (event) => void (!isComment && event.key === "Enter" && changed(box));
  const [value, typedFor] = JSON.parse(localStorage.getItem(draftOf(box))) ?? [];
  if (typedFor === version || (typedFor && isComment)) changed(Object.assign(box, { value }), 0, typedFor);
}
for (const button of document.querySelectorAll(".resolve")) {
  button.onclick = () => changed(button.parentElement.querySelector("[name=manual_score]"));
}
addEventListener("click", async (event) => {
  const link = event.target.closest("nav a");
  if (!link || !unsaved.size) return;
  event.preventDefault();
  for (const box of unsaved) queue = queue.then(() => save(box));
  await queue;
  location.assign(link.href);
});
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
document.querySelector(".awaits input")?.focus();
keepWatch();

// Links are plain anchors, so the browser keeps the history. This opens what they lead to, and serves Escape and print.

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest("details:not([open])")) return;
  for (let box = target.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  target.scrollIntoView();
  target.focus({ preventScroll: true });
}

/** Close the innermost open part around the focus, which moves to that part's heading. */
function stepOut() {
  const box = document.activeElement.closest("details[open]");
  if (!box) return;
  box.open = false;
  box.querySelector("summary").focus();
}

/** Paper shows every outcome, and the evidence that the reader has opened. */
function openForPrint() {
  const closed = [...document.querySelectorAll("details:not([open], .evidence, .rules)")];
  for (const box of closed) box.open = true;
  addEventListener("afterprint", () => closed.forEach((box) => (box.open = false)), { once: true });
}

addEventListener("hashchange", reveal);
// A link to where the address already points changes nothing in it.
addEventListener("click", ({ target }) => target.closest("a")?.getAttribute("href") === location.hash && reveal());
addEventListener("keydown", ({ key }) => key === "Escape" && stepOut());
addEventListener("beforeprint", openForPrint);
reveal();

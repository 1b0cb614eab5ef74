// Go through a deck by a clicker's key, and list what a class could not read, or should not yet see.
async function walk() {
  const faults = new Set();
  const isSeen = (part) => part.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const seen = (root, css) => [...root.querySelectorAll(css)].filter(isSeen);
  const place = () => [...document.querySelectorAll(".slides > section")].findIndex((one) => one.matches(".present"));
  const fault = (what, part) =>
    faults.add(`slide ${place() + 1}, ${what}: ${part.textContent.trim().slice(0, 50) || part.outerHTML.slice(0, 70)}`);

  /** The size of an element's letters on the screen. A formula's is that of its main line. */
  const sizeOf = (part) => {
    const size = Number.parseFloat(getComputedStyle(part.closest("mjx-container") ?? part).fontSize);
    const scale = part.getScreenCTM?.();
    return size * (scale ? Math.hypot(scale.a, scale.b) : 1);
  };

  function checkLettering(slide) {
    const hasText = (part) => [...part.childNodes].some((node) => node.data?.trim() && node.nodeType === 3);
    const least = slide.dataset.kind === "lab" ? 22 : 20;
    for (const part of seen(slide, ":not(.bb-unseen-text, mjx-assistive-mml *, sub, sup, title)"))
      if ((hasText(part) || part.matches("mjx-container, input:not([type=checkbox], [type=range]), select")) && sizeOf(part) < least - 0.05)
        fault(`${sizeOf(part).toFixed()} px`, part);
  }

  function checkEdges(slide) {
    const blocks = ".bb-body > *, .bb-claimed > *, [aria-current], .bb-panel > svg, .bb-field, .bb-answer";
    const proof = slide.querySelector(".bb-proof-step")?.parentElement;
    for (const part of seen(slide, `${blocks}, mjx-math, h1, h2, .bb-ask, [type=range]`)) {
      if (part === proof || part.closest(".bb-proof-step:not([aria-current])")) continue;
      const { left, right, bottom, width, height } = part.getBoundingClientRect();
      const box = part.closest(".bb-claimed, .bb-claim")?.getBoundingClientRect() ?? { right: 1280 };
      if (left < 0 || right > box.right + 1 || bottom > 720) fault("outside", part);
      if (part.matches("svg") ? height < 150 : part.matches("input") && width < 120) fault("cramped", part);
    }
    if (seen(slide, ".bb-panel").length > 2) fault("more than two panels", slide);
    if (slide.querySelector("[data-apart], [data-opening]")) fault("no stored frame", slide);
  }

  function checkArrival(slide) {
    for (const part of seen(slide, ".bb-answer, .bb-reply, .bb-proof-step")) fault("too early", part);
    if (slide.matches("[data-given]:not([data-continued])") && !slide.querySelector(".fragment"))
      fault("nothing is left to work out", slide);
    if (slide.dataset.kind === "lab" && !/[?]|Sketch/.test(slide.querySelector(".bb-ask").textContent))
      fault("no question", slide.querySelector(".bb-ask"));
    if (slide.querySelector(".bb-lab:not([data-view], [data-waits])")) fault("not veiled", slide);
    if (slide.dataset.showing) checkShowing(slide);
  }

  /** A panel is named by its number, and a curve by its label. */
  function checkShowing(slide) {
    const { panels } = JSON.parse(slide.querySelector(".bb-data").textContent).chart;
    const names = panels.flatMap(({ marks }, k) => [k + 1, ...marks.map(({ label }) => label)]);
    for (const name of JSON.parse(slide.dataset.showing))
      if (!names.includes(name)) fault(`no panel or curve ${name} to show`, slide);
  }

  /** A lab's settings, as the class sees them. A seed shows in a title, and clicks show only in the note. */
  const settingsOf = (slide) =>
    [...slide.querySelectorAll(".bb-controls :is(input, select, button), .bb-note")]
      .map((part) => [part.value, part.checked, part.title, part.textContent])
      .join();

  function checkProof(slide) {
    const marked = seen(slide, "[aria-current]").length;
    if (!seen(slide, ".bb-claimed").length || marked !== +(seen(slide, ".bb-proof-step").length > 0))
      fault("no claim, or no marked step", slide);
  }

  const pause = () => new Promise((resolve) => setTimeout(resolve));
  let before, opening;
  for (;;) {
    const slide = document.querySelector(".slides > .present");
    // A lab that opens at settings with no stored frame stays busy for ever, and is reported below.
    const deadline = Date.now() + 30_000;
    const isBusy = () => slide.querySelector("[data-state=busy]:not([data-apart], [data-holding])");
    do await pause();
    while (isBusy() && Date.now() < deadline);
    if (isBusy()) fault("never drawn", slide);
    if (slide !== before) checkArrival(slide);
    if (slide !== before) opening = settingsOf(slide);
    if (slide.matches("[data-then]:has(.bb-answer.visible)") && settingsOf(slide) === opening)
      fault("the key changes no setting", slide);
    if (slide.dataset.kind === "proof") checkProof(slide);
    checkEdges(slide);
    const isFull = !slide.querySelector(".fragment:not(.visible)");
    if (isFull || slide.dataset.kind === "lab") checkLettering(slide);
    if (isFull && !slide.nextElementSibling) return [...faults];
    before = slide;
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  }
}

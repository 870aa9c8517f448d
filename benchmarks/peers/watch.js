// Put into each tool's page by pages.py, before its own scripts. It tells through the console when input
// comes and when a text has been painted, by a clock that runs on if the tool loads a new page.

/** @param {string} selector What holds the text. */
window.watchText = (selector) => {
  const tell = console.debug.bind(console, "stopwatch");
  const say = (what, time) => tell(`${performance.timeOrigin + time} ${what}`);
  let last = "";

  function isSeen(element) {
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  function look() {
    const seen = [...document.querySelectorAll(selector)].filter(isSeen);
    const letters = seen.map((element) => element.textContent.replace(/[^A-Za-z]/g, "")).join("");
    if (letters && letters !== last) {
      last = letters;
      // A message posted before a frame is drawn arrives after its layout and paint.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => say(`text ${performance.now()} ${letters}`, performance.now());
      port2.postMessage(null);
    }
    requestAnimationFrame(look);
  }

  requestAnimationFrame(look);
  for (const type of ["keydown", "click"])
    addEventListener(type, (event) => event.isTrusted && say("input", event.timeStamp), true);
};

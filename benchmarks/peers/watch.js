// Put into each tool's page by pages.py, before its own scripts. It tells through the console when a key is
// pressed and when a text has been painted, by a clock that runs on if the tool loads a new page.

/** @param {string} selector What holds the text. */
window.watchText = (selector) => {
  const tell = console.debug.bind(console, "stopwatch");
  const say = (what, time) => tell(`${performance.timeOrigin + time} ${what}`);
  const isSeen = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    element.getBoundingClientRect().top < innerHeight;
  let last = "";

  function look() {
    const element = document.querySelector(selector);
    const letters = (element?.textContent ?? "").replace(/[^A-Za-z]/g, "");
    if (letters && letters !== last && isSeen(element)) {
      last = letters;
      // A message posted before a frame is drawn arrives after its layout and paint.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => say(`text ${performance.now()} ${letters}`, performance.now());
      port2.postMessage(null);
    }
    requestAnimationFrame(look);
  }

  requestAnimationFrame(look);
  addEventListener("keydown", ({ timeStamp }) => say("key", timeStamp), true);
};

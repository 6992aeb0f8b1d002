// Runs in each frame before the page's own scripts. It notes what the page is doing, and can write the page out.
(() => {
  // The browser's flags already leave these without a network. A page copes better if they are missing.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];

  const LONGEST_AWAITED_TIMER_MS = 3000;
  const timers = new Set();
  const intervals = new Set();
  const { setTimeout: realSetTimeout, setInterval: realSetInterval, clearTimeout: realClearTimeout } = window;
  window.setTimeout = (callback, delay, ...rest) => {
    const id = realSetTimeout(callback, delay, ...rest);
    if (delay > 0 && delay <= LONGEST_AWAITED_TIMER_MS) {
      timers.add(id);
      realSetTimeout(() => timers.delete(id), delay);
    }
    return id;
  };
  window.setInterval = (callback, delay, ...rest) => {
    const id = realSetInterval(callback, delay, ...rest);
    if (!(delay > LONGEST_AWAITED_TIMER_MS)) intervals.add(id);
    return id;
  };
  // Either function clears either kind.
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(id);
    intervals.delete(id);
    realClearTimeout(id);
  };

  let changes = 0;
  new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, characterData: true });

  // A document without a window, in which copies load nothing and run no component's code.
  const inert = document.implementation.createHTMLDocument("");

  // A web component shows its shadow tree, and a slot shows what was assigned to it.
  const shownChildren = (node) => {
    if (node.shadowRoot) return node.shadowRoot.childNodes;
    if (node instanceof HTMLSlotElement && node.assignedNodes().length) return node.assignedNodes();
    return node.childNodes;
  };

  const copyAsShown = (node) => {
    const copy = inert.importNode(node, false);
    for (const child of shownChildren(node)) {
      const isComponentStyle = child.nodeName === "STYLE" && child.getRootNode() !== document;
      if (child.nodeName !== "NOSCRIPT" && !isComponentStyle) copy.appendChild(copyAsShown(child));
    }
    return copy;
  };

  const PLACEHOLDERS = `[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]),
    [class*=spinner i], [class*=skeleton i], [class~=loading i], [class~=loader i]`;
  const WAITING_WORDS = [
    "loading|please wait|lädt|wird geladen|laden|chargement|cargando|carregando|caricamento|ładowanie|yükleniyor",
    "загрузка|加载中|正在加载|載入中|読み込み中|로딩 중",
  ].join("|");
  // A line such as "Loading" or "Loading the article...", but not "Loading a kiln".
  const WAITING_LINE = new RegExp(`^ *(${WAITING_WORDS})(.{0,40}(\\.\\.\\.|…))?[ .]*$`, "imu");

  const isSeen = (element) =>
    element.getClientRects().length > 0 && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });

  const hasPlaceholder = () =>
    [...document.querySelectorAll(PLACEHOLDERS)].some(isSeen) || WAITING_LINE.test(document.body?.innerText ?? "");

  window[Symbol.for("reliableweb")] = {
    activity: () => ({
      is_loaded: document.readyState !== "loading",
      has_timers: timers.size > 0,
      has_intervals: intervals.size > 0,
      version: `${performance.timeOrigin} ${changes}`,
    }),
    html: () => copyAsShown(document.documentElement).outerHTML,
    hasPlaceholder,
  };
})();

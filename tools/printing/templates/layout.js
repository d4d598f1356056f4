window.MathJax = {
  tex: { packages: { "[-]": ["noundefined"] } },
  chtml: { matchFontHeight: false, scale: 0.98 },
  options: { enableMenu: false, enableAssistiveMml: false },
  startup: { typeset: false },
};

// Below this share of its size, a slide or a formula is too hard to read.
const SMALLEST = 0.6;

// A box below this height, in pixels, is not split between two pages.
const SHORT = 230;

const all = (selector) => [...document.querySelectorAll(selector)];
const opening = (element) => JSON.stringify(element.textContent.trim().slice(0, 50));

function placeOf(element) {
  const slide = element.closest(".slide");
  if (slide) return `slide ${slide.dataset.number}`;
  const follows = (heading) => heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const heading = all("h1, h2, h3").findLast(follows);
  return heading ? `under ${opening(heading)}` : "at the top";
}

/** Makes each element as much smaller as `share` says, and names those that become too small. */
function shrink(selector, share, complaint) {
  const shares = all(selector).map((element) => [element, share(element)]); // all reads come first
  for (const [element, part] of shares) if (part < 1) element.style.zoom = part * 0.99;
  return shares.filter(([, part]) => part < SMALLEST).map(([element]) => `${placeOf(element)}: ${complaint}`);
}

function shareOfWidth(element) {
  const room = element.parentElement.getBoundingClientRect().width;
  return (room + 1) / element.getBoundingClientRect().width;
}

function shareOfHeight(content) {
  return (content.parentElement.getBoundingClientRect().height + 1) / content.getBoundingClientRect().height;
}

function sticksOut(element) {
  const page = (element.closest(".slide") ?? document.body).getBoundingClientRect();
  return element.getBoundingClientRect().right > page.right + 2;
}

function writeContents() {
  const contents = document.getElementById("contents");
  for (const [number, heading] of all(".part h1, .lesson h2").entries()) {
    heading.id = `heading-${number}`;
    const entry = contents.appendChild(document.createElement("a"));
    entry.href = `#${heading.id}`;
    entry.className = heading.localName;
    entry.innerHTML = `<span>${heading.innerHTML}</span><span class="number"></span>`;
    for (const link of entry.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  }
}

function numberContents(pages) {
  for (const entry of all("#contents > a")) entry.lastChild.textContent = pages[entry.hash.slice(1)];
}

/** So that no line begins with the full stop or the comma that follows a formula. */
function attachPunctuation() {
  for (const formula of all(".math")) {
    const after = formula.nextSibling;
    const marks = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[.,;:?!)]+/);
    if (marks) {
      after.splitText(marks[0].length);
      formula.append(after);
    }
  }
}

function keepShortBoxesWhole() {
  const short = all(".fold, .highlight, ol, ul").filter((box) => box.offsetHeight < SHORT);
  for (const box of short) box.classList.add("short");
}

/** Gives each part pages of its own, with its title at the top. */
function nameParts() {
  const rules = document.head.appendChild(document.createElement("style")).sheet;
  for (const [number, part] of all(".part").entries()) {
    const title = JSON.stringify(part.querySelector("h1")?.textContent ?? "");
    part.style.page = `part${number}`;
    rules.insertRule(`@page part${number} { @top-left { content: ${title} } }`);
  }
}

/** Typesets the document and fits it to its pages. Returns what could not be mended. */
async function layOut() {
  nameParts();
  if (document.getElementById("contents")) writeContents();
  for (const link of all('a[href^="#"]')) {
    if (!document.getElementById(link.hash.slice(1))) link.removeAttribute("href");
  }
  attachPunctuation();
  await MathJax.startup.promise;
  await MathJax.typesetPromise(all(".math"));
  document.body.getBoundingClientRect(); // fonts start to load only when a layout needs them
  await document.fonts.load('8pt "DejaVu Sans"'); // for the margins, which are laid out too late
  await document.fonts.ready;
  keepShortBoxesWhole();
  return [
    ...all("mjx-merror, .math:not(:has(mjx-container))").map((it) => `${placeOf(it)}: a formula is wrong (${it.dataset.mjxError ?? it.textContent})`),
    ...all("img").filter((image) => !image.naturalWidth).map((image) => `${placeOf(image)}: a picture is missing`),
    ...shrink('mjx-container[display="true"] > mjx-math, table', shareOfWidth, "a formula or a table is too wide"),
    ...shrink(".slide .content", shareOfHeight, "it is too full"),
    ...all("mjx-math, table, pre, code").filter(sticksOut).map((it) => `${placeOf(it)}: something is cut off`),
  ];
}

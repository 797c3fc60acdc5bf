// Users' text reaches the page only as text nodes, never as HTML.

const ALTERNATIVES = 3;
const NOTES = {
  "rewritten": "New words are marked, and removed ones struck out. Quality is the model's own estimate.",
  "already in that style": "The model finds that this text already has that style.",
  "not rewritten": "The model found no good rewrite. Try naming the style under From, or a higher strength.",
};
const find = (id) => document.getElementById(id);
let pending = null;

async function ask(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response.json();
  if (response.status === 401) {
    find("token-field").hidden = false;
    find("token").focus();
    throw new Error(find("token").value ? "That token is wrong." : "This server needs its token.");
  }
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).detail : await response.text());
}

// Returns runs of [tag, text], where the tag is "del", "ins", or "" for what both texts have.
function differences(source, rewrite) {
  const split = (text) => text.match(/[\p{L}\p{M}\p{N}'’]+\s*|[^\p{L}\p{M}\p{N}'’]\s*/gu) ?? [];
  const [before, after] = [split(source), split(rewrite)];
  const [was, now] = [before, after].map((words) => words.map((word) => word.trim()));
  // shared[i][j]: how many words was[i...] and now[j...] have in common, in order.
  const shared = Array.from({ length: was.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = was.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      shared[i][j] = was[i] === now[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const runs = [];
  const add = (tag, word) => (runs.at(-1)?.[0] === tag ? (runs.at(-1)[1] += word) : runs.push([tag, word]));
  for (let i = 0, j = 0; i < was.length || j < now.length; ) {
    if (was[i] === now[j]) { add("", after[j++]); i++; }
    else if (j === now.length || (i < was.length && shared[i + 1][j] >= shared[i][j + 1])) add("del", before[i++]);
    else add("ins", after[j++]);
  }
  return runs;
}

function marked([tag, text]) {
  if (!tag) return [text];
  const words = text.trimEnd();
  const element = Object.assign(document.createElement(tag), { textContent: words });
  return tag === "ins" ? [element, text.slice(words.length)] : [element];
}

async function copy(text, shown) {
  try {
    await navigator.clipboard.writeText(text);
    find("status").textContent = "Copied.";
  } catch {
    // Browsers give the clipboard only to HTTPS and to this machine.
    getSelection().selectAllChildren(shown);
    find("status").textContent = "Selected. Press Ctrl+C to copy it.";
  }
}

function card(source, { text, quality }) {
  const item = find("rewrite").content.cloneNode(true);
  const shown = item.querySelector(".text");
  shown.append(...differences(source, text).flatMap(marked));
  item.querySelector(".quality").hidden = quality === null;
  item.querySelector("meter").value = quality ?? 0;
  item.querySelector(".quality span").textContent = `Quality ${quality?.toFixed(2)}`;
  item.querySelector("button").addEventListener("click", () => copy(text, shown));
  return item;
}

function show({ status = "", error = "", cards = [], isBusy = false }) {
  find("status").textContent = status;
  find("error").textContent = error;
  find("rewrites").replaceChildren(...cards);
  find("form").ariaBusy = isBusy;
}

async function rewrite(event) {
  event.preventDefault();
  pending?.abort();
  pending = new AbortController();
  const text = find("text").value;
  const body = {
    texts: [text],
    to: find("to").value,
    source: find("source").value || null,
    strength: find("strength").valueAsNumber,
    alternatives: ALTERNATIVES,
  };
  const token = find("token").value.trim();
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  show({ status: "Rewriting…", isBusy: true });
  try {
    const options = { method: "POST", headers, body: JSON.stringify(body), signal: pending.signal };
    const [found] = (await ask("rewrite", options)).rewrites;
    show({ status: NOTES[found.status], cards: found.alternatives.map((one) => card(text, one)) });
  } catch (error) {
    if (error.name !== "AbortError") show({ error: error.message });
  }
}

const showStrength = () => (find("strength-shown").textContent = find("strength").value);
find("strength").addEventListener("input", showStrength);
find("form").addEventListener("submit", rewrite);
find("form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) find("form").requestSubmit();
});
try {
  const { styles, targets, to, strength } = await ask("health");
  find("to").append(...targets.map((style) => new Option(style, style, false, style === to)));
  find("source").append(...styles.map((style) => new Option(style, style)));
  find("strength").value = strength;
  showStrength();
} catch (error) {
  show({ error: error.message });
}

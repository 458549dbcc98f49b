// What scripts add to the pages: suggestions while typing, and the crawl's progress.
import { element, fetchSuggestions, siteUrl } from "./dom.js";

const PROGRESS_MILLISECONDS = 2000;

function suggestionLink({ label, matched, detail, page }, index) {
  const about = [matched && `also ${matched}`, detail].filter(Boolean).join(" · ");
  const properties = { id: `suggestion-${index}`, href: new URL(page, siteUrl("")), role: "option", tabIndex: -1 };
  return element("a", properties, element("bdi", {}, label), element("small", {}, about));
}

// A combobox, as in the WAI-ARIA Authoring Practices.
class Suggestions {
  constructor(input) {
    this.input = input;
    this.list = element("div", { id: "suggestions", className: "suggestions", role: "listbox", ariaLabel: "Suggestions" });
    Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
    input.setAttribute("aria-controls", this.list.id);
    input.after(this.list);
    this.show([]);
    // Even an empty search has the server build its index, which is then ready for the first letter.
    input.addEventListener("focus", () => this.update());
    input.addEventListener("input", () => this.update());
    input.addEventListener("keydown", (event) => this.handleKey(event));
    input.addEventListener("blur", () => this.show([]));
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  // One request at a time, so that answers cannot overtake each other.
  async update() {
    if (this.waiting) return;
    const typed = this.input.value;
    this.waiting = true;
    const found = await fetchSuggestions({ q: typed });
    this.waiting = false;
    if (document.activeElement !== this.input) return;
    this.show(found);
    if (this.input.value !== typed) this.update();
  }

  show(found) {
    this.list.replaceChildren(...found.map(suggestionLink));
    this.list.hidden = found.length === 0;
    this.input.ariaExpanded = found.length > 0;
    this.choose(-1);
  }

  choose(index) {
    const options = [...this.list.children];
    this.chosen = index;
    options.forEach((option, place) => (option.ariaSelected = place === index));
    this.input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
  }

  handleKey(event) {
    const options = this.list.children;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || options.length === 0) return;
    if (step) {
      const places = options.length + 1; // one is the input itself
      this.choose(((this.chosen + 1 + step + places) % places) - 1);
    } else if (event.key === "Enter" && this.chosen >= 0) {
      options[this.chosen].click();
    } else if (event.key === "Escape") {
      this.show([]);
    } else {
      return;
    }
    event.preventDefault();
  }
}

async function followProgress(section) {
  const reply = document.hidden ? null : await fetch(siteUrl("progress")).catch(() => null);
  if (reply?.ok) {
    const latest = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#progress");
    if (!latest.isEqualNode(section)) section.replaceChildren(...latest.childNodes);
  }
  setTimeout(followProgress, PROGRESS_MILLISECONDS, section);
}

new Suggestions(document.querySelector(".search input"));

const progress = document.querySelector("#progress");
if (progress) setTimeout(followProgress, PROGRESS_MILLISECONDS, progress);

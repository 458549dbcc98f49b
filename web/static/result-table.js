// A results plugin for YASGUI, in place of its own table: IRIs lead to this site's pages, wherever they point.
import { element, siteUrl } from "./dom.js";
import { prefixes, shorten } from "./prefixes.js";

const ROWS_AT_ONCE = 200;

// An entity's name reads as its label.
function readable(iri) {
  if (!iri.startsWith(prefixes.gptkb)) return shorten(iri);
  try {
    return decodeURIComponent(iri.slice(prefixes.gptkb.length)).replaceAll("_", " ") || iri;
  } catch {
    return shorten(iri);
  }
}

function cell(term) {
  if (!term) return element("td");
  if (term.type === "uri") {
    const link = { href: siteUrl("entity/", { term: term.value }), title: shorten(term.value) };
    return element("td", {}, element("a", link, element("bdi", {}, readable(term.value))));
  }
  const text = element("bdi", {}, term.type === "bnode" ? `_:${term.value}` : term.value);
  const title = term.datatype ? shorten(term.datatype) : "";
  return element("td", { title }, text, element("small", {}, term["xml:lang"] ? ` ${term["xml:lang"]}` : ""));
}

export class ResultTable {
  label = "Table";
  priority = 10;

  constructor(yasr) {
    this.yasr = yasr;
  }

  canHandleResults() {
    return this.yasr.results?.getVariables()?.length > 0;
  }

  getIcon() {
    return element("span");
  }

  draw() {
    const variables = this.yasr.results.getVariables();
    const solutions = this.yasr.results.getBindings();
    const head = element("thead", {}, element("tr", {}, ...variables.map((name) => element("th", {}, name))));
    const body = element("tbody");
    const more = element("button", { className: "quiet" }, "Show more rows");
    const addRows = () => {
      for (const solution of solutions.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)) {
        body.append(element("tr", {}, ...variables.map((name) => cell(solution[name]))));
      }
      more.hidden = body.rows.length === solutions.length;
    };
    more.addEventListener("click", addRows);
    addRows();
    const table = element("div", { className: "wide" }, element("table", { className: "rows" }, head, body));
    this.yasr.resultsEl.replaceChildren(table, element("p", {}, more));
  }
}

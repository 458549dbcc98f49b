// Turns the query form into YASGUI, with completions from this KB and nothing from other hosts.
import { element, fetchSuggestions, siteUrl } from "./dom.js";
import { ResultTable } from "./result-table.js";
import { prefixes, shorten } from "./prefixes.js";

const { Yasqe, Yasr } = Yasgui;
const form = document.querySelector("#query");

function registerNames(name, kind, isWanted) {
  Yasqe.registerAutocompleter({
    name,
    autoShow: true,
    isValidCompletionPosition(yasqe) {
      const token = yasqe.getCompleteToken();
      return /^[\w-]*:./.test(token.string) && token.type !== "comment" && isWanted(token.string);
    },
    async get(_, token) {
      const [prefix, ...rest] = token.string.split(":");
      const found = await fetchSuggestions({ q: rest.join(":"), kind });
      return found.map(({ iri }) => shorten(iri)).filter((name) => name.startsWith(`${prefix}:`) || name[0] === "<");
    },
  });
}

// Those that come with YASGUI ask other hosts.
Yasqe.defaults.autocompleters = ["variables"];
registerNames("entities", "entity", (typed) => typed.startsWith("gptkb:"));
registerNames("relations", "relation", (typed) => !typed.startsWith("gptkb:"));
Yasqe.defaults.createShareableLink = (yasqe) => siteUrl("query", { query: yasqe.getValue() });
Yasr.registerPlugin("table", ResultTable);

function declareUsedPrefixes(yasqe) {
  const declared = yasqe.getPrefixesFromQuery();
  const words = yasqe.getValue().replace(/<[^\s>]*>|"[^"\n]*"|#.*/g, " ");
  for (const [name, iri] of Object.entries(prefixes)) {
    if (!(name in declared) && new RegExp(`(?<![\\w:?-])${name}:`).test(words)) yasqe.addPrefixes({ [name]: iri });
  }
}

// Queries that were typed here come back in their tabs; one that the address names gets a tab of its own.
function openChosenQuery(yasgui, query) {
  const tabs = yasgui.persistentConfig.getTabs();
  const same = tabs.find((id) => yasgui.persistentConfig.getTab(id).yasqe.value === query);
  const name = document.querySelector(".gallery [aria-current]")?.textContent ?? "Shared query";
  if (same) return yasgui.selectTabId(same);
  const defaults = Yasgui.Tab.getDefaults(yasgui);
  return yasgui.addTab(true, { ...defaults, name, yasqe: { value: query } });
}

const isChosen = "chosen" in form.dataset;
Yasqe.defaults.value = isChosen ? "" : form.query.value;
const yasgui = new Yasgui(document.querySelector("#editor"), {
  autoAddOnInit: !isChosen,
  autofocus: false,
  populateFromUrl: false,
  persistenceId: () => `yasgui ${siteUrl("")}`,
  persistenceLabelResponse: null,
  requestConfig: { endpoint: siteUrl("sparql"), acceptHeaderGraph: "text/turtle" },
  yasr: { prefixes: () => prefixes },
});

const prepared = new WeakSet();
function prepare(tab) {
  const yasqe = tab?.getYasqe();
  if (!yasqe || prepared.has(yasqe)) return;
  prepared.add(yasqe);
  yasqe.config.createShareableLink = Yasqe.defaults.createShareableLink;
  yasqe.getInputField().ariaLabel = "SPARQL query";
  yasqe.on("changes", () => declareUsedPrefixes(yasqe));
  declareUsedPrefixes(yasqe);
}

// The form stays for its downloads, which come straight from the endpoint and are never cut short.
form.query.hidden = form.run.hidden = true;
form.method = "post";
form.target = "_blank";
form.querySelectorAll(".wide, .problem").forEach((node) => node.remove());
form.addEventListener("submit", () => (form.query.value = yasgui.getTab().getYasqe().getValue()));
form.append(element("p", { className: "legend" }, "Ctrl+Enter runs the query, and Ctrl+Space completes a name."));

yasgui.on("tabSelect", () => setTimeout(() => prepare(yasgui.getTab())));
yasgui.on("query", (_, tab) => history.replaceState(null, "", siteUrl("query", { query: tab.getQuery() })));
const tab = isChosen ? openChosenQuery(yasgui, form.query.value) : yasgui.getTab();
prepare(tab);
// The results pane reports a failure.
if ("run" in form.dataset) tab.query().catch(() => {});

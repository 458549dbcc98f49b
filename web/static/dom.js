// Children that are strings become text, never markup.
export function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

// The address of a page, under whatever path prefix the site has.
export function siteUrl(path, parameters = {}) {
  const url = new URL(`../${path}`, import.meta.url);
  url.search = new URLSearchParams(parameters);
  return url.href;
}

// An empty list if the server cannot be reached, since suggestions are only a help.
export async function fetchSuggestions(parameters) {
  try {
    const reply = await fetch(siteUrl("suggest", parameters));
    return reply.ok ? await reply.json() : [];
  } catch {
    return [];
  }
}

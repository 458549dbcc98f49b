// The prefixes that the query page lists, which follow the KB's base address.
export const prefixes = Object.fromEntries(
  [...document.querySelectorAll("#prefixes dt")].map((name) => [name.textContent, name.nextSibling.textContent]),
);

// An IRI as a query can write it.
export function shorten(iri) {
  for (const [name, namespace] of Object.entries(prefixes)) {
    const local = iri.slice(namespace.length);
    if (iri.startsWith(namespace) && /^[\w%][\w%.-]*(?<!\.)$/.test(local)) return `${name}:${local}`;
  }
  return `<${iri}>`;
}

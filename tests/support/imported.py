"""Loads files, and reads back what a KB holds, with its own IRIs shortened."""

import pyoxigraph as ox

SHORT_FORMS = {
    "https://gptkb.org/entity/": "e:",
    "https://gptkb.org/prop/": "p:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
}


def shorten(term):
    """An IRI as e:Name, p:name or rdfs:name; a literal as its text in quotes."""
    if isinstance(term, ox.Literal):
        return f'"{term.value}"'
    for namespace, prefix in SHORT_FORMS.items():
        if term.value.startswith(namespace):
            return prefix + term.value.removeprefix(namespace)
    return term.value


def stored_quads(gptkb, kb):
    return list(ox.parse(gptkb("dump", kb, "--format", "nq", text=False).stdout, ox.RdfFormat.N_QUADS))


def stored_triples(gptkb, kb):
    return {(shorten(q.subject), shorten(q.predicate), shorten(q.object)) for q in stored_quads(gptkb, kb)}


def facts_among(triples):
    return {(s, p, o) for s, p, o in triples if p.startswith("p:") and p not in ("p:bfsLayer", "p:bfsParent")}


def load_text(gptkb, kb, name, content, *options, **expected):
    """Saves `content` beside the KB as `name`, and loads it."""
    path = kb.parent / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return gptkb("load", kb, path, *options, **expected)

"""Reads the JSON of report, verify and compare, and mocks the search services by their documentation."""

import json

from support.model_server import Response, require


def figures(gptkb, *arguments, **expected):
    """The rows of each figure, by its id."""
    report = json.loads(gptkb(*arguments, "--format", "json", **expected).stdout)
    return {name: figure["rows"] for name, figure in report["figures"].items()}


def by_first(rows):
    """The other cells of each row, by its first."""
    return {first: rest for first, *rest in (row.values() for row in rows)}


class SearchServices:
    """Adds SearXNG, Brave, MediaWiki and Wikidata to a ModelServer. `find(words)` gives texts, or a Response."""

    BRAVE_KEY = "brave-key-0123"

    def __init__(self, server):
        self.find = lambda words: [f"{words} is real & known"]
        self.searches, self.agents = [], set()
        self.url = server.url.removesuffix("/v1")
        check_key = server.check_key
        server.check_key = lambda request: check_key(request) if request.route.startswith("/v1") else None
        server.routes += [
            ("GET", "/search", self.searxng),
            ("GET", "/res/v1/web/search", self.brave),
            ("GET", "/w/api.php", self.wiki),
        ]

    def options(self, service):
        return "--search", service, "--search-url", self.url, "--rate", "5000", "--contact", "me@example.org"

    def answer(self, request, words, wrap):
        require(words.strip(), "an empty query")
        require(request.headers["Authorization"] is None, "the model's key was sent along")
        self.searches.append(words)
        self.agents.add(request.headers["User-Agent"])
        found = self.find(words)
        return found if isinstance(found, Response) else Response(200, wrap(found))

    def searxng(self, request):
        require(request.query["format"] == "json", "the answer would be HTML")
        require(not any(word[0] in "!:<" for word in request.query["q"].split()), "a word would be an operator")

        def wrap(texts):
            results = [{"url": "https://example.org/page", "title": "Page", "content": text} for text in texts]
            return {"query": request.query["q"], "results": results, "unresponsive_engines": []}

        return self.answer(request, request.query["q"], wrap)

    def brave(self, request):
        words, count = request.query["q"], int(request.query["count"])
        require(request.headers["X-Subscription-Token"] == self.BRAVE_KEY, "no subscription token")
        require(request.headers["Accept"] == "application/json", "wrong Accept")
        require(len(words) <= 400 and len(words.split()) <= 50 and count <= 20, "past Brave's limits")

        def wrap(texts):
            results = [{"url": "https://example.org/page", "title": "Page", "description": t} for t in texts[:count]]
            return {"type": "search", **({"web": {"type": "search", "results": results}} if results else {})}

        return self.answer(request, words, wrap)

    def wiki(self, request):
        query = request.query
        require(query["format"] == "json", "the answer would be HTML")
        if query["action"] == "wbsearchentities":
            require(query["language"] and int(query["limit"]) <= 50, "past Wikibase's limits")

            def items(labels):
                uri = "http://www.wikidata.org/entity/Q{}"
                return {"search": [{"label": text, "concepturi": uri.format(n)} for n, text in enumerate(labels, 1)]}

            return self.answer(request, query["search"], items)
        require(query["list"] == "search" and len(query["srsearch"]) <= 300 and query["maxlag"], "a wrong search")

        def pages(texts):
            marked = ['<span class="searchmatch">' + text.replace("&", "</span>&amp;") for text in texts]
            results = [{"ns": 0, "title": "Page", "pageid": 7, "snippet": text} for text in marked]
            return {"batchcomplete": True, "query": {"search": results[: int(query["srlimit"])]}}

        return self.answer(request, query["srsearch"], pages)

"""Reads the site's pages as a browser without scripts would."""

import html
import re
from urllib.parse import urljoin

PREFIXES = """
@prefix e: <https://gptkb.org/entity/> . @prefix p: <https://gptkb.org/prop/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


class Page:
    def __init__(self, server, target, status=200):
        self.server, self.target = server, target
        reply = server.request("GET", target)
        while reply.status == 302:
            self.target = urljoin(self.target, reply.headers["Location"])
            reply = server.request("GET", self.target)
        assert (reply.status, reply.media_type) == (status, "text/html"), target
        self.markup = reply.text[reply.text.index("<main") : reply.text.index("</main>")]
        self.text = text_of(self.markup)
        self.heading = text_of(re.search("<h1>.*?</h1>", self.markup, re.S)[0])
        anchors = re.findall('<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', self.markup, re.S)
        self.links = [(text_of(text), urljoin(self.target, html.unescape(address))) for address, text in anchors]

    def follow(self, text):
        return Page(self.server, next(address for name, address in self.links if name == text))

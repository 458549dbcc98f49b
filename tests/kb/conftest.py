from llm.conftest import crawl, server  # noqa: F401

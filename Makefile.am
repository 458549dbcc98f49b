# Each folder lists its own files in a local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(STORE_CFLAGS) $(PROGRAM_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden $(WARNING_CFLAGS)
ARFLAGS = cr
AM_LDFLAGS = -Wl,--as-needed
LDADD = libgptkb.a $(STORE_LIBS) $(PROGRAM_LIBS) -lm

bin_PROGRAMS = gptkb
noinst_LIBRARIES = libgptkb.a
gptkb_SOURCES =
libgptkb_a_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
EXTRA_DIST =
CLEANFILES =

include src/base/local.mk
include src/net/local.mk
include src/rdf/local.mk
include src/store/local.mk
include src/redland/local.mk
include src/search/local.mk
include src/sparql/local.mk
include src/llm/local.mk
include src/embed/local.mk
include src/kb/local.mk
include src/elicit/local.mk
include src/import/local.mk
include src/consolidate/local.mk
include src/analyze/local.mk
include src/server/local.mk
include src/cli/local.mk
include man/local.mk
include tests/local.mk
include bench/local.mk

# Prompts, pages, examples and the ontology are compiled into the program; see src/base/resource.h.
resource_files = $(shell cd $(srcdir) && find ontology prompts sparql-examples web -type f 2>/dev/null | LC_ALL=C sort)
nodist_gptkb_SOURCES = resources.c
EXTRA_DIST += $(resource_files)
CLEANFILES += resources.c resources.xml

resources.c: $(addprefix $(srcdir)/,$(resource_files))
	$(AM_V_GEN){ echo '<gresources><gresource prefix="/gptkb">'; \
	  for file in $(resource_files); do echo "<file>$$file</file>"; done; \
	  echo '</gresource></gresources>'; } > resources.xml
	$(AM_V_at)$(GLIB_COMPILE_RESOURCES) --sourcedir=$(srcdir) --internal --generate-source --target=$@ resources.xml

doc_DATA = README.md NEWS LICENSE $(wildcard $(srcdir)/docs/*.md)
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/gptkb

# Whole folders go into the tarball, without what building and testing in them leaves behind.
EXTRA_DIST += LICENSE eslint.config.mjs pyproject.toml .ci .clang-format .clang-tidy bench demo docs scripts tests
dist-hook:
	chmod -R u+w $(distdir)
	$(srcdir)/scripts/fetch-yasgui
	cp -R $(srcdir)/web/static/yasgui $(distdir)/web/static/
	find $(distdir) \( -name __pycache__ -o -name .deps -o -name .dirstamp -o -name '*.o' \) -prune -exec rm -r {} +
	cd $(distdir) && rm -f $(check_PROGRAMS) $(EXTRA_PROGRAMS)

# For clang-tidy and clangd.
CLEANFILES += compile_flags.txt
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS) > $@

# Each command's part of the man page is its --help.
nodist_man1_MANS = gptkb.1
EXTRA_DIST += man/gptkb.1.in man/commands.awk
CLEANFILES += gptkb.1

gptkb.1: man/gptkb.1.in man/commands.awk gptkb$(EXEEXT)
	$(AM_V_GEN)for command in $$(sed -n 's/^COMMAND(\([a-z]*\),.*/\1/p' $(srcdir)/src/cli/commands.def); do \
	  ./gptkb$(EXEEXT) $$command --help || exit; done > $@.help
	$(AM_V_at)$(AWK) -f $(srcdir)/man/commands.awk $@.help | sed -e '/^@COMMANDS@$$/{r /dev/stdin' -e 'd;}' \
	  -e 's|@''VERSION@|$(PACKAGE_STRING)|' -e 's|@DOCDIR@|$(docdir)|' $(srcdir)/man/gptkb.1.in > $@
	$(AM_V_at)rm $@.help

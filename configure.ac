AC_INIT([gptkb], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
GPTKB_WARNINGS

dnl The Redland module needs only the first group.
PKG_CHECK_MODULES([STORE], [glib-2.0 >= 2.72 lmdb libxxhash redland raptor2])
PKG_CHECK_MODULES([PROGRAM], [gio-2.0 rasqal libxml-2.0 zlib libzstd sqlite3 json-c libcurl
                              libevent libevent_pthreads libpcre2-8 gmp])
PKG_CHECK_VAR([GLIB_COMPILE_RESOURCES], [gio-2.0], [glib_compile_resources])

dnl oneDNN is loaded on demand, so the build needs only its header.
AC_CHECK_HEADER([dnnl.h], [], [AC_MSG_ERROR([oneDNN is missing; on Debian, install libdnnl-dev])])
AC_SEARCH_LIBS([dlopen], [dl])

dnl A release has the query editor's files; a checkout gets them here.
"$srcdir/scripts/fetch-yasgui" || AC_MSG_WARN([YASGUI is missing, so the query page gets a plain form])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

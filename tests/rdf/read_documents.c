/* Reads many documents in one process, which makes the W3C suites quick.
 *
 * Each line of standard input is "PATH<tab>BASE", and gets a line of JSON: {"nquads":...} or {"error":...}.
 */
#include "rdf/escape.h"
#include "rdf/reader.h"
#include "rdf/writer.h"

#include <stdio.h>
#include <unistd.h>

static bool convert(const char *path, const char *base, GString *nquads, GError **error)
{
    g_autoptr(Input) input = input_open(path, error);
    g_autoptr(Output) output = output_new_string(nquads);
    g_autoptr(RdfWriter) writer = rdf_writer_new(&rdf_syntaxes[RDF_NQUADS], NULL, output);
    RdfReadOptions options = {.syntax = rdf_syntax_of_path(path), .base = base};
    return input && rdf_read(input, &options, rdf_writer_add, writer, error) &&
           rdf_writer_finish(writer, error);
}

int main(void)
{
    g_autoptr(Output) output = output_new_descriptor(STDOUT_FILENO);
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        g_auto(GStrv) fields = g_strsplit(g_strchomp(line), "\t", 2);
        g_autoptr(GString) nquads = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        bool is_read = convert(fields[0], fields[1], nquads, &error);
        output_string(output, is_read ? "{\"nquads\":" : "{\"error\":");
        output_json_string(output, text_of(is_read ? nquads->str : error->message));
        output_string(output, "}\n");
    }
    return !output_flush(output, NULL);
}

#include "cli/reporting.h"

#include "base/compress.h"
#include "server/report_view.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML, FORMAT_COUNT } Format;

static char *format_name, *output_path;

const GOptionEntry reporting_options[] = {
    {"format", 'f', 0, G_OPTION_ARG_STRING, &format_name,
     "The format (default: by the file's extension, or text)", "text|json|html"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, "Write to this file", "FILE"},
    {0},
};

/* FORMAT_COUNT for an unknown name. */
static Format chosen_format(void)
{
    static const char *const names[FORMAT_COUNT] = {"text", "json", "html"};
    g_autofree char *extension = path_content_extension(output_path ? output_path : "");
    for (Format format = 0; format < FORMAT_COUNT; format++)
        if (g_ascii_strcasecmp(format_name ? format_name : extension, names[format]) == 0)
            return format;
    return format_name ? FORMAT_COUNT : FORMAT_TEXT;
}

OutputFile *reporting_open(GError **error)
{
    if (chosen_format() != FORMAT_COUNT)
        return output_file_open(output_path, error);
    g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "--format takes text, json or html, not '%s'", format_name);
    return NULL;
}

bool reporting_write(const Report *report, OutputFile *file, GError **error)
{
    if (!report)
        return false;
    Output *output = output_file_stream(file);
    if (chosen_format() == FORMAT_TEXT)
        report_write_text(report, output);
    else if (chosen_format() == FORMAT_JSON)
        report_write_json(report, output);
    else if (!report_write_html(report, output, error))
        return false;
    return output_file_commit(file, error);
}

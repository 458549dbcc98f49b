#include "llm/answer_text.h"

#include "base/trim.h"

static const struct {
    Text open, close;
} thinking_marks[] = {
    {TEXT_INIT("<think>"), TEXT_INIT("</think>")},
    {TEXT_INIT("<thinking>"), TEXT_INIT("</thinking>")},
    {TEXT_INIT("[THINK]"), TEXT_INIT("[/THINK]")},
    {TEXT_INIT("<|channel|>analysis"), TEXT_INIT("<|channel|>final<|message|>")},
};

/* A closing mark inside a JSON string, as in a fact about such marks, ends no thinking. */
static bool is_whole_json(Text text)
{
    g_autoptr(json_object) value = json_parse(text);
    return value != NULL;
}

Text answer_without_thinking(Text answer)
{
    answer = text_trim(answer);
    for (size_t i = 0; i < G_N_ELEMENTS(thinking_marks) && answer.length; i++) {
        /* The opening mark may be missing, since some chat templates put it in the prompt. */
        Text close = thinking_marks[i].close;
        const char *end = memmem(answer.data, answer.length, close.data, close.length);
        if (end && !is_whole_json(answer))
            return text_trim(text_from(answer, (size_t)(end - answer.data) + close.length));
        if (text_has_prefix(answer, thinking_marks[i].open))
            return TEXT("");
    }
    return answer;
}

/* The length of the bracketed text that `text` starts with, or all of it if the bracket is never closed. */
static size_t bracketed_length(Text text)
{
    size_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (in_string && byte == '\\')
            i++;
        else if (byte == '"')
            in_string = !in_string;
        else if (!in_string && (byte == '{' || byte == '['))
            depth++;
        else if (!in_string && (byte == '}' || byte == ']') && --depth == 0)
            return i + 1;
    }
    return text.length;
}

/* Prose has brackets too, as in "see [1]", so the longest bracketed text counts. Nothing inside a malformed
 * one does: a part must not pass for the whole. */
json_object *answer_json(Text answer)
{
    Text rest = answer_without_thinking(answer);
    Text longest = {0};
    while (rest.length > longest.length) {
        size_t length = 1;
        if (rest.data[0] == '{' || rest.data[0] == '[') {
            length = bracketed_length(rest);
            if (length > longest.length)
                longest = (Text){rest.data, length};
        }
        rest = text_from(rest, length);
    }
    return json_parse(longest);
}

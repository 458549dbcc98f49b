#include "rdf/place.h"

/* Counts the bytes that equal `value` under `mask`, in blocks that the compiler vectorizes. */
static size_t count_bytes(Text text, guchar mask, guchar value)
{
    enum { BLOCK = 128 };
    size_t count = 0;
    for (; text.length >= BLOCK; text = text_from(text, BLOCK)) {
        guchar in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block += (guchar)(text.data[i] & mask) == value;
        count += in_block;
    }
    for (size_t i = 0; i < text.length; i++)
        count += (guchar)(text.data[i] & mask) == value;
    return count;
}

Place place_after(Place place, Text text)
{
    const char *last_break = memrchr(text.data, '\n', text.length);
    if (last_break) {
        place = (Place){place.lines_before + count_bytes(text, 0xFF, '\n'), 0};
        text = text_from(text, (size_t)(last_break - text.data) + 1);
    }
    size_t continuation_bytes = count_bytes(text, 0xC0, 0x80);
    place.characters_before += text.length - continuation_bytes;
    return place;
}

bool place_error(Place place, const char *name, GError **error)
{
    g_prefix_error(error, "%s:%zu:%zu: ", name, place.lines_before + 1, place.characters_before + 1);
    return false;
}

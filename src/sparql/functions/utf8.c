#include "sparql/functions/utf8.h"

#include <stdint.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint64_t)(byte))

enum { WORD = sizeof(uint64_t) };

static uint64_t load_word(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, WORD);
    return word;
}

static bool is_ascii(Text text)
{
    uint64_t seen = 0;
    if (text.length < WORD) {
        for (size_t i = 0; i < text.length; i++)
            seen |= (unsigned char)text.data[i];
    } else {
        seen = load_word(text.data + text.length - WORD);
        for (size_t i = 0; i + WORD < text.length; i += WORD)
            seen |= load_word(text.data + i);
    }
    return !(seen & EACH_BYTE(0x80));
}

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

size_t utf8_length(Text text)
{
    if (is_ascii(text))
        return text.length;
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        length += starts_character(text.data[i]);
    return length;
}

size_t utf8_offset(Text text, size_t count)
{
    if (count >= text.length || is_ascii((Text){text.data, count}))
        return MIN(count, text.length);
    size_t offset = 0;
    while (offset < text.length && (!starts_character(text.data[offset]) || count--))
        offset++;
    return offset;
}

bool utf8_find(Text text, Text needle, size_t *offset)
{
    /* memmem() is linear, but building its table takes longer than searching a short text. */
    enum { SHORT_TEXT = 128 };
    *offset = 0;
    if (!needle.length || needle.length > text.length)
        return !needle.length;
    if (text.length > SHORT_TEXT) {
        const char *found = memmem(text.data, text.length, needle.data, needle.length);
        *offset = found ? (size_t)(found - text.data) : 0;
        return found != NULL;
    }
    const char *end = text.data + text.length - needle.length + 1;
    size_t last = needle.length - 1;
    for (const char *at = text.data; (at = memchr(at, needle.data[0], (size_t)(end - at))); at++)
        if (at[last] == needle.data[last] && memcmp(at, needle.data, last) == 0) {
            *offset = (size_t)(at - text.data);
            return true;
        }
    return false;
}

/* Flips the case of the 26 letters from `first` on. Adding to ASCII bytes never carries, so the top bit of
 * each sum says which side of a bound the byte is on. */
static uint64_t flip_letters(uint64_t word, char first)
{
    uint64_t letters = (word + EACH_BYTE(0x80 - first)) & ~(word + EACH_BYTE(0x80 - first - 26));
    return word ^ (letters & EACH_BYTE(0x80)) >> 2;
}

static Text change_ascii_case(Text text, char first, Arena *arena)
{
    char *out = arena_bytes(arena, text.length);
    if (text.length < WORD) {
        for (size_t i = 0; i < text.length; i++)
            out[i] = (char)flip_letters((uint64_t)text.data[i], first);
    } else {
        for (size_t i = 0; i < text.length; i += WORD) {
            size_t at = MIN(i, text.length - WORD);
            uint64_t word = flip_letters(load_word(text.data + at), first);
            memcpy(out + at, &word, WORD);
        }
    }
    return (Text){out, text.length};
}

Text utf8_change_case(Text text, bool to_upper, Arena *arena)
{
    if (is_ascii(text))
        return change_ascii_case(text, to_upper ? 'a' : 'A', arena);
    /* GLib stops at a NUL, and may look one character past a length, so it gets each piece as a string. */
    g_autoptr(GString) changed = g_string_sized_new(text.length + 1);
    Text pieces = arena_copy(arena, text);
    for (const char *piece = pieces.data; piece <= pieces.data + pieces.length; piece += strlen(piece) + 1) {
        g_autofree char *mapped = to_upper ? g_utf8_strup(piece, -1) : g_utf8_strdown(piece, -1);
        g_string_append_len(changed, mapped, (gssize)strlen(mapped) + 1);
    }
    return arena_copy(arena, (Text){changed->str, changed->len - 1});
}

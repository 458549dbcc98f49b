/* BERT's uncased tokenizer: it drops case and accents, splits at spaces and punctuation, and spells each
 * word with the longest pieces of a vocabulary. */
#pragma once

#include "base/text.h"

#include <glib.h>
#include <stdint.h>

typedef uint16_t Token;

enum { TOKEN_UNKNOWN = 100, TOKEN_START = 101, TOKEN_END = 102 };

/* The model ignores the rest of a longer text. */
enum { TEXT_MAX_TOKENS = 256 };

typedef struct WordPieces WordPieces;

/* `vocabulary` has a piece on each line. */
WordPieces *word_pieces_new(Text vocabulary);
void word_pieces_free(WordPieces *pieces);

/* Writes the tokens of a UTF-8 text, TOKEN_START and TOKEN_END included, and gives their number. */
size_t word_pieces_split(const WordPieces *pieces, const char *text, Token tokens[TEXT_MAX_TOKENS]);

// Spellings that other compilers accept and Clang rejects.

#ifndef HONE_ANALYSES_FRONTEND_LENIENCY_H
#define HONE_ANALYSES_FRONTEND_LENIENCY_H

#include "clang/Lex/Preprocessor.h"

namespace hone {

/// Mends the tokens on their way to the parser, so that the text stays as it
/// is.
void beLenient(clang::Preprocessor &PP);

} // namespace hone

#endif

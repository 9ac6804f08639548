// The frame of a recursive member function.

#ifndef HONE_REWRITERS_VERSION_MEMBERFRAME_H
#define HONE_REWRITERS_VERSION_MEMBERFRAME_H

#include "version/Frames.h"

namespace hone {

/// Puts \p Definitions inside the function, which asks \p Try whether to run
/// the statements \p Dispatch. \p IfOn is the `#if` for generated code.
std::optional<Decline> frameMember(const Draft &D, const FunctionText &Text,
                                   const std::string &IfOn,
                                   std::vector<Piece> Definitions,
                                   const std::string &Try,
                                   const std::string &Dispatch);

} // namespace hone

#endif

// What `--help` prints.

#ifndef HONE_SRC_CLI_HELP_H
#define HONE_SRC_CLI_HELP_H

#include "cli/Options.h"

namespace hone {

constexpr llvm::StringLiteral Purpose =
    "rewrites C, C++ and CUDA source to run faster and compute the same bits";

std::string helpFor(Command Action);

} // namespace hone

#endif

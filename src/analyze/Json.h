// The JSON report, which is also what the page is drawn from.

#ifndef HONE_SRC_ANALYZE_JSON_H
#define HONE_SRC_ANALYZE_JSON_H

#include "analyze/Formats.h"
#include "analyze/Locator.h"

#include "llvm/Support/JSON.h"

namespace hone {

/// Writes \p Report as one value, and tells \p Spots of each file it names.
void writeReport(llvm::json::OStream &Out, const AnalysisReport &Report,
                 Locator &Spots);

/// \p Text as a JSON string, which must be UTF-8. May refer to \p Text.
llvm::json::Value jsonString(llvm::StringRef Text);

} // namespace hone

#endif

// Findings as SARIF 2.1.0.

#ifndef HONE_SRC_REPORT_SARIF_H
#define HONE_SRC_REPORT_SARIF_H

#include "project/Pipeline.h"
#include "report/Notices.h"

namespace hone {

/// Each result has a fix that stands alone.
std::string sarifReport(llvm::ArrayRef<Notice> Notices, Pipeline &Run);

} // namespace hone

#endif

#include "hone/analyses/Decline.h"

namespace hone {

llvm::ArrayRef<ReasonInfo> allReasons() {
  static const ReasonInfo Table[] = {
#define HONE_REASON(Name, Code, Advice, Meaning) {Code, Advice, Meaning},
#include "hone/analyses/Reasons.def"
  };
  return Table;
}

const ReasonInfo &infoOf(Reason Why) {
  return allReasons()[static_cast<size_t>(Why)];
}

} // namespace hone

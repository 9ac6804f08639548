// Why hone leaves a candidate alone, as plain data.

#ifndef HONE_ANALYSES_DECLINE_H
#define HONE_ANALYSES_DECLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <variant>

namespace hone {

/// A byte in a source file, counted without hone's own text.
struct Place {
  std::string File; ///< Absolute, with links resolved; empty if there is none.
  unsigned Offset = 0;

  auto operator<=>(const Place &) const = default;
};

struct Message {
  Place Where;
  std::string Text;

  auto operator<=>(const Message &) const = default;
};

enum class Reason {
#define HONE_REASON(Name, Code, Advice, Meaning) Name,
#include "hone/analyses/Reasons.def"
};

struct ReasonInfo {
  llvm::StringRef Code;   ///< Stable; scripts rely on it.
  llvm::StringRef Advice; ///< What the user could change; may be empty.
  llvm::StringRef Meaning;
};

llvm::ArrayRef<ReasonInfo> allReasons();
const ReasonInfo &infoOf(Reason Why);

/// Whether it says only that there is nothing to gain.
inline bool isIdle(Reason Why) {
  return Why == Reason::NoBenefit || Why == Reason::NothingToSeparate ||
         Why == Reason::TooLittleWork;
}

struct Decline {
  Reason Why = Reason::NoBenefit;
  Place Where;      ///< What stands in the way.
  std::string Text; ///< One sentence, in the user's names.

  bool operator==(const Decline &) const = default;
};

template <typename T> using OrDecline = std::variant<T, Decline>;

} // namespace hone

#endif

// A line on the terminal that shows how far a long run has come.

#ifndef HONE_SRC_WORKERS_PROGRESS_H
#define HONE_SRC_WORKERS_PROGRESS_H

#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace hone {

class Progress {
public:
  explicit Progress(size_t Total) : Total(Total) {}
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() {
    if (IsShown)
      llvm::errs() << ClearLine;
  }

  void advance() {
    ++Done;
    if (!llvm::errs().is_displayed() ||
        Clock::now() - Start < std::chrono::milliseconds(500))
      return;
    IsShown = true;
    llvm::errs() << ClearLine << "hone: " << Done << " of " << Total
                 << " units";
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr llvm::StringLiteral ClearLine = "\r\x1b[K";

  size_t Total, Done = 0;
  Clock::time_point Start = Clock::now();
  bool IsShown = false;
};

} // namespace hone

#endif

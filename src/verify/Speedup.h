// What pairs of timed runs say about two builds.

#ifndef HONE_SRC_VERIFY_SPEEDUP_H
#define HONE_SRC_VERIFY_SPEEDUP_H

#include <string>
#include <vector>

namespace hone::verify {

struct Speedup {
  /// The original's time over the other's, for each pair, in ascending order.
  std::vector<double> Ratios;
  double OriginalSeconds = 0; ///< The least.

  /// Below this, starting the processes is much of the time.
  static constexpr double MinSeconds = 0.05;

  enum Conclusion { Faster, Slower, NoChange, TooShort };
  Conclusion conclusion() const;
  bool isFaster() const { return conclusion() == Faster; }
  double median() const {
    return (Ratios[(Ratios.size() - 1) / 2] + Ratios[Ratios.size() / 2]) / 2;
  }
  /// Like "1.30 times as fast (1.27 to 1.34 in 5 pairs of runs)".
  std::string str() const;
};

} // namespace hone::verify

#endif

#include "workers/Verdicts.h"

#include "workers/Archive.h"

using namespace llvm;

namespace hone {

/// One worker judges so many units, since they ask about the same callees.
constexpr size_t UnitsPerWorker = 24;

std::vector<LoopVerdict> judgeLoops(Program &Linked,
                                    ArrayRef<std::string> Files,
                                    const WorkerLimits &Limits,
                                    Problems &Errors) {
  using Slice = std::pair<size_t, size_t>;
  std::vector<Slice> Pending;
  for (size_t First = 0; First < Files.size(); First += UnitsPerWorker)
    Pending.emplace_back(First, std::min(First + UnitsPerWorker, Files.size()));

  std::map<size_t, std::vector<LoopVerdict>> Results;
  auto Judge = [&](Slice Units) {
    std::vector<LoopVerdict> Verdicts;
    for (size_t Unit : seq(Units.first, Units.second))
      append_range(Verdicts, Linked.loopsOf(Unit));
    return serialise(Verdicts);
  };
  while (!Pending.empty()) {
    std::vector<Slice> Current = std::exchange(Pending, {});
    runInWorkers(
        Current.size(), Limits, [&](size_t I) { return Judge(Current[I]); },
        [&](size_t I, Expected<std::string> Bytes) {
          auto [First, End] = Current[I];
          Error Failed = deserialise<std::vector<LoopVerdict>>(std::move(Bytes))
                             .moveInto(Results[First]);
          if (!Failed)
            return;
          // One at a time, a failure costs only its own unit.
          if (std::string Why = toString(std::move(Failed)); End - First == 1)
            Errors.insert({{Files[First]}, "the analysis of its loops " + Why});
          else
            for (size_t Unit : seq(First, End))
              Pending.emplace_back(Unit, Unit + 1);
        });
  }
  std::vector<LoopVerdict> All;
  for (std::vector<LoopVerdict> &Some : make_second_range(Results))
    append_range(All, std::move(Some));
  return All;
}

} // namespace hone

#include "recursion/guess/Models.h"

using namespace llvm;

namespace hone::recursion {

static bool areAlike(const Statement &A, const Statement &B) {
  return llvm::equal(A.Steps, B.Steps, [](const Step &Left, const Step &Right) {
    return Left.Code == Right.Code && llvm::equal(Left.Known, Right.Known);
  });
}

/// The parts of what \p Work observes that differ between its instances. Two
/// instances in which these agree have the same effects.
static std::optional<std::vector<Polynomial>> observedBy(const Statement &Work,
                                                         const Symbols &Known) {
  auto IsOuter = [&](AtomId Id) {
    return Known[Id].Kind == Symbol::Coordinate ||
           any_of(Work.Loops,
                  [&](const Level &Each) { return Each.Counter == Id; });
  };
  std::vector<Polynomial> Parts;
  for (const Polynomial &Whole : Work.Does.Observed)
    for (auto &[Stride, Times] : Known.byStride(Whole)) {
      Polynomial Part = Times.where([&](const Monomial &Factors) {
        return any_of(Known.leavesOf(Polynomial::term(Factors)), IsOuter);
      });
      if (any_of(Known.leavesOf(Part), [&](AtomId Id) {
            return !IsOuter(Id) && Known[Id].Kind != Symbol::Given;
          }))
        return std::nullopt;
      if (Part != 0 && !is_contained(Parts, Part) &&
          !is_contained(Parts, -Part))
        Parts.push_back(Part);
    }
  return Parts;
}

// In the order of the calls the instances do not fold, but sorted they do.
static bool fitBox(CoverModel::Box &Box, ArrayRef<Trace> Traces,
                   ArrayRef<AtomId> Columns) {
  std::map<std::vector<Tuple>, std::vector<std::pair<Sample, Tuple>>> BySteps;
  for (const Trace &Each : Traces) {
    std::vector<Tuple> Points;
    for (const Statement *Work : Box.Statements)
      if (auto Found = Each.Instances.find(Work); Found != Each.Instances.end())
        append_range(Points, Found->second);
    sort(Points);
    RecognisedNest Nest = recogniseLoops(Points);
    std::vector<Tuple> Steps;
    for (const RecognisedNest::Loop &Loop : Nest.Loops) {
      Steps.push_back(Loop.Steps);
      Nest.Start.push_back(Loop.Count);
    }
    if (Nest.IsWhole && !Steps.empty())
      BySteps[Steps].emplace_back(Each.Start, Nest.Start);
  }
  auto Best = max_element(BySteps, [](const auto &A, const auto &B) {
    return A.second.size() < B.second.size();
  });
  if (Best == BySteps.end() || Best->second.size() <= Columns.size() + 1)
    return false;
  Box.Steps = Best->first;
  auto Points = to_vector_of<Sample>(make_first_range(Best->second));
  for (size_t I : seq(Box.Observed.size() + Box.Steps.size())) {
    std::vector<int64_t> Wanted;
    for (const Tuple &Numbers : make_second_range(Best->second))
      Wanted.push_back(Numbers[I]);
    std::optional<Fraction> Found = interpolate(Columns, Points, Wanted);
    if (!Found || Found->Denominator != 1)
      return false;
    (I < Box.Observed.size() ? Box.Start : Box.Counts)
        .push_back(Found->Numerator);
  }
  return true;
}

OrDecline<CoverModel> guessCover(const Unit &U, Slice &Code, int64_t Radix) {
  auto NoBox = [&](const Statement &Work) {
    return Decline{
        Reason::NoLoopNest, U.placeOf(Work.Steps.front().Code->getBeginLoc()),
        "the calls do not run this statement once for each point of a box"};
  };
  CoverModel Model{.Radix = Radix};
  Tracer Runner(Code, Solution::Cover);
  for (const Path &Each : Code.Paths)
    for (const std::vector<Statement> &Segment : Each.Work)
      for (const Statement &Work : Segment) {
        std::optional<std::vector<Polynomial>> Observed =
            observedBy(Work, Code.Known);
        if (!Observed)
          return NoBox(Work);
        Runner.Observed[&Work] = *Observed;
        auto Same = find_if(Model.Boxes, [&](const CoverModel::Box &Other) {
          return Other.Observed == *Observed &&
                 areAlike(*Other.Statements.front(), Work);
        });
        (Same == Model.Boxes.end()
             ? Model.Boxes.emplace_back(CoverModel::Box{{}, *Observed})
             : *Same)
            .Statements.push_back(&Work);
      }

  std::vector<Trace> Traces = Runner.explore(Radix);
  if (Traces.empty() || Model.Boxes.empty())
    return declineAtEntry(U, Code, Reason::NoLoopNest,
                          Traces.empty()
                              ? "it does not come to an end at small sizes"
                              : "it does no work");
  std::vector<AtomId> Columns = Code.Frame;
  append_range(Columns, Runner.Invariants);
  for (CoverModel::Box &Each : Model.Boxes)
    if (!fitBox(Each, Traces, Columns))
      return NoBox(*Each.Statements.front());
  for (const Trace &Each : Traces)
    Model.Samples.push_back(Each.Start);
  return Model;
}

} // namespace hone::recursion

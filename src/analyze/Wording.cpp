#include "analyze/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace hone {
namespace {

constexpr size_t MaxNames = 8;

std::string aliasingRemark(const LoopTraits &Loop) {
  std::set<std::pair<StringRef, StringRef>> Seen;
  std::vector<std::string> Pairs;
  for (const Dependence &Each : Loop.Dependences)
    if (Seen.insert(std::minmax(Each.Name, Each.Alias)).second)
      Pairs.push_back("'" + Each.Name + "' may overlap '" + Each.Alias + "'");
  return "only possible aliasing stands in the way: " + listed(Pairs, MaxNames);
}

} // namespace

StringRef nameOf(Dependence::DependenceKind Kind) {
  constexpr StringLiteral Names[] = {"flow", "anti", "output"};
  return Names[Kind];
}

StringRef nameOf(AliasNode::NodeKind Kind) {
  constexpr StringLiteral Names[] = {"root", "ordinary", "unknown"};
  return Names[Kind];
}

bool onlyAliasingBlocks(const LoopTraits &Loop) {
  return !Loop.isParallel() && Loop.Obstacles.empty() &&
         none_of(Loop.Dependences,
                 [](const Dependence &Each) { return Each.Alias.empty(); });
}

std::vector<std::string> remarksOn(const LoopTraits &Loop) {
  if (onlyAliasingBlocks(Loop))
    return {aliasingRemark(Loop)};
  if (!Loop.isParallel())
    return {};
  std::vector<std::string> Rounded, Extrema, Remarks;
  for (const Reduction &Each : Loop.Reductions)
    if (Each.ReordersFloats)
      (Each.Operator == "min" || Each.Operator == "max" ? Extrema : Rounded)
          .push_back("'" + Each.Name + "'");
  if (!Rounded.empty())
    Remarks.push_back("reducing " + listed(Rounded, MaxNames) +
                      " reorders floating-point operations, so the result may "
                      "round differently");
  if (!Extrema.empty())
    Remarks.push_back("reducing " + listed(Extrema, MaxNames) +
                      " reorders floating-point comparisons, so the result may "
                      "differ in the sign of a zero");
  return Remarks;
}

std::string listed(ArrayRef<std::string> Items, size_t Limit) {
  std::string List = join(Items.take_front(Limit), ", ");
  if (Items.size() > Limit)
    List += " and " + utostr(Items.size() - Limit) + " more";
  return List;
}

} // namespace hone

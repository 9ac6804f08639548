#include "analyze/Wording.h"

#include "llvm/ADT/MapVector.h"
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

std::string describe(ArrayRef<Proviso> Provisos) {
  MapVector<StringRef, std::vector<std::string>> Apart;
  std::vector<std::string> Parts, Rest;
  for (const Proviso &Each : Provisos) {
    if (Each.Kind == Proviso::Apart)
      Apart[Each.Name].push_back("'" + Each.Other + "'");
    else if (Each.Kind == Proviso::Rows)
      Rest.push_back("the rows '" + Each.Name + "' lie apart");
    else if (Each.Kind == Proviso::Differ)
      Rest.push_back("the subscripts from '" + Each.Name + "' differ");
    else
      Rest.push_back(Each.Name);
  }
  for (const auto &[Name, Others] : Apart)
    Parts.push_back("'" + Name.str() + "' lies apart from " +
                    listed(Others, MaxNames));
  append_range(Parts, Rest);
  return join(Parts, " and ");
}

std::vector<std::string> remarksOn(const LoopTraits &Loop) {
  if (!Loop.Provisos.empty())
    return {"it is parallel if " + describe(Loop.Provisos) +
            (Loop.ConditionalDirective.empty()
                 ? ""
                 : ", with '" + Loop.ConditionalDirective + "'")};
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

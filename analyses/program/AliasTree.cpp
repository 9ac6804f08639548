// Each level of the tree is a split into groups that cannot overlap, of what is
// nested in the level above. That alone gives the invariant.

#include "hone/analyses/AliasTree.h"

#include "hone/analyses/Unit.h"
#include "program/aliases/Groups.h"
#include "program/aliases/Locations.h"

using namespace llvm;

namespace hone {
namespace {

AliasNode ordinaryNode(const Group &Own, Objects &Memory) {
  AliasNode Node{AliasNode::Ordinary};
  std::vector<AliasNest *> Inner;
  for (AliasNest *Each : Own) {
    Node.Entries.push_back(Each->takeEntry());
    append_range(Inner, Each->Inner);
  }
  for (const Group &Below : groupsOf(Inner, Memory))
    Node.Children.push_back(ordinaryNode(Below, Memory));
  return Node;
}

/// Calls, and pointers with several targets, would merge all that they touch.
/// They go into an unknown node instead, above the groups of the rest.
AliasNode outermostNode(const Group &Own, Objects &Memory) {
  auto IsCall = [](const AliasNest *Each) { return !Each->Call.empty(); };
  Group Wide, Narrow;
  for (AliasNest *Each : Own)
    (IsCall(Each) || reachesSeveralObjects(*Each) ? Wide : Narrow)
        .push_back(Each);
  if (Wide.empty())
    return ordinaryNode(Own, Memory);
  std::vector<Group> Groups = groupsOf(Narrow, Memory);
  if (Groups.size() < 2 && none_of(Wide, IsCall))
    return ordinaryNode(Own, Memory);

  AliasNode Node{AliasNode::Unknown};
  for (AliasNest *Outer : Wide)
    Outer->forEach([&](AliasNest &Part) {
      if (Part.IsUsed)
        Node.Entries.push_back(Part.takeEntry());
    });
  for (const Group &Below : Groups)
    Node.Children.push_back(ordinaryNode(Below, Memory));
  return Node;
}

} // namespace

AliasNode aliasTreeOf(Unit &U, const clang::FunctionDecl &Function) {
  llvm::Function &IR = *U.irOf(Function);
  Objects Memory(U, Function, IR);
  Nesting Locations = locationsOf(U, IR, Memory);
  AliasNode Root;
  for (const Group &Each : groupsOf(Locations.outermost(), Memory))
    Root.Children.push_back(outermostNode(Each, Memory));
  return Root;
}

} // namespace hone

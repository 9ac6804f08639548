#include "hone/analyses/recursion/Cycles.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace hone::recursion {
namespace {

struct Vertex {
  const FunctionDecl *Function = nullptr;
  std::vector<Vertex *> Callees, Users;
};

const FunctionDecl *definitionCalledBy(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && !isa<CUDAKernelCallExpr>(S) ? Callee->getDefinition()
                                               : nullptr;
}

} // namespace
} // namespace hone::recursion

// NOLINTBEGIN(readability-identifier-naming)
template <> struct llvm::GraphTraits<hone::recursion::Vertex *> {
  using NodeRef = hone::recursion::Vertex *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static auto child_begin(NodeRef Of) { return Of->Callees.begin(); }
  static auto child_end(NodeRef Of) { return Of->Callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace hone::recursion {

std::optional<unsigned> Cycle::calleeOf(const Stmt &S) const {
  auto Found = llvm::find(Functions, definitionCalledBy(S));
  if (Found == Functions.end())
    return std::nullopt;
  return Found - Functions.begin();
}

std::vector<const CallExpr *> Cycle::callsIn(const Stmt &S) const {
  std::vector<const CallExpr *> Calls;
  forEachIn(S, [&](const Stmt &Part) {
    if (calleeOf(Part))
      Calls.push_back(cast<CallExpr>(&Part));
  });
  return Calls;
}

static void addCycles(const Unit &U, std::vector<Vertex *> Members,
                      std::vector<Cycle> &To) {
  llvm::sort(Members); // The order of the unit.
  llvm::SetVector<Vertex *> Reached(Members.begin(), Members.end());
  for (size_t I = 0; I < Reached.size(); ++I)
    Reached.insert_range(Reached[I]->Callees);
  auto IsUsed = [&](const Vertex *Each) {
    return llvm::any_of(Each->Users, [&](const Vertex *User) {
      return !llvm::is_contained(Members, User);
    });
  };
  // Only one entry can be rewritten, so one that is seen in use goes first. A
  // header's must not depend on the unit.
  bool IsDecided =
      llvm::any_of(Members, IsUsed) &&
      U.sources().isInMainFile(Members.front()->Function->getLocation());
  auto IsEntry = [&](const Vertex *Each) {
    return IsUsed(Each) ||
           (!IsDecided && Each->Function->isExternallyVisible());
  };
  for (const Vertex *Entry : Members) {
    if (!IsEntry(Entry) &&
        (Entry != Members.front() || llvm::any_of(Members, IsEntry)))
      continue;
    Cycle &Found = To.emplace_back(std::vector{Entry->Function});
    for (auto [Index, Each] : llvm::enumerate(Reached))
      if (Each != Entry)
        (Index < Members.size() ? Found.Functions : Found.Helpers)
            .push_back(Each->Function);
  }
}

std::vector<Cycle> cyclesOf(const Unit &U) {
  std::vector<Vertex> Vertices;
  for (const FunctionDecl *Each : U.functions())
    if (!Each->isTemplated() && Each->getBody())
      Vertices.push_back({Each});
  Vertex Root;
  llvm::DenseMap<const FunctionDecl *, Vertex *> VertexOf;
  for (Vertex &Each : Vertices)
    Root.Callees.push_back(VertexOf[Each.Function] = &Each);
  for (Vertex &Each : Vertices)
    forEachIn(*Each.Function->getBody(), [&](const Stmt &S) {
      if (Vertex *Callee = VertexOf.lookup(definitionCalledBy(S)))
        Each.Callees.push_back(Callee);
      if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
        if (const auto *Named = dyn_cast<FunctionDecl>(Name->getDecl()))
          if (Vertex *Used = VertexOf.lookup(Named->getDefinition()))
            Used->Users.push_back(&Each);
    });

  std::vector<Cycle> Cycles;
  for (auto Component = llvm::scc_begin(&Root); !Component.isAtEnd();
       ++Component)
    if (Component.hasCycle())
      addCycles(U, *Component, Cycles);
  return Cycles;
}

} // namespace hone::recursion

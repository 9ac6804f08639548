// A function as a tree of loops and calls. Small callees are expanded in place,
// so their accesses keep their subscripts; the others touch whole objects.

#ifndef HONE_ANALYSES_LOOPS_NEST_H
#define HONE_ANALYSES_LOOPS_NEST_H

#include "program/Facts.h"

#include <deque>

namespace hone {

/// The function itself, a loop, or a call.
struct Scope {
  const Scope *Parent = nullptr;
  const Scope *Frame = nullptr;  ///< The call or the root, maybe this one.
  const Scope *Around = nullptr; ///< The loop or the root, maybe this one.
  int Function = model::None;    ///< Of Frame.
  const model::Function *Model = nullptr;
  const model::Loop *Loop = nullptr;
  const model::Call *Call = nullptr;
  int Guard = 0; ///< A condition of Parent's function.

  unsigned Number = 0, End = 0; ///< Those of the scopes within lie between.
  unsigned FirstTouch = 0, EndTouch = 0;
  std::map<model::Event::EventKind, const model::Event *> Events;
  const model::Call *UnknownCall = nullptr;

  /// For a frame, by the numbers of its model.
  std::vector<const Scope *> Loops;
  std::vector<unsigned> Touches;

  bool contains(const Scope &Other) const {
    return Number <= Other.Number && Other.Number < End;
  }
  /// The innermost loop, in any frame, around what this frame's \p Loop holds.
  const Scope &homeOf(int Loop) const {
    return Loop == model::None ? *Frame->Around : *Frame->Loops[Loop];
  }
};

/// A base, after the parameters of expanded calls are replaced by arguments.
struct NestOrigin {
  struct Source {
    Pointer From;
    const Scope *Frame = nullptr; ///< Unless it is global or from a summary.
  };
  const Scope *Frame = nullptr;
  const model::Base *Model = nullptr;
  llvm::SmallVector<Source, 1> Sources; ///< Several for a merge.
  std::string Name;

  /// The variable or parameter that it is, if it is one.
  bool isExactly(model::Base::BaseKind Kind) const {
    return Model && Model->Kind == Kind;
  }
};

struct Touch {
  const Scope *In;
  int Guard;
  const model::Access *Model;
  int Function; ///< Which holds Model.
  const NestOrigin *From;
  llvm::StringRef Type;
  bool Reads, Writes, IsShared;
  bool IsWhole = false;   ///< From a summary, so Model is only an example.
  bool IsCallees = false; ///< A callee names the global.
};

class Nest {
public:
  Nest(ProgramFacts &Facts, int Function);

  const Scope &root() const { return Scopes.front(); }
  const std::deque<Scope> &scopes() const { return Scopes; }
  llvm::ArrayRef<Touch> touchesIn(const Scope &S) const {
    return llvm::ArrayRef(Touches).slice(S.FirstTouch,
                                         S.EndTouch - S.FirstTouch);
  }
  const Touch &touchFor(const Scope &Frame, int Access) const {
    return Touches[Frame.Touches[Access]];
  }
  unsigned numberOf(const Touch &T) const { return &T - Touches.data(); }

  /// Given that one of the two is written through, unless \p AsObjects.
  Relation relate(const NestOrigin &A, const NestOrigin &B,
                  bool AsObjects = false);
  /// Whether each iteration of \p Loop makes \p From anew.
  bool isFreshIn(const NestOrigin &From, const Scope &Loop) const;
  /// Whether \p From is constant, null, or an `errno` that nobody reads.
  bool isInert(const NestOrigin &From) const;
  /// Whether something in \p S may change what \p Load reads.
  /// With \p IfApart, given that origins lie apart unless they surely do not.
  bool mayWrite(const Scope &S, const Touch &Load, bool IfApart = false);

  ProgramFacts &Facts;

private:
  /// Bytes from an origin.
  using Span = std::optional<std::pair<int64_t, int64_t>>;

  Scope &open(const Scope *Parent, int Function, int Guard);
  void close(Scope &S);
  void addSteps(Scope &S, Scope &Frame, llvm::ArrayRef<model::Step> Steps);
  void addCall(Scope &In, int Call, int Guard);
  void addSummary(Scope &Call, int Callee);
  const NestOrigin &originOf(const Scope &Frame, int Base);
  const NestOrigin &originOf(Pointer P, llvm::StringRef Name);
  Span spanOf(const Touch &T) const;

  std::deque<Scope> Scopes;
  std::vector<Touch> Touches;
  std::map<std::pair<const Scope *, Pointer>, NestOrigin> Origins;
  llvm::DenseMap<
      const Scope *,
      std::set<std::tuple<const NestOrigin *, llvm::StringRef, Span>>>
      Writes;
};

} // namespace hone

#endif

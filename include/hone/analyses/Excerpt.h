// The model of a function or of one statement, with all its callees inlined.
//
// A statement is cut out and made a function of the variables that it uses. So
// nothing that is proved about it rests on the code around it.

#ifndef HONE_ANALYSES_EXCERPT_H
#define HONE_ANALYSES_EXCERPT_H

#include "hone/analyses/Flattened.h"
#include "hone/analyses/Model.h"
#include "hone/analyses/Usage.h"

#include "llvm/ADT/BitVector.h"

namespace hone {

class Promoted;

class Excerpt {
public:
  /// \p Part is a loop or a directive of \p Uses' function, or null for all of
  /// it. \p U must have symbolic IR.
  static OrDecline<std::unique_ptr<Excerpt>>
  of(Unit &U, const Usage &Uses, const clang::Stmt *Part = nullptr);
  ~Excerpt();

  const clang::FunctionDecl &function() const { return Uses.function(); }
  const clang::Stmt &whole() const {
    return Part ? *Part : *function().getBody();
  }
  const Flattened &code() const;

  /// Whether a run may come to \p Later after \p Earlier. Steps of one list are
  /// in
  /// their order.
  bool mayFollow(const model::Step &Earlier, const model::Step &Later) const;

  /// What a base that is not loaded is in the source.
  struct Root {
    enum RootKind {
      Unknown,
      Pointer,  ///< Where Variable points.
      Variable, ///< Variable itself.
    } Kind = Unknown;
    const clang::VarDecl *Named = nullptr;
    /// No pointer from outside leads to it, or nothing can change it.
    bool IsPrivate = false;
  };

  Unit &U;
  const Usage &Uses;
  const clang::Stmt *Part;
  model::Function Model;
  std::vector<Root> Roots; ///< By base.

private:
  Excerpt(Unit &U, const Usage &Uses, const clang::Stmt *Part);
  Root rootOf(const model::Base &Base, const llvm::Value *Pointer) const;

  std::unique_ptr<Promoted> Code;
  /// By block, the blocks that may follow it.
  mutable std::map<int, llvm::BitVector> Reached;
};

} // namespace hone

#endif

// Memory as the source spells it: `s.x`, `p->x`, `a[3]`, `a[]`.

#ifndef HONE_ANALYSES_LOCATION_H
#define HONE_ANALYSES_LOCATION_H

#include "clang/AST/Decl.h"

#include <optional>

namespace hone {

/// A variable and a path from it.
struct Location {
  struct Step {
    enum StepKind { Pointee, Element, Member } Kind;
    const clang::FieldDecl *Field = nullptr;
    std::optional<int64_t> Index; ///< Unset for any subscript.

    bool operator==(const Step &) const = default;
  };

  const clang::VarDecl *Root = nullptr; ///< Null for unnamed memory.
  llvm::SmallVector<Step, 3> Path;
  clang::QualType Type;

  static Location of(const clang::VarDecl &Variable);

  /// Where \p Size bytes lie at \p Offset plus multiples of \p Strides: inside
  /// this location, or with \p Follow where it points. Stops at the deepest
  /// part that is certain to hold them.
  Location at(bool Follow, int64_t Offset, llvm::ArrayRef<int64_t> Strides,
              uint64_t Size) const;

  /// An expression of the source language, unless it holds `[]`.
  std::string name(bool Qualified = false) const;

  bool operator==(const Location &Other) const {
    return Root == Other.Root && Path == Other.Path;
  }
};

} // namespace hone

#endif

// Memory as the source spells it: `s.x`, `p->x`, `a[3]`, `a[]`.

#ifndef HONE_ANALYSES_LOCATION_H
#define HONE_ANALYSES_LOCATION_H

#include "clang/AST/DeclCXX.h"

#include <optional>

namespace hone {

/// What \p Field holds for a lambda, if it does.
const clang::LambdaCapture *captureIn(const clang::FieldDecl &Field);

/// A variable and a path from it.
struct Location {
  struct Step {
    enum StepKind {
      Pointee,
      Element,
      Member,
      /// The standard library's private members, by what stands for them.
      Data,
      Get,
      Size,
      End, ///< A vector's data() plus its size().
    } Kind;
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

  /// For messages and new names: without `this->` and the library's calls.
  std::string plainName() const;

  /// The variable that this is, as it is named or as a lambda captures it.
  const clang::VarDecl *variable() const;

  bool operator==(const Location &Other) const {
    return Root == Other.Root && Path == Other.Path;
  }
};

} // namespace hone

#endif

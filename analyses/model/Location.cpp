#include "hone/analyses/Location.h"

#include "hone/analyses/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace hone {
namespace {

/// The size of \p Type, or of its elements if that varies; 0 if unknown.
int64_t strideOf(QualType Type, const ASTContext &AST) {
  while (!Type->isIncompleteType() && !Type->isConstantSizeType())
    Type = AST.getAsArrayType(Type)->getElementType();
  if (Type->isIncompleteType() || Type->isFunctionType())
    return 0;
  return AST.getTypeSizeInChars(Type).getQuantity();
}

/// The variable that \p Field holds for a lambda, if it does.
std::optional<std::string> captureIn(const FieldDecl &Field) {
  const auto *Closure = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Closure || !Closure->isLambda())
    return std::nullopt;
  const LambdaCapture &Capture =
      Closure->captures_begin()[Field.getFieldIndex()];
  return Capture.capturesVariable()
             ? Capture.getCapturedVar()->getNameAsString()
             : "this";
}

class Descent {
public:
  Descent(Location From, int64_t Offset, ArrayRef<int64_t> Strides,
          uint64_t Size)
      : Result(std::move(From)), AST(Result.Root->getASTContext()),
        Offset(Offset), Strides(Strides), Size(Size) {}

  Location run(bool Follow) {
    if (Follow) {
      QualType Pointee = Result.Type->getPointeeType();
      if (Pointee.isNull())
        return {};
      if (!subscript(Location::Step::Pointee, Pointee))
        return Result;
    }
    for (bool Deeper = true; Deeper;) {
      if (const ArrayType *Array = AST.getAsArrayType(Result.Type))
        Deeper = subscript(Location::Step::Element, Array->getElementType());
      else
        Deeper = member();
    }
    return Result;
  }

private:
  /// Steps to an element, and says whether the access stays inside it.
  bool subscript(Location::Step::StepKind Kind, QualType Element) {
    int64_t Stride = strideOf(Element, AST);
    Result.Type = Element;
    Result.Path.push_back({Kind});
    if (Stride == 0 || Size > static_cast<uint64_t>(Stride))
      return false;
    if (Element->isVariablyModifiedType())
      return true;
    size_t Before = Strides.size();
    llvm::erase_if(Strides, [&](int64_t S) { return S % Stride == 0; });
    bool Varies = Strides.size() != Before ||
                  Result.Root->getType()->isVariablyModifiedType();
    bool IsScalar = !Element->isArrayType() && !Element->isRecordType();
    if (!Varies && (Strides.empty() || !IsScalar))
      Result.Path.back().Index = llvm::divideFloorSigned(Offset, Stride);
    Offset = llvm::mod(Offset, Stride);
    return true;
  }

  bool member() {
    const RecordDecl *Record = Result.Type->getAsRecordDecl();
    if (!Record || !Record->getDefinition() || Record->isUnion())
      return false;
    for (const FieldDecl *Field : Record->getDefinition()->fields()) {
      int64_t Start = AST.getFieldOffset(Field) / 8;
      int64_t Length = strideOf(Field->getType(), AST);
      bool IsOpenEnded = Field->getType()->isIncompleteArrayType();
      if (Field->isBitField() || Field->isZeroSize(AST) || Offset < Start ||
          (!IsOpenEnded &&
           Offset + static_cast<int64_t>(Size) > Start + Length))
        continue;
      if (!Strides.empty() && Field->getType()->isScalarType())
        return false;
      Offset -= Start;
      Result.Type =
          AST.getQualifiedType(Field->getType(), Result.Type.getQualifiers());
      Result.Path.push_back({Location::Step::Member, Field});
      return true;
    }
    return false;
  }

  Location Result;
  const ASTContext &AST;
  int64_t Offset;
  llvm::SmallVector<int64_t> Strides;
  uint64_t Size;
};

} // namespace

Location Location::of(const VarDecl &Variable) {
  return {Variable.getCanonicalDecl(), {}, Variable.getType()};
}

Location Location::at(bool Follow, int64_t Offset, ArrayRef<int64_t> Strides,
                      uint64_t Size) const {
  if (!Root)
    return {};
  return Descent(*this, Offset, Strides, Size).run(Follow);
}

std::string Location::name(bool Qualified) const {
  if (!Root)
    return "unnamed memory";
  std::string Name = Qualified && isGloballyNamed(*Root)
                         ? globalName(*Root)
                         : Root->getNameAsString();
  bool IsReference = Root->getType()->isReferenceType();
  bool Starred = false; // A `*` that is not yet written.
  for (const Step &Next : Path) {
    if (Next.Kind == Step::Member) {
      std::optional<std::string> Captured = captureIn(*Next.Field);
      if (Captured && Name == "this") {
        Name = *Captured;
        Starred = false;
      } else if (!Next.Field->isAnonymousStructOrUnion()) {
        Name += (std::exchange(Starred, false) ? "->" : ".") +
                Captured.value_or(Next.Field->getNameAsString());
      }
      IsReference = Next.Field->getType()->isReferenceType();
      continue;
    }
    if (std::exchange(IsReference, false))
      continue;
    if (std::exchange(Starred, false))
      Name += "[0]";
    if (Next.Kind == Step::Pointee && Next.Index == 0)
      Starred = true;
    else
      Name += "[" + (Next.Index ? std::to_string(*Next.Index) : "") + "]";
  }
  return Starred ? "*" + Name : Name;
}

} // namespace hone

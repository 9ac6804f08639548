#include "hone/analyses/Location.h"

#include "hone/analyses/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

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

/// The class and its element, if \p Type is one of the library's arrays.
std::pair<StringRef, QualType> containerOf(QualType Type) {
  const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Made || !Made->isInStdNamespace() ||
      !llvm::is_contained({"vector", "span", "unique_ptr"}, Made->getName()))
    return {};
  const TemplateArgumentList &Arguments = Made->getTemplateArgs();
  QualType Element = Arguments[0].getAsType();
  // Another allocator or deleter may have state, or pointers of its own.
  const CXXRecordDecl *Policy =
      Arguments[1].getKind() == TemplateArgument::Type
          ? Arguments[1].getAsType()->getAsCXXRecordDecl()
          : nullptr;
  if (Element->isBooleanType() ||
      (Made->getName() != "span" &&
       !(Policy && Policy->hasDefinition() && Policy->isEmpty())))
    return {};
  if (const ArrayType *Array = Element->getAsArrayTypeUnsafe();
      Array && Made->getName() == "unique_ptr")
    Element = Array->getElementType();
  return {Made->getName(), Element};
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

  /// libstdc++ and libc++ both put the pointer first, and then a vector's end
  /// or a span's size.
  bool contents(StringRef Container, QualType Element) {
    if (Size != sizeof(uint64_t) || !Strides.empty() ||
        (Offset != 0 && Offset != int64_t(Size)))
      return false;
    Location::Step::StepKind Kind = Container == "unique_ptr"
                                        ? Location::Step::Get
                                    : Offset == 0         ? Location::Step::Data
                                    : Container == "span" ? Location::Step::Size
                                                          : Location::Step::End;
    Result.Path.push_back({Kind});
    Result.Type = Kind == Location::Step::Size ? AST.getSizeType()
                                               : AST.getPointerType(Element);
    return false;
  }

  bool member() {
    if (auto [Container, Element] = containerOf(Result.Type);
        !Container.empty())
      return contents(Container, Element);
    return memberOf(Result.Type->getAsRecordDecl());
  }

  bool inheritedBy(const CXXRecordDecl &Class) {
    for (const CXXBaseSpecifier &Each : Class.bases()) {
      const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl();
      if (Each.isVirtual() || Each.getAccessSpecifier() != AS_public)
        continue;
      int64_t Start =
          AST.getASTRecordLayout(&Class).getBaseClassOffset(Base).getQuantity();
      Descent Trial = *this;
      Trial.Offset -= Start;
      // The name must lead to this member, and to no other.
      if (Trial.Offset < 0 || !Trial.memberOf(Base) ||
          !Class.lookup(Trial.Result.Path.back().Field->getDeclName())
               .empty() ||
          llvm::count_if(
              Class.bases(),
              [](const CXXBaseSpecifier &Other) {
                return !Other.getType()->getAsCXXRecordDecl()->isEmpty();
              }) > 1)
        continue;
      Result = Trial.Result;
      Offset = Trial.Offset;
      return true;
    }
    return false;
  }

  bool memberOf(const RecordDecl *Record) {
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
    const auto *Class = dyn_cast<CXXRecordDecl>(Record->getDefinition());
    return Class && inheritedBy(*Class);
  }

  Location Result;
  const ASTContext &AST;
  int64_t Offset;
  llvm::SmallVector<int64_t> Strides;
  uint64_t Size;
};

} // namespace

const LambdaCapture *captureIn(const FieldDecl &Field) {
  const auto *Closure = dyn_cast<CXXRecordDecl>(Field.getParent());
  return Closure && Closure->isLambda()
             ? &Closure->captures_begin()[Field.getFieldIndex()]
             : nullptr;
}

std::string Location::plainName() const {
  std::string Name = name();
  for (StringRef Part : {".data()", ".get()", "this->"})
    for (size_t At = 0; (At = Name.find(Part)) != std::string::npos;)
      Name.erase(At, Part.size());
  return Name;
}

const VarDecl *Location::variable() const {
  if (Path.empty())
    return Root;
  const LambdaCapture *Captured =
      Path.back().Field ? captureIn(*Path.back().Field) : nullptr;
  return Captured && Captured->capturesVariable()
             ? dyn_cast<VarDecl>(Captured->getCapturedVar())
             : nullptr;
}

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
    if (Next.Kind > Step::Member) {
      static constexpr StringRef Calls[] = {"data()", "get()", "size()",
                                            "end()"};
      Name += (std::exchange(Starred, false) ? "->" : ".") +
              Calls[Next.Kind - Step::Data].str();
      IsReference = false;
      continue;
    }
    if (Next.Kind == Step::Member) {
      if (const LambdaCapture *Captured = captureIn(*Next.Field)) {
        // Another lambda's copy is not the variable.
        bool IsCopy = Captured->getCaptureKind() == LCK_ByCopy &&
                      !isa<ImplicitParamDecl>(Root);
        Name = (IsCopy ? Name + "." : "") +
               (Captured->capturesVariable()
                    ? Captured->getCapturedVar()->getNameAsString()
                    : "this");
        Starred = false;
      } else if (!Next.Field->isAnonymousStructOrUnion()) {
        Name += (std::exchange(Starred, false) ? "->" : ".") +
                Next.Field->getNameAsString();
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

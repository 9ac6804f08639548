#include "program/aliases/Nesting.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace hone {
namespace {

using Step = Location::Step;

bool isAnySubscript(const Step &Next) {
  return Next.Kind != Step::Member && !Next.Index;
}

std::optional<uint64_t> sizeOf(const Location &Where) {
  if (!Where.Root || llvm::any_of(Where.Path, isAnySubscript) ||
      Where.Type->isIncompleteType() || !Where.Type->isConstantSizeType())
    return std::nullopt;
  return Where.Root->getASTContext()
      .getTypeSizeInChars(Where.Type)
      .getQuantity();
}

QualType typeAfter(const Location &From, const Step &Next) {
  if (Next.Kind == Step::Member)
    return Next.Field->getType();
  if (Next.Kind == Step::Pointee)
    return From.Type->getPointeeType();
  return From.Root->getASTContext().getAsArrayType(From.Type)->getElementType();
}

template <typename List> void pruneEach(List &Nests) {
  for (AliasNest *&Each : Nests) {
    pruneEach(Each->Inner);
    if (Each->IsUsed || Each->Inner.size() > 1)
      continue;
    AliasNest *Only = Each->Inner.empty() ? nullptr : Each->Inner.front();
    // `a` says more than `a[][]`: it has a size.
    if (Only && !Only->IsUsed &&
        Only->Where.Path.size() == Each->Where.Path.size() + 1 &&
        isAnySubscript(Only->Where.Path.back()))
      Each->Inner = std::move(Only->Inner);
    else
      Each = Only;
  }
  llvm::erase(Nests, nullptr);
}

} // namespace

void AliasNest::forEach(llvm::function_ref<void(AliasNest &)> Visit) {
  Visit(*this);
  for (AliasNest *Each : Inner)
    Each->forEach(Visit);
}

AliasNode::Entry AliasNest::takeEntry() {
  llvm::sort(Accesses, [](const Place &A, const Place &B) {
    return std::tie(A.Offset, A.File) < std::tie(B.Offset, B.File);
  });
  Accesses.erase(llvm::unique(Accesses), Accesses.end());
  return {Call.empty() ? Where.name() : Call, sizeOf(Where),
          std::move(Accesses)};
}

AliasNest &Nesting::step(AliasNest &From, Step Next) {
  AliasNest *&Known = Steps[{&From, Next.Kind, Next.Field, Next.Index}];
  if (Known)
    return *Known;
  Known = &All.emplace_back(AliasNest{From.Where});
  if (Next.Index) {
    Known->Where.Path.back() = Next; // From is the same with any subscript.
  } else {
    Known->Where.Path.push_back(Next);
    Known->Where.Type = typeAfter(From.Where, Next);
  }
  if (Next.Kind == Step::Pointee && !Next.Index)
    Outermost.push_back(Known);
  else
    From.Inner.push_back(Known);
  return *Known;
}

AliasNest &Nesting::use(const Location &Where) {
  AliasNest *&Variable = Variables[Where.Root];
  if (!Variable) {
    Variable = &All.emplace_back(
        AliasNest{Where.Root ? Location::of(*Where.Root) : Location()});
    Outermost.push_back(Variable);
  }
  AliasNest *Found = Variable;
  for (const Step &Next : Where.Path) {
    if (Next.Kind > Step::Member) // The inside of one of the library's arrays.
      break;

    Found = &step(*Found, {Next.Kind, Next.Field});
    if (Next.Index)
      Found = &step(*Found, Next);
  }
  Found->IsUsed = true;
  return *Found;
}

AliasNest &Nesting::useCall(StringRef Name) {
  AliasNest *&Known = Calls[Name];
  if (!Known) {
    Known = &All.emplace_back(AliasNest{.Call = Name.str(), .IsUsed = true});
    Outermost.push_back(Known);
  }
  return *Known;
}

void Nesting::prune() { pruneEach(Outermost); }

} // namespace hone

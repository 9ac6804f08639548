#include "openmp/Scratch.h"

#include "loops/Team.h"
#include "text/FunctionText.h"

using namespace clang;

namespace hone {

namespace {

class Copier {
public:
  Copier(VersionWriter &Writer, const Candidate &About,
         ArrayRef<std::string> Arrays, Version &Fast)
      : Writer(Writer), U(Writer.U), About(About), Arrays(Arrays), Fast(Fast) {}

  /// Copies what \p Code leads to, callees first.
  std::vector<Edit> editsIn(const Stmt &Code) {
    std::vector<Edit> Changes;
    forEachIn(Code, [&](const Stmt &S) {
      const auto *Call = dyn_cast<CallExpr>(&S);
      if (Call && !Call->getBuiltinCallee() &&
          !isa_and_present<DeclRefExpr>(
              Call->getCallee()->IgnoreParenImpCasts()))
        refuse(S.getBeginLoc(), "this call could lead to");
      const auto *Use = dyn_cast<DeclRefExpr>(&S);
      std::string Name = Use ? copyOf(*Use->getDecl()) : "";
      if (Name.empty())
        return;
      if (!Use->getLocation().isFileID() || Use->hasQualifier())
        return refuse(S.getBeginLoc(), "a macro or a qualified name leads to");
      Changes.push_back({U.sources().getFileOffset(Use->getLocation()),
                         unsigned(Use->getDecl()->getName().size()), Name});
    });
    return Changes;
  }

  std::optional<Decline> Refused;

private:
  void refuse(SourceLocation Where, const Twine &Why) {
    if (!Refused)
      Refused = {
          Reason::UnsupportedRegion,
          U.placeOf(U.sources().getExpansionLoc(Where)),
          (Why + " '" + Arrays.front() + "', which threads would share").str()};
  }

  /// The name of the copy, or "" if \p Named needs none.
  std::string copyOf(const ValueDecl &Named) {
    const Decl *Key = Named.getCanonicalDecl();
    if (auto [Known, IsNew] = Copies.try_emplace(Key); !IsNew)
      return Known->second;
    if (const auto *Array = dyn_cast<VarDecl>(&Named);
        Array && Array->hasGlobalStorage() &&
        llvm::is_contained(Arrays, Array->getNameAsString()))
      return Copies[Key] = copyOf(*Array);
    const auto *Function = dyn_cast<FunctionDecl>(&Named);
    return Copies[Key] =
               Function && !Function->getBuiltinID() ? copyOf(*Function) : "";
  }

  std::string copyOf(const VarDecl &Array) {
    if (!Array.isFileVarDecl() ||
        !Array.getDeclContext()->isTranslationUnit() ||
        !Array.getType().isTrivialType(U.ast()) ||
        U.ast().getTypeSizeInChars(Array.getType()).getQuantity() >
            MaxPrivateBytes)
      refuse(Array.getLocation(), "hone cannot copy");
    std::string Name = Writer.nameFor(About, Array.getName() + "_own");
    Pending +=
        ("static __thread __typeof__(" + Array.getName() + ") " + Name +
         " __attribute__((aligned(__alignof__(" + Array.getName() + "))));\n")
            .str();
    return Name;
  }

  std::string copyOf(const FunctionDecl &Callee) {
    const FunctionDecl *Definition = nullptr;
    if (!Callee.hasBody(Definition)) {
      refuse(Callee.getLocation(), "a function of another unit could lead to");
      return "";
    }
    std::vector<Edit> Changes = editsIn(*Definition->getBody());
    if (Changes.empty())
      return "";
    // Each copy follows its original, and all precede the loop.
    Place Where = U.placeOf(Definition->getLocation());
    OrDecline<FunctionText> Text =
        FunctionText::of(U, *Definition, Statics::Copied);
    if (auto *Why = std::get_if<Decline>(&Text); Why && !Refused)
      Refused = *Why;
    if (Where.File != About.Where.File || About.Where < Where ||
        (!Fast.Helpers.empty() &&
         Where < U.placeOf(Fast.Helpers.back().Original->getLocation())) ||
        !Definition->getDeclContext()->isTranslationUnit() ||
        Definition->getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
        !Definition->getIdentifier() ||
        llvm::any_of(Definition->parameters(),
                     std::mem_fn(&ParmVarDecl::hasDefaultArg)))
      refuse(Definition->getLocation(),
             "hone cannot copy this function, which uses");
    if (Refused)
      return "";
    std::string Name = Writer.nameFor(About, Definition->getName() + "_own");
    const FunctionText &Own = std::get<FunctionText>(Text);
    Fast.Helpers.push_back(
        {Definition,
         {std::exchange(Pending, "") + Own.head(Name, "static") + " {\n" +
              CloneHere.str() + "\n}",
          Own.body(std::move(Changes))}});
    return Name;
  }

  VersionWriter &Writer;
  Unit &U;
  const Candidate &About;
  ArrayRef<std::string> Arrays;
  Version &Fast;
  std::map<const Decl *, std::string> Copies;
  std::string Pending; ///< Declarations that go in front of the next copy.
};

} // namespace

OrDecline<std::vector<Edit>> copyScratch(VersionWriter &Writer,
                                         const Candidate &About,
                                         const reuse::Node &Loop,
                                         ArrayRef<std::string> Arrays,
                                         Version &Fast) {
  if (Arrays.empty())
    return std::vector<Edit>();
  if (!Fast.Helpers.empty())
    return Decline{Reason::UnsupportedRegion, About.Where,
                   "another of its loops has copies of callees"};
  Copier Copies(Writer, About, Arrays, Fast);
  std::vector<Edit> Changes = Copies.editsIn(*Loop.Whole);
  if (Copies.Refused || Fast.Helpers.empty()) {
    Fast.Helpers.clear();
    return Copies.Refused.value_or(
        Decline{Reason::UnsupportedRegion, About.Where,
                "threads would share '" + Arrays.front() + "'"});
  }
  return Changes;
}

} // namespace hone

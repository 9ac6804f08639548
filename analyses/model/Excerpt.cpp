#include "hone/analyses/Excerpt.h"

#include "hone/analyses/AccessTable.h"
#include "hone/analyses/Constructs.h"
#include "hone/analyses/Launches.h"
#include "model/Modeller.h"
#include "model/Outline.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/OpenACCClause.h"

using namespace llvm;

namespace hone {

constexpr unsigned SharedSpace = 3, ConstantSpace = 4;

/// Whether the IR of \p Callee, which is that of one thread on the host, may
/// not be what runs.
static bool isDirected(const Unit &U, const clang::FunctionDecl &Callee) {
  const clang::FunctionDecl &Latest = *Callee.getMostRecentDecl();
  return Latest.hasAttr<clang::OMPDeclareVariantAttr>() ||
         any_of(Latest.specific_attrs<clang::OpenACCRoutineDeclAttr>(),
                [](const clang::OpenACCRoutineDeclAttr *Routine) {
                  return any_of(Routine->Clauses,
                                IsaPred<clang::OpenACCBindClause>);
                }) ||
         U.rejectedDirectiveIn(Callee) ||
         (U.isUserCode(Callee.getLocation()) && Callee.getBody() &&
          contains(*Callee.getBody(), [](const clang::Stmt &S) {
            return constructOf(S).has_value();
          }));
}

Excerpt::Excerpt(Unit &U, const Usage &Uses, const clang::Stmt *Part)
    : U(U), Uses(Uses), Part(Part) {}

Excerpt::~Excerpt() = default;

const Flattened &Excerpt::code() const { return Code->Function; }

OrDecline<std::unique_ptr<Excerpt>> Excerpt::of(Unit &U, const Usage &Uses,
                                                const clang::Stmt *Part) {
  const clang::FunctionDecl &Source = Uses.function();
  Place Start = U.placeOf(Part ? Part->getBeginLoc() : Source.getLocation());
  Function *Original = U.irOf(Source);
  if (!Original)
    return Decline{Reason::UnsupportedDeclaration, Start,
                   "Clang generates no code for it"};
  Flattened Copy = Flattened::copyOf(U, Source, *Original);
  std::optional<Decline> Refused =
      Part ? outline(U, Uses, *Part, Copy) : std::nullopt;
  if (!Refused)
    Refused = inlineCallees(U, Copy, [&](const Function &Callee) {
      const auto *Text =
          dyn_cast_or_null<clang::FunctionDecl>(U.declOf(Callee));
      return !Part || !Text || !isDirected(U, *Text);
    });
  if (Refused)
    return *Refused;

  std::unique_ptr<Excerpt> Result(new Excerpt(U, Uses, Part));
  Result->Code = std::make_unique<Promoted>(U, std::move(Copy));
  if (!Result->Code->IsReducible)
    return Decline{Reason::TooComplex, Start, "it jumps into a loop"};
  SourceLoops NoTraits;
  StringMap<int> Globals;
  auto NumberOf = [&](StringRef Symbol) {
    return Globals.try_emplace(Symbol, Globals.size()).first->second;
  };
  Modeller Reader(U, *Result->Code, NoTraits, NumberOf, Result->Model);
  Reader.run();
  for (auto [Base, Pointer] : zip(Result->Model.Bases, Reader.Pointers))
    Result->Roots.push_back(Result->rootOf(Base, Pointer));
  return Result;
}

bool Excerpt::mayFollow(const model::Step &Earlier,
                        const model::Step &Later) const {
  const Function &Body = *code().Body;
  auto [Known, IsNew] =
      Reached.try_emplace(Earlier.Block, Body.getMaxBlockNumber());
  if (IsNew) {
    df_iterator_default_set<const BasicBlock *> Seen;
    const BasicBlock &From = *find_if(Body, [&](const BasicBlock &Each) {
      return int(Each.getNumber()) == Earlier.Block;
    });
    for (const BasicBlock *Next : successors(&From))
      for (const BasicBlock *Each : depth_first_ext(Next, Seen))
        Known->second.set(Each->getNumber());
  }
  return Known->second[Later.Block] ||
         (Earlier.Block == Later.Block && &Earlier <= &Later);
}

Excerpt::Root Excerpt::rootOf(const model::Base &Base,
                              const Value *Pointer) const {
  if (const auto *Incoming = dyn_cast_or_null<Argument>(Pointer)) {
    auto [Named, IsAddress] = code().Arguments[Incoming->getArgNo()];
    if (!Named || (!IsAddress && !Named->getType()->isPointerOrReferenceType()))
      return {.IsPrivate = Incoming->hasByValAttr()};
    // A lambda cannot change what it has captured, unless it is mutable. Nor
    // can anything change a functor that a kernel takes by value.
    bool IsClosure =
        isa<clang::ImplicitParamDecl>(Named) &&
        (clang::isLambdaCallOperator(&function()) ||
         (U.side() == Side::Device && isDeviceFunctor(function()))) &&
        cast<clang::CXXMethodDecl>(function()).isConst();
    return {IsAddress ? Root::Variable : Root::Pointer, Named,
            Incoming->hasByValAttr() || IsClosure ||
                (IsAddress && Named->getStorageClass() == clang::SC_Register &&
                 !U.ast().getLangOpts().CPlusPlus)};
  }
  if (const auto *Global = dyn_cast_or_null<GlobalVariable>(Pointer)) {
    const clang::VarDecl *Named = U.accesses().variableOf(*Global);
    bool IsPrivate = Global->isConstant() ||
                     Global->getAddressSpace() == SharedSpace ||
                     Global->getAddressSpace() == ConstantSpace;
    // In a directive, each thread may have another.
    bool IsOne =
        Named && !Named->getType()->isReferenceType() &&
        !Named->getMostRecentDecl()->hasAttr<clang::OMPThreadPrivateDeclAttr>();
    return {IsOne ? Root::Variable : Root::Unknown, Named, IsPrivate};
  }
  // The globals that are left stand for the library's own state.
  return {.IsPrivate =
              is_contained({model::Base::Local, model::Base::Allocation,
                            model::Base::Null, model::Base::Global},
                           Base.Kind)};
}

} // namespace hone

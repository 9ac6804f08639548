// A version knows more about memory than its original does. So this asks what
// would change if every load could move, merge, or take its value from a store.

#include "hone/analyses/Rounding.h"

#include "configuration/Optimisation.h"
#include "frontend/Passes.h"
#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/Specialisation.h"
#include "memory/FloatOperations.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone {
namespace {

/// A product whose result is added, with the sum.
struct Term {
  const Instruction *Sum, *Product; ///< The same for a multiply-add.
  std::array<const Value *, 2> Factors;
};

class Examiner {
public:
  Examiner(Unit &U, const Flattened &Function,
           function_ref<bool(const Place &)> IsWithin, bool IsNest)
      : U(U), Examined(Function), IsNest(IsNest), Dominators(*Function.Body),
        Loops(Dominators), CallersMayKnow(U.side() == Side::Host && !IsWithin &&
                                          mayBeSpecialised(U, Function)) {
    ReversePostOrderTraversal<const llvm::Function *> Order(&*Function.Body);
    for (const BasicBlock *Block : Order)
      for (const Instruction &I : *Block) {
        number(I);
        const DILocation *At = I.getDebugLoc();
        while (At && At->getInlinedAt())
          At = At->getInlinedAt();
        if (IsWithin && !IsWithin(U.placeOf(At)))
          continue;
        Code.push_back(&I);
        if (const auto *Store = dyn_cast<StoreInst>(&I))
          Stores[baseOf(*Store)].push_back(Store);
        if (isa<StoreInst>(I) || (isa<LoadInst>(I) && !hasFixedAddress(I)))
          Arrays.insert(baseOf(I));
      }
  }

  Rounding run() {
    for (const Instruction *I : Code)
      inspect(*I);
    for (const Term &Each : Terms)
      inspect(Each);
    Result.HasProducts = !Terms.empty() || !Products.empty();
    Result.HasSums =
        any_of(Code, [](const Instruction *I) { return isSum(*I); });
    Result.MayBeInlined =
        CallersMayKnow || is_contained(U.command().Arguments, "-flto");
    findComplexProduct();
    findSineAndCosine();
    return Result;
  }

private:
  /// Equal for values that are computed alike from the same memory.
  unsigned number(const Value &V) {
    if (auto Known = Numbers.find(&V); Known != Numbers.end())
      return Known->second;
    const auto *I = dyn_cast<Instruction>(&V);
    if (!I || isa<PHINode, AllocaInst>(I))
      return Numbers[&V] = ++Count;
    std::vector<unsigned> Key;
    for (const Value *Operand : I->operands())
      Key.push_back(number(*Operand));
    return Numbers[&V] = numberOf(I->getOpcode(), I->isCommutative(), Key);
  }
  unsigned numberOf(unsigned Opcode, bool Commutes, std::vector<unsigned> Key) {
    if (Commutes)
      std::sort(Key.begin(), Key.begin() + 2);
    Key.push_back(Opcode);
    return Expressions.try_emplace(Key, ++Count).first->second;
  }
  unsigned numberOf(const Term &Each) {
    return numberOf(Instruction::FMul, true,
                    {number(*Each.Factors[0]), number(*Each.Factors[1])});
  }

  unsigned baseOf(const Instruction &Access) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(getLoadStorePointerOperand(&Access), Objects, nullptr,
                         /*MaxLookup=*/0);
    return number(*Objects.front());
  }
  unsigned addressOf(const Instruction &Access) {
    return number(*getLoadStorePointerOperand(&Access));
  }
  bool readsData(const Value &V) const {
    const auto *Load = dyn_cast<LoadInst>(&V);
    return Load && !U.constants().loadedBy(*Load);
  }

  /// Whether \p Test holds for something that \p V is computed from, on this
  /// side of any merge.
  bool dependsOn(const Value &V, function_ref<bool(const Value &)> Test) const {
    SmallSetVector<const Value *, 16> Seen;
    Seen.insert(&V);
    for (size_t I = 0; I < Seen.size(); ++I) {
      if (Test(*Seen[I]))
        return true;
      if (isa<Instruction>(Seen[I]) && !isa<PHINode>(Seen[I]))
        Seen.insert_range(cast<User>(Seen[I])->operand_values());
    }
    return false;
  }

  /// Whether \p V is computed from data, whichever way the merges go.
  bool needsData(const Value &V, SmallPtrSetImpl<const Value *> &Merges) const {
    constexpr size_t MaxMerges = 2;
    return dependsOn(V, [&](const Value &Part) {
      const auto *Merge = dyn_cast<PHINode>(&Part);
      if (!Merge || !Merge->getType()->isFloatingPointTy() ||
          Merges.size() > MaxMerges)
        return readsData(Part);
      if (!Merges.insert(Merge).second)
        return true;
      bool Always = all_of(Merge->incoming_values(), [&](const Value *Each) {
        return needsData(*Each, Merges);
      });
      Merges.erase(Merge);
      return Always;
    });
  }

  bool variesIn(const Value &V, const Loop &L) {
    return dependsOn(V, [&](const Value &Part) {
      const auto *I = dyn_cast<Instruction>(&Part);
      return I && L.contains(I) &&
             (isa<PHINode>(I) ||
              (isa<LoadInst>(I) &&
               any_of(Stores[baseOf(*I)], [&](const StoreInst *Store) {
                 return L.contains(Store) && addressOf(*Store) == addressOf(*I);
               })));
    });
  }

  bool hasFixedAddress(const Instruction &Access) const {
    return !dependsOn(*getLoadStorePointerOperand(&Access), IsaPred<PHINode>);
  }

  bool isKnownOnceUnrolled(const Value &V) const {
    return !dependsOn(V, [&](const Value &Part) {
      return readsData(Part) ||
             (isa<PHINode>(Part) && !Part.getType()->isIntegerTy());
    });
  }

  /// Whether \p Store is in a loop that fills a scratch array anew, in each
  /// turn of the loop that reads it.
  bool refills(const StoreInst &Store, const LoadInst &Load) {
    const Loop *Filling = Loops.getLoopFor(Store.getParent());
    return IsNest && Filling && Filling->getParentLoop() &&
           Filling->getParentLoop()->contains(&Load) &&
           !Filling->contains(&Load) &&
           variesIn(*Store.getPointerOperand(), *Filling) &&
           Dominators.dominates(Filling->getHeader(), Load.getParent());
  }

  /// Whether a compiler that knows the arguments may know \p V, once it can
  /// pass values from stores to loads.
  bool mayBeKnown(const Value &V, unsigned Depth = 0) {
    auto IsUnknown = [&](const Value &Part) {
      if (isa<PHINode>(Part))
        return true;
      if (!readsData(Part))
        return false;
      const auto &Load = cast<LoadInst>(Part);
      // A caller may have constants behind a pointer or in a struct.
      bool IsSet = IsNest ? hasFixedAddress(Load)
                          : CallersMayKnow && !Arrays.contains(baseOf(Load)),
           IsChanged = false;
      for (const StoreInst *Store : to_vector(Stores[baseOf(Load)])) {
        const Value &Stored = *Store->getValueOperand();
        // Maths functions and multiply-adds are exact at 0.
        if (isa<Constant>(Stored) && cast<Constant>(Stored).isZeroValue())
          continue;
        bool IsKnown = (Depth < 2 && mayBeKnown(Stored, Depth + 1)) ||
                       (hasFixedAddress(Load) && isKnownOnceUnrolled(Stored));
        IsSet |= IsKnown;
        IsChanged |= !IsKnown && (addressOf(*Store) == addressOf(Load)
                                      ? Dominators.dominates(Store, &Load)
                                      : refills(*Store, Load));
      }
      return !IsSet || IsChanged;
    };
    // A load's address may be anything.
    if (isa<LoadInst, PHINode>(V) || !isa<Instruction>(V))
      return !IsUnknown(V);
    auto [Known, IsNew] = MayBeKnown.try_emplace({&V, Depth});
    if (IsNew)
      Known->second =
          all_of(cast<User>(V).operand_values(),
                 [&](const Value *Each) { return mayBeKnown(*Each, Depth); });
    return Known->second;
  }
  bool mayBecomeKnown(const Value &V) {
    return mayBeKnown(V) && dependsOn(V, [&](const Value &Part) {
             return readsData(Part) || (CallersMayKnow && isa<Argument>(Part) &&
                                        isPiece(cast<Argument>(Part)));
           });
  }

  bool isPiece(const Argument &Given) const {
    const clang::ParmVarDecl *Parameter = Examined.parameterOf(Given);
    return !Parameter || !Parameter->getType()->isScalarType();
  }

  void note(Rounding::FusionKind Kind, const Instruction &At, StringRef Text) {
    if (Kind <= Result.Fusion)
      return;
    Result.Fusion = Kind;
    Result.Fuses = {U.placeOf(At), Text.str()};
  }

  void inspect(const Instruction &I) {
    if (isa<FPMathOperator>(I) && isa<BinaryOperator, CallBase>(I)) {
      Result.UsesFloats = true;
      if (U.side() == Side::Host &&
          (I.hasAllowReassoc() || I.hasAllowReciprocal() || I.hasApproxFunc()))
        Result.FastMaths = U.placeOf(I);
    }
    if (U.side() == Side::Host && callsInexactMaths(I)) {
      Result.InexactCall = U.placeOf(I);
      if (SmallPtrSet<const Value *, 8> Seen; !needsData(I, Seen))
        Result.CallWithoutData = U.placeOf(I);
      if (any_of(cast<CallBase>(I).args(),
                 [&](const Use &Each) { return mayBecomeKnown(*Each); }))
        Result.UnstableCall = {U.placeOf(I),
                               "the compiler could work out this call itself, "
                               "and round otherwise than the library"};
    }
    if (isMultiplyAdd(I)) {
      Result.HasMultiplyAdd = true;
      Terms.push_back({&I, &I, {I.getOperand(0), I.getOperand(1)}});
      auto Operands = cast<CallBase>(I).args();
      if (all_of(Operands, [&](const Use &V) { return mayBeKnown(*V); }) &&
          any_of(Operands, [&](const Use &V) { return mayBecomeKnown(*V); }))
        Result.UnstableMultiplyAdd = {
            U.placeOf(I),
            "the compiler could work this out itself, and fuse it as it does"};
    }
    if (isProduct(I))
      Products.push_back({nullptr, &I, {I.getOperand(0), I.getOperand(1)}});
    if (isSum(I))
      for (const Use &Operand : I.operands())
        if (!isMultiplyAdd(I) || Operand.getOperandNo() == 2)
          inspectAddend(I, withoutSign(*Operand));
  }

  /// Whether every way from \p Store to \p Load sets the loaded element anew.
  bool isOverwritten(const StoreInst &Store, const Instruction &Load) {
    if (dependsOn(*getLoadStorePointerOperand(&Load), [&](const Value &Part) {
          return isa<LoadInst>(Part) &&
                 !Stores[baseOf(cast<LoadInst>(Part))].empty();
        }))
      return false;
    return any_of(Stores[baseOf(Load)], [&](const StoreInst *Later) {
      SmallPtrSet<BasicBlock *, 1> Passed{
          const_cast<BasicBlock *>(Later->getParent())};
      return !Passed.contains(Store.getParent()) &&
             addressOf(*Later) == addressOf(Load) &&
             Later->getAccessType() == Load.getType() &&
             Dominators.dominates(Later, &Load) &&
             !isPotentiallyReachable(&Store, &Load, &Passed);
    });
  }

  /// Whether \p V may be a product, through variables and memory.
  /// What a sum starts from, in front of its loop, counts only if that may be
  /// \p Unrolled.
  bool mayBeProduct(const Value &V, const Instruction &Sum, bool Unrolled) {
    SmallSetVector<const Value *, 8> Seen;
    Seen.insert(&V);
    for (size_t I = 0; I < Seen.size(); ++I) {
      const auto *Each = dyn_cast<Instruction>(&withoutSign(*Seen[I]));
      if (Each && isProduct(*Each))
        return true;
      if (isa_and_present<PHINode, SelectInst>(Each))
        Seen.insert_range(Each->operand_values());
      if (!isa_and_present<LoadInst>(Each))
        continue;
      const Loop *Around = Loops.getLoopFor(Sum.getParent());
      for (const StoreInst *Store : Stores[baseOf(*Each)])
        if (isPotentiallyReachable(Store, Each, nullptr, &Dominators, &Loops) &&
            !isOverwritten(*Store, *Each) &&
            (Unrolled || !Around || Around->contains(Store) ||
             !variesIn(*Each, *Around) ||
             variesIn(*getLoadStorePointerOperand(Each), *Around)))
          Seen.insert(Store->getValueOperand());
    }
    return false;
  }

  bool isInShortLoop(const Instruction &I) const {
    constexpr int64_t MaxUnrolled = 128;
    const Loop *Around = Loops.getLoopFor(I.getParent());
    auto IsSmall = [&](const Value *Bound) {
      const auto *Load = dyn_cast<LoadInst>(Bound);
      if (const NamedConstant *Named =
              Load ? U.constants().loadedBy(*Load) : nullptr)
        return Named->Value.isInt() && Named->Value.getInt().slt(MaxUnrolled);
      return isa<ConstantInt>(Bound) &&
             cast<ConstantInt>(Bound)->getValue().slt(MaxUnrolled);
    };
    return Around && any_of(Around->blocks(), [&](const BasicBlock *Block) {
             const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
             return Branch && Around->isLoopExiting(Block) &&
                    Branch->isConditional() &&
                    isa<ICmpInst>(Branch->getCondition()) &&
                    any_of(cast<User>(Branch->getCondition())->operand_values(),
                           IsSmall);
           });
  }

  void inspectAddend(const Instruction &Sum, const Value &Addend) {
    if (isProduct(Addend)) {
      const auto &Product = cast<Instruction>(Addend);
      Terms.push_back(
          {&Sum, &Product, {Product.getOperand(0), Product.getOperand(1)}});
    } else if (mayBeProduct(Addend, Sum, /*Unrolled=*/true)) {
      // A host's compiler also peels loops whose length it does not know.
      bool IsNew = isa<LoadInst>(Addend) &&
                   mayBeProduct(Addend, Sum,
                                U.side() == Side::Host || isInShortLoop(Sum));
      note(IsNew ? Rounding::Woken : Rounding::Direct, Sum,
           "a product that reaches this sum through memory could be fused "
           "into it");
    }
  }

  /// Whether \p Sum is part of one that \p L carries from turn to turn.
  bool accumulates(const Instruction &Sum, const Loop &L) {
    SmallSetVector<const Value *, 8> Chain;
    Chain.insert(&Sum);
    for (size_t I = 0; I < Chain.size(); ++I)
      for (const User *Next : Chain[I]->users()) {
        const auto *Store = dyn_cast<StoreInst>(Next);
        const auto *Phi = dyn_cast<PHINode>(Next);
        if ((Store && !variesIn(*Store->getPointerOperand(), L)) ||
            (Phi && Phi->getParent() == L.getHeader()))
          return true;
        if (isSum(*Next) || Phi)
          Chain.insert(Next);
      }
    return false;
  }

  bool hasStoreBetween(const Instruction &A, const Instruction &B) const {
    if (A.getParent() != B.getParent())
      return true;
    const auto [First, Last] =
        A.comesBefore(&B) ? std::pair(&A, &B) : std::pair(&B, &A);
    return std::any_of(First->getIterator(), Last->getIterator(),
                       IsaPred<StoreInst>);
  }

  /// Whether \p B may be \p A, in this turn of a loop or in another.
  bool mayRepeat(const Term &A, const Term &B, const Loop *L) {
    if (numberOf(A) == numberOf(B))
      return hasStoreBetween(*A.Product, *B.Product);
    auto IsAlike = [&](const Value *X, const Value *Y) {
      if (!readsData(*X) || !readsData(*Y) || !variesIn(*X, *L))
        return number(*X) == number(*Y) && !variesIn(*X, *L);
      return baseOf(*cast<LoadInst>(X)) == baseOf(*cast<LoadInst>(Y)) &&
             number(*X) != number(*Y);
    };
    return L && L->contains(B.Product) &&
           ((IsAlike(A.Factors[0], B.Factors[0]) &&
             IsAlike(A.Factors[1], B.Factors[1])) ||
            (IsAlike(A.Factors[0], B.Factors[1]) &&
             IsAlike(A.Factors[1], B.Factors[0])));
  }

  void inspect(const Term &Each) {
    const Instruction &At = *Each.Product;
    const Loop *L = Loops.getLoopFor(Each.Sum->getParent());
    note(Rounding::Direct, At, "");
    if (L && accumulates(*Each.Sum, *L)) {
      note(Rounding::Accumulated, At,
           "the compiler could stop fusing this product into its running sum");
      Result.RunningSums.push_back(U.placeOf(At));
    }
    auto Loads = [&](const Loop *In) {
      return any_of(Each.Factors, [&](const Value *Factor) {
        return dependsOn(*Factor, [&](const Value &Part) {
          return readsData(Part) &&
                 (!In || In->contains(&cast<LoadInst>(Part)));
        });
      });
    };
    if (L && Loads(L) && none_of(Each.Factors, [&](const Value *Factor) {
          return variesIn(*Factor, *L);
        }))
      note(Rounding::Woken, At,
           "this product could leave its loop, and no longer be fused");
    if (Result.Fusion != Rounding::Woken && Loads(nullptr) &&
        any_of(concat<const Term>(Terms, Products), [&](const Term &Other) {
          return Other.Product != &At && mayRepeat(Each, Other, L);
        }))
      note(Rounding::Woken, At,
           "this product could be merged with another, and no longer be fused");
  }

  /// The products that \p Store adds to its subscript, if that moves by one
  /// element with the counter of its loop.
  std::optional<std::multiset<unsigned>> planeOf(const StoreInst &Store) {
    const auto *Element =
        dyn_cast<GetElementPtrInst>(Store.getPointerOperand());
    const Loop *L = Loops.getLoopFor(Store.getParent());
    if (!L || !Element || Element->getNumIndices() != 1 ||
        Element->getSourceElementType() != Store.getValueOperand()->getType() ||
        variesIn(*Element->getPointerOperand(), *L))
      return std::nullopt;
    using namespace PatternMatch;
    std::multiset<unsigned> Products;
    int Counters = 0;
    for (SmallVector<const Value *> Parts{Element->getOperand(1)};
         !Parts.empty();) {
      const Value *Part = Parts.pop_back_val();
      if (hasOpcode(*Part, Instruction::Add) || isa<SExtInst>(Part))
        append_range(Parts, cast<User>(Part)->operand_values());
      else if (!variesIn(*Part, *L) && hasOpcode(*Part, Instruction::Mul))
        Products.insert(number(*Part));
      else if (isa<PHINode>(Part) && L->getLoopLatch() &&
               cast<PHINode>(Part)->getParent() == L->getHeader() &&
               match(cast<PHINode>(Part)->getIncomingValueForBlock(
                         L->getLoopLatch()),
                     m_Add(m_Specific(Part), m_One())))
        ++Counters;
      else if (variesIn(*Part, *L))
        return std::nullopt;
    }
    return Counters == 1 ? std::optional(Products) : std::nullopt;
  }

  /// GCC pairs only stores to neighbours, and a nest's size test keeps planes
  /// longer than that.
  bool areInOtherPlanes(const StoreInst &A, const StoreInst &B) {
    std::optional<std::multiset<unsigned>> First = planeOf(A),
                                           Second = planeOf(B);
    return IsNest && First && Second && First != Second;
  }

  /// A sum and a difference of products that go to one array, side by side.
  void findComplexProduct() {
    auto Subtracts = [](const Term &Each) {
      return hasOpcode(*Each.Sum, Instruction::FSub) ||
             (isMultiplyAdd(*Each.Sum) &&
              any_of(Each.Sum->operand_values(), [](const Value *Operand) {
                return hasOpcode(*Operand, Instruction::FNeg) ||
                       (isa<ConstantFP>(Operand) &&
                        cast<ConstantFP>(Operand)->isNegative());
              }));
    };
    std::map<std::pair<const BasicBlock *, unsigned>,
             std::array<std::set<const StoreInst *>, 2>>
        ByArray;
    for (const Term &Each : Terms)
      for (const auto &[Base, Own] : Stores)
        for (const StoreInst *Store : Own)
          if (Store->getParent() == Each.Sum->getParent() &&
              dependsOn(*Store->getValueOperand(),
                        [&](const Value &Part) { return &Part == Each.Sum; }))
            ByArray[{Store->getParent(), Base}][Subtracts(Each)].insert(Store);
    for (const auto &[Sums, Differences] : make_second_range(ByArray))
      for (const StoreInst *A : Sums)
        for (const StoreInst *B : Differences)
          if (addressOf(*A) != addressOf(*B) && !areInOtherPlanes(*A, *B))
            Result.ComplexProduct = std::min(
                U.placeOf(*B), Result.ComplexProduct.value_or(U.placeOf(*B)));
  }

  void findSineAndCosine() {
    for (const Instruction *Sine : Code) {
      if (U.side() != Side::Host || mathsNameOf(*Sine) != "sin")
        continue;
      for (const Instruction *Cosine : Code)
        if (mathsNameOf(*Cosine) == "cos" &&
            Sine->getOperand(0) != Cosine->getOperand(0) &&
            number(*Sine->getOperand(0)) == number(*Cosine->getOperand(0)) &&
            dependsOn(*Sine->getOperand(0),
                      [&](const Value &Part) { return readsData(Part); }))
          Result.UnstableCall = {
              U.placeOf(*Cosine),
              "the compiler could merge this sine and "
              "cosine into 'sincos', which rounds otherwise"};
    }
  }

  Unit &U;
  const Flattened &Examined;
  bool IsNest;
  DominatorTree Dominators;
  LoopInfo Loops;
  bool CallersMayKnow;
  std::vector<const Instruction *> Code;
  std::map<unsigned, std::vector<const StoreInst *>> Stores; ///< By base.
  std::set<unsigned> Arrays; ///< The bases that are written, or read in turns.
  std::vector<Term> Terms, Products;
  DenseMap<const Value *, unsigned> Numbers;
  std::map<std::vector<unsigned>, unsigned> Expressions;
  std::map<std::pair<const Value *, unsigned>, bool> MayBeKnown;
  unsigned Count = 0;
  Rounding Result;
};

} // namespace

void Rounding::add(const Rounding &More) {
  UsesFloats |= More.UsesFloats;
  HasProducts |= More.HasProducts;
  MayBeInlined |= More.MayBeInlined;
  HasSums |= More.HasSums;
  append_range(RunningSums, More.RunningSums);
  HasMultiplyAdd |= More.HasMultiplyAdd;
  if (More.Fusion > Fusion)
    std::tie(Fusion, Fuses) = std::pair(More.Fusion, More.Fuses);
  auto Keep = [](auto &Own, const auto &Other) { Own = Own ? Own : Other; };
  Keep(ComplexProduct, More.ComplexProduct);
  Keep(InexactCall, More.InexactCall);
  Keep(CallWithoutData, More.CallWithoutData);
  Keep(FastMaths, More.FastMaths);
  Keep(UnstableCall, More.UnstableCall);
  Keep(UnstableMultiplyAdd, More.UnstableMultiplyAdd);
}

static Rounding examine(Unit &U, const Flattened &Function,
                        function_ref<bool(const Place &)> IsWithin,
                        bool IsNest) {
  Rounding Result = Examiner(U, Function, IsWithin, IsNest).run();
  if (Result.UsesFloats && U.side() == Side::Host)
    for (const clang::FunctionDecl *Each :
         concat<const clang::FunctionDecl *const>(ArrayRef(Function.Source),
                                                  Function.Callees))
      if (!Result.FastMaths)
        Result.FastMaths = findFastMaths(U, *Each);
  return Result;
}

Rounding roundingOf(Unit &U, const Flattened &Function,
                    function_ref<bool(const Place &)> IsWithin) {
  return examine(U, Function, IsWithin, /*IsNest=*/false);
}

Rounding roundingOfNest(Unit &U, const Flattened &Nest) {
  return examine(U, Nest, nullptr, /*IsNest=*/true);
}

Rounding roundingOf(Unit &U, const clang::FunctionDecl &Source,
                    function_ref<bool(const Place &)> IsWithin) {
  Function *Original =
      U.generateIR(/*Symbolic=*/true) ? U.irOf(Source) : nullptr;
  if (!Original)
    return {.UsesFloats = true,
            .Fusion = Rounding::Woken,
            .Fuses = {U.placeOf(Source.getLocation()),
                      "hone cannot tell what the compiler would fuse"}};
  auto IsAnywhere = [](const Place &) { return true; };
  return roundingOf(U, withCallees(U, Source, *Original),
                    IsWithin ? IsWithin : IsAnywhere);
}

Flattened withCallees(Unit &U, const clang::FunctionDecl &Source,
                      Function &Original) {
  Flattened Copy = Flattened::copyOf(U, Source, Original);
  // Each callee is inlined a few times at most, which also ends a recursion.
  constexpr unsigned MaxCopies = 16;
  DenseMap<const Function *, unsigned> Inlined{{&Original, MaxCopies}};
  inlineCallees(U, Copy, [&](const Function &Callee) {
    return Inlined[&Callee]++ < MaxCopies &&
           none_of(
               Callee.users(),
               [&](const User *Use) {
                 return isa<Instruction>(Use) &&
                        cast<Instruction>(Use)->getFunction() == &Callee;
               });
  });
  Passes().run("sroa<modify-cfg>,sroa<modify-cfg>", *Copy.Body);
  return Copy;
}

} // namespace hone

#include "program/aliases/Objects.h"

#include "model/Types.h"

#include "llvm/IR/InstIterator.h"

#include <numeric>

using namespace llvm;

namespace hone {

using model::Base;

/// None if the numbers could overflow.
static std::optional<Offsets> offsetsOf(const model::Address &At) {
  auto Small = [](const Polynomial &P) {
    return isInt<30>(P.asNumber().value_or(INT64_MAX)) ? P.asNumber()
                                                       : std::nullopt;
  };
  if (!Small(At.Offset))
    return std::nullopt;
  Offsets Found{*Small(At.Offset)};
  for (const model::Subscript &Each : At.Subscripts) {
    std::optional<int64_t> Stride = Small(Each.Stride),
                           Extent =
                               Each.Extent ? Small(*Each.Extent) : std::nullopt;
    if (!Stride || !isInt<61>(Found.First) ||
        !isInt<61>(Found.Spread.value_or(0)))
      return std::nullopt;
    if (std::optional<int64_t> Index = Small(Each.Index)) {
      Found.First += *Index * *Stride;
      continue;
    }
    Found.Period = std::gcd(Found.Period, *Stride);
    Found.Spread = Found.Spread && Extent
                       ? std::optional(*Found.Spread + (*Extent - 1) * *Stride)
                       : std::nullopt;
  }
  return Found;
}

static int unnumbered(StringRef) { return 0; }

Objects::Objects(const Unit &U, const clang::FunctionDecl &Source,
                 Function &Original) {
  Flattened Copy = Flattened::copyOf(U, Source, Original);
  for (auto [From, To] : zip_equal(Original.args(), Copy.Body->args()))
    Copies[&From] = &To;
  for (auto [From, To] :
       zip_equal(instructions(Original), instructions(*Copy.Body)))
    if (From.getType()->isPointerTy())
      Copies[&From] = &To;
  Code.emplace(std::move(Copy));
  if (!Code->IsReducible)
    return;
  for (const auto &[From, To] : Copies)
    if (To && isa<Argument, AllocaInst>(From))
      Originals[To] = From;

  Reader.emplace(U, *Code, NoTraits, unnumbered, Model).run();
  auto Capture = [&](int Number) { Captured.insert_range(objectsOf(Number)); };
  for_each(Model.Escaping, Capture);
  for (const model::Access &Each : Model.Accesses)
    Capture(Each.Stored.Base);
  for (const model::Call &Each : Model.Calls)
    for (const model::Call::Argument &Passed : Each.Arguments)
      Capture(Passed.Pointer.Base);
}

bool Objects::isPromoted(const Value &Address) const {
  auto Copy = Copies.find(&Address);
  return Copy != Copies.end() && !Copy->second &&
         isa<AllocaInst>(Address.stripInBoundsConstantOffsets());
}

SmallVector<int, 2> Objects::objectsOf(int Number) const {
  SmallVector<int, 2> Found;
  if (Number == model::None || Model.Bases[Number].Kind == Base::Null)
    return Found;
  const Base &Own = Model.Bases[Number];
  if (Own.Kind != Base::Merged)
    return {Own.Kind == Base::Parameter || isIdentified(Number)
                ? Number
                : Reach::Escaped};
  for (int Candidate : Own.Candidates)
    for (int Each : objectsOf(Candidate))
      if (!is_contained(Found, Each))
        Found.push_back(Each);
  return Found;
}

SmallVector<Reach, 1> Objects::of(const Use &Address,
                                  std::optional<uint64_t> Size) {
  std::string Type = typeOf(*cast<Instruction>(Address.getUser()), *Address);
  if (!Reader)
    return {{Reach::Escaped, Type}};
  const Value *Copy = isa<Constant>(Address)
                          ? Address.get()
                          : static_cast<Value *>(Copies.lookup(Address));
  if (!Copy) // It is never reached.
    return {};
  model::Address At = Reader->addressOf(*Copy);
  SmallVector<Reach, 1> All;
  for (int Object : objectsOf(At.Base))
    All.push_back({Object, Type,
                   Object == At.Base && Size && isUInt<60>(*Size)
                       ? offsetsOf(At)
                       : std::nullopt,
                   int64_t(Size.value_or(0))});
  return All;
}

const Value *Objects::originalOf(int Object) const {
  const Value *Copy =
      Object == Reach::Escaped ? nullptr : Reader->Pointers[Object];
  return isa_and_nonnull<GlobalValue>(Copy) ? Copy : Originals.lookup(Copy);
}

bool Objects::isIdentified(int Object) const {
  return Object != Reach::Escaped &&
         (Model.Bases[Object].IsRestrict ||
          is_contained({Base::Global, Base::Local, Base::Allocation},
                       Model.Bases[Object].Kind));
}

bool Objects::mayOverlap(int Object, int Other) const {
  // Only what is derived from it leads to such an object.
  auto IsOwn = [&](int Each) {
    return isIdentified(Each) && Model.Bases[Each].Kind != Base::Global;
  };
  if (Object == Reach::Escaped || Other == Reach::Escaped)
    return !IsOwn(std::max(Object, Other)) ||
           Captured.contains(std::max(Object, Other));
  return !IsOwn(Object) && !IsOwn(Other) &&
         !(isIdentified(Object) && isIdentified(Other));
}

} // namespace hone

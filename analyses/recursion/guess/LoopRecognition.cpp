#include "recursion/guess/LoopRecognition.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hone::recursion {
namespace {

constexpr size_t LongestBlock = 8;

/// A tuple has no parts. The numbers of a loop are its count, then those of its
/// parts in the first iteration, then their steps.
struct Shape {
  std::vector<unsigned> Parts;
  size_t Width = 0;
  unsigned Depth = 0;
};

struct Term {
  unsigned Form = 0;
  Tuple Numbers;
};

class Recogniser {
public:
  explicit Recogniser(size_t Width) : Shapes{{{}, Width}} {}

  void push(const Tuple &Next) {
    Stack.push_back({0, Next});
    for (size_t Length = 1; Length <= LongestBlock; ++Length)
      if (extend(Length) || fold(Length))
        Length = 0;
  }

  RecognisedNest deepest() const {
    const Term &Best = *max_element(Stack, [&](const Term &A, const Term &B) {
      return std::pair(Shapes[A.Form].Depth, A.Numbers.front()) <
             std::pair(Shapes[B.Form].Depth, B.Numbers.front());
    });
    RecognisedNest Result = nestOf(Best.Form, Best.Numbers).first;
    Result.IsWhole &= Stack.size() == 1;
    return Result;
  }

private:
  /// Also gives where the nest's start lies among \p Numbers.
  std::pair<RecognisedNest, size_t> nestOf(unsigned Form,
                                           ArrayRef<int64_t> Numbers) const {
    const std::vector<unsigned> &Parts = Shapes[Form].Parts;
    if (Parts.empty())
      return {{Tuple(Numbers), {}, true}, 0};
    auto Inner = max_element(Parts, [&](unsigned A, unsigned B) {
      return Shapes[A].Depth < Shapes[B].Depth;
    });
    size_t First = 1, Half = Numbers.size() / 2;
    for (unsigned Earlier : make_range(Parts.begin(), Inner))
      First += Shapes[Earlier].Width;
    auto [Nest, At] =
        nestOf(*Inner, Numbers.slice(First, Shapes[*Inner].Width));
    At += First;
    ArrayRef<int64_t> Steps = Numbers.slice(Half + At, Nest.Start.size());
    auto Moving = [](ArrayRef<int64_t> Some) {
      return Some.size() - count(Some, 0);
    };
    Nest.IsWhole &=
        Parts.size() == 1 && Moving(Numbers.take_back(Half)) == Moving(Steps);
    Nest.Loops.insert(Nest.Loops.begin(), {Numbers.front(), Tuple(Steps)});
    return {Nest, At};
  }

  static Tuple numbersOf(ArrayRef<Term> Block) {
    Tuple All;
    for (const Term &Each : Block)
      append_range(All, Each.Numbers);
    return All;
  }

  /// The top terms may be the next iteration of the loop below them.
  bool extend(size_t Length) {
    if (Stack.size() <= Length)
      return false;
    Term &Loop = Stack[Stack.size() - Length - 1];
    ArrayRef<Term> Block = ArrayRef(Stack).take_back(Length);
    if (!equal(
            Shapes[Loop.Form].Parts, Block,
            [](unsigned Form, const Term &Each) { return Form == Each.Form; }))
      return false;
    Tuple Found = numbersOf(Block);
    for (auto [I, Number] : enumerate(Found))
      if (Number != Loop.Numbers[1 + I] +
                        Loop.Numbers[0] * Loop.Numbers[1 + Found.size() + I])
        return false;
    ++Loop.Numbers[0];
    Stack.resize(Stack.size() - Length);
    return true;
  }

  /// The top terms may be three iterations of a new loop.
  bool fold(size_t Length) {
    if (Stack.size() < 3 * Length)
      return false;
    ArrayRef<Term> Top = ArrayRef(Stack).take_back(3 * Length);
    for (size_t I = Length; I < Top.size(); ++I)
      if (Top[I].Form != Top[I - Length].Form)
        return false;
    Tuple All = numbersOf(Top);
    size_t Width = All.size() / 3;
    Term Loop{0, {3}};
    append_range(Loop.Numbers, ArrayRef(All).take_front(Width));
    for (size_t I = 0; I < Width; ++I) {
      Loop.Numbers.push_back(All[Width + I] - All[I]);
      if (All[2 * Width + I] - All[Width + I] != Loop.Numbers.back())
        return false;
    }
    Shape New{{}, Loop.Numbers.size()};
    for (const Term &Each : Top.take_front(Length)) {
      New.Parts.push_back(Each.Form);
      New.Depth = std::max(New.Depth, Shapes[Each.Form].Depth + 1);
    }
    Loop.Form =
        find_if(Shapes,
                [&](const Shape &Each) { return Each.Parts == New.Parts; }) -
        Shapes.begin();
    if (Loop.Form == Shapes.size())
      Shapes.push_back(std::move(New));
    Stack.resize(Stack.size() - 3 * Length);
    Stack.push_back(std::move(Loop));
    return true;
  }

  std::vector<Shape> Shapes;
  std::vector<Term> Stack;
};

} // namespace

RecognisedNest recogniseLoops(ArrayRef<Tuple> Sequence) {
  if (Sequence.empty() || Sequence.front().empty())
    return {};
  Recogniser Folder(Sequence.front().size());
  for (const Tuple &Each : Sequence)
    Folder.push(Each);
  return Folder.deepest();
}

} // namespace hone::recursion

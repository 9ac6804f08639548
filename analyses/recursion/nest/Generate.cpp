// isl's AST generator scans the instances. Its result becomes Nodes.

#include "recursion/nest/Order.h"

#include <isl/ast_build.h>

using namespace llvm;

namespace hone::recursion {
namespace {

class Converter {
public:
  Converter(Proof &P, ArrayRef<Instances> Statements)
      : Known(P.Known), Sets(P.Sets), Statements(Statements) {}

  std::vector<Node> convert(const isl::ast_node &Tree) {
    isl_ast_node *Raw = Tree.get();
    switch (isl_ast_node_get_type(Raw)) {
    case isl_ast_node_block: {
      std::vector<Node> All;
      for (const isl::ast_node &Each : childrenOf(Tree))
        append_range(All, convert(Each));
      return All;
    }
    case isl_ast_node_for:
      return {loop(Tree)};
    case isl_ast_node_if: {
      Node Result{.Kind = Node::Branch,
                  .Test = testOf(isl::manage(isl_ast_node_if_get_cond(Raw))),
                  .Body =
                      convert(isl::manage(isl_ast_node_if_get_then_node(Raw)))};
      if (isl_ast_node_if_has_else_node(Raw) == isl_bool_true)
        Result.Else = convert(isl::manage(isl_ast_node_if_get_else_node(Raw)));
      // isl does not know that a literal's symbol is its value.
      if (Result.Test.isAlways() || Result.Test.isNever())
        return Result.Test.isAlways() ? Result.Body : Result.Else;
      return {Result};
    }
    case isl_ast_node_user:
      return {run(Tree)};
    default:
      IsValid = false;
      return {};
    }
  }

  bool IsValid = true;

private:
  static std::vector<isl::ast_node> childrenOf(const isl::ast_node &Block) {
    isl::ast_node_list List =
        isl::manage(isl_ast_node_block_get_children(Block.get()));
    std::vector<isl::ast_node> Children;
    Children.reserve(isl_ast_node_list_size(List.get()));
    for (int I = 0; I < isl_ast_node_list_size(List.get()); ++I)
      Children.push_back(List.at(I));
    return Children;
  }

  const Instances &statementOf(const isl::ast_node &User) const {
    isl::ast_expr Call = isl::manage(isl_ast_node_user_get_expr(User.get()));
    return Statements[std::stoul(
        isl::manage(isl_ast_expr_op_get_arg(Call.get(), 0))
            .get_id()
            .name()
            .substr(1))];
  }

  const Instances &firstStatementIn(const isl::ast_node &Tree) const {
    switch (isl_ast_node_get_type(Tree.get())) {
    case isl_ast_node_block:
      return firstStatementIn(childrenOf(Tree).front());
    case isl_ast_node_for:
      return firstStatementIn(
          isl::manage(isl_ast_node_for_get_body(Tree.get())));
    case isl_ast_node_if:
      return firstStatementIn(
          isl::manage(isl_ast_node_if_get_then_node(Tree.get())));
    default:
      return statementOf(Tree);
    }
  }

  /// All arithmetic is in `long`, and must not overflow.
  Polynomial checked(Polynomial P) {
    IsValid &= Known.magnitudeOf(P) < 0x1p62;
    return P;
  }

  Formula testOf(const isl::ast_expr &E) {
    Formula Test = Sets.formulaOf(E, Iterators);
    for (const Polynomial &Each : Test.tests())
      checked(Each);
    return Test;
  }

  Node loop(const isl::ast_node &Tree) {
    isl_ast_node *Raw = Tree.get();
    std::string Name =
        isl::manage(isl_ast_node_for_get_iterator(Raw)).get_id().name();
    isl::ast_node Body = isl::manage(isl_ast_node_for_get_body(Raw));
    isl::ast_expr Test = isl::manage(isl_ast_node_for_get_cond(Raw));
    // isl counts upwards. A loop over a negated counter reads better downwards.
    const Instances &Inside = firstStatementIn(Body);
    size_t Depth = std::stoul(Name.substr(1));
    int Sign = Depth < Inside.Time.size() &&
                       any_of(
                           Inside.Ids,
                           [&](AtomId Id) {
                             return Inside.Time[Depth].coefficientOf({Id}) < 0;
                           })
                   ? -1
                   : 1;

    Node Result{.Kind = Node::Loop};
    Result.First =
        checked(Sets.polynomialOf(isl::manage(isl_ast_node_for_get_init(Raw)),
                                  Iterators) *
                Sign);
    Result.Step =
        Sign * Sets.polynomialOf(isl::manage(isl_ast_node_for_get_inc(Raw)))
                   .asNumber()
                   .value_or(0);
    Iterators[Name] = 0;
    double Magnitude = Known.magnitudeOf(Result.First);
    for (const Polynomial &Each : Sets.formulaOf(Test, Iterators).tests())
      Magnitude = std::max(Magnitude, Known.magnitudeOf(Each));
    // A test on numbers alone has just been folded away.
    Result.Counter =
        Known.add({.Kind = Symbol::Counter, .Magnitude = Magnitude + 0x1p32});
    Iterators[Name] = atom(Result.Counter) * Sign;
    Result.Test = testOf(Test);
    IsValid &= Result.Step != 0;
    Result.Body = convert(Body);
    return Result;
  }

  Node run(const isl::ast_node &User) {
    isl::ast_expr Call = isl::manage(isl_ast_node_user_get_expr(User.get()));
    const Instances &Own = statementOf(User);
    Substitution Point;
    for (auto [I, Id] : enumerate(Own.Ids))
      Point[Id] = checked(Sets.polynomialOf(
          isl::manage(isl_ast_expr_op_get_arg(Call.get(), I + 1)), Iterators));
    Node Result{.Code = substitute(Known, Own.Code, Point)};
    for (const Step &Each : Result.Code.Steps)
      for (const Value &Bound : make_second_range(Each.Known))
        for (auto &[Stride, Times] : Known.byStride(Bound.Amount))
          checked(Times);
    for (const Polynomial &New : make_second_range(Result.Code.Updates))
      checked(New);
    return Result;
  }

  Symbols &Known;
  Solver &Sets;
  ArrayRef<Instances> Statements;
  std::map<std::string, Polynomial> Iterators;
};

} // namespace

std::optional<std::vector<Node>> generate(Proof &P,
                                          ArrayRef<Instances> Statements) {
  size_t Depth = 0;
  for (const Instances &Each : Statements)
    Depth = std::max(Depth, Each.Time.size());
  std::vector<AtomId> Clock = P.Known.scratch(Depth);
  isl::union_map Schedule = isl::union_map::empty(P.Sets.context());
  for (auto [Index, Each] : enumerate(Statements)) {
    std::vector<AtomId> Kept = Clock;
    append_range(Kept, Each.Ids);
    isl::set Timed = Each.Domain.intersect(P.Admitted)
                         .intersect(P.Sets(allEqual(atoms(Clock), Each.Time)));
    Schedule =
        Schedule.unite(P.Sets.project(Timed, Kept)
                           .coalesce()
                           .unbind_params(P.Sets.namesOf(Clock))
                           .unbind_params_insert_domain(P.Sets.namesOf(
                               Each.Ids, ("S" + Twine(Index)).str().c_str())));
  }
  if (Schedule.is_null())
    return std::nullopt;
  Converter Loops(P, Statements);
  std::vector<Node> Result =
      Loops.convert(isl::ast_build::from_context(P.Admitted)
                        .node_from_schedule_map(Schedule));
  return Loops.IsValid && !P.Sets.isSpent() ? std::optional(Result)
                                            : std::nullopt;
}

} // namespace hone::recursion

#include "ptx/contraction.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "ptx/syntax.h"

namespace ptx {
namespace {

bool may_contract(const Statement& statement, std::string_view operation) {
  const auto& opcode = statement.opcode;
  return opcode[0] == operation && (opcode.back() == "f32" || opcode.back() == "f64") &&
         (opcode.size() == 2 || (opcode.size() == 3 && opcode[1] == "ftz"));
}

bool names_register(const Statement& statement, std::string_view name) {
  return std::ranges::any_of(statement.operands, [&](const Operand& operand) { return operand.names[0] == name; });
}

void fuse(Statement& sum, const std::vector<const Statement*>& products) {
  for (const int side : {1, 2}) {
    const auto product = std::ranges::find(products, sum.operands[side].names[0],
                                           [](const Statement* multiply) { return multiply->operands[0].names[0]; });
    if (product == products.end()) continue;
    if (sum.opcode[0] == "sub") sum.opcode.insert(sum.opcode.begin() + 1, side == 1 ? kNegatedAddend : kNegatedProduct);
    sum.opcode[0] = "fma";
    sum.operands = {sum.operands[0], (*product)->operands[1], (*product)->operands[2], sum.operands[3 - side]};
    return;
  }
}

}  // namespace

void contract_multiply_adds(Entry& entry) {
  std::set<int> targets;
  for (const auto& [name, index] : entry.labels) targets.insert(index);
  std::vector<const Statement*> products;  // whose factors and result are still in their registers
  for (int index = 0; index < std::ssize(entry.statements); ++index) {
    Statement& statement = entry.statements[index];
    if (targets.contains(index) || statement.opcode[0] == "bra") products.clear();
    if (may_contract(statement, "add") || may_contract(statement, "sub")) fuse(statement, products);
    if (statement.operands.empty()) continue;
    for (const std::string_view written : statement.operands[0].names)
      std::erase_if(products, [&](const Statement* multiply) { return names_register(*multiply, written); });
    if (!may_contract(statement, "mul") || !statement.guard.empty()) continue;
    const auto name = [&](int operand) { return statement.operands[operand].names[0]; };
    if (name(0) != name(1) && name(0) != name(2)) products.push_back(&statement);
  }
}

}  // namespace ptx

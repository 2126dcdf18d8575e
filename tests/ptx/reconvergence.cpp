// Dominators of the reversed flow graph, by iteration (Cooper, Harvey and Kennedy 2001), with a node an instruction.
#include <iterator>
#include <utility>
#include <vector>

#include "ptx/kernel.h"

namespace ptx {
namespace {

using Graph = std::vector<std::vector<int>>;
constexpr int kUnknown = -1;

// The node after the last instruction is the exit.
Graph successors_of(const std::vector<Instruction>& code) {
  const int exit = static_cast<int>(code.size());
  Graph successors(exit + 1);
  for (int node = 0; node < exit; ++node) {
    const Instruction& instruction = code[node];
    const bool jumps = instruction.flow == Flow::kBranch || instruction.flow == Flow::kExit;
    if (jumps) successors[node].push_back(instruction.flow == Flow::kBranch ? instruction.target : exit);
    if (!jumps || instruction.guard != kNoRegister) successors[node].push_back(node + 1);
  }
  return successors;
}

// Of a search backward from the exit, which comes last.
std::vector<int> postorder_of(const Graph& successors) {
  const int exit = static_cast<int>(successors.size()) - 1;
  Graph unvisited(exit + 1);
  for (int node = 0; node < exit; ++node) {
    for (const int next : successors[node]) unvisited[next].push_back(node);
  }
  std::vector<bool> is_seen(exit + 1);
  std::vector<int> order;
  for (std::vector<int> stack{exit}; !stack.empty();) {
    std::vector<int>& left = unvisited[stack.back()];
    if (left.empty()) {
      order.push_back(stack.back());
      stack.pop_back();
      continue;
    }
    if (!is_seen[left.back()]) stack.push_back(left.back());
    is_seen[left.back()] = true;
    left.pop_back();
  }
  return order;
}

}  // namespace

void find_reconvergence(std::vector<Instruction>& code) {
  const int exit = static_cast<int>(code.size());
  const Graph successors = successors_of(code);
  const std::vector<int> order = postorder_of(successors);
  std::vector<int> rank(exit + 1);
  for (int i = 0; i < std::ssize(order); ++i) rank[order[i]] = i;

  std::vector<int> parent(exit + 1, kUnknown);
  parent[exit] = exit;
  const auto common_ancestor = [&](int a, int b) {
    while (a != b) {
      int& lower = rank[a] < rank[b] ? a : b;
      lower = parent[lower];
    }
    return a;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
      int found = kUnknown;
      for (const int next : successors[*node]) {
        if (parent[next] != kUnknown) found = found == kUnknown ? next : common_ancestor(found, next);
      }
      has_changed |= std::exchange(parent[*node], found) != found;
    }
  }
  for (int node = 0; node < exit; ++node) code[node].reconvergence = parent[node] == kUnknown ? exit : parent[node];
}

}  // namespace ptx

// PTX text as statements, with no meaning given to them yet (PTX ISA, "Syntax"). All views point into the text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ptx {

// Valid PTX, perhaps, that the interpreter can't run.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The bits of an integer, or of a float in hexadecimal. Any other constant is Unsupported.
std::uint64_t constant_bits(std::string_view text);

struct Operand {
  std::vector<std::string_view> names;  // several for {a, b} and for a|b
  bool is_address = false;
  std::int64_t offset = 0;  // bytes, of an address
};

struct Statement {
  std::string_view text;
  std::string place;  // folder/file:line in the C++ source
  std::string_view guard;
  bool is_guard_negated = false;
  std::vector<std::string_view> opcode;  // cut at the dots
  std::vector<Operand> operands;
};

struct Variable {
  std::string_view space;  // reg, param, shared or local
  std::string_view name;   // of a numbered set of registers, the part before the number
  int bytes;
  int alignment;
};

struct Entry {
  std::vector<Variable> variables;
  std::vector<Statement> statements;
  std::map<std::string_view, int> labels;  // the statement after each
  int most_threads = 1024;                 // in a block
};

class Module {
 public:
  explicit Module(std::string text);

  [[nodiscard]] Entry parse_entry(const std::string& name) const;

 private:
  std::string text_;
  std::map<std::string, std::size_t> entry_starts_;
  std::map<int, std::string> files_;
};

}  // namespace ptx

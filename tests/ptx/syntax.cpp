#include "ptx/syntax.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ptx {
namespace {

using Words = std::vector<std::string_view>;

// The number of characters at the start of `text` that are in `set`, or that are not. string_view's own searches call
// memchr for each character, which is most of the time that megabytes of PTX take to read.
std::size_t count_leading(std::string_view text, std::string_view set, bool is_in_set) {
  const auto ends = [&](char character) { return (std::ranges::find(set, character) != set.end()) != is_in_set; };
  return std::ranges::find_if(text, ends) - text.begin();
}

// Removes what it returns from `text`, and the separator after it.
std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, count_leading(text, separators, false));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Returns whether anything is left.
bool skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(count_leading(text, characters, true));
  return !text.empty();
}

Words split(std::string_view text, std::string_view separators) {
  Words words;
  words.reserve(10);  // as many as a .loc has
  while (skip(text, separators)) words.push_back(take_until(text, separators));
  return words;
}

int number_in(std::string_view word) { return std::stoi(std::string(word)); }

Operand parse_operand(std::string_view& text) {
  const char first = text.front();
  if (first == '{') return {split(take_until(text, "}"), "{, \t")};
  if (first != '[') return {split(take_until(text, ","), "| \t")};
  const Words parts = split(take_until(text, "]"), "[+ ");
  return {{parts.at(0)}, true, parts.size() > 1 ? static_cast<std::int64_t>(constant_bits(parts[1])) : 0};
}

Statement parse_statement(std::string_view text) {
  Statement statement;
  statement.text = text;
  if (text.front() == '@') {
    statement.is_guard_negated = text[1] == '!';
    statement.guard = take_until(text, " \t").substr(statement.is_guard_negated ? 2 : 1);
    skip(text, " \t");
  }
  statement.opcode = split(take_until(text, " \t"), ".");
  while (skip(text, ", \t\n")) statement.operands.push_back(parse_operand(text));
  return statement;
}

// Such as ".shared .align 8 .b8 name[128]" or ".reg .b32 %r<794>".
void parse_declaration(std::string_view text, std::vector<Variable>& variables) {
  const Words words = split(text, " \t,");
  int item_bytes = 0;
  int alignment = 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (word == ".align") {
      const int value = number_in(words.at(++i));
      if (item_bytes == 0) alignment = value;  // after the type, it is of what a pointer points to
    } else if (word.front() != '.') {
      const Words parts = split(word, "[]<>");
      const int count = word.back() == ']' ? number_in(parts.at(1)) : 1;
      variables.push_back({words[0].substr(1), parts[0], item_bytes * count, std::max(alignment, item_bytes)});
    } else if (item_bytes == 0) {
      item_bytes = word == ".pred" ? 1 : number_in(word.substr(2)) / 8;
    }
  }
}

// Follows .loc directives. Inside a one-line helper, the line that called it says more than its own.
class SourceTracker {
 public:
  explicit SourceTracker(const std::map<int, std::string>& files) : files_(files) {}

  // ".loc FILE LINE COLUMN", perhaps with ", function_name LABEL, inlined_at FILE LINE COLUMN".
  void move_to(const Words& words) {
    const std::string& path = files_.at(number_in(words.at(1)));
    const auto is_in = [&](const char* part) { return path.find(part) != std::string::npos; };
    const bool is_helper = is_in("/include/") || is_in("/math/lanes.h") || is_in("/math/vector.h");
    const auto caller = words.size() == 10 ? places_.find({words[7], words[8], words[9]}) : places_.end();
    place_ = is_helper && caller != places_.end()
                 ? caller->second
                 : path.substr(path.rfind('/', path.rfind('/') - 1) + 1) + ":" + std::string(words.at(2));
    places_[{words[1], words[2], words.at(3)}] = place_;
  }

  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  const std::map<int, std::string>& files_;
  std::map<std::array<std::string_view, 3>, std::string> places_;
  std::string place_;
};

// Up to the brace that opens the body.
void parse_header(std::string_view& text, Entry& entry) {
  take_until(text, "(");
  for (const std::string_view parameter : split(take_until(text, ")"), ",\n"))
    parse_declaration(parameter, entry.variables);
  for (const std::string_view line : split(take_until(text, "{"), "\n")) {
    const Words words = split(line, " \t,");
    if (words.empty() || words[0] != ".maxntid") continue;
    entry.most_threads = 1;
    for (std::size_t i = 1; i < words.size(); ++i) entry.most_threads *= number_in(words[i]);
  }
}

}  // namespace

std::uint64_t constant_bits(std::string_view text) {
  const bool is_float = text.starts_with("0f") || text.starts_with("0d");
  const std::string digits(text.substr(is_float ? 2 : 0));
  char* end = nullptr;
  const std::uint64_t bits = std::strtoull(digits.c_str(), &end, is_float ? 16 : 0);
  if (*end != '\0' && std::string_view(end) != "U") throw Unsupported("it lacks the constant " + std::string(text));
  return bits;
}

Module::Module(std::string text) : text_(std::move(text)) {
  for (std::string_view rest = text_; skip(rest, " \t\n");) {
    const std::size_t start = text_.size() - rest.size();
    const std::string_view line = take_until(rest, "\n");
    if (line.starts_with(".file")) {
      const Words parts = split(line, "\"");
      files_[number_in(split(parts[0], " \t").at(1))] = parts.at(1);
    } else if (line.starts_with('.') && line.find(".entry ") != std::string_view::npos) {
      entry_starts_[std::string(split(line.substr(0, line.find('(')), " ").back())] = start;
    }
  }
}

Entry Module::parse_entry(const std::string& name) const {
  if (!entry_starts_.contains(name)) throw Unsupported("the build holds no PTX for " + name);
  std::string_view text = std::string_view(text_).substr(entry_starts_.at(name));
  Entry entry;
  parse_header(text, entry);
  SourceTracker source(files_);
  for (int depth = 1; depth > 0 && skip(text, " \t\n");) {
    const std::string_view word = text.substr(0, count_leading(text, " \t\n", false));
    if (word.front() == '{' || word.front() == '}') {
      depth += word.front() == '{' ? 1 : -1;
      text.remove_prefix(1);
    } else if (word.starts_with("//") || word == ".pragma") {
      take_until(text, "\n");
    } else if (word == ".loc") {
      source.move_to(split(take_until(text, "\n"), " \t,"));
    } else if (word.back() == ':') {
      if (!entry.labels.emplace(take_until(text, ":"), static_cast<int>(entry.statements.size())).second)
        throw Unsupported("it lacks scopes for labels, such as " + std::string(word));
    } else if (word == ".reg" || word == ".shared" || word == ".local") {
      parse_declaration(take_until(text, ";"), entry.variables);
    } else if (word.front() == '.') {
      throw Unsupported("it lacks the directive " + std::string(take_until(text, ";")));
    } else {
      entry.statements.emplace_back(parse_statement(take_until(text, ";"))).place = source.place();
    }
  }
  return entry;
}

}  // namespace ptx

// The latest answers to some question.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace spindrift {

template <class Key, class Value, std::size_t Most = 16>
class RecentAnswers {
 public:
  template <class Find>
  const Value& get(const Key& key, const Find& find) {
    const auto found = std::ranges::find(answers_, key, &std::pair<Key, Value>::first);
    if (found != answers_.end()) {
      std::rotate(found, found + 1, answers_.end());
    } else {
      answers_.emplace_back(key, find());
      if (answers_.size() > Most) answers_.erase(answers_.begin());
    }
    return answers_.back().second;
  }

 private:
  std::vector<std::pair<Key, Value>> answers_;  // the last used last
};

}  // namespace spindrift

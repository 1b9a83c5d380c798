#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

namespace foregone::gateway {

/// Values that can always be computed again, by the text that they come from. Once they weigh more than the
/// budget, all are forgotten.
template <class T>
class Memo {
 public:
  explicit Memo(std::size_t budget) : budget_(budget) {}

  [[nodiscard]] std::shared_ptr<const T> find(std::string_view key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : nullptr;
  }

  void keep(std::string_view key, std::shared_ptr<const T> value, std::size_t weight) {
    if (weight_ + weight > budget_) {
      values_.clear();
      weight_ = 0;
    }
    weight_ += weight;
    values_.insert_or_assign(std::string(key), std::move(value));
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, std::shared_ptr<const T>, Hash, std::equal_to<>> values_;
  std::size_t budget_;
  std::size_t weight_ = 0;
};

}  // namespace foregone::gateway

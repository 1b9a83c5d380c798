#include "trigger.hpp"

#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <algorithm>
#include <cstring>
#include <numeric>

#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::size_t kRun = 3;

std::uint32_t run_at(std::string_view text, std::size_t at) {
  std::uint32_t run = 0;
  std::memcpy(&run, text.data() + at, kRun);
  return run;
}

}  // namespace

bool Trigger::matches(std::string_view prompt) const {
  if (!compiled_) compiled_ = std::make_shared<RE2>(pattern_, RE2::Quiet);
  return prompt.size() <= kLongestLearnedPrompt && RE2::FullMatch({prompt.data(), prompt.size()}, *compiled_);
}

Result<std::string> Trigger::keys() const {
  re2::FilteredRE2 filter(kRun);
  if (int id = 0; filter.Add(pattern_, RE2::Quiet, &id) != RE2::NoError)
    return failure("its trigger is not RE2: {}", RE2(pattern_, RE2::Quiet).error());
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  std::vector<int> harmless;
  const auto could_match = [&] {
    std::vector<int> patterns;
    filter.AllPotentials(harmless, &patterns);
    return !patterns.empty();
  };
  if (could_match()) return failure("its trigger is too loose: it requires no fixed word");

  // Gathers, shortest first, texts that even all together cannot make a match. A match needs one of the rest.
  std::vector<int> order(atoms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int atom) { return std::pair(atoms[atom].size(), atoms[atom]); });
  std::string keys;
  for (const int atom : order) {
    harmless.push_back(atom);
    if (!could_match()) continue;
    harmless.pop_back();
    keys.append(atoms[atom]).append("\n");
  }
  return keys;
}

void KeyIndex::add(std::string_view keys, std::size_t owner) {
  for (const auto key : lines_of(keys)) {
    if (key.size() < kRun) continue;
    auto rarest = run_at(key, 0);
    auto fewest = keys_.count(rarest);
    for (std::size_t at = 1; fewest > 0 && at + kRun <= key.size(); ++at) {
      if (const auto count = keys_.count(run_at(key, at)); count < fewest) {
        rarest = run_at(key, at);
        fewest = count;
      }
    }
    keys_.emplace(rarest, Key{std::string(key), owner});
  }
}

std::vector<std::size_t> KeyIndex::owners(std::string_view prompt) const {
  std::vector<std::size_t> found;
  if (keys_.empty()) return found;
  const auto text = ascii_lower(prompt);
  for (std::size_t at = 0; at + kRun <= text.size(); ++at) {
    for (auto [key, end] = keys_.equal_range(run_at(text, at)); key != end; ++key) {
      if (text.contains(key->second.text)) found.push_back(key->second.owner);
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace foregone::fast_path

#include <doctest/doctest.h>

#include "plugins/ab/comparison.hpp"

namespace foregone::ab {
namespace {

/// One task, with these requests in its pairs.
Results with_requests(const std::vector<std::pair<int, int>>& pairs) {
  Results results{.tasks = {"a"}};
  std::int64_t repeat = 0;
  for (const auto& [off, on] : pairs) {
    results.runs.push_back({.slot = {"a", ++repeat, false}, .outcome = Outcome::passed, .requests = off});
    results.runs.push_back({.slot = {"a", repeat, true}, .outcome = Outcome::passed, .requests = on});
  }
  return results;
}

Finding finding_on_requests(const std::vector<std::pair<int, int>>& pairs) {
  return compare(with_requests(pairs)).contrasts.at(1).finding;
}

TEST_CASE("the interval of a mean is Student's, as for his own sleep data") {
  const std::vector differences{1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4};
  const auto interval = mean_interval(differences).value_or(Interval{});
  CHECK(interval.low == doctest::Approx(0.7001142));
  CHECK(interval.high == doctest::Approx(2.4598858));
  CHECK_FALSE(mean_interval(std::vector{1.0}));
}

TEST_CASE("a few pairs that all agree leave the interval of a rate wide") {
  const auto interval = rate_interval(std::vector(6, 0.0)).value_or(Interval{});
  CHECK(interval.low == doctest::Approx(-1.959964 / 8));
  CHECK(interval.high == doctest::Approx(1.959964 / 8));
  CHECK(rate_interval(std::vector(6, 1.0)).value_or(Interval{}).high == 1);
}

TEST_CASE("a finding needs six pairs and an interval that leaves out zero") {
  CHECK(finding_on_requests(std::vector(5, std::pair(4, 2))) == Finding::too_few_pairs);
  CHECK(finding_on_requests(std::vector(6, std::pair(4, 2))) == Finding::gain);
  CHECK(finding_on_requests(std::vector(6, std::pair(2, 4))) == Finding::loss);
  CHECK(finding_on_requests({{4, 2}, {4, 2}, {4, 2}, {4, 2}, {4, 2}, {4, 9}}) == Finding::unclear);
}

TEST_CASE("a failed run stays in its pair, and one that met an error does not") {
  auto results = with_requests({{4, 2}, {4, 2}});
  results.runs[1].outcome = Outcome::failed;
  results.runs[3].outcome = Outcome::error;
  const auto comparison = compare(results);
  CHECK(comparison.pairs == 1);
  CHECK(comparison.contrasts.at(0).on == 0);
}

TEST_CASE("each arm goes first equally often, and a slot that met an error goes last") {
  Results results{.tasks = {"a", "b"}, .repeats = 2};
  const auto order = [&] {
    std::string text;
    for (const auto& slot : slots_left(results)) text += slot.task + (slot.reuse ? "+" : "-");
    return text;
  };
  CHECK(order() == "a-a+b+b-a+a-b-b+");
  results.runs = {{.slot = {"a", 1, false}, .outcome = Outcome::error},
                  {.slot = {"a", 1, true}, .outcome = Outcome::failed}};
  CHECK(order() == "b+b-a+a-b-b+a-");
}

}  // namespace
}  // namespace foregone::ab

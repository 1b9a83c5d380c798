// "Is 97 prime?", "prime factors of 360", "91 是质数吗".
#include <algorithm>
#include <bit>

#include "../grammar/numerals.hpp"
#include "../grammar/question.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::int64_t kLargestFactorised = 1'000'000'000'000;

std::uint64_t times(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b % modulus);
}

/// Miller-Rabin, which these witnesses make exact below 2^64.
bool is_prime(std::uint64_t n) {
  constexpr std::array<std::uint64_t, 12> kWitnesses{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (n < 2) return false;
  const int twos = std::countr_zero(n - 1);
  return std::ranges::all_of(kWitnesses, [&](std::uint64_t witness) {
    if (n % witness == 0) return n == witness;
    std::uint64_t power = 1;
    for (auto rest = (n - 1) >> twos; rest != 0; rest >>= 1U, witness = times(witness, witness, n)) {
      if (rest % 2 == 1) power = times(power, witness, n);
    }
    if (power == 1) return true;
    for (int round = 1; round < twos && power != n - 1; ++round) power = times(power, power, n);
    return power == n - 1;
  });
}

std::vector<std::int64_t> prime_factors(std::int64_t n) {
  std::vector<std::int64_t> factors;
  for (std::int64_t factor = 2; factor * factor <= n; factor += factor == 2 ? 1 : 2) {
    for (; n % factor == 0; n /= factor) factors.push_back(factor);
  }
  if (n > 1) factors.push_back(n);
  return factors;
}

Reply next_prime(const Question& question) {
  Number number;
  if (!question.is({"(next|first|smallest) prime [number] (after|above|greater than) {0}",
                    "大于 {0} 的最小 [的] (质|素) 数"},
                   number))
    return std::nullopt;
  const auto n = number.within(0, kLargestFactorised);
  if (!n) return std::nullopt;
  auto next = *n + 1;
  while (!is_prime(next)) ++next;
  return question.answer(std::to_string(next), "The first prime after {} is {}", "大于 {} 的最小质数是 {}",
                         *n, next);
}

}  // namespace

Reply match_primes(const Question& question) {
  Number number;
  if (question.is(
          {"[list the] prime (factors|factorization|factorisation) of {0}", "(factorize|factorise) {0}",
           "[把|将] {0} 分解质因数", "分解质因数 [:] {0}", "{0} 的质因数 [分解]"},
          number)) {
    const auto n = number.within(2, kLargestFactorised);
    if (!n) return std::nullopt;
    const auto factors = prime_factors(*n);
    return Answer{fmt::to_string(fmt::join(factors, ", ")),
                  fmt::format("{} = {}", *n, fmt::join(factors, " × "))};
  }
  const bool asks_prime =
      question.is({"is {0} [a] prime [number]", "(check|tell me) (if|whether) {0} is [a] prime [number]",
                   "{0} (是不是|是否是|是否为|是否) [一个] (质|素) 数"},
                  number) ||
      (question.asks() && question.is({"{0} 是 [一个] (质|素) 数"}, number));
  if (!asks_prime &&
      !question.is({"is {0} [a] composite [number]", "{0} (是不是|是否是|是否为) 合数"}, number) &&
      !(question.asks() && question.is({"{0} 是合数"}, number)))
    return next_prime(question);
  const auto n = number.within(0, INT64_MAX);
  if (!n) return std::nullopt;
  if (*n < 2)
    return question.answer("false", "No: {} is neither prime nor composite", "不是：{} 既不是质数也不是合数",
                           *n);
  const bool prime = is_prime(*n);
  const bool yes = prime == asks_prime;
  return question.answer(yes ? "true" : "false", "{0}: {2} is {3}", "{1}：{2} 是{4}", yes ? "Yes" : "No",
                         yes ? "是" : "不是", *n, prime ? "prime" : "composite, not prime",
                         prime ? "质数" : "合数");
}

}  // namespace foregone::fast_path

// The fast path, for those who show or manage it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/async.hpp"
#include "host/base/error.hpp"

namespace foregone {

class Agent;

/// An answer that needed no model.
struct Detection {
  std::string detector;
  std::string value;   ///< The bare result, exact.
  std::string answer;  ///< For people: it restates the question, and labels a candidate as one.
};

struct DetectorTest {
  std::string prompt;
  std::optional<std::string> value;  ///< None if the prompt must be declined.
};

struct Detector {
  enum class Tier : std::uint8_t { built_in, promoted, candidate };

  std::string name;
  Tier tier = Tier::candidate;
  std::string description;
  std::string trigger;  ///< RE2, matched against the whole prompt.
  std::string source;   ///< Lua that defines `detect(text)`.
  std::vector<DetectorTest> tests;
  std::int64_t hits = 0;
  std::string set_aside;  ///< Why it does not answer; empty if it does.
};

/// A name that no detector has makes `find` empty, and the others throw `UsageError`.
class Detectors {
 public:
  static constexpr std::string_view service_name = "detectors";
  virtual ~Detectors() = default;

  /// What the fast path would answer at the start of a session. It counts no hit.
  virtual Task<std::optional<Detection>> try_prompt(std::string prompt) = 0;
  /// Has the agent's model write a detector for prompts like this one, and saves it if it passes every check.
  virtual Task<Result<Detection>> learn(Agent& agent, std::string prompt) = 0;

  virtual std::vector<Detector> list() = 0;
  virtual std::optional<Detector> find(std::string_view name) = 0;
  /// Runs a learned detector's checks again. One that fails is set aside; one that passes answers again.
  virtual Task<Result<void>> test(std::string name) = 0;
  virtual void erase(std::string_view name) = 0;
  /// Moves a candidate that passes its checks into the workspace, and returns the file's path. The caller
  /// has a person's word for it.
  virtual Task<std::string> promote(std::string name) = 0;

  /// As `detectors list --json` and `detectors show --json` print it: schemas/detector-info.json.
  [[nodiscard]] virtual std::string json(const Detector& detector) const = 0;
};

}  // namespace foregone

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "host/base/json.hpp"
#include "host/session/entry.hpp"

namespace foregone {

/// Builds one reply from the events of its stream, with no I/O. Each wire has a subclass.
class ReplyAssembly {
 public:
  enum class Stage : std::uint8_t {
    streaming,
    finished,  ///< The model has stopped; its usage may follow.
    closed,    ///< Nothing follows.
  };
  virtual ~ReplyAssembly() = default;

  /// Takes the data of one event. False if it says nothing of the reply, as a ping does. Throws
  /// `ProviderError` for an error in the stream, or an event that is damaged.
  bool take(std::string_view data);

  [[nodiscard]] Stage stage() const { return stage_; }
  /// The text, reasoning and usage so far.
  [[nodiscard]] const AssistantMessage& so_far() const { return reply_; }

  /// Ends the assembly. A call gets a new id if some provider would refuse its own, or if that is taken.
  /// Throws a transient `ProviderError` if the stream was cut, or said nothing.
  AssistantMessage finish(const std::function<bool(std::string_view id)>& is_taken = {});

 protected:
  /// `source` is the event's text, in which numbers are exact. Returns as `take` does.
  virtual bool absorb(const json::object& event, std::string_view source) = 0;
  /// Puts into `reply_` what could not be known before the end.
  virtual void settle() = 0;
  /// Whether `[DONE]` alone shows that the reply is whole.
  [[nodiscard]] virtual bool is_ended_by_done() const { return false; }
  /// Notes why the model stopped, in any wire's words. Throws if that makes the reply unfit for use.
  void stop(std::string_view reason);
  /// A count of tokens; 0 if it is absent, or cannot be true and might overflow a sum.
  static std::int64_t tokens_at(const json::object& usage, std::string_view key);

  AssistantMessage reply_;
  Stage stage_ = Stage::streaming;

 private:
  bool take_object(std::string source);
  void join_surrogates(std::string& source);

  std::string high_surrogate_;
};

}  // namespace foregone

#include "verify.hpp"

#include <fstream>
#include <memory>

#include "events.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/services/routine_engine.hpp"
#include "host/session/entry_json.hpp"

namespace foregone::harnessmm {
namespace {

constexpr std::int64_t kLinesBetweenYields = 2048;

/// Follows the chain, and holds it against the head that the database has recorded. Throws `Error`.
class Chain {
 public:
  explicit Chain(AuditLog& log) : log_(log), head_(log.head()) {}

  AuditLine add(std::string_view text) {
    const auto line = or_throw(follow(last, text));
    if (last.seq > head_.committed.seq) head_.committed = log_.head().committed;
    if (last.seq > head_.committed.seq) throw Error("the database has no record of this event");
    for (const auto* known : {&head_.written, &head_.committed}) {
      if (last.seq == known->seq && last.hash != known->hash) {
        throw Error("it is not the line that the database has recorded: the chain has been rewritten");
      }
    }
    return line;
  }

  /// Returns how many committed events are still to be appended.
  std::int64_t finish() {
    if (last.seq < head_.written.seq) {
      throw Error("the log has been cut: it ends at event {}, but {} were written", last.seq,
                  head_.written.seq);
    }
    return head_.committed.seq - last.seq;
  }

  Link last;

 private:
  AuditLog& log_;
  AuditLog::Head head_;
};

/// A certificate, held against the session log. Throws `Error`.
class CertificateCheck {
 public:
  CertificateCheck(std::string_view line, SessionLog& sessions) : sessions_(sessions) {
    or_throw(check_json(line));
    members_ = json_members(line);
    if (json_member(line, "origin")) origin_ = text("origin");
  }

  void run() const {
    const auto before = logged<ToolResult>("guard_position").receipt;
    if (sha256(receipt_json(before)) != text("guard_receipt_sha256"))
      differs("the receipt that its guard read");
    if (const auto judged = judge(parse_certified_guard(raw("guard")), before); judged.truth != Truth::yes) {
      throw Error("the certificate's guard does not hold on the logged receipt: {}", judged.why);
    }
    const auto message = logged<AssistantMessage>("call_position");
    if (message.origin != origin_ || message.mark != text("candidate_id")) differs("its step");
    if (message.calls.empty()) {
      const auto stored = json_string_value(raw_member(raw("exact_arguments"), "text"));
      if (stored != message.text || sha256(message.text) != text("native_receipt_sha256"))
        differs("its answer");
      return;
    }
    const auto& call = message.calls.front();
    if (call.id != text("call_id") || call.name != text("exact_native_tool") ||
        call.arguments != raw("exact_arguments")) {
      differs("its call");
    }
    const auto result = logged<ToolResult>("result_position");
    if (result.call_id != call.id || result.fate != ToolResult::Fate::ran ||
        sha256(receipt_json(result.receipt)) != text("native_receipt_sha256")) {
      differs("its result");
    }
  }

 private:
  [[noreturn]] static void differs(std::string_view what) {
    throw Error("the certificate and the session log differ on {}", what);
  }

  [[nodiscard]] std::string_view raw(std::string_view key) const {
    const auto found = std::ranges::find(members_, key, &JsonMember::key);
    if (found == members_.end()) throw Error("the certificate lacks {}", key);
    return found->value;
  }

  [[nodiscard]] std::string text(std::string_view key) const {
    return json_string_value(raw(key)).value_or("");
  }

  template <class T>
  [[nodiscard]] T logged(std::string_view key) const {
    const auto position = std::strtoll(std::string(raw(key)).c_str(), nullptr, 10);
    auto entry = sessions_.entry(text("session"), position);
    if (!entry || !std::holds_alternative<T>(*entry)) {
      throw Error("session {} lacks the entry {} that the certificate names", text("session"), position);
    }
    return std::get<T>(std::move(*entry));
  }

  SessionLog& sessions_;
  std::vector<JsonMember> members_;
  std::string origin_{AssistantMessage::kReuse};
};

class Verifier {
 public:
  Verifier(AuditLog& log, SessionLog& sessions) : log_(log), sessions_(sessions), chain_(log) {}

  Task<> run() {
    // If the list is the same after the active file has been opened, no rotation came in between.
    std::vector<fs::path> segments;
    std::ifstream active;
    do {
      segments = log_.files().segments();
      active = std::ifstream(log_.files().active());
    } while (segments != log_.files().segments());
    for (const auto& segment : segments) {
      std::ifstream file(segment);
      co_await read(segment, file);
    }
    co_await read(log_.files().active(), active);
    found.unwritten = chain_.finish();
  }

  Verification found;

 private:
  Task<> read(const fs::path& path, std::ifstream& file) {
    found.file = path;
    found.line = 1;
    if (!file.is_open() && !fs::exists(path)) co_return;
    // A last line with no line end is a write in progress, or one that a crash cut short.
    for (; file.getline(buffer_.get(), AuditFiles::kSegmentBytes) && !file.eof(); ++found.line) {
      check(std::string_view(buffer_.get(), file.gcount() - 1));
      if (++found.lines % kLinesBetweenYields == 0) co_await yield_now();
    }
    if (!file.eof()) throw Error("it cannot be read, or is too long for an audit line");
  }

  void check(std::string_view text) {
    const auto line = chain_.add(text);
    const auto session = line.field("session");
    if (line.erased() && !log_.was_erased(session)) {
      throw Error("its content has been erased, but session {} was not deleted", session);
    }
    if (line.field("kind") != kind::kCertificate) return;
    const bool checked = !line.erased() && line.field("reported_by") != "client" && holds(text, session);
    ++(checked ? found.certificates : found.chain_only);
    if (line.field("origin") == RoutineEngine::kOrigin) ++found.of_routines;
  }

  /// False if the session is being deleted.
  bool holds(std::string_view certificate, std::string_view session) {
    try {
      CertificateCheck(certificate, sessions_).run();
      return true;
    } catch (const Error&) {
      if (log_.was_erased(session)) return false;
      throw;
    }
  }

  AuditLog& log_;
  SessionLog& sessions_;
  Chain chain_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(AuditFiles::kSegmentBytes);
};

}  // namespace

Task<Verification> verify_all(AuditLog& log, SessionLog& sessions) {
  Verifier verifier(log, sessions);
  try {
    co_await verifier.run();
  } catch (const Error& error) {
    verifier.found.problem = valid_utf8(error.what());
  }
  co_return verifier.found;
}

Verification verify_newest(AuditLog& log) {
  Verification found;
  Chain chain(log);
  try {
    const auto text = log.files().newest_lines();
    for (const auto line : lines_of(text)) {
      if (const auto first = found.lines == 0 ? AuditLine::split(line) : std::nullopt)
        chain.last = first->previous();
      chain.add(line);
      ++found.lines;
    }
    found.unwritten = chain.finish();
  } catch (const Error& error) {
    found.problem = valid_utf8(fmt::format("at event {}, {}", chain.last.seq + 1, error.what()));
  }
  return found;
}

}  // namespace foregone::harnessmm

#include "enclosure.hpp"

#include "bubblewrap.hpp"
#include "environment.hpp"
#include "git_layout.hpp"
#include "host/base/log.hpp"

namespace foregone::sandbox {
namespace {

Task<> hold_until_closed(Fd socket, [[maybe_unused]] Registration held) {
  for (bool open = static_cast<bool>(socket); open;) open = !(co_await read_some(socket.get())).empty();
}

}  // namespace

Enclosure::~Enclosure() {
  spawners_.clear();
  sweep();
}

Task<std::unique_ptr<Job>> Enclosure::start(SandboxCommand command) {
  const auto self = shared_from_this();
  const auto kind = kind_for(command);
  // An approved `git push` must not run what was planted for it.
  if (kind == Kind::unconfined) sweep();
  auto at_work = kind == Kind::usual ? begin_work() : Registration();
  const bool uses_git = kind != Kind::unconfined && command.script.contains("git ");

  PipeStatus pipe_status(command.argv.empty() ? command.script : "");
  if (command.argv.empty()) command.argv = {"bash", "-c", std::move(command.script)};
  if (pipe_status.fd() >= 0) command.environment.push_back(PipeStatus::variable());
  const SpawnRequest request{terms_.workspace, command.argv,
                             command_environment(terms_, scratch_.path(), command), pipe_status.fd()};

  auto channels = co_await submit(kind, request);
  // A spawner may have died since its last command. Nothing has run, so it is safe to try a new one.
  if (!channels) channels = co_await submit(kind, request);
  if (!channels && terms_.mode == SandboxMode::full_access)
    channels = co_await submit(Kind::unconfined, request);
  if (!channels) {
    throw Error(
        "the sandbox cannot start ({}), so nothing ran: install bubblewrap 0.8 or later and allow it user "
        "namespaces, or pass --sandbox danger-full-access to run commands unconfined",
        channels.error());
  }
  const std::weak_ptr<Enclosure> weak = self;
  co_return std::make_unique<Job>(Job::Parts{
      command.argv.front(), std::move(*channels), std::move(pipe_status),
      [weak] { return weak.expired() ? fs::path() : weak.lock()->name_output_file(); },
      [weak, kind, uses_git](const Receipt& receipt) {
        const auto alive = weak.lock();
        return alive ? alive->after_command(kind) + (uses_git ? alive->explain_git(receipt) : "") : "";
      },
      std::move(at_work),
      [weak](Fd socket, Registration held) {
        if (!weak.expired())
          weak.lock()->left_behind_.spawn(hold_until_closed(std::move(socket), std::move(held)));
      }});
}

Registration Enclosure::begin_work() {
  (void)policy();
  if (shifts_.at_work() == 0 && sweep_ && sweep_->run().users_work) redraw();
  shifts_.begin_work();
  return Registration([weak = weak_from_this()] {
    const auto self = weak.lock();
    if (!self) return;
    if (self->shifts_.at_work() == 1) self->sweep();
    self->shifts_.end_work();
  });
}

std::string Enclosure::git_advice() {
  const auto root = repository_out_of_reach(policy_ ? *policy_ : policy(), terms_.workspace);
  if (root.empty() || terms_.is_isolated()) return "";
  return fmt::format(
      "the workspace is a subfolder of the git repository {0}, whose rest the sandbox {1}: for git, start "
      "with -C {0}, or approve commands that escalate",
      root.string(), policy_->is_out_of_sight(root) ? "hides" : "makes read-only");
}

void Enclosure::warm_up() {
  (void)spawner(Kind::usual);
}

const Policy& Enclosure::policy() {
  if (!policy_ || identity_of(fragile_mounts_) != mount_identity_) {
    spawners_.erase(Kind::usual);
    sweep();
    redraw();
  }
  return *policy_;
}

Enclosure::Kind Enclosure::kind_for(const SandboxCommand& command) const {
  if (!command.unconfined) return command.read_only && !terms_.read_only ? Kind::read_only : Kind::usual;
  if (terms_.is_isolated()) throw Error("this agent cannot run commands outside the sandbox");
  return Kind::unconfined;
}

Result<std::shared_ptr<Spawner>> Enclosure::spawner(Kind kind) {
  if (const auto found = spawners_.find(kind); found != spawners_.end()) return found->second;
  const auto& usual = policy();
  Result<std::vector<std::string>> wrapper;
  if (kind == Kind::read_only) {
    auto narrower = terms_;
    narrower.read_only = true;
    wrapper = bubblewrap_command(terms_.workspace, draw_policy(narrower, scratch_.path()), terms_.network);
  } else if (kind == Kind::usual && !usual.allows_everything()) {
    wrapper = bubblewrap_command(terms_.workspace, usual, terms_.network);
  }
  if (!wrapper) return std::unexpected(wrapper.error());
  log::debug("starting a spawner: {}", fmt::join(*wrapper, " "));
  return spawners_[kind] = std::make_shared<Spawner>(std::move(*wrapper));
}

Task<Result<JobChannels>> Enclosure::submit(Kind kind, const SpawnRequest& request) {
  const auto chosen = spawner(kind);
  if (!chosen) co_return std::unexpected(chosen.error());
  auto channels = co_await Spawner::submit(*chosen, request);
  if (!channels) {
    std::erase_if(spawners_, [&](const auto& entry) { return entry.second == *chosen; });
    // What it was to mount may have gone.
    if (kind == Kind::usual) mount_identity_ = "lost";
  }
  co_return channels;
}

/// Takes what is on disk now as the user's own. Commands that run under an older policy are killed.
void Enclosure::redraw() {
  auto fresh = draw_policy(terms_, scratch_.path());
  fragile_mounts_ = fragile_mounts(fresh);
  auto identity = identity_of(fragile_mounts_);
  if (fresh != policy_ || identity != mount_identity_) spawners_.erase(Kind::usual);
  policy_ = std::move(fresh);
  mount_identity_ = std::move(identity);
  if (!terms_.read_only && terms_.mode != SandboxMode::full_access)
    sweep_.emplace(*policy_, shifts_, terms_.workspace);
}

void Enclosure::sweep() {
  if (!sweep_ || shifts_.at_work() == 0) return;
  for (const auto findings = sweep_->run(); const auto& path : findings.set_aside) {
    const auto words =
        fmt::format("{} could run a program outside the sandbox, and was renamed to {}.blocked",
                    path.string(), path.filename().string());
    log::warn("{}", words);
    unreported_ += fmt::format("[{}]\n", words);
  }
}

std::string Enclosure::after_command(Kind kind) {
  // What the user let a command do, such as installing hooks, stands.
  if (kind == Kind::unconfined) {
    redraw();
  } else {
    sweep();
  }
  return std::exchange(unreported_, {});
}

/// Git's own words send a model looking for a stale lock, or make it run `git init`.
std::string Enclosure::explain_git(const Receipt& receipt) {
  constexpr std::string_view kBusy = "config: Device or resource busy";
  if (receipt.err.contains(kBusy) || receipt.out.contains(kBusy))
    return "[the sandbox keeps git's config read-only: use git -c, or escalate]\n";
  const bool complained = receipt.return_code != 0 || receipt.pipeline_failed || !receipt.err.empty();
  const auto advice = complained ? git_advice() : "";
  return advice.empty() ? "" : fmt::format("[{}]\n", advice);
}

fs::path Enclosure::name_output_file() {
  constexpr int kKept = 16;
  const auto numbered = [&](int number) { return scratch_.path() / fmt::format("output-{}", number); };
  std::error_code none_yet;
  fs::remove(numbered(++output_files_ - kKept), none_yet);
  return numbered(output_files_);
}

}  // namespace foregone::sandbox

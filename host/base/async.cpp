#include "host/base/async.hpp"

#include <poll.h>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <set>
#include <thread>

#include "host/base/registration.hpp"

namespace foregone {
namespace {

asio::io_context& loop() {
  // Never destroyed: objects with static lifetime may still hold sockets at exit.
  static auto* const instance = new asio::io_context(1);
  return *instance;
}

bool is_cancellation(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    return foregone::is_cancellation(error);
  } catch (...) {
    return false;
  }
}

/// Waits on `timer` until `done()`, even when cancelled; then throws if it was.
Task<> outlast_cancellation(asio::steady_timer& timer, std::function<bool()> done,
                            std::function<void()> on_cancel) {
  const auto state = co_await asio::this_coro::cancellation_state;
  const auto cancelled = [&] { return state.cancelled() != asio::cancellation_type::none; };
  const bool threw = co_await asio::this_coro::throw_if_cancelled();
  co_await asio::this_coro::throw_if_cancelled(false);
  while (!done()) {
    if (cancelled()) on_cancel();
    boost::system::error_code woken;
    co_await timer.async_wait(asio::redirect_error(asio::use_awaitable, woken));
  }
  co_await asio::this_coro::throw_if_cancelled(threw);
  if (cancelled()) throw_cancellation();
}

/// Asio waits once more after a task that never had to wait. If that task has been cancelled meanwhile,
/// the wait would throw out of the event loop.
Task<> with_quiet_end(Task<> work) {
  std::exception_ptr thrown;
  try {
    co_await std::move(work);
  } catch (...) {
    thrown = std::current_exception();
  }
  co_await asio::this_coro::throw_if_cancelled(false);
  if (thrown) std::rethrow_exception(thrown);
}

/// Awaiting it throws in a cancelled task. A wait that was already complete when the cancellation came ends
/// normally, and its task must not go on to use what its owner has destroyed.
Task<> cancellation_point() {
  co_return;
}

asio::steady_timer endless_timer() {
  return asio::steady_timer(loop(), asio::steady_timer::time_point::max());
}

}  // namespace

asio::any_io_executor event_loop() {
  return loop().get_executor();
}

void block_on(Task<> work) {
  std::exception_ptr thrown;
  asio::co_spawn(event_loop(), std::move(work), [&](const std::exception_ptr& error) {
    thrown = error;
    loop().stop();
  });
  loop().restart();
  loop().run();
  if (thrown) std::rethrow_exception(thrown);
}

bool is_cancellation(const std::exception& error) {
  const auto* system = dynamic_cast<const boost::system::system_error*>(&error);
  return system != nullptr && system->code() == asio::error::operation_aborted;
}

void throw_cancellation() {
  throw boost::system::system_error(asio::error::operation_aborted);
}

Task<> sleep_for(Duration duration) {
  asio::steady_timer timer(loop(), duration);
  co_await timer.async_wait(asio::use_awaitable);
  co_await cancellation_point();
}

Task<> yield_now() {
  co_await asio::post(loop(), asio::use_awaitable);
  co_await cancellation_point();
}

Task<> wait_readable(int fd) {
  pollfd probe{.fd = fd, .events = POLLIN};
  if (::poll(&probe, 1, 0) > 0) co_return co_await yield_now();
  asio::posix::stream_descriptor descriptor(loop(), fd);
  const Registration keep_open([&] { descriptor.release(); });
  co_await descriptor.async_wait(asio::posix::descriptor_base::wait_read, asio::use_awaitable);
}

Task<> offload(std::function<void()> work) {
  auto finished = endless_timer();
  bool done = false;
  std::exception_ptr thrown;
  const std::jthread thread([&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    asio::post(loop(), [&] {
      done = true;
      finished.cancel();
    });
  });
  co_await outlast_cancellation(finished, [&] { return done; }, [] {});
  if (thrown) std::rethrow_exception(thrown);
}

struct Wakeup::Timer {
  asio::steady_timer timer = endless_timer();
};

Wakeup::Wakeup() : timer_(std::make_unique<Timer>()) {}
Wakeup::~Wakeup() = default;

Task<> Wakeup::wait() {
  boost::system::error_code woken;
  co_await timer_->timer.async_wait(asio::redirect_error(asio::use_awaitable, woken));
  const auto state = co_await asio::this_coro::cancellation_state;
  if (state.cancelled() != asio::cancellation_type::none) throw_cancellation();
}

void Wakeup::notify() {
  timer_->timer.cancel();
}

struct TaskGroup::State {
  std::set<std::shared_ptr<asio::cancellation_signal>> jobs;
  asio::steady_timer emptied = endless_timer();
  std::exception_ptr first_error;
  bool all_finished = true;

  void cancel() const {
    // From outside the loop Asio would put the signal off, and a job that ended first would be freed by then.
    asio::dispatch(loop(), [held = jobs] {
      for (const auto& job : held) job->emit(asio::cancellation_type::terminal);
    });
  }

  void record(const std::exception_ptr& thrown) {
    all_finished = false;
    if (first_error || is_cancellation(thrown)) return;
    first_error = thrown;
    cancel();
  }
};

TaskGroup::TaskGroup() : state_(std::make_shared<State>()) {}

TaskGroup::~TaskGroup() {
  cancel();
}

void TaskGroup::spawn(Task<> work) {
  auto job = std::make_shared<asio::cancellation_signal>();
  state_->jobs.insert(job);
  asio::co_spawn(
      event_loop(), with_quiet_end(std::move(work)),
      asio::bind_cancellation_slot(job->slot(), [state = state_, job](const std::exception_ptr& thrown) {
        state->jobs.erase(job);
        if (thrown) state->record(thrown);
        if (state->jobs.empty()) state->emptied.cancel();
      }));
}

void TaskGroup::cancel() {
  state_->cancel();
}

std::size_t TaskGroup::running() const {
  return state_->jobs.size();
}

Task<bool> TaskGroup::join() {
  const auto state = state_;
  // Even a join that is cancelled must leave no outcome behind for the next.
  const Registration afterwards([state] {
    state->all_finished = true;
    state->first_error = nullptr;
  });
  co_await outlast_cancellation(
      state->emptied, [&] { return state->jobs.empty(); }, [&] { state->cancel(); });
  if (state->first_error) std::rethrow_exception(state->first_error);
  co_return state->all_finished;
}

Task<bool> within(Duration limit, Task<> work) {
  const auto group = std::make_shared<TaskGroup>();
  asio::steady_timer deadline(loop(), limit);
  deadline.async_wait([weak = std::weak_ptr(group)](const boost::system::error_code& dropped) {
    if (const auto late = weak.lock(); late && !dropped) late->cancel();
  });
  group->spawn(std::move(work));
  co_return co_await group->join();
}

}  // namespace foregone

#include "spawner.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cstring>

#include "host/base/text.hpp"
#include "spawner/protocol.hpp"

namespace foregone::sandbox {

/// The spawner's executable. The build generates this function.
std::string_view spawner_image();

namespace {

constexpr auto kStartPatience = std::chrono::seconds(30);

Pipe socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0) {
    throw Error("cannot make a socket for the sandbox: {}", errno_text());
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

std::string encode(const SpawnRequest& request) {
  std::string packet;
  const auto add = [&](std::string_view text) {
    if (text.contains('\0')) throw Error("the command holds a NUL byte, which no program can take");
    packet.append(text).push_back('\0');
  };
  add(request.folder.native());
  add(std::to_string(request.argv.size()));
  std::ranges::for_each(request.argv, add);
  std::ranges::for_each(request.environment, add);
  if (packet.size() > kMaxRequestBytes) throw Error("the command is too long: put it in a file and run that");
  return packet;
}

bool send_with(int socket, std::string packet, std::vector<int> fds) {
  std::erase(fds, -1);
  const auto fd_bytes = fds.size() * sizeof(int);
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxAttached * sizeof(int))> control{};
  iovec data{packet.data(), packet.size()};
  const msghdr message{.msg_iov = &data,
                       .msg_iovlen = 1,
                       .msg_control = control.data(),
                       .msg_controllen = CMSG_SPACE(fd_bytes)};
  auto* attached = CMSG_FIRSTHDR(&message);
  *attached = {.cmsg_len = CMSG_LEN(fd_bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(attached), fds.data(), fd_bytes);
  return ::sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

/// None if the spawner has gone.
Task<Fd> new_keeper(int control) {
  auto socket = socket_pair();
  if (!send_with(control, "k", {socket.theirs.get()})) co_return Fd();
  socket.theirs = {};
  const auto answer = co_await within(kStartPatience, read_some(socket.ours.get()));
  if (!answer) throw Error("the sandbox does not answer: try again");
  co_return answer->empty() ? Fd() : std::move(socket.ours);
}

/// Nothing if there is no keeper at the other end.
std::optional<JobChannels> hand_to(Fd keeper, const SpawnRequest& request) {
  if (!keeper) return std::nullopt;
  auto out = Pipe::from_child();
  auto err = Pipe::from_child();
  if (!send_with(
          keeper.get(), encode(request),
          {out.theirs.get(), err.theirs.get(), out.ours.get(), err.ours.get(), request.side_channel})) {
    return std::nullopt;
  }
  return JobChannels{std::move(keeper), std::move(out.ours), std::move(err.ours)};
}

}  // namespace

Fd memory_file(const char* name, std::string_view bytes) {
  Fd file(::memfd_create(name, MFD_CLOEXEC));
  if (!file || !write_all(file.get(), bytes)) throw Error("cannot make a file in memory: {}", errno_text());
  return file;
}

Spawner::Spawner(std::vector<std::string> wrapper) {
  const auto image = memory_file("spawner", spawner_image());
  auto control = socket_pair();
  auto errors = Pipe::from_child();
  wrapper.push_back(fmt::format("/proc/self/fd/{}", kImageFd));
  process_.emplace(
      ProcessSpec{.argv = std::move(wrapper),
                  .folder = "/",
                  .descriptors = {-1, -1, errors.theirs.get(), control.theirs.get(), image.get()}});
  control_ = std::move(control.ours);
  errors_ = std::move(errors.ours);
}

Spawner::~Spawner() {
  // What comes next, a sweep or the removal of /tmp, needs the commands dead. The socket closes then.
  constexpr int kPatienceMilliseconds = 500;
  ::shutdown(control_.get(), SHUT_WR);
  pollfd closed{.fd = control_.get(), .events = POLLIN};
  if (has_served_) ::poll(&closed, 1, kPatienceMilliseconds);
}

Task<Result<JobChannels>> Spawner::submit(std::shared_ptr<Spawner> spawner, const SpawnRequest& request) {
  auto channels = hand_to(std::move(spawner->idle_keeper_), request);
  if (!channels) channels = hand_to(co_await new_keeper(spawner->control_.get()), request);
  if (!channels) co_return std::unexpected(spawner->complaint());
  spawner->has_served_ = true;
  channels->give_back = [weak = std::weak_ptr(spawner)](Fd keeper) {
    if (const auto alive = weak.lock()) alive->idle_keeper_ = std::move(keeper);
  };
  co_return std::move(*channels);
}

std::string Spawner::complaint() const {
  std::array<char, 512> words{};
  const auto got = ::read(errors_.get(), words.data(), words.size());
  return got > 0 ? one_line({words.data(), static_cast<std::size_t>(got)}, words.size()) : "it ended at once";
}

void order_kill(int job_socket) {
  ::send(job_socket, "k", 1, MSG_NOSIGNAL);
}

}  // namespace foregone::sandbox

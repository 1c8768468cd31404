#include "user_code/worker/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "user_code/worker/bits.hpp"

namespace warpscope::user_code {
namespace {

using Ask = Request::Kind;

Descriptor make_band_file() {
  Descriptor file(memfd_create("warpscope-band", MFD_CLOEXEC));
  if (ftruncate(file.get(), SharedBand::bytes) != 0) throw MachineError("there is no memory to share with a worker");
  return file;
}

// Calls visit(some of the rows, their first word) for as many rows at a time as the band holds bits of.
template <class Visit>
void in_bands(const ByteRows& all, const Visit& visit) {
  const std::int64_t words_a_row = divide_up(all.width, 64);
  const std::int64_t most_rows = SharedBand::bytes / 8 / words_a_row;
  for (std::int64_t y = 0; y < all.rows; y += most_rows) {
    visit(ByteRows{all.address + y * all.pitch, all.pitch, all.width, std::min(most_rows, all.rows - y)},
          y * words_a_row);
  }
}

}  // namespace

Worker::Worker(std::stop_token stop) : stop_(std::move(stop)), band_file_(make_band_file()), band_(band_file_.get()) {
  std::array sockets{-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data());
  socket_ = Descriptor(sockets[0]);
  const Descriptor their_socket(sockets[1]);
  // What is printed faster than it is read gets lost, and holds nothing up.
  std::array pipe{-1, -1};
  static_cast<void>(pipe2(pipe.data(), O_CLOEXEC | O_NONBLOCK) == 0);
  printing_ = Descriptor(pipe[0]);
  const Descriptor their_output(pipe[1]);
  child_ = std::make_unique<Child>(std::vector<std::string>{"/proc/self/exe", worker_flag},
                                   std::map<int, int>{{STDOUT_FILENO, their_output.get()},
                                                      {STDERR_FILENO, their_output.get()},
                                                      {socket_descriptor, their_socket.get()},
                                                      {band_descriptor, band_file_.get()}});
}

int Worker::bury() {
  alive_ = false;
  const int status = child_->end();
  gather_printed();
  return status;
}

void Worker::gather_printed() {
  constexpr std::size_t most_kept = 64 << 10;
  std::array<char, 4096> buffer;
  for (std::size_t taken = 0; taken < most_kept; taken += buffer.size()) {
    const ssize_t count = read(printing_.get(), buffer.data(), buffer.size());
    if (count <= 0) return;
    if (printed_.size() < most_kept) printed_.append(buffer.data(), count);
  }
}

Reply Worker::await_reply(double limit) {
  constexpr int turn_ms = 20;
  pollfd waiting{socket_.get(), POLLIN};
  for (const Stopwatch stopwatch; poll(&waiting, 1, turn_ms) <= 0;) {
    if (!stop_.stop_requested() && stopwatch.seconds() < limit) continue;
    bury();
    if (stop_.stop_requested()) throw Cancelled();
    throw Fault(Fault::Kind::timed_out, fmt::format("it did not finish within the time limit of {:g} s", limit));
  }
  Reply reply;
  if (recv(socket_.get(), &reply, sizeof reply, 0) != sizeof reply) {
    const int status = bury();
    throw Fault(Fault::Kind::crashed, WIFSIGNALED(status)
                                          ? fmt::format("its host code died: {}", strsignal(WTERMSIG(status)))
                                          : fmt::format("its host code exited, with status {}", WEXITSTATUS(status)));
  }
  reply.text.back() = 0;
  return reply;
}

Reply Worker::ask(const Request& request) {
  constexpr double own_work_limit = 60;
  if (!alive_) throw Fault(Fault::Kind::crashed, "its process has ended");
  send(socket_.get(), &request, sizeof request, MSG_NOSIGNAL);  // a failure shows as no reply
  const bool runs_their_code = request.kind == Ask::launch || request.kind == Ask::dry_run;
  const Reply reply = await_reply(runs_their_code ? time_limit_ : own_work_limit);
  if (runs_their_code) gather_printed();
  if (reply.outcome == Reply::Outcome::done) return reply;
  if (reply.outcome == Reply::Outcome::refused) throw Fault(Fault::Kind::refused, reply.text.data(), reply.shape);
  bury();
  if (reply.outcome == Reply::Outcome::crashed) throw Fault(Fault::Kind::crashed, reply.text.data(), reply.shape);
  throw MachineError(reply.text.data());
}

Reply Worker::ask_with(std::span<const Words> sequence, Request request) {
  request.launches = sequence.size();
  request.words_a_launch = sequence.front().size();
  auto* next = reinterpret_cast<std::uint64_t*>(band_.data());
  for (const Words& words : sequence) next = std::ranges::copy(words, next).out;
  return ask(request);
}

void Worker::load(const Binary& binary, double time_limit) {
  const std::string all = binary.code + binary.symbol + '\0' + binary.checked_ptx + '\0';
  if (std::ssize(all) > SharedBand::bytes) throw MachineError("the compiled code is over the limit of 32 MiB");
  std::ranges::copy(std::as_bytes(std::span(all)), band_.data());
  time_limit_ = time_limit;
  ask({.kind = Ask::load, .bytes = std::ssize(binary.code)});
}

Address Worker::allocate(std::int64_t bytes) { return ask({.kind = Ask::allocate, .bytes = bytes}).address; }

void Worker::release(Address address) noexcept {
  try {
    if (alive_) ask({.kind = Ask::release, .address = address});
  } catch (const std::exception&) {
    alive_ = false;  // its memory went with it
  }
}

void Worker::fill(Address address, std::byte value, std::int64_t bytes) {
  ask({.kind = Ask::fill, .address = address, .bytes = bytes, .value = value});
}

void Worker::put(Address address, std::span<const std::byte> bytes) {
  for (std::int64_t done = 0; done < std::ssize(bytes); done += SharedBand::bytes) {
    const std::int64_t count = std::min(std::ssize(bytes) - done, SharedBand::bytes);
    std::memcpy(band_.data(), &bytes[done], count);
    ask({.kind = Ask::put, .address = address + done, .bytes = count});
  }
}

void Worker::get(Address address, std::span<std::byte> bytes) {
  for (std::int64_t done = 0; done < std::ssize(bytes); done += SharedBand::bytes) {
    const std::int64_t count = std::min(std::ssize(bytes) - done, SharedBand::bytes);
    ask({.kind = Ask::get, .address = address + done, .bytes = count});
    std::memcpy(&bytes[done], band_.data(), count);
  }
}

void Worker::put_bits(const ByteRows& rows, const std::uint64_t* words) {
  in_bands(rows, [&](const ByteRows& some, std::int64_t first) {
    std::memcpy(band_.data(), words + first, 8 * words_in(some));
    ask({.kind = Ask::put_bits, .rows = some});
  });
}

void Worker::get_bits(const ByteRows& rows, std::uint64_t* words) {
  in_bands(rows, [&](const ByteRows& some, std::int64_t first) {
    ask({.kind = Ask::get_bits, .rows = some});
    std::memcpy(words + first, band_.data(), 8 * words_in(some));
  });
}

void Worker::dry_run(const Words& words) {
  // The bounds check slows a kernel, which must neither pass its time limit for that nor meet a desktop's watchdog.
  constexpr double longest_seconds = 0.5;
  const std::size_t printed_before = printed_.size();
  ask_with({&words, 1}, {.kind = Ask::dry_run, .seconds = std::min(time_limit_ / 4, longest_seconds)});
  printed_.resize(printed_before);  // the launch will print it again
}

Launched Worker::launch(std::span<const Words> sequence, const LaunchOptions& options) {
  const Reply reply = ask_with(sequence, {.kind = Ask::launch, .options = options});
  return {reply.seconds, reply.launches, reply.shape, options.traced ? band_.read_trace() : gpu::Trace{}};
}

bool asks_for_worker(const std::vector<std::string>& arguments) {
  return arguments.size() == 1 && arguments.front() == worker_flag;
}

}  // namespace warpscope::user_code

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
#include "gpu/launch_watch.hpp"
#include "user_code/worker/bits.hpp"

namespace warpscope::user_code {
namespace {

using RequestKind = Request::Kind;

Descriptor make_transfer_file() {
  Descriptor file(memfd_create("warpscope-band", MFD_CLOEXEC));
  if (ftruncate(file.get(), TransferBuffer::bytes) != 0)
    throw MachineError("there is no memory to share with a worker");
  return file;
}

// Splits the rows into batches whose bits fit in the transfer buffer, and calls visit(batch, index of its first word).
template <class Visit>
void in_batches_of_rows(const ByteRows& all, const Visit& visit) {
  const std::int64_t words_a_row = divide_up(all.width, 64);
  const std::int64_t most_rows = TransferBuffer::bytes / 8 / words_a_row;
  for (std::int64_t y = 0; y < all.rows; y += most_rows) {
    visit(ByteRows{all.address + y * all.pitch, all.pitch, all.width, std::min(most_rows, all.rows - y)},
          y * words_a_row);
  }
}

}  // namespace

double usual_time_limit(const gpu::Probe& probe) {
  if (!probe.device) return 20;
  // Windows resets a card that has not answered for two seconds.
  return probe.device->has_watchdog ? 1.5 : 5;
}

Worker::Worker(Machine machine, std::stop_token stop)
    : machine_(machine), stop_(std::move(stop)), transfer_file_(make_transfer_file()), transfer_(transfer_file_.get()) {
  std::array sockets{-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data());
  socket_ = Descriptor(sockets[0]);
  const Descriptor child_socket(sockets[1]);
  // The pipe does not block, so output that is printed faster than it is read is lost, and never stalls the worker.
  std::array pipe{-1, -1};
  static_cast<void>(pipe2(pipe.data(), O_CLOEXEC | O_NONBLOCK) == 0);
  output_pipe_ = Descriptor(pipe[0]);
  const Descriptor child_output(pipe[1]);
  child_ = std::make_unique<Child>(
      std::vector<std::string>{"/proc/self/exe", simulates() ? simulating_worker_flag : worker_flag},
      std::map<int, int>{{STDOUT_FILENO, child_output.get()},
                         {STDERR_FILENO, child_output.get()},
                         {simulator::message_descriptor, log_.descriptor()},
                         {socket_descriptor, child_socket.get()},
                         {transfer_descriptor, transfer_file_.get()}});
}

int Worker::end_process() {
  alive_ = false;
  const int status = child_->end();
  gather_printed();
  log_.gather();
  return status;
}

void Worker::gather_printed() {
  constexpr std::size_t most_kept = 64 << 10;
  std::array<char, 4096> buffer;
  for (std::size_t taken = 0; taken < most_kept; taken += buffer.size()) {
    const ssize_t count = read(output_pipe_.get(), buffer.data(), buffer.size());
    if (count <= 0) return;
    if (printed_.size() < most_kept) printed_.append(buffer.data(), count);
  }
}

Reply Worker::await_reply(double limit, double grace) {
  constexpr int poll_ms = 20;
  pollfd waiting{socket_.get(), POLLIN};
  for (const Stopwatch stopwatch; limit + grace <= 0 || poll(&waiting, 1, poll_ms) <= 0;) {
    if (!stop_.stop_requested() && stopwatch.seconds() < limit + grace) continue;
    end_process();
    if (stop_.stop_requested()) throw Cancelled();
    throw Fault(Fault::Kind::timed_out, fmt::format("it did not finish within the time limit of {:g} s{}", limit,
                                                    simulates() ? " in the simulator" : ""));
  }
  Reply reply;
  if (recv(socket_.get(), &reply, sizeof reply, 0) != sizeof reply) {
    const int status = end_process();
    const Fault death(Fault::Kind::crashed,
                      WIFSIGNALED(status) ? fmt::format("its host code died: {}", strsignal(WTERMSIG(status)))
                                          : fmt::format("its host code exited, with status {}", WEXITSTATUS(status)));
    throw log_.explain(death, limit);
  }
  reply.text.back() = 0;
  return reply;
}

Reply Worker::ask(const Request& request) {
  constexpr double other_request_limit = 60;
  if (!alive_) throw Fault(Fault::Kind::crashed, "its process has ended");
  send(socket_.get(), &request, sizeof request, MSG_NOSIGNAL);  // a failure shows as no reply
  const bool runs_user_code = request.kind == RequestKind::launch || request.kind == RequestKind::dry_run;
  const double limit = runs_user_code ? time_limit_ : other_request_limit;
  // A simulated kernel stops itself at the limit, and takes a moment to find its line.
  double grace = simulates() ? 3 : 0;
  Stopwatch running;
  Reply reply = await_reply(limit, grace);
  while (reply.outcome == Reply::Outcome::paused) {
    grace -= running.seconds();
    tell_watches(reply.shape);
    const Request resume{.kind = RequestKind::resume};
    send(socket_.get(), &resume, sizeof resume, MSG_NOSIGNAL);
    running = {};
    reply = await_reply(limit, grace);
  }
  const bool lives = reply.outcome == Reply::Outcome::done || reply.outcome == Reply::Outcome::refused;
  if (runs_user_code) gather_printed();
  if (runs_user_code && lives && simulates()) log_.gather();
  if (reply.outcome == Reply::Outcome::done) return reply;
  if (reply.outcome == Reply::Outcome::refused) throw Fault(Fault::Kind::refused, reply.text.data(), reply.shape);
  end_process();
  if (reply.outcome == Reply::Outcome::crashed)
    throw log_.explain({Fault::Kind::crashed, reply.text.data(), reply.shape}, time_limit_);
  throw MachineError(reply.text.data());
}

Reply Worker::ask_with(std::span<const Words> sequence, Request request) {
  request.launches = sequence.size();
  request.words_a_launch = sequence.front().size();
  auto* next = reinterpret_cast<std::uint64_t*>(transfer_.data());
  for (const Words& words : sequence) next = std::ranges::copy(words, next).out;
  return ask(request);
}

void Worker::load(const Build& build, double time_limit) {
  const Binary& binary = simulates() ? build.simulated : build.binary;
  if (binary.code.empty()) throw Fault(Fault::Kind::not_simulated, "code that compiles only for a card later than 7.5");
  transfer_.write(binary);
  log_.name_arguments(binary.parameter_names);
  time_limit_ = time_limit;
  replayed_ = std::make_unique<ReplayedCode>(binary.ptx, build.source);
  ask({.kind = RequestKind::load, .bytes = std::ssize(binary.code)});
}

Address Worker::allocate(std::int64_t bytes) { return ask({.kind = RequestKind::allocate, .bytes = bytes}).address; }

void Worker::release(Address address) noexcept {
  try {
    if (alive_) ask({.kind = RequestKind::release, .address = address});
  } catch (const std::exception&) {
    alive_ = false;  // the process has ended, and that freed its memory
  }
}

void Worker::fill(Address address, std::byte value, std::int64_t bytes) {
  ask({.kind = RequestKind::fill, .address = address, .bytes = bytes, .value = value});
}

void Worker::put(Address address, std::span<const std::byte> bytes) {
  for (std::int64_t done = 0; done < std::ssize(bytes); done += TransferBuffer::bytes) {
    const std::int64_t count = std::min(std::ssize(bytes) - done, TransferBuffer::bytes);
    std::memcpy(transfer_.data(), &bytes[done], count);
    ask({.kind = RequestKind::put, .address = address + done, .bytes = count});
  }
}

void Worker::get(Address address, std::span<std::byte> bytes) {
  for (std::int64_t done = 0; done < std::ssize(bytes); done += TransferBuffer::bytes) {
    const std::int64_t count = std::min(std::ssize(bytes) - done, TransferBuffer::bytes);
    ask({.kind = RequestKind::get, .address = address + done, .bytes = count});
    std::memcpy(&bytes[done], transfer_.data(), count);
  }
}

void Worker::put_bits(const ByteRows& rows, const std::uint64_t* words) {
  in_batches_of_rows(rows, [&](const ByteRows& some, std::int64_t first) {
    std::memcpy(transfer_.data(), words + first, 8 * words_in(some));
    ask({.kind = RequestKind::put_bits, .rows = some});
  });
}

void Worker::get_bits(const ByteRows& rows, std::uint64_t* words) {
  in_batches_of_rows(rows, [&](const ByteRows& some, std::int64_t first) {
    ask({.kind = RequestKind::get_bits, .rows = some});
    std::memcpy(words + first, transfer_.data(), 8 * words_in(some));
  });
}

void Worker::dry_run(const Words& words) {
  // Bounds checks slow a kernel down. The dry run is cut short, so that the slowdown neither takes a correct kernel
  // over its time limit nor triggers a desktop's GPU watchdog.
  constexpr double longest_seconds = 0.5;
  const std::size_t printed_before = printed_.size();
  ask_with({&words, 1}, {.kind = RequestKind::dry_run, .seconds = std::min(time_limit_ / 4, longest_seconds)});
  printed_.resize(printed_before);  // the launch will print it again
}

Launched Worker::launch(std::span<const Words> sequence, const LaunchOptions& options) {
  const Reply reply = ask_with(sequence, {.kind = RequestKind::launch,
                                          .options = options,
                                          .pauses = gpu::LaunchWatch::is_watching(),
                                          .seconds = time_limit_});
  return {reply.seconds, reply.launches, reply.shape, options.traced ? transfer_.read_trace() : gpu::Trace{},
          log_.take_instructions()};
}

bool asks_for_worker(const std::vector<std::string>& arguments) {
  return arguments.size() == 1 && (arguments.front() == worker_flag || arguments.front() == simulating_worker_flag);
}

}  // namespace warpscope::user_code

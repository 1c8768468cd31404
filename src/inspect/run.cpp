#include "inspect/run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <csignal>
#include <fstream>

#include "core/host_memory.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "inspect/names.hpp"
#include "user_code/compile/tethered_child.hpp"

namespace warpscope::inspect {
namespace {

// A pipe from the program, and who gets its bytes.
class Inlet {
 public:
  explicit Inlet(std::function<void(std::string_view)> receiver) : receiver_(std::move(receiver)) {
    std::array<int, 2> ends{-1, -1};
    near_end_ = Descriptor(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
    far_end_ = Descriptor(ends[1]);
    fcntl(near_end_.get(), F_SETFL, O_NONBLOCK);
  }

  // We keep the far end open too, so a program that closes its own only falls silent.
  [[nodiscard]] int far_end() const { return far_end_.get(); }
  [[nodiscard]] pollfd readiness() const { return {near_end_.get(), POLLIN, 0}; }

  // Passes on all that the pipe holds now. It does not block.
  void pass_on() {
    const ssize_t length = read(near_end_.get(), buffer_.data(), buffer_.size());
    if (length > 0) receiver_({buffer_.data(), static_cast<std::size_t>(length)});
  }

 private:
  std::function<void(std::string_view)> receiver_;
  Descriptor near_end_;
  Descriptor far_end_;
  std::vector<char> buffer_ = std::vector<char>(1 << 20);  // the most that a pipe can be made to hold
};

// Keeps the start and the end of a stream.
class TextKeeper {
 public:
  void add(std::string_view bytes) {
    const std::size_t room = half - start_.size();
    start_ += bytes.substr(0, room);
    if (bytes.size() > room) end_ += bytes.substr(room);
    if (end_.size() > 2 * half) drop_middle();
  }

  KeptText finish() {
    if (end_.size() > half) drop_middle();
    const std::string gap = bytes_cut_ == 0 ? "" : fmt::format("\n[{} bytes are left out]\n", format_count(bytes_cut_));
    return {start_ + gap + end_, bytes_cut_};
  }

 private:
  static constexpr std::size_t half = most_kept_bytes / 2;

  void drop_middle() {
    bytes_cut_ += static_cast<std::int64_t>(end_.size() - half);
    end_.erase(0, end_.size() - half);
  }

  std::string start_;
  std::string end_;
  std::int64_t bytes_cut_ = 0;
};

// Cuts the runtime's stream into messages.
class MessageReader {
 public:
  explicit MessageReader(Transcript& transcript) : transcript_(transcript) {}

  void add(std::string_view bytes) {
    constexpr std::size_t longest_message = 64 << 20;
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
      line_ += bytes.substr(0, end);
      if (auto message = simulator::decode_message(line_))
        std::visit([this](auto& each) { transcript_.add(std::move(each)); }, *message);
      line_.clear();
    }
    if (line_.size() < longest_message) line_ += bytes;
  }

 private:
  Transcript& transcript_;
  std::string line_;
};

std::int64_t resident_bytes(pid_t process) {
  std::int64_t all_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> all_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

// Returns whether the program may go on. The runtime ends a launch at the time limit by itself. If it is host code that
// runs on, the runtime answers SIGXCPU with the line that was reached.
bool enforce_limits(Run& run, pid_t process, double seconds) {
  constexpr double seconds_to_signal = 1;
  constexpr double seconds_to_kill = 3;
  if (seconds > run.limits.seconds + seconds_to_signal && !std::exchange(run.passed_time_limit, true))
    kill(process, SIGXCPU);
  run.passed_memory_limit = resident_bytes(process) > run.limits.memory_bytes;
  return !run.passed_memory_limit && seconds < run.limits.seconds + seconds_to_kill;
}

void tell_progress(const Transcript& transcript, const Observer& observer, Stopwatch& since_told) {
  constexpr double interval_seconds = 0.1;
  if (since_told.seconds() < interval_seconds || transcript.launch_count + transcript.progress.blocks == 0) return;
  since_told = {};
  const simulator::Progress& progress = transcript.progress;
  const std::string launch = "launch " + format_count(transcript.launch_count + (progress.blocks == 0 ? 0 : 1));
  if (progress.blocks == 0) {
    observer.on_progress(launch, std::nullopt);
  } else {
    observer.on_progress(fmt::format("{}: {}", launch, short_kernel_name(progress.kernel)),
                         static_cast<double>(progress.blocks_done) / static_cast<double>(progress.blocks));
  }
}

}  // namespace

Run run(const Build& build, const Toolchain& toolchain, const Options& options, const Observer& observer,
        const std::stop_token& stop) {
  Run result{.limits = options.limits};
  result.limits.memory_bytes = std::min(result.limits.memory_bytes, static_cast<std::int64_t>(free_host_bytes()));

  TextKeeper output;
  TextKeeper errors;
  MessageReader messages(result.transcript);
  Stopwatch since_told;
  std::array inlets{Inlet([&](std::string_view bytes) {
                      output.add(bytes);
                      observer.on_output(bytes);
                    }),
                    Inlet([&](std::string_view bytes) {
                      errors.add(bytes);
                      observer.on_errors(bytes);
                    }),
                    Inlet([&](std::string_view bytes) {
                      messages.add(bytes);
                      tell_progress(result.transcript, observer, since_told);
                    })};
  std::map<int, int> descriptors{{STDOUT_FILENO, inlets[0].far_end()},
                                 {STDERR_FILENO, inlets[1].far_end()},
                                 {simulator::message_descriptor, inlets[2].far_end()}};
  if (options.reads_input) descriptors[STDIN_FILENO] = STDIN_FILENO;

  const simulator::Settings settings{.on_card = options.card.has_value(),
                                     .cudart = toolchain.cudart,
                                     .library_folders = build.files.library_folders(),
                                     .seconds = options.limits.seconds,
                                     .memory_bytes = options.limits.memory_bytes,
                                     .capture_folder = options.capture_folder,
                                     .first_captured_launch = options.first_captured_launch,
                                     .raced_launches = options.raced_launches};
  // The executable's own path differs from run to run, and many programs print their argv[0].
  std::vector<std::string> command{"/bin/bash", "--posix", "-c", R"(exec -a "$0" "$@")", build.name, build.executable};
  command.insert(command.end(), options.arguments.begin(), options.arguments.end());
  user_code::TetheredChild program(command, {fmt::format("{}={}", simulator::settings_variable, encode(settings))},
                                   descriptors);

  for (const Stopwatch clock; !program.status() && enforce_limits(result, program.id(), clock.seconds());) {
    if (stop.stop_requested()) throw Cancelled();
    constexpr int longest_wait_ms = 10;
    std::array awaited{inlets[0].readiness(), inlets[1].readiness(), inlets[2].readiness()};
    poll(awaited.data(), awaited.size(), longest_wait_ms);
    for (Inlet& inlet : inlets) inlet.pass_on();
  }
  result.wait_status = program.end();
  for (Inlet& inlet : inlets) inlet.pass_on();
  result.output = output.finish();
  result.errors = errors.finish();
  return result;
}

}  // namespace warpscope::inspect

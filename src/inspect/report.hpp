#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "inspect/program.hpp"
#include "simulator/messages/messages.hpp"

// The result of an inspection, as plain data.
namespace warpscope::inspect {

// A line of one of the user's files. The line is 0 if it is not known.
struct Place {
  std::string file;
  int line = 0;
  std::string source;  // the line's text
  std::string note;    // what happens there
  simulator::Site site;

  [[nodiscard]] bool known() const { return line != 0; }
  // "add.cu:12"
  [[nodiscard]] std::string name() const;
};

struct Finding {
  simulator::Code code = simulator::Code::call_failed;
  std::string text;
  std::string kernel;
  std::vector<Place> places;  // the main one first
  std::int64_t count = 1;
};

// A sentence about a line that is not a finding.
struct Note {
  std::string text;
  Place place;
};

// A compiler's error or warning.
struct Diagnostic : Note {
  bool error = true;
};

struct Launch : simulator::LaunchReport {
  Place place;
  std::optional<double> milliseconds;  // only from a card
};

// All the launches of one kernel from one line. The shape is the first one's, and the counts and the time are sums.
struct LaunchGroup : Launch {
  std::int64_t launches = 1;
  std::int64_t blocks = 0;
  bool shapes_differ = false;
  std::vector<std::string> sources;  // the text of each of `lines`

  void add(const LaunchGroup& other);
};

// What a program wrote on one stream. Of a long text, the start and the end are kept.
struct KeptText {
  std::string text;
  std::int64_t bytes_cut = 0;
};

// What the runtime captured, if the options asked for that.
struct Capture {
  std::vector<simulator::ArrayReport> arrays;  // by number
  std::vector<simulator::CallReport> calls;
  std::map<std::int64_t, simulator::LaunchCapture> launches;
  std::map<std::int64_t, simulator::RacedTime> times;

  std::map<simulator::HostCall, Place> host_lines;
  std::map<std::string, std::string> file_names;  // the user's name for each path in the PTX; empty for a library's
  std::vector<std::string> library_folders;
};

enum class Verdict {
  passed,
  findings,
  failed,
  crashed,
  timed_out,
  out_of_memory,
  compile_error,
  unsupported,
  unreadable
};

// "compile-error"
std::string_view name_of(Verdict verdict);

struct Report {
  Verdict verdict = Verdict::passed;
  std::string card;  // the name of the GPU that it ran on; empty in the simulator
  Limits limits;

  std::vector<Diagnostic> diagnostics;
  std::vector<Note> unsupported;  // what the program uses and we lack: "cuBLAS (cublasSgemm)"

  std::optional<int> status;  // as a shell gives it: 128 + N after signal N. Nothing if the program never ran
  int signal = 0;
  KeptText output;
  KeptText errors;
  std::vector<Finding> findings;
  std::vector<Note> remarks;

  std::int64_t launch_count = 0;
  std::vector<Launch> launches;     // the first ones: see Transcript
  std::vector<LaunchGroup> groups;  // of them all
  Capture capture;

  [[nodiscard]] ExitStatus exit_status() const;
  // How the program ended, in a sentence.
  [[nodiscard]] std::string ending() const;
};

}  // namespace warpscope::inspect

#include "engine/spread/checkpoint.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>

#include "core/digest.hpp"
#include "core/files/output_file.hpp"
#include "core/text.hpp"

namespace warpscope {
namespace {

constexpr std::string_view checkpoint_mark = "Warpscope checkpoint 1 ";
constexpr std::size_t digest_length = 64;

std::string digest_of_contents(const std::vector<std::filesystem::path>& files) {
  Digest digest;
  std::string piece(1 << 20, '\0');
  for (const std::filesystem::path& path : files) {
    // A pipe cannot be read again.
    if (!std::filesystem::is_regular_file(path)) continue;
    for (std::ifstream file(path, std::ios::binary); file.read(piece.data(), std::ssize(piece)).gcount() > 0;)
      digest.add(std::string_view(piece).substr(0, file.gcount()));
  }
  return std::move(digest).finish();
}

std::string digest_of_record(Tasks tasks, std::string_view results) {
  Digest digest;
  digest.add(tasks.first, tasks.count);
  digest.add(results);
  return std::move(digest).finish();
}

// A setting need not be UTF-8, and JSON must be.
Json as_json(const JobIdentity& identity) {
  return Json::parse(Json(identity).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string first_difference(const Json& then, const Json& now) {
  for (const Json* either : {&now, &then}) {
    for (const auto& [name, ignored] : either->items()) {
      const std::string old_value = then.value(name, "");
      const std::string new_value = now.value(name, "");
      if (old_value == new_value) continue;
      if (name == "files") return "other input files";
      return fmt::format("{} {}, not {}", name, quote(old_value), quote(new_value));
    }
  }
  return {};
}

}  // namespace

JobIdentity identity_of(const Workload& workload, const Problem& problem, const std::string& implementation) {
  JobIdentity identity{
      {"command", workload.about().name}, {"impl", implementation}, {"files", digest_of_contents(problem.input_files)}};
  for (const Parameter& parameter : workload.about().parameters) {
    if (!problem.settings.has(parameter.name) || parameter.role == Parameter::Role::format) continue;
    const std::string text = to_text(problem.settings.at(parameter.name));
    std::error_code absent;
    if (!parameter.reads_file() || !std::filesystem::is_regular_file(text, absent)) identity[parameter.name] = text;
  }
  return identity;
}

Checkpoint::Checkpoint(std::filesystem::path path, JobIdentity identity, const SpreadJob::Facts& facts)
    : path_(std::move(path)), identity_(std::move(identity)), facts_(facts) {}

bool Checkpoint::open_to_resume() {
  if (!std::filesystem::exists(path_)) return false;
  const auto refusal = [&](const std::string& reason) {
    return BadInput(fmt::format("{}: {}, or leave out --resume to start afresh", path_.string(), reason));
  };
  earlier_.open(path_, std::ios::binary);
  if (!earlier_) throw refusal("cannot read it; check its permissions");
  std::string line(1 << 22, '\0');
  earlier_.getline(line.data(), std::ssize(line));
  line.resize(line.find('\0'));
  const Json then =
      line.starts_with(checkpoint_mark) ? Json::parse(line.substr(checkpoint_mark.size()), nullptr, false) : Json();
  if (!earlier_ || !then.is_object() || !std::ranges::all_of(then, &Json::is_string))
    throw refusal("this is not a checkpoint, or its start is damaged; put the right file there");
  if (const std::string difference = first_difference(then, as_json(identity_)); !difference.empty())
    throw refusal(fmt::format("it was made with {}; give the same settings", difference));
  return exists_ = true;
}

void Checkpoint::read(const std::function<void(Tasks, std::string_view)>& visit) {
  if (!earlier_.is_open()) return;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path_));
  std::int64_t sound = earlier_.tellg();
  std::string record;
  for (Tasks tasks; earlier_.read(reinterpret_cast<char*>(&tasks), sizeof tasks); sound = earlier_.tellg()) {
    const bool is_possible = tasks.first >= 0 && tasks.count > 0 && tasks.count <= facts_.tasks - tasks.first &&
                             tasks.count <= (size - sound) / facts_.task_bytes;
    if (!is_possible) break;
    record.resize(tasks.count * facts_.task_bytes + digest_length);
    const std::string_view results = std::string_view(record).substr(0, record.size() - digest_length);
    if (!earlier_.read(record.data(), std::ssize(record)) || !record.ends_with(digest_of_record(tasks, results))) break;
    visit(tasks, results);
  }
  earlier_.close();
  if (sound < size) std::filesystem::resize_file(path_, sound);
}

void Checkpoint::add(Tasks tasks, std::string_view results) try {
  if (!file_) return;
  if (!exists_) {
    OutputFile start(path_);
    start.write(fmt::format("{}{}\n", checkpoint_mark, as_json(identity_).dump()));
    start.commit();
    exists_ = true;
  }
  if (!file_.is_open()) file_.open(path_, std::ios::binary | std::ios::app);
  file_.write(reinterpret_cast<const char*>(&tasks), sizeof tasks);
  if (!(file_ << results << digest_of_record(tasks, results)).flush())
    throw MachineError(fmt::format("{}: cannot write it: {};", path_.string(), std::generic_category().message(errno)));
} catch (const MachineError& error) {
  file_.setstate(std::ios::badbit);
  const std::string message = describe(error);
  tell_user(fmt::format("warning: {}; the job goes on without a checkpoint", message.substr(0, message.rfind(';'))));
}

void Checkpoint::remove() {
  file_.close();
  std::error_code gone;
  if (exists_) std::filesystem::remove(path_, gone);
}

}  // namespace warpscope

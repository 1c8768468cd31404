#include "engine/scene/document.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/error.hpp"
#include "core/files/file_name.hpp"
#include "core/text.hpp"
#include "engine/scene/saved_state.hpp"

namespace warpscope {
namespace {

constexpr int newest_version = 1;
constexpr std::uintmax_t largest_bytes = std::uintmax_t{1} << 30;

// Scans a file before it is parsed, and throws BadInput if it is too large or too deeply nested to parse safely. It
// stores nothing, and leaves syntax errors for the real parse to report.
class LimitChecker final : public Json::json_sax_t {
 public:
  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(number_integer_t /*value*/) override { return count_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count_value(); }
  bool string(string_t& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }

  // The number of keys is limited because the JSON library takes quadratic time to build an ordered object.
  bool key(string_t& name) override {
    if (entries_.back() == 256) throw BadInput("an object passes the limit of 256 keys");
    if (entries_.size() == 2) in_state_ = name == "start" || name == "state";
    return true;
  }

 private:
  bool count_value() {
    // A scene's two states may each have most_saved_bands, and a band is an object of six values.
    constexpr std::int64_t most_state_values = 2 * (1 + 7 * most_saved_bands);
    if (entries_.size() > 17) throw BadInput("it is nested more deeply than any scene or report");
    const bool is_band = in_state_ && entries_.size() == 3;
    if (++entries_.back() > 4096 && !is_band) throw BadInput("a list passes the limit of 4,096 entries");
    if (!in_state_ && ++values_ > 500'000) throw BadInput("it passes the limit of 500,000 values");
    if (in_state_ && ++state_values_ > most_state_values)
      throw BadInput(fmt::format("a state passes the limit of {} bands", format_count(most_saved_bands)));
    return true;
  }

  bool open() {
    count_value();
    entries_.push_back(0);
    return true;
  }

  bool close() {
    entries_.pop_back();
    return true;
  }

  std::vector<int> entries_{0};  // the count so far in the file, and in each list or object that is open
  bool in_state_ = false;
  int values_ = 0;
  std::int64_t state_values_ = 0;
};

// The library's message, without its own error number in front.
std::string_view cause_of(const Json::exception& error) {
  const std::string_view text = error.what();
  return text.substr(text.find("] ") + 2, 200);
}

}  // namespace

bool names_document(const std::filesystem::path& path) { return extension_of(path) == ".json"; }

Json read_document(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) throw BadInput(fmt::format("{}: {}", path.string(), error.message()));
  if (bytes > largest_bytes) throw BadInput(path.string() + ": a scene or a report may have 1 GiB at most");
  std::ifstream file(path);
  if (!file) throw BadInput(fmt::format("{}: {}", path.string(), std::strerror(errno)));

  Json document;
  with_file_in_errors(path.string(), [&] {
    LimitChecker limits;
    Json::sax_parse(file, &limits);
    file.clear();
    document = Json::parse(file.seekg(0));
    if (!document.contains("format_version")) throw BadInput("it has no format_version, so it is no scene or report");
    if (const auto version = document.at("format_version").get<std::int64_t>(); version > newest_version) {
      throw BadInput(fmt::format("it has format version {}, and this Warpscope reads up to {}; get a newer one",
                                 version, newest_version));
    }
  });
  return document;
}

void with_file_in_errors(const std::string& file, const std::function<void()>& read) {
  try {
    read();
  } catch (const Json::exception& error) {
    throw BadInput(fmt::format("{}: {}", file, cause_of(error)));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", file, error.what()));
  }
}

Json to_json(const Values& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values.entries()) object[name] = to_text(value);
  return object;
}

std::string format_json(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace warpscope

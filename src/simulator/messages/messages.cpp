#include "simulator/messages/messages.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <tuple>
#include <type_traits>

// A structure travels as the JSON array of its fields, and a message as the pair of its alternative's index and that.
namespace warpscope::simulator {
namespace {

using Json = nlohmann::json;

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

auto fields(Is<Settings> auto& s) {
  return std::tie(s.on_card, s.cudart, s.library_folders, s.seconds, s.memory_bytes, s.capture_folder,
                  s.first_captured_launch, s.raced_launches);
}
auto fields(Is<Extent> auto& e) { return std::tie(e.x, e.y, e.z); }
auto fields(Is<Site> auto& s) {
  return std::tie(s.block, s.thread, s.operation, s.time, s.offset, s.is_shared, s.changes);
}
auto fields(Is<Place> auto& p) { return std::tie(p.file, p.line, p.call, p.note, p.site); }
auto fields(Is<Counters> auto& c) {
  return std::apply([&](const auto&... field) { return std::tie(c.*field.second...); }, counter_fields);
}
auto fields(Is<LineCounters> auto& l) { return std::tie(l.file, l.line, l.counters); }
auto fields(Is<Backtrace> auto& b) { return std::tie(b.call, b.addresses); }
auto fields(Is<Finding> auto& f) { return std::tie(f.code, f.text, f.kernel, f.places, f.allocation, f.count); }
auto fields(Is<Refusal> auto& r) { return std::tie(r.what, r.place); }
auto fields(Is<LaunchReport> auto& l) {
  return std::tie(l.kernel, l.grid, l.block, l.shared_bytes, l.stream, l.call, l.simulated_blocks, l.counters, l.lines);
}
auto fields(Is<LaunchTime> auto& t) { return std::tie(t.launch, t.milliseconds); }
auto fields(Is<Progress> auto& p) { return std::tie(p.kernel, p.blocks_done, p.blocks); }
auto fields(Is<Remark> auto& r) { return std::tie(r.text, r.call); }
auto fields(Is<ArrayReport> auto& a) {
  return std::tie(a.number, a.address, a.bytes, a.call, a.symbol, a.module, a.row_bytes, a.pitch);
}
auto fields(Is<CallReport> auto& c) {
  return std::tie(c.kind, c.name, c.call, c.stream, c.to, c.from, c.bytes, c.launch, c.error);
}
auto fields(Is<ArrayState> auto& s) { return std::tie(s.array, s.contents, s.written); }
auto fields(Is<LaunchCapture> auto& l) {
  return std::tie(l.launch, l.module, l.symbol, l.arguments, l.dynamic_shared_bytes, l.before, l.after);
}
auto fields(Is<RacedTime> auto& t) { return std::tie(t.launch, t.median_seconds, t.spread, t.samples); }

// JSON's strings must be UTF-8, and a file's name need not be. So each byte travels as the character of its value.
std::string bytes_as_characters(const std::string& bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xBF : byte);
  }
  return text;
}

std::string characters_as_bytes(const std::string& text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto first = static_cast<unsigned char>(text[i]);
    bytes += static_cast<char>(first < 0x80 ? first : first << 6 | (text[++i] & 0x3F));
  }
  return bytes;
}

template <class T>
Json pack(const T& value) {
  if constexpr (Is<T, std::string>) {
    return bytes_as_characters(value);
  } else if constexpr (std::is_scalar_v<T>) {
    return value;
  } else {
    Json list = Json::array();
    if constexpr (requires { value.size(); }) {
      for (const auto& element : value) list.push_back(pack(element));
    } else {
      std::apply([&](const auto&... field) { (list.push_back(pack(field)), ...); }, fields(value));
    }
    return list;
  }
}

// Throws if the JSON has another shape.
template <class T>
void unpack(const Json& json, T& value) {
  if constexpr (Is<T, std::string>) {
    value = characters_as_bytes(json.get_ref<const std::string&>());
  } else if constexpr (Is<T, Code>) {
    json.get_to(value);
    name_of(value);  // throws for a code that is out of range
  } else if constexpr (std::is_scalar_v<T>) {
    if (std::is_integral_v<T> && json.is_number_float()) throw std::invalid_argument("not an integer");
    json.get_to(value);
  } else if constexpr (requires { value.size(); }) {
    for (const Json& element : json.get_ref<const Json::array_t&>()) unpack(element, value.emplace_back());
  } else {
    std::size_t index = 0;
    std::apply([&](auto&... field) { (unpack(json.at(index++), field), ...); }, fields(value));
  }
}

template <std::size_t... indices>
Message empty_message(std::size_t index, std::index_sequence<indices...>) {
  return std::array{Message(std::in_place_index<indices>)...}.at(index);
}

}  // namespace

std::string encode(const Settings& settings) { return pack(settings).dump(); }

Settings decode_settings(std::string_view text) {
  Settings settings;
  unpack(Json::parse(text), settings);
  return settings;
}

std::string encode(const Message& message) {
  return Json::array({message.index(), std::visit([](const auto& body) { return pack(body); }, message)}).dump();
}

std::optional<Message> decode_message(std::string_view line) {
  try {
    const Json json = Json::parse(line);
    std::size_t index = 0;
    unpack(json.at(0), index);
    Message message = empty_message(index, std::make_index_sequence<std::variant_size_v<Message>>());
    std::visit([&](auto& body) { unpack(json.at(1), body); }, message);
    return message;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace warpscope::simulator

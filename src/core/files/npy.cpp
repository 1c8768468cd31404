#include "core/files/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <system_error>

#include "core/error.hpp"
#include "core/integers.hpp"
#include "core/text.hpp"

namespace warpscope {
namespace {

namespace fs = std::filesystem;
using Kind = ElementType::Kind;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

BadInput error_in(const fs::path& path, std::string_view cause) {
  return BadInput{fmt::format("{}: {}", path.string(), cause)};
}

// Reads `count` bytes, or fewer if the file ends first.
std::string take_bytes(std::ifstream& file, std::int64_t count) {
  std::string bytes(count, '\0');
  file.read(bytes.data(), count);
  bytes.resize(file.gcount());
  return bytes;
}

bool is_number_type(ElementType type) {
  if (!std::has_single_bit(static_cast<unsigned>(type.bytes))) return false;
  switch (type.kind) {
    case Kind::bit: return false;
    case Kind::boolean: return type.bytes == 1;
    case Kind::integer:
    case Kind::unsigned_integer: return type.bytes <= 8;
    case Kind::real: return type.bytes >= 2 && type.bytes <= 16;
    case Kind::complex: return type.bytes >= 8 && type.bytes <= 32;
  }
  return false;
}

// Reads the header's text, a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (5, 3), }
class DictionaryReader {
 public:
  DictionaryReader(fs::path path, std::string_view text) : path_(std::move(path)), rest_(text) {}

  NpyHeader read() {
    NpyHeader header;
    std::vector<std::string_view> keys;
    expect("{");
    while (!take("}")) {
      keys.push_back(read_string());
      expect(":");
      read_value(keys.back(), header);
      take(",");
    }
    std::ranges::sort(keys);
    if (keys != std::vector<std::string_view>{"descr", "fortran_order", "shape"}) throw damaged();
    return header;
  }

 private:
  [[nodiscard]] BadInput damaged() const { return error_in(path_, "the .npy header is damaged; save the array again"); }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throw damaged();
  }

  std::string_view take_until(std::string_view stops) {
    const std::size_t end = rest_.find_first_of(stops);
    if (end == std::string_view::npos) throw damaged();
    const std::string_view taken = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return taken;
  }

  std::string_view read_string() {
    const std::string_view mark = take("\"") ? "\"" : "'";
    if (mark == "'") expect(mark);
    const std::string_view text = take_until(mark);
    expect(mark);
    return text;
  }

  void read_value(std::string_view key, NpyHeader& header) {
    if (key == "descr") {
      read_type(header);
    } else if (key == "shape") {
      read_shape(header);
    } else {
      header.fortran_order = take("True");
      if (!header.fortran_order) expect("False");
    }
  }

  void read_type(NpyHeader& header) {
    if (take("[")) throw error_in(path_, "the array holds records; save a plain array of numbers");
    const std::string_view whole = read_string();
    std::string_view code = whole;
    header.big_endian = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    if (code.empty()) throw damaged();
    const std::int64_t bytes = std::clamp<std::int64_t>(parse_integer(code.substr(1)).value_or(0), 0, 64);
    header.type = {static_cast<Kind>(code.front()), static_cast<int>(bytes)};
    if (!is_number_type(header.type)) {
      throw error_in(path_, fmt::format("elements of type {} are not numbers; save an array of numbers", quote(whole)));
    }
  }

  void read_shape(NpyHeader& header) {
    expect("(");
    while (!take(")")) {
      const auto length = parse_integer(take_until(",)L"));  // Python 2 wrote 5L
      if (!length || *length < 0 || std::ssize(header.shape) == NpyHeader::most_axes) throw damaged();
      header.shape.push_back(*length);
      take("L");
      take(",");
    }
  }

  fs::path path_;
  std::string_view rest_;
};

void require_data(const fs::path& path, const NpyHeader& header) {
  // The size is computed in floating point, where it cannot overflow. An empty axis counts as 1, so that no product of
  // some of the lengths can overflow later either.
  double declared = header.type.bytes;
  for (const std::int64_t length : header.shape) declared *= static_cast<double>(std::max<std::int64_t>(length, 1));
  if (declared > 0x1p62) throw error_in(path, "the shape is too large for any file; save the array again");

  const std::int64_t needed = header.count() * header.type.bytes;
  const std::int64_t held = static_cast<std::int64_t>(fs::file_size(path)) - header.data_offset;
  if (held >= needed) return;
  throw error_in(path, fmt::format("the file is cut off: it holds {} of its array's {} bytes; copy or save it again",
                                   format_count(held), format_count(needed)));
}

template <class Word, class Swap>
void swap_words(char* bytes, std::int64_t count, Swap swap) {
  for (std::int64_t index = 0; index < count; ++index, bytes += sizeof(Word)) {
    Word word{};
    std::memcpy(&word, bytes, sizeof word);
    word = swap(word);
    std::memcpy(bytes, &word, sizeof word);
  }
}

}  // namespace

std::string name_of(ElementType type) {
  const auto [kind, bytes] = type;
  if (kind == Kind::boolean) return "bool";
  if (kind == Kind::real) return fmt::format("float{}", 8 * bytes);
  if (kind == Kind::complex) return fmt::format("complex{}", 8 * bytes);
  return fmt::format("{}int{}", kind == Kind::integer ? "" : "u", 8 * bytes);
}

std::int64_t NpyHeader::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

bool is_npy(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  std::ifstream file(path, std::ios::binary);
  return take_bytes(file, magic.size()) == magic;
}

NpyHeader read_npy_header(const fs::path& path) {
  std::error_code absent;
  if (fs::exists(path, absent) && !fs::is_regular_file(path, absent)) {
    throw error_in(path, "this is not a plain file; give an .npy file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw error_in(path, fmt::format("cannot read it: {}", std::generic_category().message(errno)));
  if (take_bytes(file, magic.size()) != magic) {
    throw error_in(path, "this is not an .npy file; save the array with numpy.save");
  }
  const auto take_all = [&](std::int64_t count) {
    std::string bytes = take_bytes(file, count);
    if (std::ssize(bytes) < count) throw error_in(path, "the file is cut off in its header; copy or save it again");
    return bytes;
  };

  const int version = static_cast<unsigned char>(take_all(2).front());
  if (version < 1 || version > 3) {
    throw error_in(path, fmt::format("version {} of the .npy format is unknown; save it as version 1 or 2", version));
  }
  const std::string length_bytes = take_all(version == 1 ? 2 : 4);
  std::int64_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  if (length > NpyHeader::longest) throw error_in(path, "the .npy header is over 1 MiB long; save a plain array");

  NpyHeader header = DictionaryReader(path, take_all(length)).read();
  header.data_offset = file.tellg();
  require_data(path, header);
  return header;
}

void read_npy_elements(const fs::path& path, const NpyHeader& header, std::int64_t first, std::int64_t count,
                       void* out) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(header.data_offset + first * header.type.bytes);
  if (!file.read(static_cast<char*>(out), count * header.type.bytes)) {
    throw error_in(path, "the file ends before its array does; copy or save it again");
  }
  const int parts = header.type.kind == Kind::complex ? 2 : 1;
  if (header.big_endian) swap_bytes(out, count * parts, header.type.bytes / parts);
}

std::string npy_header(ElementType type, const std::vector<std::int64_t>& shape) {
  std::string text =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", type.bytes == 1 ? '|' : '<',
                  static_cast<char>(type.kind), type.bytes, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The data begins at a multiple of 64 bytes, after the magic, the version, the length and a line end.
  constexpr std::int64_t before_text = magic.size() + 4;
  text.resize(round_up(before_text + std::ssize(text) + 1, 64) - before_text - 1, ' ');
  text += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 255), static_cast<char>(text.size() >> 8)};
  return std::string(magic) + version_and_length + text;
}

void swap_bytes(void* words, std::int64_t count, int word_bytes) {
  char* const bytes = static_cast<char*>(words);
  if (word_bytes == 2) {
    swap_words<std::uint16_t>(bytes, count, [](std::uint16_t word) { return __builtin_bswap16(word); });
  } else if (word_bytes == 4) {
    swap_words<std::uint32_t>(bytes, count, [](std::uint32_t word) { return __builtin_bswap32(word); });
  } else if (word_bytes > 4) {
    for (char* word = bytes; word < bytes + count * word_bytes; word += word_bytes) {
      std::reverse(word, word + word_bytes);
    }
  }
}

}  // namespace warpscope

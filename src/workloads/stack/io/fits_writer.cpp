// Writes FITS without cfitsio, which can write only to memory or to a file that it opens itself, and so not to an
// OutputFile. A file with one primary image is just a header followed by the values.

#include <fmt/format.h>

#include "core/files/npy.hpp"
#include "core/files/output_file.hpp"
#include "core/integers.hpp"
#include "workloads/stack/io/formats.hpp"

namespace warpscope::stack {
namespace {

constexpr Index block_bytes = 2880;

// Returns BZERO. FITS stores bytes unsigned and wider integers signed, so the other types are offset by half their
// range.
Index zero_of(ElementType type) {
  if (type.bytes == 1) return type.kind == ElementType::Kind::integer ? -128 : 0;
  return type.kind == ElementType::Kind::unsigned_integer ? Index{1} << (8 * type.bytes - 1) : 0;
}

std::string header_of(const Result& result) {
  std::string header;
  const auto card = [&](const std::string& text) { header += fmt::format("{:80.80}", text); };
  const auto set = [&](const std::string& key, auto value) { card(fmt::format("{:8}= {:>20}", key, value)); };
  set("SIMPLE", "T");
  set("BITPIX", (result.type.real() ? -8 : 8) * result.type.bytes);
  set("NAXIS", result.shape.size());
  for (std::size_t axis = 1; axis <= result.shape.size(); ++axis) {
    set(fmt::format("NAXIS{}", axis), result.shape[result.shape.size() - axis]);
  }
  if (zero_of(result.type) != 0) {
    set("BSCALE", 1);
    set("BZERO", zero_of(result.type));
  }
  card("HISTORY warpscope stack --op " + result.operation);
  card("END");
  header.resize(round_up(std::ssize(header), block_bytes), ' ');
  return header;
}

}  // namespace

void write_fits(const Result& result, const std::filesystem::path& path) {
  const int bytes = result.type.bytes;
  const bool moved = zero_of(result.type) != 0;
  OutputFile file(path);
  file.write(header_of(result));
  result.for_each_piece([&](std::span<char> piece) {
    swap_bytes(piece.data(), std::ssize(piece) / bytes, bytes);
    for (std::size_t i = 0; moved && i < piece.size(); i += bytes) piece[i] ^= '\x80';
    file.write({piece.data(), piece.size()});
  });
  const Index written = count_of(result.shape) * bytes;
  file.write(std::string(round_up(written, block_bytes) - written, '\0'));
  file.commit();
}

}  // namespace warpscope::stack

#include "simulator/card/fat_binary.hpp"

#include <fatbinary_section.h>

#include <cstdint>
#include <cstring>

#include "simulator/model/host_pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

// A fat binary is a header and a row of entries. Each entry is a header and its PTX or machine code.
struct FatBinaryHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t body_bytes;
};

struct EntryHeader {
  static constexpr std::uint16_t ptx_kind = 1;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t body_bytes;
  std::uint32_t compressed_bytes;  // 0 for plain text
  std::uint32_t options_offset;
  std::uint32_t language_version;
  std::int32_t architecture;
};

}  // namespace

std::vector<PtxEntry> ptx_entries(const void* wrapper) {
  const Address start = address_of(static_cast<const __fatBinC_Wrapper_t*>(wrapper)->data);
  const auto& binary = *pointer_to<FatBinaryHeader>(start);
  const Address end = start + binary.header_bytes + binary.body_bytes;
  std::vector<PtxEntry> entries;
  for (Address next = start + binary.header_bytes; next < end;) {
    const auto& entry = *pointer_to<EntryHeader>(next);
    const char* const body = pointer_to<char>(next + entry.header_bytes);
    next += entry.header_bytes + entry.body_bytes;
    if (entry.kind != EntryHeader::ptx_kind) continue;
    const bool is_compressed = entry.compressed_bytes != 0;
    entries.push_back({entry.architecture,
                       is_compressed,
                       {body, is_compressed ? entry.compressed_bytes : strnlen(body, entry.body_bytes)}});
  }
  return entries;
}

}  // namespace warpscope::simulator::runtime

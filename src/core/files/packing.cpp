#include "core/files/packing.hpp"

#include <openssl/evp.h>
#include <zlib.h>

#include <limits>
#include <new>
#include <vector>

namespace warpscope {

std::string pack(std::span<const std::byte> bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<Bytef> deflated(size);
  if (compress2(deflated.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  std::string text((size + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), deflated.data(), static_cast<int>(size));
  return text;
}

bool unpack(std::string_view text, std::span<std::byte> bytes) {
  if (text.size() > std::numeric_limits<int>::max()) return false;
  std::vector<Bytef> deflated(text.size());
  const int length =
      EVP_DecodeBlock(deflated.data(), reinterpret_cast<const unsigned char*>(std::to_address(text.begin())),
                      static_cast<int>(text.size()));
  uLongf size = bytes.size();
  return length > 0 && uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size, deflated.data(), length) == Z_OK &&
         size == bytes.size();
}

}  // namespace warpscope

#include "core/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <new>

namespace warpscope {

Digest::Digest() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit(context_.get(), EVP_sha256()) != 1) throw std::bad_alloc();
}

// The length goes first, so that "ab", "c" differs from "a", "bc".
void Digest::add(std::string_view text) {
  add(text.size());
  add_bytes(std::to_address(text.begin()), text.size());
}

void Digest::add_bytes(const void* bytes, std::size_t count) { EVP_DigestUpdate(context_.get(), bytes, count); }

std::string Digest::finish() && {
  std::array<unsigned char, 32> bytes{};
  EVP_DigestFinal(context_.get(), bytes.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace warpscope

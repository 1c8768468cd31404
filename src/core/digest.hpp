#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

struct evp_md_ctx_st;

namespace warpscope {

// The SHA-256 of a sequence of numbers and texts. Scenes store these, so what a caller adds must never change.
class Digest {
 public:
  Digest();

  void add(std::string_view text);

  template <class... Numbers>
    requires(std::is_arithmetic_v<Numbers> && ...)
  void add(Numbers... numbers) {
    (add_bytes(&numbers, sizeof numbers), ...);
  }

  // 64 hexadecimal digits.
  [[nodiscard]] std::string finish() &&;

 private:
  void add_bytes(const void* bytes, std::size_t count);

  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace warpscope

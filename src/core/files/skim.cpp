#include "core/files/skim.hpp"

#include <zlib.h>

#include <cstring>
#include <memory>

#include "core/files/text_reader.hpp"

namespace warpscope {

void skim_lines(const std::filesystem::path& path, const std::stop_token& stop,
                const std::function<void(std::string_view)>& on_line) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  const auto buffer = std::make_unique_for_overwrite<char[]>(TextReader::longest_line);
  std::string_view rest(buffer.get(), 0);
  while (file && !stop.stop_requested()) {
    std::memmove(buffer.get(), std::to_address(rest.begin()), rest.size());
    const int added =
        gzread(file.get(), buffer.get() + rest.size(), static_cast<unsigned>(TextReader::longest_line - rest.size()));
    rest = {buffer.get(), rest.size() + std::max(added, 0)};
    if (added <= 0) break;
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
      on_line(rest.substr(0, end));
    }
  }
  if (file && gzeof(file.get()) != 0 && !rest.empty()) on_line(rest);
}

}  // namespace warpscope
